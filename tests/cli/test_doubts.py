"""What could not be checked stops a write, and names its cause."""

import json
import os
import subprocess

import pytest

from tests.inline import contents, write_files
from tests.repositories import needs_git

SESSION = "- Current mission: Ship the export\n\n## Later\n\n- Translate the price list\n"
CONFLICT = "<<<<<<< HEAD\n- One\n=======\n- Two\n>>>>>>> other\n"
MOVE = ("move", "SESSION_STATE.md:5", "--to", "backlog")


@pytest.mark.parametrize(
    ("files", "command", "cause"),
    [
        ({"SESSION_STATE.md": SESSION + CONFLICT}, MOVE, "merge conflict at line 6"),
        (
            {"SESSION_STATE.md": SESSION + CONFLICT},
            ("split", "SESSION_STATE.md", "--apply"),
            "merge conflict",
        ),
        ({"BACKLOG.md": CONFLICT}, (*MOVE, "--yes"), "merge conflict at line 1"),
        (
            {"onehome.toml": '[files]\nbacklog = ["docs/PLAN.md"]\n[rules\n'},
            MOVE,
            "onehome.toml:3: This is not TOML",
        ),
        ({"onehome.toml": '[files]\nbacklg = ["docs/PLAN.md"]\n'}, MOVE, "onehome.toml:2: `files.backlg`"),
        (
            {"onehome.toml": '[files]\nsession = "NOW.md\n', "NOW.md": SESSION},
            ("move", "NOW.md:5", "--to", "backlog"),
            "onehome.toml:2: This is not TOML",
        ),
    ],
)
def test_a_write_is_refused(onehome, tmp_path, files, command, cause):
    write_files(tmp_path, {"SESSION_STATE.md": SESSION, **files})
    before = contents(tmp_path, "*.md")
    done = onehome(*command)
    assert done.returncode == 2
    assert cause in done.stderr
    assert contents(tmp_path, "*.md") == before


def test_a_fault_that_leaves_the_homes_clear_stops_nothing(onehome, tmp_path):
    write_files(tmp_path, {"SESSION_STATE.md": SESSION, "onehome.toml": '[rules]\nstale-facts = "off"\n'})
    assert onehome(*MOVE).returncode == 0


def test_a_guessed_encoding_is_converted_only_when_asked(onehome, tmp_path):
    write_files(tmp_path, {"SESSION_STATE.md": (SESSION + "- 把价格表翻译成法语\n").encode("gbk")})
    assert onehome(*MOVE).returncode == 0
    assert "GB18030 is only a guess" in onehome(*MOVE).stderr
    assert onehome(*MOVE, "--yes").returncode == 0
    assert "把价格表翻译成法语" in (tmp_path / "BACKLOG.md").read_text(encoding="utf-8")


def test_the_start_hook_says_why_there_is_no_brief(onehome, tmp_path):
    write_files(tmp_path, {"SESSION_STATE.md": "- 현재 임무: 배포".encode()[:-1]})
    answer = json.loads(onehome("hook", input='{"hook_event_name": "SessionStart"}').stdout)
    assert "ends in half a character" in answer["hookSpecificOutput"]["additionalContext"]


@needs_git
def test_a_git_that_refuses_is_not_taken_for_no_repository(onehome, tmp_path):
    write_files(tmp_path, {"SESSION_STATE.md": SESSION})
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    # CI machines often declare every folder safe.
    unconfigured = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    env = os.environ | unconfigured | {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    assert "Git: git does not answer: detected dubious ownership" in onehome("brief", env=env).stdout
    assert "dubious ownership" in onehome("audit", "--since", "HEAD", env=env).stderr
    assert "dubious ownership" in onehome(*MOVE, env=env).stderr
    assert not (tmp_path / "BACKLOG.md").exists()
    assert onehome(*MOVE, "--yes", env=env).returncode == 0
