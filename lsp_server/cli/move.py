"""`onehome move`."""

import click

from lsp_server.cli.terminal import output_option
from lsp_server.cli.writing import print_outcome, terminal_frontend, yes_option
from lsp_server.core.vocabulary import Role
from lsp_server.operations.move import move


@click.command("move")
@click.argument("place", metavar="FILE:LINE[@DIGEST]")
@click.option(
    "--to",
    "home",
    type=click.Choice([*(role.value for role in Role), "apx", "discard"], case_sensitive=False),
    help="A role; `apx` for APX's storage; `discard` to keep the text in the journal only.",
)
@yes_option
@output_option
def command(place: str, home: str | None, yes: bool, output_format: str) -> None:
    """Move the item, or the section whose heading is, at that line.

    With the digest that onehome prints, the block is found wherever it now stands, and nothing moves if
    it is gone or changed. FILE:FIRST-LAST moves a run of items. A file or folder under .apc/ moves to
    APX's storage, and so do the run notes pasted at FILE:LINE there.
    """
    print_outcome(move(place, home, terminal_frontend(yes=yes)), output_format)
