"""The findings of all workspaces: at once for the open files, and in steps for the rest. No protocol here."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.finding import Finding
from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Code
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.facts.compared_files import by_age
from lsp_server.rules.check import APC_CODES, check

Findings = dict[Path, list[Finding]]

_FILES_AT_ONCE = 50
"""A workspace of no more is checked whole on each keystroke."""
_FILES_A_STEP = 10
_LARGE_FILE = 1_000_000
"""In characters. Its first check takes many seconds."""


class Step(NamedTuple):
    """Some files of one set that are still to be checked."""

    workspace: Workspace
    paths: frozenset[Path]

    @property
    def is_long(self) -> bool:
        workspace = self.workspace.focused_on(self.paths)
        return _is_large(workspace, self.paths.union(*map(_current, workspace.sets_in_focus)))

    def run(self) -> Findings:
        # The rules of `.apc/` look at every such folder, whatever is in focus.
        is_apc = any(".apc" in path.parts for path in self.paths)
        codes = (code for code in Code if is_apc or code not in APC_CODES)
        found = check(self.workspace.focused_on(self.paths), codes).findings
        return _by_path(each for each in found if each.path in self.paths)


@dataclass
class _Project:
    workspace: Workspace
    findings: Findings = field(default_factory=dict)
    later: frozenset[Path] = frozenset()
    """The files that a keystroke does not wait for."""
    steps: list[frozenset[Path]] = field(default_factory=list)


class Analysis:
    def __init__(self) -> None:
        self._workspaces: Sequence[Workspace] = ()
        self._projects: dict[Path, _Project] = {}

    def update(self, workspaces: Sequence[Workspace]) -> None:
        """Check what cannot wait, and leave steps for the rest."""
        if workspaces is not self._workspaces:
            ordered = sorted(workspaces, key=lambda each: len(each.root.parts))
            self._projects = {each.root: _updated(self._projects.get(each.root), each) for each in ordered}
            self._workspaces = workspaces

    def findings(self) -> Findings:
        """In file order. Those of an awaited file are from its last check."""
        findings: Findings = {}
        for root, project in self._projects.items():
            # Where folders overlap, the innermost speaks for a file.
            outer = {path: found for path, found in findings.items() if not path.is_relative_to(root)}
            findings = outer | project.findings
        return findings

    def not_at_hand(self) -> frozenset[Path]:
        return frozenset().union(*(project.later for project in self._projects.values()))

    def awaited(self) -> frozenset[Path]:
        return frozenset().union(*(paths for project in self._projects.values() for paths in project.steps))

    def next_step(self) -> Step | None:
        return next(
            (Step(each.workspace, each.steps[0]) for each in self._projects.values() if each.steps), None
        )

    def finish(self, step: Step, findings: Findings) -> None:
        """Take in what a step has found, unless the workspace has changed meanwhile."""
        project = self._projects.get(step.workspace.root)
        if project and project.workspace is step.workspace:
            project.steps.remove(step.paths)
            kept = {path: found for path, found in project.findings.items() if path not in step.paths}
            project.findings = kept | findings


def _updated(old: _Project | None, workspace: Workspace) -> _Project:
    is_small = sum(len(homes.members) for homes in workspace.sets) <= _FILES_AT_ONCE
    at_hand = workspace.sets if is_small else workspace.focused_on(workspace.opened).sets_in_focus
    parts = [
        homes.paths_held if is_small else _current(homes) | (workspace.opened & homes.paths_held)
        for homes in at_hand
    ]
    large = list(dict.fromkeys(paths for paths in parts if _is_large(workspace, paths)))
    if is_small and not large:
        return _Project(workspace, _by_path(check(workspace).findings))
    now = frozenset().union(*parts).difference(*large)
    later = frozenset().union(*(homes.paths_held for homes in workspace.sets)) - now
    if (
        old
        and old.workspace.sets is workspace.sets
        and old.workspace.history is workspace.history
        and old.later == later
    ):
        # Typing changes nothing in another set, or in the older days of the log.
        steps = [paths for paths in old.steps if paths not in large]
    else:
        steps = _steps(workspace.sets, later.difference(*large))
    findings = {path: found for path, found in old.findings.items() if path in later} if old else {}
    fresh = _by_path(each for each in check(workspace.focused_on(now)).findings if each.path not in later)
    return _Project(workspace, findings | fresh, later, [*large, *steps])


def _steps(sets: Iterable[HomeSet], paths: frozenset[Path]) -> list[frozenset[Path]]:
    by_set = (list(paths & homes.paths_held) for homes in sets)
    return [
        frozenset(own[start : start + _FILES_A_STEP])
        for own in by_set
        for start in range(0, len(own), _FILES_A_STEP)
    ]


@cached_on
def _current(homes: HomeSet) -> frozenset[Path]:
    """The set without the older days of its log."""
    return homes.paths_held.difference(by_age(homes)[1])


def _is_large(workspace: Workspace, paths: Collection[Path]) -> bool:
    return any(len(workspace.file(path).text) > _LARGE_FILE for path in paths)


def _by_path(findings: Iterable[Finding]) -> Findings:
    by_path: Findings = {}
    for finding in findings:
        by_path.setdefault(finding.path, []).append(finding)
    return by_path
