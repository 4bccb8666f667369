"""`onehome audit`."""

import sys
from pathlib import Path

import click

from lsp_server.cli.reports.audits import revision_audit_lines, split_audit_lines
from lsp_server.cli.terminal import print_lines
from lsp_server.cli.writing import terminal_frontend
from lsp_server.operations.audit import audit_latest_split
from lsp_server.operations.audit_since import audit_since


@click.command("audit")
@click.option("--since", metavar="REV", help="List the open items and lessons lost since this git revision.")
def command(since: str | None) -> None:
    """Prove that nothing was lost: by the latest split, or since a git revision."""
    if since is not None:
        losses = audit_since(Path(), since)
        print_lines(revision_audit_lines(losses))
        sys.exit(int(not losses.passed))
    audit = audit_latest_split(Path(), terminal_frontend())
    print_lines([f"{audit.summary}.", *split_audit_lines(audit)])
    sys.exit(int(not audit.passed))
