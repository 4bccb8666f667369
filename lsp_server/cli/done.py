"""`onehome done`."""

from pathlib import Path

import click

from lsp_server.cli.terminal import output_option, print_json, print_lines
from lsp_server.cli.writing import session_option, terminal_frontend, yes_option
from lsp_server.operations.loop import done


@click.command("done")
@click.argument("name", metavar="[ID]", required=False)
@click.option("--note", metavar="TEXT", help="The result, to be recorded with it.")
@session_option
@yes_option
@output_option
def command(name: str | None, note: str | None, path: Path, yes: bool, output_format: str) -> None:
    """Record the current mission, or that entry, as finished.

    Prints what can start now. For an entry with no ID, give some of its words.
    """
    finished = done(path, name, note, terminal_frontend(yes=yes))
    if output_format == "json":
        print_json(finished.as_json())
    else:
        print_lines([finished.outcome.message, f"Can start now: {finished.can_start}"])
