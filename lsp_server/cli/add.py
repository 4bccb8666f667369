"""`onehome add`."""

from pathlib import Path

import click

from lsp_server.cli.terminal import output_option
from lsp_server.cli.writing import print_outcome, session_option, terminal_frontend, yes_option
from lsp_server.core.text import escape_controls
from lsp_server.operations.loop import add


@click.command("add")
@click.argument("text")
@click.option(
    "--when", "condition", metavar="CONDITION", help="What must be true first, such as `B-2 is done`."
)
@session_option
@yes_option
@output_option
def command(text: str, condition: str | None, path: Path, yes: bool, output_format: str) -> None:
    """Add a backlog entry under the next free ID, and print the ID."""
    outcome = add(path, text, condition, terminal_frontend(yes=yes))
    if output_format == "json":
        print_outcome(outcome, output_format, **outcome.plan.receipt)
    else:
        # The ID stands alone on standard output, for `onehome start "$(onehome add …)"`.
        click.echo(escape_controls(outcome.message), err=True)
        click.echo(outcome.plan.receipt["id"])
