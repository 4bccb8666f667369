"""Audits for a person at a terminal."""

from collections.abc import Iterator

from lsp_server.core.text import counted, shortened
from lsp_server.operations.audit import SplitAudit
from lsp_server.operations.audit_since import RevisionAudit


def split_audit_lines(audit: SplitAudit) -> Iterator[str]:
    """Yield where each block of a split is now, and the verdict."""
    width = max(len(block.lines) for block in audit.blocks)
    yield ""
    for block in audit.blocks:
        start = f"{block.result:<7}  {block.lines:<{width}}  "
        yield f"{start}{block.sha256[:12]}  {block.place}  “{shortened(block.text, 40)}”"
        for kind, before, after in block.rewrites:
            change = " → ".join(filter(None, (before, after)))
            yield f"{' ' * len(start)}  {kind}: {change}".removesuffix(": ")
    verdict = "Nothing was lost or doubled." if audit.passed else "The audit failed."
    yield ""
    yield f"{audit.matching:,} of {counted(len(audit.blocks), 'block')} match by SHA-256. {verdict}"


def revision_audit_lines(audit: RevisionAudit) -> Iterator[str]:
    """Yield each loss, and the verdict."""
    revision, checked, losses = audit
    for loss in losses:
        yield f"{loss.path}:{loss.line}: lost {loss.kind}: {shortened(loss.text, 200)}"
    if losses:
        yield (
            f"Lost since {revision}: {len(losses):,} of {checked:,} open items and lessons. "
            f"The line numbers are that revision's; `git show {revision}:./{losses[0].path}` has the text."
        )
    else:
        yield f"Nothing was lost since {revision}: {counted(checked, 'item')} checked."
