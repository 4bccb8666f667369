import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.inline import write_files

SESSION = "# State\r\n\r\n- one\r\n- two\r\n  - child\r\n- three\r\n"


@pytest.fixture(autouse=True)
def session(tmp_path):
    write_files(tmp_path, {"HANDOFF.md": SESSION, "README.md": "- text\n"})
    return tmp_path / "HANDOFF.md"


def test_move_then_undo_restores_every_byte(onehome, session, tmp_path):
    assert "BACKLOG.md" in onehome("move", "HANDOFF.md:4", "--to", "backlog").stdout
    assert onehome("move", "HANDOFF.md:3-4", "--to", "runs").returncode == 0
    assert session.read_bytes() == b"# State\r\n"
    assert "- two\n  - child\n" in (tmp_path / "BACKLOG.md").read_text()
    assert [onehome("undo").returncode for _ in range(3)] == [0, 0, 2]
    assert session.read_bytes() == SESSION.encode()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["HANDOFF.md", "README.md"]


def test_the_fixes_of_check_run_in_order_and_twice(onehome, session):
    mission = "- Current mission: Ship the export\n"
    lesson = "- Lesson: always pass dtype, because nulls become floats.\n"
    session.write_text(f"- [x] Fixed the redirect\n{lesson}{mission}")
    findings = json.loads(onehome("check", "--output-format", "json").stdout)["findings"]
    fixes = [each["fix"] for each in findings if each["code"] == "misplaced-item"]
    moves = [json.loads(onehome(*fix, "--output-format", "json").stdout) for fix in fixes]
    assert [(move["done"], "HANDOFF.md" in move["files"]) for move in moves] == [(True, True)] * 2
    assert [onehome(*fix).returncode for fix in fixes] == [2, 2]
    assert session.read_text() == mission


def test_discarded_text_is_in_the_journal(onehome, session, private_folders):
    assert onehome("move", "HANDOFF.md:6", "--to", "discard").returncode == 0
    assert "three" not in session.read_text()
    (entry,) = (private_folders / "state/journal").glob("*.jsonl")
    assert '"discarded": ["- three' in entry.read_text()


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("HANDOFF.md --to backlog", "which line"),
        ("HANDOFF.md:3", "--to"),
        ("HANDOFF.md:0 --to backlog", "lines 1 to 6"),
        ("HANDOFF.md:99 --to backlog", "lines 1 to 6"),
        ("HANDOFF.md:2 --to backlog", "no item"),
        ("HANDOFF.md:3@ --to backlog", "not a digest"),
        ("HANDOFF.md:3@0123456789a --to backlog", "has changed"),
        ("HANDOFF.md:3 --to session", "already"),
        ("HANDOFF.md:3 --to apx", ".apc/"),
        ("HANDOFF.md:3 --to attic", "attic"),
        ("README.md:1 --to backlog", "not a hand-off file"),
        ("GONE.md:1 --to backlog", "does not exist"),
    ],
)
def test_bad_input_is_named(onehome, session, arguments, says):
    done = onehome("move", *arguments.split())
    assert done.returncode == 2
    assert says in done.stderr
    assert session.read_bytes() == SESSION.encode()


@pytest.mark.parametrize(
    ("ignored", "says"), [("runs/", "leave the repository"), ("HANDOFF.md", "private notes")]
)
def test_crossing_what_git_ignores_takes_a_yes(onehome, tmp_path, ignored, says):
    write_files(tmp_path, {".gitignore": ignored})
    for arguments in (["init"], ["add", "."]):
        subprocess.run(["git", *arguments], cwd=tmp_path, check=True, capture_output=True)
    refused = onehome("move", "HANDOFF.md:3", "--to", "runs")
    assert (refused.returncode, (tmp_path / "runs").exists()) == (2, False)
    assert says in refused.stderr
    assert onehome("move", "HANDOFF.md:3", "--to", "runs", "--yes").returncode == 0


def test_a_configuration_cannot_send_text_outside(onehome, tmp_path):
    write_files(tmp_path, {"onehome.toml": 'files.backlog = ["../elsewhere.md"]'})
    assert "outside the workspace" in onehome("move", "HANDOFF.md:3", "--to", "backlog").stderr
    assert not (tmp_path.parent / "elsewhere.md").exists()


def test_moves_at_the_same_time_lose_nothing(onehome, tmp_path):
    names = "abcd"
    write_files(
        tmp_path, {"BACKLOG.md": "# Backlog\n"} | {f"{n}/HANDOFF.md": f"- stay\n- task-{n}\n" for n in names}
    )
    (tmp_path / "HANDOFF.md").unlink()
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda n: onehome("move", f"{n}/HANDOFF.md:2", "--to", "backlog"), names))
    everything = "".join(path.read_text() for path in tmp_path.rglob("*.md"))
    assert [everything.count(f"task-{n}") for n in names] == [1] * 4
    assert [run.returncode for run in runs] == [0] * 4
    for _ in runs:
        assert onehome("undo").returncode == 0
    assert (tmp_path / "BACKLOG.md").read_text() == "# Backlog\n"


def test_the_same_words_with_a_link_to_another_page_are_no_copy(onehome, tmp_path):
    files = {"HANDOFF.md": "- Follow the [setup steps](api.md#setup) again\n"}
    write_files(tmp_path, files | {"BACKLOG.md": "- Follow the [setup steps](web.md#setup) again\n"})
    assert onehome("move", "HANDOFF.md:1", "--to", "backlog").returncode == 0
    assert "api.md#setup" in (tmp_path / "BACKLOG.md").read_text()
