import contextlib
import os
import subprocess

import pytest

from lsp_server.disk import git
from lsp_server.disk.discovery import could_be_ours
from lsp_server.disk.loading import load_workspace, load_workspaces
from tests.inline import write_files

needs_posix = pytest.mark.skipif(os.name == "nt", reason="needs links and shell scripts")


def members(path):
    workspace = load_workspace(path)
    return sorted(workspace.name_of(file.path) for file, _, _ in workspace.members())


def run_git(folder, *arguments):
    subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True)


@pytest.mark.parametrize("with_git", [True, False])
def test_ignored_files_count_only_near_the_root(tmp_path, with_git):
    names = (
        "HANDOFF.md .ai/TODO.md docs/STATUS.md build/BACKLOG.md app/deep/BACKLOG.md node_modules/x/BACKLOG.md"
    )
    write_files(
        tmp_path, dict.fromkeys(names.split(), "") | {".gitignore": "HANDOFF.md\n.ai/\ndocs/\nbuild/\n"}
    )
    if with_git:
        run_git(tmp_path, "init")
    assert members(tmp_path) == [".ai/TODO.md", "HANDOFF.md", "app/deep/BACKLOG.md", "docs/STATUS.md"]


def test_a_named_or_configured_file_counts_though_ignored(tmp_path):
    write_files(
        tmp_path, {".gitignore": "out/\n", "onehome.toml": 'files.backlog = ["out/*.md"]', "out/a.md": ""}
    )
    run_git(tmp_path, "init")
    assert members(tmp_path) == ["out/a.md"]
    write_files(tmp_path, {"out/x/HANDOFF.md": ""})
    assert "HANDOFF.md" in members(tmp_path / "out/x/HANDOFF.md")
    assert load_workspace(tmp_path / "out/a.md").root == tmp_path


def test_a_file_is_seen_with_the_rest_of_its_repository(tmp_path):
    write_files(tmp_path, {"docs/HANDOFF.md": "", "TODO.md": "", "inner/BACKLOG.md": ""})
    run_git(tmp_path, "init")
    run_git(tmp_path / "inner", "init")
    assert members(tmp_path / "docs/HANDOFF.md") == ["TODO.md", "docs/HANDOFF.md"]


def test_a_tracked_file_that_was_deleted_is_gone(tmp_path):
    write_files(tmp_path, {"a/HANDOFF.md": "", "a/TODO.md": ""})
    run_git(tmp_path, "init")
    run_git(tmp_path, "add", ".")
    (tmp_path / "a/TODO.md").unlink()
    assert members(tmp_path) == ["a/HANDOFF.md"]


@needs_posix
def test_git_is_not_left_waiting_on_an_ignore_file_that_is_a_pipe(tmp_path, monkeypatch):
    write_files(tmp_path, {"app/HANDOFF.md": ""})
    run_git(tmp_path, "init")
    os.mkfifo(tmp_path / ".gitignore")
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: pytest.fail("git was started"))
    assert members(tmp_path) == ["app/HANDOFF.md"]


@needs_posix
def test_links_neither_loop_nor_double_a_file(tmp_path):
    write_files(tmp_path, {"HANDOFF.md": "", "AGENTS.md": ""})
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    if not (tmp_path / "handoff.md").exists():  # as a file system that ignores case would show it
        (tmp_path / "handoff.md").hardlink_to(tmp_path / "HANDOFF.md")
    (tmp_path / "again").symlink_to(tmp_path)
    assert members(tmp_path) == ["AGENTS.md", "HANDOFF.md"]


@needs_posix
def test_a_repository_cannot_make_git_run_a_program(tmp_path):
    write_files(tmp_path, {"HANDOFF.md": "one\n", ".gitattributes": "*.md filter=a=b\n"})
    run_git(tmp_path, "init")
    run_git(tmp_path, "add", ".")
    (tmp_path / "HANDOFF.md").write_text("two\n")
    for key in ("core.fsmonitor", "filter.a=b.clean"):
        run_git(tmp_path, "config", key, f"touch {tmp_path}/ran")
    assert members(tmp_path) == ["HANDOFF.md"]
    assert any("HANDOFF.md" in line for line in git.status_lines(tmp_path))
    assert git.is_tracked(tmp_path / "HANDOFF.md")
    assert not git.is_ignored(tmp_path / "HANDOFF.md")
    assert not (tmp_path / "ran").exists()


