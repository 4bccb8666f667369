"""Scoring the command line against labelled workspaces. README.md defines each figure."""

from __future__ import annotations

import contextlib
import io
import json
import os
import re
import statistics
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any
from unittest import mock

from lsp_server.cli.main import main
from tests.accuracy.corpus import MUST_LEAVE, RIGHT_HOMES, LabelledWorkspace

Finding = dict[str, Any]

_PAIR_CODES = {"duplicate-fact", "stale-fact"}
_LONG_FILE_LINES = 60
# Each figure is one sum over another.
_SHARES = {
    "found_unconfigured": ("found", "session files"),
    "placement_precision": ("flagged right", "flagged"),
    "placement_recall": ("must leave, flagged", "must leave"),
    "current_flagged": ("current, flagged", "current"),
    "split_precision": ("split right", "split"),
    "split_recall": ("must leave, split", "must leave"),
    "split_current_moved": ("current, split", "current"),
    "split_torn": ("torn", "split files"),
    "brief_given": ("briefs", "missions"),
    "brief_true": ("true briefs", "briefs"),
    "exact_found": ("exact, found", "exact"),
    "reworded_found": ("reworded, found", "reworded"),
    "conflict_found": ("conflict, found", "conflict"),
    "distinct_flagged": ("distinct, found", "distinct"),
}


@dataclass
class Score:
    """What onehome got right and wrong in one workspace."""

    workspace: LabelledWorkspace
    sums: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    kept: list[float] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)
    most_findings: int = 0


def score_workspace(workspace: LabelledWorkspace) -> Score:
    """Run onehome on a scratch copy of the workspace. The `check` part gives no misses: it stays unseen."""
    score = Score(workspace)
    with _inside_copy(workspace):
        findings = _findings()
        score.most_findings = max(Counter(finding["path"] for finding in findings).values(), default=0)
        for path in workspace.judged_sessions:
            _score_homes(score, path, findings)
        for path in workspace.sessions if workspace.mission else ():
            _score_brief(score, path)
        _score_pairs(score, findings)
        _score_discovery(score)
    if workspace.part == "check":
        score.misses.clear()
    return score


def figures(scores: list[Score]) -> dict[str, float]:
    """The figures over all these workspaces. One with nothing to count is left out."""
    total: Counter[str] = Counter()
    for score in scores:
        total.update(score.sums)
    result = {
        name: round(total[some] / total[whole], 3) for name, (some, whole) in _SHARES.items() if total[whole]
    }
    if kept := [share for score in scores for share in score.kept]:
        result["split_kept"] = round(statistics.median(kept), 3)
    return {**result, "most_findings_in_a_file": max((score.most_findings for score in scores), default=0)}


@contextlib.contextmanager
def _inside_copy(workspace: LabelledWorkspace) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, workspace.name)
        workspace.lay_out(root)
        private = {"ONEHOME_STATE_DIR": str(Path(scratch, "state")), "APX_HOME": str(Path(scratch, "apx"))}
        with contextlib.chdir(root), mock.patch.dict(os.environ, private):
            yield


def _run(*arguments: str) -> tuple[int, str, str]:
    """Run a command in this process, to save the start-up. Return its status, output and error output."""
    output, errors, status = io.StringIO(), io.StringIO(), 0
    with (
        mock.patch.object(sys, "argv", ["onehome", *arguments]),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(errors),
    ):
        try:
            main()
        except SystemExit as stop:
            status = int(stop.code or 0)
    return status, output.getvalue(), errors.getvalue()


def _findings() -> list[Finding]:
    status, output, errors = _run("check", "--output-format", "json")
    if status not in (0, 1) or not output:
        raise RuntimeError(f"{Path.cwd().name}: exit {status}: {errors}")
    return [finding for finding in json.loads(output)["findings"] if finding["severity"] != "hint"]


def _planned_homes(path: str) -> dict[int, str]:
    """The home of each line that an unedited split would move."""
    plan = Path.cwd().parent / "plan.txt"
    plan.unlink(missing_ok=True)
    _run("split", path, "--plan", str(plan))
    entries = re.findall(
        r"(?m)^([a-z]+) +(\d+)(?:-(\d+))?\b", plan.read_text("utf-8") if plan.exists() else ""
    )
    return {
        line: home
        for home, first, last in entries
        if home not in ("keep", "session")
        for line in range(int(first), int(last or first) + 1)
    }


def _covers(place: Finding, path: str, line: int) -> bool:
    return bool(place["path"] == path and place["line"] <= line <= place["end_line"])


