"""`onehome audit`."""

import sys
from pathlib import Path

import click

from lsp_server.cli.reports.audits import revision_audit_lines, split_audit_lines
from lsp_server.cli.terminal import output_option, print_json, print_lines
from lsp_server.cli.writing import terminal_frontend
from lsp_server.operations.audit import SplitAudit, audit_latest_split
from lsp_server.operations.audit_since import RevisionAudit, audit_since


@click.command("audit")
@click.option("--since", metavar="REV", help="List the open items and lessons lost since this git revision.")
@output_option
def command(since: str | None, output_format: str) -> None:
    """Prove that the latest split lost nothing. With --since, compare with a git revision."""
    audit: RevisionAudit | SplitAudit
    if since is None:
        audit = audit_latest_split(Path(), terminal_frontend())
        lines = [f"{audit.summary}.", *split_audit_lines(audit)]
    else:
        audit = audit_since(Path(), since)
        lines = list(revision_audit_lines(audit))
    if output_format == "json":
        print_json(audit.as_json())
    else:
        print_lines(lines)
    sys.exit(int(not audit.passed))
