"""Placement, facts, moves and the brief read one text alike."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lsp_server
from lsp_server.handoff.brief.summary import summarise
from lsp_server.handoff.model.item import read_text
from lsp_server.handoff.model.state import CLOSED, State
from lsp_server.language.dates import any_date_in
from tests.handoff.move.scene import moved
from tests.inline import ROOT, findings_of, workspace_of, write_files

SESSION = "- Current mission: Verify the export\n"
STATES = {
    "- [ ] {}": State.OPEN,
    "- [>] {}": State.PARKED,
    "- {} (in progress)": State.ACTIVE,
    "- {} (blocked)": State.WAITING,
    "- [x] {}": State.DONE,
    "- [✓] {}": State.DONE,
    "- [done] {}": State.DONE,
    "- {} ✅": State.DONE,
    "- {} (done)": State.DONE,
    "- {} — 완료": State.DONE,
    "- ~~{}~~": State.DONE,
    "- {} (cancelled)": State.DROPPED,
    "- [x] {} (cancelled)": State.DROPPED,
    "- {} (취소)": State.DROPPED,
}
TASK = "B-1 Rotate the signing keys"


@pytest.mark.parametrize(("form", "state"), STATES.items())
def test_every_feature_reads_the_same_state(form, state):
    entry = form.format(TASK)
    backlog = f"# Backlog\n\n{entry}\n- B-2 Publish the docs (start condition: B-1)\n"
    files = {"SESSION_STATE.md": SESSION, "BACKLOG.md": backlog}
    assert read_text(entry).state is state

    is_misplaced = bool(findings_of(files, "misplaced-item"))
    assert is_misplaced == (state in CLOSED)

    ready = summarise(workspace_of(files), ROOT, None).work.ready_ids
    assert ("B-2" in ready) == (state is State.DONE)

    is_stale = bool(findings_of(files | {"runs/2026-08-01.md": f"- [x] {TASK}\n"}, "stale-fact"))
    assert is_stale == (state not in CLOSED)

    boxes = {
        "SESSION_STATE.md": f"{SESSION}{entry}\n",
        "BACKLOG.md": "# Backlog\n\n- [ ] Widgets\n- [ ] Gadgets\n",
    }
    (arrived,) = [line for line in moved(boxes, TASK)["BACKLOG.md"].splitlines() if TASK in line]
    assert read_text(arrived).state is state


@pytest.mark.parametrize(
    ("newest", "older"),
    [
        ("2026-08-13", "2026-08-01"),
        ("Aug 13", "Aug 1"),
        ("8월 13일", "8월 1일"),
        ("8/13", "8/03"),
        ("8/13", "8/3"),
    ],
)
def test_every_feature_reads_the_same_dates(newest, older):
    entry = "## {}\n- Branch: {}\n- Current mission: {}\n".format
    session = entry(older, "feat/x", "Write it") + entry(newest, "main", "Ship it")
    files = {"SESSION_STATE.md": session, "STATUS.md": "- Branch: main\n"}
    assert any_date_in(older).day.month == 8
    assert not findings_of(files, "stale-fact")
    assert findings_of(files, "misplaced-item")[0].span.start.line == 0
    assert summarise(workspace_of(files), ROOT, None).mission == "Ship it"


def test_a_new_language_is_one_data_file(tmp_path):
    package = shutil.copytree(Path(lsp_server.__file__).parent, tmp_path / "lib" / "lsp_server")
    (package / "data" / "languages" / "fi.toml").write_text(
        "[titles]\nmission = 'nykyinen tehtävä'\nlater = 'myöhemmin'\n"
        "[plain-titles]\nbacklog = 'myöhemmin'\n[states]\ndone = 'valmis'\n",
        encoding="utf-8",
    )
    project = tmp_path / "project"
    files = {
        "SESSION_STATE.md": "- Nykyinen tehtävä: vienti\n\n## Myöhemmin\n- Tumma teema\n",
        "BACKLOG.md": "- B-1 Avaimet (valmis)\n- B-2 Ohjeet (start condition: B-1)\n",
    }
    write_files(project, files)

    def run(command):
        arguments = [sys.executable, "-X", "utf8", "-m", "lsp_server", command, str(project)]
        return subprocess.run(arguments, cwd=package.parent, capture_output=True, encoding="utf-8").stdout

    brief, report = run("brief"), run("check")
    assert "Current mission: vienti" in brief
    assert "Can start now: B-2" in brief
    assert 'future work: under "Myöhemmin"' in report
