"""Find what is wrong under some paths."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.finding import Finding
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Code, Role
from lsp_server.core.workspace import Workspace
from lsp_server.disk.loading import absolute, load_workspaces
from lsp_server.disk.undo import interruptions
from lsp_server.operations.advice import fix_of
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


def check_paths(paths: Sequence[Path]) -> CheckResult:
    """Run every rule on the workspaces around the paths, and keep the findings that concern those paths."""
    for path in paths:
        if not path.exists() and not path.is_symlink():
            raise Refusal(f"{path} does not exist.")
    wanted = set(map(absolute, paths))
    findings: dict[Finding, Workspace] = {}
    failures: dict[Code, Exception] = {}
    interrupted: list[str] = []
    files: list[CheckedFile] = []
    has_apc = False
    for loaded in load_workspaces(sorted(wanted)):
        workspace = with_history(loaded, [path for path in dated_files(loaded) if _within(path, wanted)])
        interrupted += interruptions(workspace.root)
        report = check(workspace)
        failures |= report.failures
        findings |= {each: workspace for each in report.findings if _concerns(each, wanted, workspace)}
        files += (
            CheckedFile(path, role, homes.reasons[path])
            for homes in workspace.sets
            for path, role in homes.members.items()
            if _within(path, wanted)
        )
        has_apc = has_apc or any(_within(path, wanted) for path in workspace.apc_folders)
    return CheckResult(findings, list(dict.fromkeys(files)), has_apc or bool(files), failures, interrupted)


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
    return path in wanted or not wanted.isdisjoint(path.parents)
