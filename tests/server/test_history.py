import os
import shutil
import sys

import pytest
from lsprotocol import types

from tests.repositories import Repository, needs_git

pytestmark = needs_git

STATE = "SESSION_STATE.md"
TEXT = "# Session\n\n- Current mission: Speed up `src/a.py`\n"


async def lenses(editor):
    document = types.TextDocumentIdentifier(editor.uri(STATE))
    return await editor.client.text_document_code_lens_async(types.CodeLensParams(document))


async def test_findings_and_the_lens_follow_a_commit_and_a_checkout(editor, tmp_path):
    repository = Repository(tmp_path)
    first = repository.commit({STATE: TEXT, "src/a.py": "1\n"})
    await editor.start({})
    editor.open(STATE)
    moved = repository.commit({"src/a.py": None, "src/b.py": "1\n"}, "Rename it")
    [squiggle] = await editor.squiggles(STATE, "outdated-state")
    assert moved in squiggle.message
    [lens] = await lenses(editor)
    assert lens.command.title == "Written 1 commit ago"
    assert f"{moved} 2020-08-01 Rename it" in (await editor.run(lens))["text"]
    repository.git("checkout", first)
    await editor.cleared(STATE, "outdated-state")


async def test_a_hash_and_a_branch_tell_what_became_of_them(editor, tmp_path):
    repository = Repository(tmp_path)
    first = repository.commit({"a.py": ""}, "![image](https://example.com/a.png)")
    repository.git("branch", "feat/x")
    repository.commit({STATE: f"- {first} is on feat/x, not main\n"})
    await editor.start({})
    editor.open(STATE)
    await editor.command("onehome.check", {})

    async def hover(column):
        document = types.TextDocumentIdentifier(editor.uri(STATE))
        found = await editor.client.text_document_hover_async(
            types.HoverParams(document, types.Position(0, column))
        )
        return found and found.contents

    assert (await hover(4)).value.startswith(f"```text\n{first}")
    assert (await hover(4)).value.endswith("\nIn main, 1 commit ago.\n```")
    assert f"feat/x was merged with {first}" in (await hover(18)).value
    assert await hover(30) is None


@pytest.fixture
def git_calls(tmp_path_factory, monkeypatch):
    """Return a file to which each run of git adds its arguments."""
    folder = tmp_path_factory.mktemp("bin")
    (folder / "git").write_text(f'#!/bin/sh\necho "$@" >> {folder}/calls\nexec {shutil.which("git")} "$@"\n')
    (folder / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder / "calls"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
async def test_typing_asks_git_nothing(git_calls, editor, tmp_path):
    repository = Repository(tmp_path)
    repository.commit({STATE: TEXT, "src/a.py": "1\n"})
    repository.commit({"src/a.py": None})
    await editor.start({})
    editor.open(STATE)
    await editor.squiggles(STATE, "outdated-state")
    assert " blame " in git_calls.read_text()
    git_calls.write_text("")
    for lines in range(1, 6):
        editor.type(STATE, "- Branch: feat/x is uncommitted\n" * lines + TEXT)
        await editor.until(
            lambda at=lines + 2: editor.diagnostics(STATE, "outdated-state")[0].range.start.line == at
        )
    await editor.command("onehome.check", {})
    assert all(" ls-files " in call for call in git_calls.read_text().splitlines())  # the search for files
