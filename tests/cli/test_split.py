import json
import re
import shutil
from pathlib import Path

import pytest

from tests.inline import contents, write_files

EXAMPLE = Path(__file__).parent.parent / "data/korean_example"
SESSION = """\
# Session state

- Current mission: ship the importer
- Lorem ipsum dolor

## Later

- [ ] Someday add an exporter
  - as CSV

## History

### 2026-08-01

#### Parser

- Fixed the parser, see [notes](docs/notes.md)
"""
SPLIT = ("split", "SESSION_STATE.md")
WITH_PLAN = (*SPLIT, "--plan", "plan.txt")


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path, {"SESSION_STATE.md": SESSION})
    return tmp_path


def edit(path, old, new):
    text, count = re.subn(old, new, path.read_text(encoding="utf-8"), count=1, flags=re.MULTILINE)
    assert count
    path.write_text(text, encoding="utf-8")


def test_the_korean_example(onehome, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    before = contents(tmp_path, "*.md")
    assert "27 blocks in SESSION_STATE.md (144 lines)" in onehome(*WITH_PLAN).stdout
    edit(tmp_path / "plan.txt", r"^backlog(?=.*팩스)", "discard")

    applied = onehome(*WITH_PLAN, "--apply")

    assert (applied.returncode, applied.stderr) == (0, "")
    assert "27 of 27 blocks match" in applied.stdout
    texts = {name: data.decode() for name, data in contents(tmp_path, "*.md").items()}
    assert len(texts["SESSION_STATE.md"].splitlines()) <= 22
    assert [texts["BACKLOG.md"].count("\n- "), texts["AGENTS.md"].count("\n- ")] == [19, 2]
    assert not any("팩스" in text for text in texts.values())
    assert "misplaced-item" not in onehome("check").stdout
    assert "27 of 27 blocks match" in onehome("audit").stdout
    onehome("undo")
    assert contents(tmp_path, "*.md") == before


def test_a_proposal_counts_and_changes_nothing(onehome, project):
    before = contents(project, "*.md")
    output = onehome(*SPLIT).stdout
    assert re.search(r"^backlog +8-9 +Someday add an exporter +# \w", output, re.MULTILINE)
    assert "4 blocks in SESSION_STATE.md" in output
    assert sum(map(int, re.findall(r"^  [a-z]+ +(\d+) ", output, re.MULTILINE))) == 4
    assert contents(project, "*.md") == before


def test_json_names_each_block_for_move(onehome, project):
    blocks = json.loads(onehome(*SPLIT, "--output-format", "json").stdout)["blocks"]
    (task,) = (block for block in blocks if block["home"] == "backlog")
    assert (task["line"], task["end_line"], task["text"]) == (
        8,
        9,
        "- [ ] Someday add an exporter\n  - as CSV",
    )
    assert 0 < task["confidence"] <= 1
    assert task["place"] in onehome(*SPLIT).stdout
    edit(project / "SESSION_STATE.md", "^- Lorem", "- A new line\n- Lorem")
    assert "Someday add an exporter" in onehome("move", task["place"], "--to", "backlog").stdout


def test_a_split_and_its_audit_in_json(onehome, project):
    applied = json.loads(onehome(*SPLIT, "--apply", "--output-format", "json").stdout)
    assert (applied["done"], applied["audit"]["passed"]) == (True, True)
    assert json.loads(onehome("audit", "--output-format", "json").stdout) == applied["audit"]


def test_the_audit_records_each_rewrite(onehome, project):
    write_files(project, {"runs/2026-08-01.md": "# 2026-08-01\n"})
    output = onehome(*SPLIT, "--apply").stdout
    assert "link: docs/notes.md → ../docs/notes.md" in output
    assert "heading level: #### → ###" in output


@pytest.mark.parametrize(
    ("name", "old", "new", "result"),
    [
        ("BACKLOG.md", "## Later", "New text.\n\n## Later\n\n- An unrelated task", "ok"),
        ("BACKLOG.md", r"^- \[ \]", "* [ ]", "ok"),
        ("BACKLOG.md", "CSV", "CSV\n  - and as JSON", "ok"),
        ("BACKLOG.md", "CSV", "TSV", "missing"),
        ("BACKLOG.md", r"(?s)- \[ \].*", "", "missing"),
        ("BACKLOG.md", r"(?s)- \[ \].*", r"\g<0>\g<0>", "doubled"),
        ("SESSION_STATE.md", r"\Z", "- [ ] Someday add an exporter\n  - as CSV\n", "doubled"),
    ],
)
def test_a_later_audit(onehome, project, name, old, new, result):
    onehome(*SPLIT, "--apply")
    edit(project / name, old, new)
    audited = onehome("audit")
    assert re.search(rf"^{result} +8-9 ", audited.stdout, re.MULTILINE)
    assert audited.returncode == (result != "ok")


def test_there_is_no_audit_without_a_split(onehome, project):
    audited = onehome("audit")
    assert (audited.returncode, "no split" in audited.stderr) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_plan_survives_being_saved_on_windows(onehome, project, encoding):
    onehome(*WITH_PLAN)
    plan = project / "plan.txt"
    plan.write_text(plan.read_text("utf-8").replace("\nbacklog ", "\n\tKeep\xa0"), encoding, newline="\r\n")
    assert onehome(*WITH_PLAN, "--apply").returncode == 0
    assert contents(project, "*.md").keys() == {"SESSION_STATE.md", "runs/2026-08-01.md"}


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("plan.txt", "^backlog", "baklog", r"plan\.txt:\d+: `baklog` is not a home\. Did you mean `backlog`"),
        ("plan.txt", " 8-9 ", " 8 ", r"plan\.txt:\d+: 8 takes only a part of the item on lines 8-9"),
        ("plan.txt", " 8-9 ", " 4-9 ", r"plan\.txt:\d+: 4-9 overlaps"),
        ("plan.txt", " 8-9 ", " 99 ", r"plan\.txt:\d+: SESSION_STATE\.md has no lines 99"),
        ("plan.txt", "plan 1", "plan 2", r"plan\.txt:1: .* version 2"),
        ("SESSION_STATE.md", "importer", "exporter", r"has changed since plan\.txt was written"),
    ],
)
def test_a_faulty_plan_changes_nothing(onehome, project, name, old, new, message):
    onehome(*WITH_PLAN)
    edit(project / name, old, new)
    before = contents(project, "*.md")
    applied = onehome(*WITH_PLAN, "--apply")
    assert applied.returncode == 2
    assert re.search(message, applied.stderr)
    assert contents(project, "*.md") == before


def test_writing_a_plan_overwrites_no_work(onehome, project):
    assert "is not a plan" in onehome(*SPLIT, "--plan", "SESSION_STATE.md").stderr
    onehome(*WITH_PLAN)
    edit(project / "plan.txt", "^backlog", "discard")
    assert "a plan that you have edited" in onehome(*WITH_PLAN).stderr
