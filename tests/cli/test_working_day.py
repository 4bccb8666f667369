"""Run the working day of docs/agents.md, and hold each command to the output that the page shows."""

import re
import shlex
from datetime import date
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/agents.md"


def test_the_working_day(onehome):
    section = PAGE.read_text("utf-8").partition("## A working day")[2]
    day = re.search(r"```console\n(.*?)```", section, re.DOTALL)[1].replace("2026-08-20", str(date.today()))
    steps = re.findall(r"^\$ onehome (.*)\n((?:[^$].*\n)*)", day, re.MULTILINE)
    assert len(steps) == day.count("$ ") and onehome("init").returncode == 0
    for command, shown in steps:
        result = onehome(*shlex.split(command))
        assert result.returncode == 0, result.stderr
        printed = result.stderr + result.stdout
        assert re.fullmatch(".*".join(map(re.escape, shown.split("…"))), printed, re.DOTALL), printed
