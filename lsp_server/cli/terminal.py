"""What every command needs in order to print safely."""

import json
import os
import re
from collections.abc import Iterable

import click

from lsp_server.core.text import escape_controls

output_option = click.option(
    "--output-format", type=click.Choice(["text", "json"]), default="text", show_default=True
)

_LEFT_BY_JSON = re.compile(r"[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def print_line(text: str) -> None:
    click.echo(escape_controls(text))


def print_lines(lines: Iterable[str]) -> None:
    click.echo("\n".join(map(escape_controls, lines)))


def warn(message: str) -> None:
    click.echo(f"onehome: {escape_controls(message)}", err=True)


def print_styled(text: str) -> None:
    """Colours reach a terminal only, and not one whose user has set NO_COLOR."""
    click.echo(text, color=False if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else None)


def print_json(value: object) -> None:
    click.echo(json_text(value))


def json_text(value: object) -> str:
    """Readable JSON, in which whatever a terminal would act on is an escape."""
    text = json.dumps(value, ensure_ascii=False, indent=2)
    return _LEFT_BY_JSON.sub(lambda found: f"\\u{ord(found.group()):04x}", text)
