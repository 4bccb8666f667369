"""The findings that are sure enough to tell an agent about a file that it has just edited."""

from dataclasses import replace
from pathlib import Path

from lsp_server.core.finding import Finding
from lsp_server.core.vocabulary import Code, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.disk.loading import absolute, load_workspace
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.placement.blocks import misplaced_blocks
from lsp_server.handoff.placement.choice import CERTAIN
from lsp_server.handoff.placement.overload import load_warning
from lsp_server.markdown.document import document_of
from lsp_server.markdown.suppression import is_ignored
from lsp_server.rules.check import check

_CODES = (Code.MISPLACED_ITEM, Code.OVERSIZE_STATE, Code.RUNTIME_FILE, Code.RUNTIME_DATA)


def certain_findings(path: Path) -> tuple[list[Finding], Workspace]:
    """Return the certain findings or, once the file is over its budget, all that would shorten it."""
    path = absolute(path)
    workspace = load_workspace(path)
    findings = [
        each
        for each in check(replace(workspace.focused_on([path]), is_terse=True), _CODES).findings
        if each.path == path and each.severity in (Severity.ERROR, Severity.WARNING)
    ]
    if all(each.code is not Code.OVERSIZE_STATE for each in findings):
        findings = [each for each in findings if _is_certain(each, workspace)]
    return findings, workspace


def load_warning_for(path: Path, workspace: Workspace) -> str | None:
    """That the tool which loads the file cuts it, or soon will."""
    homes = workspace.set_of(path := absolute(path))
    is_wanted = workspace.settings_for(path).severities.get(Code.OVERSIZE_STATE, True)
    is_silenced = is_ignored(document_of(workspace.file(path)), 0, Code.OVERSIZE_STATE)
    return load_warning(workspace, homes, path) if homes and is_wanted and not is_silenced else None


def _is_certain(finding: Finding, workspace: Workspace) -> bool:
    path = finding.path
    homes = workspace.set_of(path)
    if finding.code is not Code.MISPLACED_ITEM or homes is None:
        return True
    blocks = misplaced_blocks(
        document_of(workspace.file(path)), homes.members[path], options_of(workspace, homes)
    )
    line = finding.span.start.line
    return any(block.first <= line <= block.last and block.confidence >= CERTAIN for block in blocks)
