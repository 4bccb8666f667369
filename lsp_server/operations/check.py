"""Find what is wrong under some paths."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.finding import Finding
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Code, Role
from lsp_server.core.workspace import Workspace
from lsp_server.disk.loading import absolute, load_workspaces
from lsp_server.disk.revision import commit_named, submodule_commit
from lsp_server.disk.tracked import tracked_part
from lsp_server.disk.undo import interruptions
from lsp_server.operations.advice import fix_of
from lsp_server.operations.check_since import new_since
from lsp_server.operations.history import dated_files, with_history
from lsp_server.operations.paths import shown_path
from lsp_server.rules.check import check


class CheckedFile(NamedTuple):
    path: Path
    role: Role
    reason: str
    """Why it has the role, in words that follow "because"."""


class CheckResult(NamedTuple):
    findings: dict[Finding, Workspace]
    """In file order, each with the workspace that holds its text."""
    files: list[CheckedFile]
    """The hand-off files among the paths, set by set."""
    has_files: bool
    """Whether there was anything to check."""
    failures: dict[Code, Exception]
    """Rules that raised. The others have still reported."""
    interruptions: list[str]
    """A sentence for each change that a crash has left half done."""
    old: int = 0
    """How many findings were left out because the revision had them."""


def check_paths(paths: Sequence[Path], *, since: str | None = None, tracked: bool = False) -> CheckResult:
    """Run every rule on the workspaces around the paths, and keep the findings that concern those paths.

    With `since`, those that the files had at that git revision are left out. With `tracked`, so are the
    files that git does not track, and other repositories within.
    """
    for path in paths:
        if not path.exists() and not path.is_symlink():
            raise Refusal(f"{path} does not exist.")
    wanted = set(map(absolute, paths))
    findings: dict[Finding, Workspace] = {}
    failures: dict[Code, Exception] = {}
    interrupted: list[str] = []
    files: list[CheckedFile] = []
    has_apc = False
    old = 0
    for loaded, commit in _workspaces(wanted, since, tracked):
        workspace = with_history(loaded, [path for path in dated_files(loaded) if _within(path, wanted)])
        if not commit and not _within(workspace.root, wanted):
            members = (path for homes in workspace.sets for path in homes.members)
            workspace = workspace.focused_on(path for path in members if _within(path, wanted))
        interrupted += interruptions(workspace.root)
        report = check(workspace)
        failures |= report.failures
        found = report.findings
        if tracked:
            found = [each for each in found if each.path in workspace.disk.tracked_under(workspace.root)]
        if commit:
            new = new_since(commit, found, workspace)
            old += sum(each not in new and _concerns(each, wanted, workspace) for each in found)
            found = [each for each in found if each in new]
        findings |= {each: workspace for each in found if _concerns(each, wanted, workspace)}
        files += (
            CheckedFile(path, role, homes.reasons[path])
            for homes in workspace.sets
            for path, role in homes.members.items()
            if _within(path, wanted)
        )
        has_apc = has_apc or any(_within(path, wanted) for path in workspace.apc_folders)
    return CheckResult(
        findings, list(dict.fromkeys(files)), has_apc or bool(files), failures, interrupted, old
    )


def _workspaces(
    wanted: set[Path], since: str | None, tracked: bool
) -> Iterator[tuple[Workspace, str | None]]:
    """Yield each workspace to check, with the commit to compare it with, if there is one."""
    inner_commits: dict[Path, str | None] = {}
    for workspace in load_workspaces(sorted(wanted)):
        root, commit = workspace.root, None
        if since is not None:
            commit = inner_commits[root] if root in inner_commits else commit_named(root, since)
            workspace = replace(workspace, is_itemised=True)
        if not (tracked and root in inner_commits):
            yield tracked_part(workspace) if tracked else workspace, commit
        inner_commits |= {
            each: commit and submodule_commit(root, commit, each) for each in workspace.inner_roots
        }


def finding_as_json(finding: Finding, workspace: Workspace) -> dict[str, Any]:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "message": finding.message,
        "path": shown_path(finding.path),
        "line": finding.span.start.line + 1,
        "column": finding.span.start.column + 1,
        "end_line": finding.span.end.line + 1,
        "end_column": finding.span.end.column + 1,
        "home": finding.home,
        "fix": fix_of(finding, workspace),
        "related": [
            {
                "path": shown_path(path),
                "line": start.line + 1,
                "end_line": end.line + 1,
                "message": message,
            }
            for path, (start, end), message in finding.related
        ],
    }


def _concerns(finding: Finding, wanted: set[Path], workspace: Workspace) -> bool:
    # A broken configuration, or a memory in APX's storage, concerns the project wherever it lies.
    elsewhere = not finding.path.is_relative_to(workspace.root) and _within(workspace.root, wanted)
    governs = finding.code is Code.INVALID_CONFIG and any(
        finding.path.parent in path.parents for path in wanted
    )
    return _within(finding.path, wanted) or elsewhere or governs


def _within(path: Path, wanted: set[Path]) -> bool:
    if len(wanted) == 1:  # as a rule; and much quicker than making each parent
        (only,) = wanted
        return path.parts[: len(only.parts)] == only.parts
    return path in wanted or not wanted.isdisjoint(path.parents)
