"""`make demo`, on a machine without VS Code."""

import os
import subprocess
import sys
from pathlib import Path

DEMO = Path(__file__).parents[1] / "docs/example/demo.py"


def test_the_demo_ends_with_a_tidy_project_and_a_routines_memory(onehome, tmp_path):
    environment = os.environ | {"PATH": "", "TMPDIR": str(tmp_path), "PYTHONUTF8": "1"}
    done = subprocess.run([sys.executable, DEMO], env=environment, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("[misplaced-item]") == 3
    assert "North pier was silent again" in done.stdout
    (project,) = tmp_path.glob("*/tidepool")
    assert "calendar feed" in (project / "BACKLOG.md").read_text(encoding="utf-8")
    assert onehome("check", cwd=project).stdout == "No findings.\n"
