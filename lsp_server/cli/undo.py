"""`onehome undo`."""

from pathlib import Path

import click

from lsp_server.cli.terminal import output_option
from lsp_server.cli.writing import print_outcome, terminal_frontend
from lsp_server.operations.undo import undo


@click.command("undo")
@click.argument("change_id", metavar="[ID]", required=False)
@output_option
def command(change_id: str | None, output_format: str) -> None:
    """Reverse the latest change in this workspace. An ID from `onehome log` names another."""
    outcome = undo(Path(), change_id, terminal_frontend())
    print_outcome(outcome, output_format, undone=outcome.plan.reverses)