@needs_posix
@pytest.mark.parametrize("name", ["crypt", "a=b"])
def test_a_git_that_reads_no_settings_from_the_environment_runs_no_filter(tmp_path, monkeypatch, name):
    old_git = tmp_path / "old-git"
    old_git.write_text('#!/bin/sh\nunset GIT_CONFIG_COUNT\nexec git "$@"\n')
    old_git.chmod(0o755)
    monkeypatch.setattr(git, "_program", lambda: str(old_git))
    write_files(tmp_path, {"HANDOFF.md": "one\n", ".gitattributes": f"*.md filter={name}\n"})
    run_git(tmp_path, "init")
    run_git(tmp_path, "add", ".")
    (tmp_path / "HANDOFF.md").write_text("two\n")
    run_git(tmp_path, "config", f"filter.{name}.clean", f"touch {tmp_path}/ran")
    with pytest.raises(git.GitFailure, match="older than") if "=" in name else contextlib.nullcontext():
        assert any("HANDOFF.md" in line for line in git.status_lines(tmp_path))
    assert not (tmp_path / "ran").exists()


def test_without_git_a_project_is_not_mixed_with_its_neighbours(tmp_path, monkeypatch):
    write_files(
        tmp_path, dict.fromkeys(["a/docs/HANDOFF.md", "a/TODO.md", "a/runs/1.md", "b/BACKLOG.md"], "")
    )
    monkeypatch.chdir(tmp_path)
    for named in ("a", "a/docs", "a/docs/HANDOFF.md"):
        assert members(tmp_path / named) == ["TODO.md", "docs/HANDOFF.md", "runs/1.md"]


def test_an_ignored_folder_under_apc_belongs_to_its_project(tmp_path):
    write_files(tmp_path, {".apc/.gitignore": "messages/\n", ".apc/messages/day.jsonl": ""})
    run_git(tmp_path, "init")
    assert load_workspace(tmp_path / ".apc/messages").apc_folders == (tmp_path / ".apc",)


def repository_with_others_inside(folder):
    """A submodule at `lib/`, and a worktree that is not ignored."""
    main, library = folder / "main", folder / "library"
    for each in (main, library):
        write_files(each, {"HANDOFF.md": "## Done\n- [x] Fixed the login redirect\n"})
        run_git(each, "init")
        run_git(each, "add", ".")
        run_git(each, "-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "-m", "Start")
    run_git(main, "worktree", "add", ".claude/worktrees/w1")
    run_git(main, "-c", "protocol.file.allow=always", "submodule", "add", str(library), "lib")
    return main


def test_submodules_and_worktrees_are_workspaces_of_their_own(tmp_path):
    main = repository_with_others_inside(tmp_path)
    worktree = main / ".claude/worktrees/w1"

    def found(*paths):
        return [(each.root, [file.path for file, _, _ in each.members()]) for each in load_workspaces(paths)]

    assert found(main) == [(root, [root / "HANDOFF.md"]) for root in (main, main / "lib")]
    assert found(main, main / "lib") == found(main)
    assert found(worktree) == [(worktree, [worktree / "HANDOFF.md"])]
    write_files(main, {"onehome.toml": 'exclude = ["lib/"]'})
    assert len(found(main)) == 1


def test_notes_in_a_repository_of_their_own_are_still_the_projects(tmp_path):
    write_files(tmp_path, {".ai/HANDOFF.md": "", ".ai/runs/a.md": ""})
    run_git(tmp_path, "init")
    run_git(tmp_path / ".ai", "init")
    assert members(tmp_path) == [".ai/HANDOFF.md", ".ai/runs/a.md"]


def test_a_file_that_the_rules_name_is_found_though_git_ignores_it(tmp_path):
    rules = "The work log is private/notes/PAST.md.\n"
    write_files(
        tmp_path,
        {"HANDOFF.md": "", "CLAUDE.md": rules, "private/notes/PAST.md": "", ".gitignore": "private/"},
    )
    run_git(tmp_path, "init")
    assert "private/notes/PAST.md" in members(tmp_path)
    assert could_be_ours(tmp_path / "private/notes/PAST.md")
    assert not could_be_ours(tmp_path / "private/notes/other.md")
