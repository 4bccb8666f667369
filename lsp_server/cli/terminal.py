"""What every command needs in order to print safely."""

import json
import os
import re
import unicodedata
from pathlib import Path

import click

from lsp_server.core.text import escape_controls

__all__ = ["cells", "escape_controls", "json_text", "print_styled", "shown_path"]

_LEFT_BY_JSON = re.compile(r"[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def shown_path(path: Path) -> str:
    """Relative to the working directory, with `/`."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # another drive
        return path.as_posix()


def cells(text: str) -> int:
    """How many columns the text takes. Hangul and emoji take two each."""
    if text.isascii():
        return len(text)
    shown = (each for each in unicodedata.normalize("NFC", text) if not unicodedata.combining(each))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in shown)


def print_styled(text: str) -> None:
    """Colours reach a terminal only, and not one whose user has set NO_COLOR."""
    click.echo(text, color=False if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else None)


def json_text(value: object) -> str:
    """Readable JSON, in which whatever a terminal would act on is an escape."""
    text = json.dumps(value, ensure_ascii=False, indent=2)
    return _LEFT_BY_JSON.sub(lambda found: f"\\u{ord(found.group()):04x}", text)
