import json
import shutil
import subprocess

import pytest

from tests.inline import write_files

FILES = {
    "SESSION_STATE.md": "- 현재 임무: 변환 검증\n- 다음 관문: 담당자 확인\n",
    "BACKLOG.md": "- B-1 위젯\n",
}


def test_the_json_form(onehome, tmp_path):
    write_files(tmp_path, FILES)
    assert json.loads(onehome("brief", "--output-format", "json").stdout) == {
        "location": tmp_path.resolve().as_posix(),
        "git": None,
        "status": None,
        "mission": "변환 검증",
        "gate": "담당자 확인",
        "ready": ["B-1"],
        "ready_entries": [{"id": "B-1", "text": "B-1 위젯", "path": "BACKLOG.md", "line": 1}],
        "age": "saved in the last 24 hours",
        "commits_since": None,
        "warnings": [],
        "details": {"session": "SESSION_STATE.md", "backlog": "BACKLOG.md"},
    }


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_state_of_the_repository(onehome, tmp_path):
    write_files(tmp_path, FILES)
    subprocess.run(["git", "init", "--quiet", "--initial-branch", "trunk"], cwd=tmp_path, check=True)
    assert "Git: branch trunk, 2 uncommitted changes\n" in onehome("brief").stdout


def test_without_a_mission_it_stops_and_says_what_to_add(onehome, tmp_path):
    write_files(tmp_path, {"SESSION_STATE.md": "# Notes\n"})
    done = onehome("brief")
    assert done.returncode == 2
    assert "Current mission: not stated." in done.stdout
    assert "Session state: SESSION_STATE.md" in done.stdout
    assert "- Current mission:" in done.stderr
