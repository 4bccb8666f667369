"""`onehome undo`."""

from pathlib import Path

import click

from lsp_server.cli.terminal import print_line
from lsp_server.cli.writing import terminal_frontend
from lsp_server.operations.undo import undo


@click.command("undo")
def command() -> None:
    """Reverse the latest move or split in this workspace."""
    print_line(undo(Path(), None, terminal_frontend()))
