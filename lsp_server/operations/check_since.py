"""Find which findings are new since a git commit."""

from collections.abc import Sequence
from dataclasses import replace

from lsp_server.core.finding import Finding
from lsp_server.core.vocabulary import Code
from lsp_server.core.workspace import Workspace
from lsp_server.disk.history import HistoryReader
from lsp_server.disk.revision import workspace_at
from lsp_server.operations.history import dated_files
from lsp_server.rules.baseline import new_findings
from lsp_server.rules.check import check


def new_since(commit: str, findings: Sequence[Finding], workspace: Workspace) -> set[Finding]:
    """Check the commit's files too, and return those of today's findings that they did not have."""
    # Today's configuration governs both sides, so a fault in it is always news.
    codes = sorted({finding.code for finding in findings} - {Code.INVALID_CONFIG})
    if not codes:
        return set(findings)
    then = workspace_at(workspace, commit)
    if Code.OUTDATED_STATE in codes:
        reader = HistoryReader(then.root, head=commit)
        then = replace(then, history=reader.read(dated_files(then), then.disk.read))
    return set(new_findings(findings, workspace, check(then, codes).findings, then))
