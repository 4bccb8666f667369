"""`onehome commits`."""

from pathlib import Path

import click

from lsp_server.cli.terminal import json_text, output_option
from lsp_server.operations.history import commits_since


@click.command("commits")
@click.argument("path", default=".", type=click.Path(readable=False, path_type=Path))
@output_option
def command(path: Path, output_format: str) -> None:
    """List the commits since the session file was last changed.

    Those that touch only hand-off files are left out. PATH is a folder or a session file.
    """
    since = commits_since(path)
    click.echo(since.as_text() if output_format == "text" else json_text(since.as_json()))
