"""List markers and indentation: what changes when an item joins another list, and what must not."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

_MARKER = re.compile(r"([ \t]*)(\d{1,9}[.)]|[^\w\s])([ \t]*)")


class Marker(NamedTuple):
    indent: str
    sign: str
    """`-`, `*`, `3.` or `3)`."""
    space: str

    @property
    def text(self) -> str:
        return "".join(self)

    @property
    def number(self) -> int | None:
        return int(self.sign[:-1]) if self.sign[0].isdigit() else None

    @property
    def column(self) -> int:
        """Where the item's content starts. After five spaces or more, all but one belong to code."""
        start, end = _width(self.indent + self.sign), _width(self.text)
        return end if 0 < end - start <= 4 else start + 1

    def numbered(self, number: int) -> "Marker":
        return self._replace(sign=f"{number}{self.sign[-1]}")


def marker_of(line: str) -> Marker:
    """The marker on the first line of a list item."""
    found = _MARKER.match(line)
    return Marker(*found.groups()) if found else Marker("", "-", "")


def with_marker(lines: Sequence[str], marker: Marker) -> list[str]:
    """The item under another marker, with its other lines indented to match."""
    old = marker_of(lines[0])
    text = text_after_marker(lines[0])
    marker = marker._replace(space=marker.space if marker.column == _width(marker.text) else " ")
    if text.startswith(" "):
        marker = marker._replace(space=" ")
    first = (marker.text + text) if text else marker.indent + marker.sign
    if not text:
        marker = marker._replace(space="")
    shift = old.column - marker.column
    if not shift:
        return [first, *lines[1:]]
    if shift == _width(old.indent):
        # Tabs stay tabs, where that keeps every line in its column.
        plain = [first, *(line.removeprefix(old.indent) for line in lines[1:])]
        if content_of(plain, is_list_item=True) == content_of(lines, is_list_item=True):
            return plain
    return [first, *(_reindented(line, old.column, marker.column) for line in lines[1:])]


def text_after_marker(line: str) -> str:
    marker = marker_of(line)
    return " " * max(0, _width(marker.text) - marker.column) + line[len(marker.text) :]


def content_of(lines: Sequence[str], is_list_item: bool) -> str:
    """What a block says, free of its list style, indentation, line endings and Unicode composition."""
    if is_list_item:
        column = marker_of(lines[0]).column
        rest = (_outdented(line, column).expandtabs(4) for line in lines[1:])
        lines = [text_after_marker(lines[0]).removeprefix("[ ] "), *rest]
    return unicodedata.normalize("NFC", "\n".join(line.rstrip() for line in lines)).lstrip(" \t")


def _reindented(line: str, old_column: int, column: int) -> str:
    # A wrapped line with no indentation can only be text. Indented, it might begin a block.
    if not line.startswith((" ", "\t")):
        return line
    return " " * column + _outdented(line, old_column) if line.strip() else ""


def _outdented(line: str, columns: int) -> str:
    if line.startswith(" " * columns):
        return line[columns:]
    indent = line[: len(line) - len(line.lstrip(" \t"))]
    return " " * max(0, _width(indent) - columns) + line[len(indent) :]


def _width(text: str) -> int:
    return len(text.expandtabs(4))
