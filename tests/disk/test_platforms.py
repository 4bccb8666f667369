"""What Windows and macOS do differently, simulated."""

import os

import pytest

from lsp_server.disk import git, guards
from lsp_server.operations.change import Frontend
from lsp_server.operations.move import move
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
