import json
import re
from concurrent.futures import ThreadPoolExecutor

from tests.inline import texts_in, write_files

FILES = {
    "SESSION_STATE.md": "# Session\r\n\r\n- Current mission: Check the export\r\n- Next gate: Review\r\n",
    "BACKLOG.md": "\ufeff# Backlog\r\n\r\n- [ ] B-01 Publish it\r\n  - Start condition: now\r\n",
}


def test_each_command_answers_in_json_and_can_be_undone(onehome, tmp_path):
    write_files(tmp_path, FILES)
    commands = [
        ("add", "Announce it", "--when", "B-01 is done"),
        ("start", "B-01"),
        ("set", "gate", "Legal agrees"),
        ("done", "--note", "It is live"),
    ]
    answers = [json.loads(onehome(*command, "--output-format", "json").stdout) for command in commands]
    assert [(each["done"], each["id"]) for each in answers] == [
        (True, "B-02"),
        (True, "B-01"),
        (True, None),
        (True, "B-01"),
    ]
    assert answers[-1]["ready"] == ["B-02", "B-03"]
    assert not any(re.search(r"(?<!\r)\n", text) for text in texts_in(tmp_path, "*.md").values())
    for answer in reversed(answers):
        assert onehome("undo", answer["change"]).returncode == 0
    assert texts_in(tmp_path, "*.md") == FILES


def test_several_processes_at_once_each_get_their_turn_and_their_own_id(onehome, tmp_path):
    write_files(tmp_path, FILES)
    commands = [*(("add", f"Task number {n}") for n in range(5)), ("start", "B-01"), ("set", "gate", "Legal")]
    with ThreadPoolExecutor(len(commands)) as pool:
        results = list(pool.map(lambda command: onehome(*command), commands))
    assert [result.returncode for result in results] == [0] * len(commands)
    texts = texts_in(tmp_path, "*.md")
    for number, result in enumerate(results[:5]):
        # Without a checkbox if `start` came first, and took the only entry that had one.
        assert f" {result.stdout.strip()} Task number {number}\r\n" in texts["BACKLOG.md"]
    assert sorted(re.findall(r"B-\d+", texts["BACKLOG.md"])) == [f"B-0{n}" for n in range(2, 8)]
    assert (
        "mission: B-01 Publish it" in texts["SESSION_STATE.md"] and "gate: Legal" in texts["SESSION_STATE.md"]
    )


def test_among_several_sets_one_is_named(onehome, tmp_path):
    write_files(tmp_path, {f"{folder}/SESSION_STATE.md": "- Mission: Work\n" for folder in ("api", "web")})
    refused = onehome("add", "Task")
    assert refused.returncode == 2 and "Several session files" in refused.stderr
    assert onehome("add", "Task", "--session", "web").stdout == "B-1\n"
    assert "Task" in (tmp_path / "web/BACKLOG.md").read_text()
