"""Audits for a person at a terminal."""

import posixpath
from collections.abc import Iterator, Sequence
from itertools import groupby

from lsp_server.core.text import counted, quoted, shortened
from lsp_server.operations.audit import SplitAudit
from lsp_server.operations.audit_since import RevisionAudit

_MOST_NAMED_IN_A_FOLDER = 6


def split_audit_lines(audit: SplitAudit) -> Iterator[str]:
    """Yield where each block of a split is now, and the verdict."""
    width = max(len(block.lines) for block in audit.blocks)
    yield ""
    for block in audit.blocks:
        start = f"{block.result:<7}  {block.lines:<{width}}  "
        yield f"{start}{block.sha256[:12]}  {block.place}  {quoted(block.text)}"
        for kind, before, after in block.rewrites:
            change = " → ".join(filter(None, (before, after)))
            yield f"{' ' * len(start)}  {kind}: {change}".removesuffix(": ")
    verdict = "Nothing was lost or doubled." if audit.passed else "The audit failed."
    yield ""
    yield f"{audit.matching:,} of {counted(len(audit.blocks), 'block')} match by SHA-256. {verdict}"


def revision_audit_lines(audit: RevisionAudit) -> Iterator[str]:
    """Yield each loss, the verdict, and what was looked at."""
    revision, checked, losses, files = audit
    for loss in losses:
        merged = f" (in a merge; {loss.revision} had it)" if loss.revision != revision else ""
        yield f"{loss.path}:{loss.line}: lost {loss.kind}{merged}: {shortened(loss.text, 200)}"
    where = f"in {_named(files)}"
    if losses:
        yield (
            f"Lost since {revision}: {len(losses):,} of {checked:,} open items and lessons {where}. The line "
            f"numbers are of that time; `git show {losses[0].revision}:./{losses[0].path}` has the text."
        )
    elif checked:
        yield (
            f"Nothing was lost since {revision}: {counted(checked, 'item')} checked, the open items and "
            f"lessons {where}. Other text and other files were not compared."
        )
    else:
        yield f"Nothing could be checked: {revision} has no open item or lesson {where}."


def _named(files: Sequence[str]) -> str:
    """The files, with those of a crowded folder counted."""
    names = []
    for folder, group in groupby(sorted(files, key=posixpath.dirname), posixpath.dirname):
        inside = list(group)
        is_crowded = folder and len(inside) > _MOST_NAMED_IN_A_FOLDER
        names += [f"{len(inside):,} files of {folder}/"] if is_crowded else inside
    return ", ".join(names)
