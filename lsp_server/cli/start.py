"""`onehome start`."""

from pathlib import Path

import click

from lsp_server.cli.terminal import output_option
from lsp_server.cli.writing import print_outcome, session_option, terminal_frontend, yes_option
from lsp_server.operations.loop import start


@click.command("start")
@click.argument("name", metavar="ID")
@session_option
@yes_option
@output_option
def command(name: str, path: Path, yes: bool, output_format: str) -> None:
    """Make a backlog entry the current mission.

    An unfinished mission goes back to the backlog. For an entry with no ID, give some of its words.
    """
    outcome = start(path, name, terminal_frontend(yes=yes))
    print_outcome(outcome, output_format, **outcome.plan.receipt)
