"""Check that every block of a split is still where the split put it."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.plan import Plan, Refusal
from lsp_server.disk import journal
from lsp_server.disk.loading import load_workspace
from lsp_server.disk.undo import interruptions
from lsp_server.handoff.split.audit import Audited, Result, audit
from lsp_server.operations.change import Frontend


class SplitAudit(NamedTuple):
    summary: str
    """What the split said when it was made."""
    blocks: list[Audited]

    @property
    def matching(self) -> int:
        return sum(block.result is Result.OK for block in self.blocks)

    @property
    def passed(self) -> bool:
        return self.matching == len(self.blocks)

    def as_json(self) -> dict[str, Any]:
        blocks = [
            {
                "line": block.first + 1,
                "end_line": block.last + 1,
                "text": block.text,
                "sha256": block.sha256,
                "result": block.result,
                "place": block.place,
                "rewrites": [rewrite._asdict() for rewrite in block.rewrites],
            }
            for block in self.blocks
        ]
        return {"passed": self.passed, "summary": self.summary, "blocks": blocks}


def audit_latest_split(path: Path, frontend: Frontend) -> SplitAudit:
    root = frontend.load(path).root
    for report in interruptions(root):
        frontend.warn(report)
    entry = journal.latest(root, "split")
    if entry is None:
        raise Refusal("There is no split to audit in this workspace. Use --since REV to compare with git.")
    return audit_split(entry.plan, entry.root)


def audit_split(plan: Plan, root: Path | None = None) -> SplitAudit:
    """Compare the disk with a split's receipt. `root` is the workspace folder that the split was made in."""
    # Loaded by the source's name, since git may ignore that file.
    workspace = load_workspace(plan.sources[0].path)
    blocks = audit(replace(workspace, root=root or workspace.root), plan.receipt, plan.discarded)
    return SplitAudit(plan.summary, blocks)
