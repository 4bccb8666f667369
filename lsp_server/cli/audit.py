"""`onehome audit`."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from lsp_server.cli.applying import report_interruptions
from lsp_server.cli.terminal import escape_controls
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.text import counted, shortened
from lsp_server.core.workspace import Workspace
from lsp_server.disk import journal
from lsp_server.disk.loading import load_workspace
from lsp_server.handoff.split.audit import Result, audit


@click.command("audit")
@click.option("--since", metavar="REV", help="List the open items and lessons lost since this git revision.")
def command(since: str | None) -> None:
    """Prove that nothing was lost: by the latest split, or since a git revision."""
    workspace = load_workspace(Path())
    if since is not None:
        from lsp_server.cli.audit_since import audit_since  # the two audits share no machinery

        sys.exit(audit_since(workspace, since))
    report_interruptions(workspace)
    entry = journal.latest(workspace.root, "split")
    if entry is None:
        raise Refusal("There is no split to audit in this workspace. Use --since REV to compare with git.")
    click.echo(escape_controls(f"{entry.plan.summary}."))
    # The split may have been made with another folder as the workspace, and of a file that git ignores.
    source = entry.plan.sources[0].path
    sys.exit(report_audit(replace(load_workspace(source), root=entry.root), entry.plan))


def report_audit(workspace: Workspace, plan: Plan) -> int:
    """Print where each block of a split is now, and return the exit status."""
    blocks = audit(workspace, plan.receipt, plan.discarded)
    width = max(len(block.lines) for block in blocks)
    lines = [""]
    for block in blocks:
        start = f"{block.result:<7}  {block.lines:<{width}}  "
        lines.append(f"{start}{block.sha256[:12]}  {block.place}  “{shortened(block.text, 40)}”")
        for kind, before, after in block.rewrites:
            change = " → ".join(filter(None, (before, after)))
            lines.append(f"{' ' * len(start)}  {kind}: {change}".removesuffix(": "))
    sound = sum(block.result is Result.OK for block in blocks)
    verdict = "Nothing was lost or doubled." if sound == len(blocks) else "The audit failed."
    lines += ["", f"{sound:,} of {counted(len(blocks), 'block')} match by SHA-256. {verdict}"]
    click.echo("\n".join(map(escape_controls, lines)))
    return int(sound < len(blocks))
