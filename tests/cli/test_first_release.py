"""What release 0.1.0 wrote still opens. `first_release/` is its output for FILES, but for the root's path."""

import json
from pathlib import Path

import pytest

from tests.inline import contents, write_files

WRITTEN = Path(__file__).with_name("first_release")
FILES = {
    "HANDOFF.md": (
        "# State\r\n\r\n- Current mission: ship the importer\r\n- Scratch that\r\n\r\n"
        "## Later\r\n\r\n- [ ] 환율을 캐시에 저장할 것\r\n- [ ] Add a dark theme\r\n\r\n"
        "## Lessons learned\r\n\r\n- Always pass dtype, because nulls become floats.\r\n"
    ).encode(),
    "BACKLOG.md": "# 백로그\n\n- [ ] 오류 페이지를 번역할 것\n".encode("cp949"),
}


@pytest.fixture
def history(tmp_path, private_folders):
    """A move, a discard, a move with its undo, and a split; and the files as those left them."""
    write_files(tmp_path, FILES)
    for stored in sorted(WRITTEN.glob("*.jsonl")):
        text = stored.read_text("utf-8").replace("/project", tmp_path.as_posix())
        write_files(private_folders / "state/journal", {stored.name: text})
        header, body = map(json.loads, text.splitlines())
        if ".done." in stored.name and header["kind"] != "undo":
            for change in body["sources"] + body["destinations"]:
                write_files(tmp_path, {change["path"]: change["after"].encode(change["encoding"])})


def test_its_journal_is_listed_audited_and_undone(onehome, tmp_path, history):
    changes = json.loads(onehome("log", "--output-format", "json").stdout)["changes"]
    assert [(change["kind"], change["state"]) for change in changes] == [
        ("split", "done"),
        ("undo", "done"),
        ("move", "undone"),
        ("discard", "done"),
        ("move", "done"),
    ]
    assert changes[-1]["summary"] == "Moved “환율을 캐시에 저장할 것” to BACKLOG.md"
    assert onehome("audit").returncode == 0
    assert [onehome("undo").returncode for _ in range(4)] == [0, 0, 0, 2]
    assert contents(tmp_path) == FILES


def test_its_plan_is_carried_out_as_it_was_edited(onehome, tmp_path):
    write_files(tmp_path, FILES)
    assert onehome("split", "HANDOFF.md", "--plan", WRITTEN / "split.plan", "--apply").returncode == 0
    assert "Always pass dtype" in (tmp_path / "AGENTS.md").read_text("utf-8")
    assert "환율을 캐시에" in (tmp_path / "BACKLOG.md").read_text("cp949")
    assert "Scratch that" not in (tmp_path / "HANDOFF.md").read_text("utf-8")