def _score_homes(score: Score, path: str, findings: list[Finding]) -> None:
    judged = score.workspace.judged(path)
    misplaced = [finding for finding in findings if finding["code"] == "misplaced-item"]
    flagged = {
        line: finding["home"] for line in judged for finding in misplaced if _covers(finding, path, line)
    }
    score_split(score, path, _planned_homes(path), flagged=flagged)


def score_split(score: Score, path: str, planned: dict[int, str], **others: dict[int, str]) -> None:
    """`planned` has the home of each line that the split moves. `others` are scored alike, by their names."""
    lines, judged, sums = score.workspace.lines(path), score.workspace.judged(path), score.sums
    for line, kind in judged.items():
        weight = 1 / len(judged)
        sums["must leave"] += weight * (kind in MUST_LEAVE)
        sums["current"] += weight * (kind == "current")
        for how, homes in {**others, "split": planned}.items():
            home = homes.get(line)
            right = home in RIGHT_HOMES[kind]
            sums[how] += weight * (home is not None)
            sums[f"{how} right"] += weight * right
            sums[f"must leave, {how}"] += weight * (kind in MUST_LEAVE and right)
            sums[f"current, {how}"] += weight * (kind == "current" and home is not None)
            if not right and (home or kind in MUST_LEAVE):
                score.misses.append(f"{path}:{line}: {kind}, {how} to {home}: {lines[line][:90]}")
    torn = [
        rows[0]
        for rows in _tables_and_procedures(lines, judged)
        if len({judged[line] for line in rows}) == 1 and len({planned.get(line) for line in rows}) > 1
    ]
    score.misses += [f"{path}:{line}: torn by the split" for line in torn]
    sums["split files"] += 1
    sums["torn"] += bool(torn)
    if len(lines) > _LONG_FILE_LINES and judged:
        score.kept.append(sum(line not in planned for line in judged) / len(judged))


def _tables_and_procedures(lines: dict[int, str], judged: dict[int, str]) -> Iterator[list[int]]:
    """The body rows of each table, and the steps of each tight numbered list."""

    def shape(line: int) -> str:
        return (
            "row"
            if lines[line].startswith("|")
            else "step"
            if re.match(r"\d+[.)] |\s+\S", lines[line])
            else ""
        )

    for kind, group in groupby(lines, shape):
        run = list(group)
        members = run[2:] if kind == "row" else [line for line in run if kind and lines[line][0].isdigit()]
        if members := [line for line in members if line in judged]:
            yield members


def _score_brief(score: Score, path: str) -> None:
    """A brief is true if its mission's words stand on a line of current state."""
    workspace = score.workspace
    status, output, _ = _run("brief", "--output-format", "json")
    said = json.loads(output).get("mission") if status == 0 else None
    score.sums["missions"] += 1
    if not said:
        score.misses.append(f"{path}: no brief, though line {workspace.mission[0]} has a mission")
        return
    true = workspace.says(path, re.sub(r"^\[[^]]*\]", "", said), workspace.current(path))
    score.sums["briefs"] += 1
    score.sums["true briefs"] += true
    if not true:
        score.misses.append(f"{path}: the brief's mission is not current: {said[:90]}")


def _score_pairs(score: Score, findings: list[Finding]) -> None:
    for pair in score.workspace.pairs:
        a, b = (pair["path_a"], int(pair["line_a"])), (pair["path_b"], int(pair["line_b"]))
        codes = {
            finding["code"]
            for finding in findings
            if finding["code"] in _PAIR_CODES and _joins(finding, a, b)
        }
        relation = pair["relation"]
        found = "stale-fact" in codes if relation == "conflict" else bool(codes)
        score.sums[relation] += 1
        score.sums[f"{relation}, found"] += found
        if found == (relation == "distinct"):
            score.misses.append("{path_a}:{line_a}: {relation} with {path_b}:{line_b}".format(**pair))


def _joins(finding: Finding, a: tuple[str, int], b: tuple[str, int]) -> bool:
    places = [finding, *finding["related"]]
    return any(x is not y and _covers(y, *b) for x in places if _covers(x, *a) for y in places)


def _score_discovery(score: Score) -> None:
    """Under a budget of one line, a session file is oversize exactly if it was recognised."""
    Path("onehome.toml").write_text("[budget.session]\nlines = 1\n", encoding="utf-8")
    oversize = {finding["path"] for finding in _findings() if finding["code"] == "oversize-state"}
    sessions = score.workspace.sessions
    score.sums["session files"] += len(sessions)
    score.sums["found"] += len(oversize & set(sessions))
    score.misses += [f"{path}: not found without configuration" for path in sessions if path not in oversize]
