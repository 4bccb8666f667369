"""`onehome set`."""

from pathlib import Path

import click

from lsp_server.cli.terminal import output_option
from lsp_server.cli.writing import print_outcome, session_option, terminal_frontend, yes_option
from lsp_server.handoff.loop.planners import FieldName
from lsp_server.operations.loop import set_field


@click.command("set")
@click.argument("field", type=click.Choice([name.value for name in FieldName], case_sensitive=False))
@click.argument("text")
@session_option
@yes_option
@output_option
def command(field: str, text: str, path: Path, yes: bool, output_format: str) -> None:
    """Replace the mission, the gate or the status where it stands.

    The old one is recorded in the history.
    """
    outcome = set_field(path, FieldName(field), text, terminal_frontend(yes=yes))
    print_outcome(outcome, output_format, **outcome.plan.receipt)
