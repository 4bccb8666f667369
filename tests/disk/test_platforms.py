"""What Windows and macOS do differently, simulated."""

import errno
import os
from collections import Counter
from pathlib import Path

import pytest

from lsp_server.core.plan import Refusal
from lsp_server.disk import atomic, exchange, git, guards, sharing
from lsp_server.operations.change import Frontend
from lsp_server.operations.move import move
from lsp_server.operations.undo import undo
from tests.inline import write_files

FILES = {"HANDOFF.md": "# Now\n- Paint the shed\n- Mend the gate\n", "BACKLOG.md": "# Backlog\n"}


def move_the_first_item(folder):
    move(f"{folder / 'HANDOFF.md'}:2", "backlog", Frontend())
    return ["Paint the shed" in (folder / name).read_text() for name in FILES]


def test_a_folders_read_only_attribute_on_windows_forbids_nothing(tmp_path, monkeypatch):
    write_files(tmp_path, FILES)
    access = os.access
    monkeypatch.setattr(
        os, "access", lambda path, *rest, **named: path != tmp_path and access(path, *rest, **named)
    )
    monkeypatch.setattr(guards, "_IS_WINDOWS", True)
    assert move_the_first_item(tmp_path) == [False, True]


@pytest.fixture
def scanner(monkeypatch):
    """Windows, with a scanner. Takes a function that says, of a path and the tries so far, if it is held."""
    monkeypatch.setattr(sharing, "_WAITS", (0, 0, 0))
    monkeypatch.setattr(exchange, "_exchange_at_once", lambda *_: False)
    monkeypatch.setattr(atomic, "may_stay_open", lambda _: False)

    def start(is_held):
        tries = Counter()

        def refusing(operation):
            def attempt(*paths, **options):
                tries[paths] += 1
                if any(path.exists() and is_held(path, tries[paths]) for path in paths):
                    raise PermissionError(errno.EACCES, "It is being used by another process")
                return operation(*paths, **options)

            return attempt

        for name in ("replace", "unlink"):
            monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))

    return start


def test_a_file_that_a_scanner_holds_for_a_moment_is_waited_for(tmp_path, scanner):
    write_files(tmp_path, {"HANDOFF.md": FILES["HANDOFF.md"]})
    scanner(lambda _, tries: tries < 3)
    assert move_the_first_item(tmp_path) == [False, True]
    undo(tmp_path, None, Frontend())
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"HANDOFF.md": FILES["HANDOFF.md"]}


def test_a_file_that_stays_held_is_named_and_loses_nothing(tmp_path, scanner):
    write_files(tmp_path, FILES)
    scanner(lambda path, _: path.name == "HANDOFF.md")
    with pytest.raises(Refusal, match=r"HANDOFF.md.*another process"):
        move_the_first_item(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == FILES


@pytest.mark.skipif(os.name == "nt", reason="needs shell scripts")
@pytest.mark.parametrize(
    ("answer", "expected"),
    [("exit 2", "brew/git"), ("echo /gone", "brew/git"), ("echo {}/tools", "apple/git")],
)
def test_apples_git_is_started_only_with_the_developer_tools(tmp_path, monkeypatch, answer, expected):
    scripts = dict.fromkeys(["apple/git", "brew/git", "tools/usr/bin/git"], "")
    for name, line in (scripts | {"xcode-select": answer.format(tmp_path)}).items():
        write_files(tmp_path, {name: f"#!/bin/sh\n{line}\n"})
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'apple'}:{tmp_path / 'brew'}")
    monkeypatch.setattr(git, "_IS_MACOS", True)
    monkeypatch.setattr(git, "_APPLE_GIT", str(tmp_path / "apple/git"))
    monkeypatch.setattr(git, "_XCODE_SELECT", str(tmp_path / "xcode-select"))
    assert git._program.__wrapped__() == str(tmp_path / expected)
