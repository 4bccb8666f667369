"""Columns in code points, as analysis counts them, to and from the client's units."""

from collections.abc import Sequence

from lsp_server.core.text import Position, Span

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


def to_units(lines: Sequence[str], position: Position, encoding: str) -> int:
    line = lines[position.line] if position.line < len(lines) else ""
    if line.isascii() or encoding not in _CODECS:
        return position.column
    codec, width = _CODECS[encoding]
    return len(line[: position.column].encode(codec, "surrogatepass")) // width


def from_units(line: str, units: int, encoding: str) -> int:
    """Past the end of the line means its end; within a character means its start."""
    if line.isascii() or encoding not in _CODECS:
        return min(units, len(line))
    codec, width = _CODECS[encoding]
    left = units * width
    for column, character in enumerate(line):
        left -= len(character.encode(codec, "surrogatepass"))
        if left < 0:
            return column
    return len(line)


def plain_range(lines: Sequence[str], span: Span, encoding: str) -> dict[str, dict[str, int]]:
    """A range as JSON, for messages that are sent too often to go through lsprotocol's converter."""
    start, end = span
    return {
        "start": {"line": start.line, "character": to_units(lines, start, encoding)},
        "end": {"line": end.line, "character": to_units(lines, end, encoding)},
    }


def first_line_of(lines: Sequence[str], span: Span) -> Span:
    start, end = span
    if start.line == end.line or start.line >= len(lines):
        return span
    return Span(start, Position(start.line, max(start.column, len(lines[start.line].rstrip()))))
