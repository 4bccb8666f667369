"""`onehome log`."""

from pathlib import Path

import click

from lsp_server.cli.terminal import output_option, print_json, print_lines
from lsp_server.cli.writing import terminal_frontend
from lsp_server.operations.log import LoggedChange, find_change, log


@click.command("log")
@click.argument("change_id", metavar="[ID]", required=False)
@output_option
def command(change_id: str | None, output_format: str) -> None:
    """List this workspace's changes, newest first. With an ID, show the text of that change."""
    if change_id is not None:
        change = find_change(Path(), change_id, terminal_frontend())
        if output_format == "json":
            print_json({"changes": [change.as_json() | {"diff": "\n".join(change.diff())}]})
        else:
            print_lines([_headline(change), "", *change.diff()])
        return
    changes = log(Path(), terminal_frontend())
    if output_format == "json":
        print_json({"changes": [change.as_json() for change in changes]})
    else:
        print_lines(map(_headline, changes) if changes else ["No changes have been made in this workspace."])


def _headline(change: LoggedChange) -> str:
    return f"{change.id}  {change.time:%Y-%m-%d %H:%M}  {change.state:<6}  {change.plan.summary}"
