import shutil

import pytest
from lsprotocol import types

from lsp_server.editor.diagnostics import MOST_SHOWN
from tests.inline import write_files

FACT = "- The staging database is restored from the nightly dump before each rehearsal.\n"
LATER = "# State\n\n## Backlog\n\n- [ ] Someday, rewrite the importer\n"


async def test_a_fix_in_one_file_clears_the_squiggle_in_the_other(editor):
    await editor.start({"HANDOFF.md": FACT, "AGENTS.md": FACT, "README.md": FACT})
    (squiggle,) = await editor.squiggles("HANDOFF.md", "duplicate-fact")
    assert [each.location.uri for each in squiggle.related_information] == [editor.uri("AGENTS.md")]
    editor.open("AGENTS.md")
    editor.type("AGENTS.md", "")
    await editor.cleared("HANDOFF.md", "duplicate-fact")
    editor.close("AGENTS.md")
    assert await editor.squiggles("HANDOFF.md", "duplicate-fact")
    assert editor.uri("README.md") not in editor.client.diagnostics


async def test_what_an_agent_does_on_disk_is_noticed_without_watchers(editor):
    await editor.start({"HANDOFF.md": LATER})
    await editor.squiggles("HANDOFF.md", "misplaced-item")
    write_files(editor.folder, {"HANDOFF.md": "# State\n", "app/docs/HANDOFF.md": LATER})
    await editor.cleared("HANDOFF.md", "misplaced-item")
    assert await editor.squiggles("app/docs/HANDOFF.md", "misplaced-item")
    shutil.rmtree(editor.folder / "app")
    await editor.cleared("app/docs/HANDOFF.md", "misplaced-item")


async def test_several_folders_and_a_lone_file(editor):
    await editor.start({f"{name}/HANDOFF.md": LATER for name in "abc"}, folders=["a", "b"])
    editor.open("c/HANDOFF.md")
    for name in "abc":
        assert await editor.squiggles(f"{name}/HANDOFF.md", "misplaced-item")
    editor.close("c/HANDOFF.md")
    await editor.cleared("c/HANDOFF.md", "misplaced-item")
    event = types.WorkspaceFoldersChangeEvent([], [types.WorkspaceFolder(editor.uri("b"), "b")])
    editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
    await editor.cleared("b/HANDOFF.md", "misplaced-item")


async def test_the_configuration_counts_as_it_is_typed(editor):
    await editor.start({"HANDOFF.md": LATER, "onehome.toml": "[rules"}, folders=[])
    editor.open("HANDOFF.md")
    await editor.squiggles("onehome.toml", "invalid-config")
    await editor.squiggles("HANDOFF.md", "misplaced-item")
    editor.open("onehome.toml", 'rules.misplaced-item = "off"')
    await editor.cleared("HANDOFF.md", "misplaced-item")


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 3 + 4 + 3), ("utf-16", 1 + 2 + 1), ("utf-32", 3)])
async def test_ranges_are_in_the_clients_units(editor, encoding, width):
    await editor.start({"onehome.toml": "# \u2028\r\nnope = 1 # 한😀\u2028.\r\n"}, encoding=encoding)
    (squiggle,) = await editor.squiggles("onehome.toml", "invalid-config")
    assert squiggle.range.end == types.Position(1, len("nope = 1 # .") + width)


async def test_replies_keep_the_clients_spelling(editor):
    await editor.start({"my notes/HANDOFF.md": ""}, folders=[])
    uri = editor.uri("my notes") + "/%48ANDOFF.md"
    editor.open(uri, LATER)
    assert await editor.squiggles(uri, "misplaced-item")


async def test_a_huge_file_shows_a_bounded_number_and_says_so(editor):
    keys = "".join(f"key{number} = 1\n" for number in range(MOST_SHOWN + 7))
    await editor.start({"onehome.toml": keys})
    assert len(await editor.squiggles("onehome.toml", "invalid-config")) == MOST_SHOWN
    assert editor.diagnostics("onehome.toml", None)[0].message.startswith("7 more findings")


async def test_late_repeated_and_cancelled_messages_raise_no_popup(editor):
    await editor.start({"HANDOFF.md": ""})
    editor.open("HANDOFF.md")
    editor.close("HANDOFF.md")
    editor.close("HANDOFF.md")
    editor.type("HANDOFF.md", "late")
    editor.open("untitled://one", "text")
    editor.client.cancel_request(types.CancelParams(12345))
    editor.client.protocol.notify("nobody/knows", {})
    editor.open("HANDOFF.md", LATER)
    editor.open("HANDOFF.md", LATER)
    assert await editor.squiggles("HANDOFF.md", "misplaced-item")
    assert editor.client.messages == []
