"""`onehome brief`."""

from pathlib import Path

import click

from lsp_server.cli.terminal import json_text, output_option
from lsp_server.core.plan import Refusal
from lsp_server.handoff.brief.forms import as_json, as_text
from lsp_server.operations.brief import brief


@click.command("brief")
@click.argument("path", default=".", type=click.Path(readable=False, path_type=Path))
@output_option
def command(path: Path, output_format: str) -> None:
    """Sum up the workspace for the start of an agent's session.

    Changes nothing. PATH is a folder or a session file, and chooses among several sets.
    """
    result = brief(path)
    click.echo(as_text(result) if output_format == "text" else json_text(as_json(result)))
    if result.missing:
        raise Refusal(result.missing)
