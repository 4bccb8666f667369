"""GSD's own state commands, before and after a split. Its installer is never run."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.inline import write_files
from tests.layouts.samples import gsd_state

TOOLS = Path(__file__).parent / "node_modules/@opengsd/gsd-core/gsd-core/bin/gsd-tools.cjs"
NODE = shutil.which("node")

pytestmark = pytest.mark.skipif(not (NODE and TOOLS.exists()), reason="needs `npm ci` in tests/layouts")

# Each command, and what it must leave in STATE.md.
COMMANDS = [
    (["add-decision", "--phase", "20", "--summary", "Quote every cell"], "- [Phase 20]: Quote every cell"),
    (["add-blocker", "--text", "No test ledger"], "- No test ledger"),
    (["record-metric", "--phase", "20", "--plan", "01", "--duration", "7min"], "| Phase 20 P01 | 7min"),
    (["record-session", "--stopped-at", "Quoting"], "Stopped at: Quoting"),
    (["advance-plan"], "Plan: 2 of 3"),
    (["update", "Status", "Verifying"], "Status: Verifying"),
]


@pytest.fixture
def gsd(tmp_path_factory):
    home = str(tmp_path_factory.mktemp("home"))
    environment = {"HOME": home, "USERPROFILE": home, "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}

    def run(folder, *arguments):
        done = subprocess.run(
            [NODE, TOOLS, *arguments], cwd=folder, env=environment, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def headings(folder):
    lines = (folder / ".planning/STATE.md").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.startswith("#") and line != "## Completed Work"]


def test_state_commands_work_alike_before_and_after_a_split(tmp_path, onehome, gsd):
    whole, split = tmp_path / "whole", tmp_path / "split"
    project = {"STATE.md": gsd_state(20), "PROJECT.md": "# Invoices\n", "ROADMAP.md": "# Roadmap\n"}
    for folder in (whole, split):
        write_files(folder / ".planning", project)

    assert onehome("split", ".planning/STATE.md", "--apply", cwd=split).returncode == 0
    assert "t1orders" in (split / ".planning/STATE-ARCHIVE.md").read_text(encoding="utf-8")

    for arguments, expected in COMMANDS:
        answers = [gsd(folder, "state", *arguments) for folder in (whole, split)]
        assert answers[0] == answers[1]
        for folder in (whole, split):
            assert expected in (folder / ".planning/STATE.md").read_text(encoding="utf-8")
    # A command that misses its section adds a second one.
    assert headings(split) == headings(whole)
    assert gsd(split, "validate", "health") == gsd(whole, "validate", "health")

    assert gsd(split, "state", "prune", "--keep-recent", "1")["pruned"]
    assert "t1orders" in (split / ".planning/STATE-ARCHIVE.md").read_text(encoding="utf-8")
