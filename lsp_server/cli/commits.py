"""`onehome commits`."""

from pathlib import Path

import click

from lsp_server.operations.history import commits_since


@click.command("commits")
@click.argument("path", default=".", type=click.Path(readable=False, path_type=Path))
def command(path: Path) -> None:
    """List the commits since the session file was last changed.

    Those that touch only hand-off files are left out. PATH is a folder or a session file.
    """
    click.echo(commits_since(path))
