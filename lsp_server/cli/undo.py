"""`onehome undo`."""

from pathlib import Path

import click

from lsp_server.cli.terminal import escape_controls
from lsp_server.disk.loading import load_workspace
from lsp_server.disk.undo import interruptions, undo


@click.command("undo")
def command() -> None:
    """Reverse the latest move or split in this workspace."""
    workspace = load_workspace(Path())
    interruptions(workspace.root)  # so that a change which never began is not the one undone
    click.echo(escape_controls(undo(workspace)) + ".")
