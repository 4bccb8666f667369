"""The terminal's side of a change: its questions, warnings and progress."""

import shutil
import sys
from pathlib import Path

import click

from lsp_server.cli.terminal import print_json, print_line, warn
from lsp_server.core.plan import Refusal
from lsp_server.core.text import escape_controls
from lsp_server.core.width import padded
from lsp_server.operations.change import Frontend, Outcome

yes_option = click.option(
    "--yes", "-y", is_flag=True, help="Go ahead despite a warning about git or an encoding."
)
session_option = click.option(
    "--session",
    "path",
    default=".",
    metavar="PATH",
    type=click.Path(readable=False, path_type=Path),
    help="A session file or its folder, where several could be meant.",
)


def terminal_frontend(*, yes: bool = False) -> Frontend:
    """With `yes`, a warning is printed and accepted. Otherwise it is asked about, or refused in a pipe."""

    def confirm(warning: str) -> None:
        if not yes and not sys.stdin.isatty():
            raise Refusal(f"{warning} Nothing was changed; add --yes to go ahead.")
        click.echo(escape_controls(warning), err=True)
        if not yes and not click.confirm("Go ahead?", err=True):
            raise Refusal("Nothing was changed.")

    return Frontend(confirm=confirm, warn=warn, progress=_show_step)


def print_outcome(outcome: Outcome, output_format: str, **fields: object) -> None:
    """Print the outcome's message, or its JSON with a command's own `fields` added."""
    if output_format == "json":
        print_json(outcome.as_json() | fields)
    else:
        print_line(outcome.message)


def _show_step(step: str) -> None:
    """Show the step on one line of a terminal, which the next overwrites. An empty step clears it."""
    if sys.stderr.isatty():
        text = padded(escape_controls(f"{step}…" if step else ""), shutil.get_terminal_size().columns - 1)
        click.echo(f"\r{text}\r", nl=False, err=True)
