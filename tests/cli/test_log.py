import json
import os
import subprocess
import sys

import pytest

from lsp_server.disk import journal
from tests.inline import write_files

SESSION = "# State\n\n## Now\n\n- ship\n- scratch\n\n## Later\n\n- rotate keys\n- publish docs\n"
FILES = {"HANDOFF.md": SESSION, "BACKLOG.md": "# Backlog\n\n- old\n"}


@pytest.fixture
def run(onehome, tmp_path):
    """Run a command that must succeed, and return its JSON."""
    write_files(tmp_path, FILES)

    def run(*arguments, **options):
        done = onehome(*arguments, "--output-format", "json", **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def texts(folder):
    return {name: (folder / name).read_text() for name in FILES}


def test_any_change_in_the_log_can_be_undone_and_so_can_an_undo(run, onehome, tmp_path):
    assert run("log") == {"changes": []}
    discard = run("move", "HANDOFF.md:6", "--to", "discard")["change"]
    move = run("move", "HANDOFF.md:10", "--to", "backlog")["change"]
    undo = run("undo", discard)
    assert (undo["undone"], undo["files"]) == (discard, ["HANDOFF.md"])
    assert texts(tmp_path)["HANDOFF.md"] == SESSION.replace("- publish docs\n", "")
    states = [(change["id"], change["state"]) for change in run("log")["changes"]]
    assert states == [(undo["change"], "done"), (move, "done"), (discard, "undone")]
    assert "undone already" in onehome("undo", discard).stderr

    assert run("undo", undo["change"][:5])["message"].startswith("Redid: Discarded")
    assert [line.split()[3] for line in onehome("log").stdout.splitlines()] == [
        "done",
        "undone",
        "done",
        "done",
    ]
    assert [run("undo")["undone"] for _ in range(2)] == [move, discard]
    assert texts(tmp_path) == FILES


@pytest.mark.parametrize(("change", "says"), [("", "too short"), ("zzzzzzzz", "no change `zzzzzzzz`")])
def test_a_wrong_id_undoes_nothing(run, onehome, change, says):
    run("move", "HANDOFF.md:6", "--to", "discard")
    refused = onehome("undo", change)
    assert (refused.returncode, says in refused.stderr) == (2, True)


def test_an_item_that_was_overwritten_in_its_destination_returns_under_its_heading(run, tmp_path):
    run("move", "HANDOFF.md:11", "--to", "backlog")
    later = {"HANDOFF.md": "\n## Done\n\n- x\n", "BACKLOG.md": "- theirs\n"}
    overwritten = FILES | {"HANDOFF.md": texts(tmp_path)["HANDOFF.md"]}
    write_files(tmp_path, {name: overwritten[name] + later[name] for name in FILES})
    assert "BACKLOG.md no longer had" in run("undo")["message"]
    assert texts(tmp_path) == {name: FILES[name] + later[name] for name in FILES}


def test_a_refusal_says_how_to_get_the_text_and_blocks_no_other_change(run, onehome, tmp_path):
    older = run("move", "HANDOFF.md:6", "--to", "discard")["change"]
    newer = run("move", "HANDOFF.md:10", "--to", "backlog")["change"]
    write_files(tmp_path, {"BACKLOG.md": texts(tmp_path)["BACKLOG.md"].replace("docs", "docs today")})
    assert f"`onehome log {newer}`" in onehome("undo").stderr
    assert "\n-- publish docs\n" in onehome("log", newer).stdout
    assert "\n+- publish docs" in run("log", newer)["changes"][0]["diff"]
    run("undo", older)
    assert "- scratch\n" in texts(tmp_path)["HANDOFF.md"]


def test_a_damaged_entry_is_listed_and_blocks_no_other(run, onehome):
    older = run("move", "HANDOFF.md:6", "--to", "discard")["change"]
    run("move", "HANDOFF.md:10", "--to", "backlog")
    newest = max(journal.journal_folder().glob("*.jsonl"))
    newest.write_bytes(newest.read_bytes()[:-20])
    write_files(newest.parent, {"02.done.jsonl": "damaged"})
    assert len(run("log")["changes"]) == 2
    assert "damaged" in onehome("undo").stderr
    assert run("undo", older)["done"]


def test_each_worktree_has_its_own_history(run, tmp_path):
    worktree = tmp_path / ".claude/worktrees/wt"
    for arguments in ("init", "add .", "commit -m first", "worktree add .claude/worktrees/wt"):
        git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments.split()]
        subprocess.run(git, cwd=tmp_path, check=True, capture_output=True)
    ours = run("move", "HANDOFF.md:10", "--to", "backlog")["change"]
    theirs = run("move", "HANDOFF.md:11", "--to", "backlog", cwd=worktree)["change"]
    assert [change["id"] for change in run("log", cwd=worktree)["changes"]] == [theirs]
    assert run("undo")["undone"] == ours
    assert texts(tmp_path) == FILES
    assert "publish docs" in texts(worktree)["BACKLOG.md"]


def test_a_writer_waits_its_turn_and_plans_from_the_files_as_they_are_then(run, tmp_path):
    command = [sys.executable, "-m", "lsp_server", "move", "HANDOFF.md:11", "--to", "backlog"]
    with journal.locked():
        waiting = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
        assert "Waiting for another onehome" in waiting.stderr.readline()
        write_files(tmp_path, {"HANDOFF.md": f"First.\n\n{SESSION}", "BACKLOG.md": "- theirs\n"})
    assert (waiting.communicate()[1], waiting.returncode) == ("", 0)
    assert texts(tmp_path)["BACKLOG.md"].split("\n")[0] == "- theirs"
    assert texts(tmp_path)["HANDOFF.md"] == f"First.\n\n{SESSION}".replace("- publish docs\n", "")


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_a_shell_that_appends_around_a_move_keeps_both_lines(run, tmp_path):
    move = '"$0" -m lsp_server move HANDOFF.md:11 --to backlog >&2'
    script = f'{{ echo "- one"; {move}; echo "- two"; }} >> BACKLOG.md'
    subprocess.run(["sh", "-c", script, sys.executable], cwd=tmp_path, check=True)
    assert {"- one", "- publish docs", "- two"} <= set(texts(tmp_path)["BACKLOG.md"].splitlines())
