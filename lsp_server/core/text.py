"""Places in a text, and edits to it. Lines and columns count from 0; a column counts code points."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

# Not str.splitlines: editors and Markdown do not break lines at U+2028, U+0085 or a form feed.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_LINE_END = re.compile(r"\r\n|\r|\n")
_LONE_CR = re.compile(r"\r(?!\n)")
# Controls, line separators and the marks that reverse the direction of text.
_ACTIVE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# Counting the line breaks before an offset this many times takes about as long as listing the lines once.
_LOOKUPS_WORTH_A_TABLE = 16


class Position(NamedTuple):
    line: int
    column: int


class Span(NamedTuple):
    """From `start` up to, but not including, `end`."""

    start: Position
    end: Position

    def holds_line(self, line: int) -> bool:
        return self.start.line <= line <= self.end.line

    def holds(self, position: Position) -> bool:
        return self.start <= position <= self.end


class Edit(NamedTuple):
    span: Span
    text: str


TOP = Span(Position(0, 0), Position(0, 0))


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_lines(text: str) -> list[str]:
    """The lines without their endings. A final newline adds none."""
    lines = with_lf(text).split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def same_lines(one: str, other: str) -> bool:
    """Equal but for line endings and a final newline, which editors normalise when they load a file."""
    return one == other or with_lf(one).removesuffix("\n") == with_lf(other).removesuffix("\n")


def split_keeping_ends(text: str) -> list[str]:
    return _LINE.findall(text)


def newline_of(text: str) -> str:
    """The line ending that new lines of this text should get."""
    first = _LINE_END.search(text)
    return first.group() if first else "\n"


def with_paragraph(text: str, paragraph: str) -> str:
    """The text, a blank line unless it ends in one, and then the paragraph in the text's line endings."""
    ending = with_lf(text[-4:])
    gap = "" if not text or ending.endswith("\n\n") else "\n" if ending.endswith("\n") else "\n\n"
    return text + (gap + paragraph).replace("\n", newline_of(text))


def span_of_lines(lines: Sequence[str], first: int, last: int) -> Span:
    """From the first character that shows on line `first` to the last on line `last`."""
    if not lines:
        return TOP
    first, last = min(first, len(lines) - 1), min(last, len(lines) - 1)
    end = len(lines[last].rstrip())
    indent = len(lines[first].rstrip()) - len(lines[first].strip())
    return Span(Position(first, indent), Position(last, end))


def line_starts(text: str) -> list[int]:
    """The offset of each line, the empty one after a final newline included."""
    # A lone CR becomes LF, which keeps every offset. Splitting is several times faster than a pattern.
    lines = (_LONE_CR.sub("\n", text) if "\r" in text else text).split("\n")
    return list(accumulate([len(line) + 1 for line in lines[:-1]], initial=0))


class LineIndex:
    """Converts between offsets and positions in one text."""

    def __init__(self, text: str) -> None:
        self._text, self._lookups = text, 0

    @cached_property
    def _starts(self) -> list[int]:
        return line_starts(self._text)

    def position(self, offset: int) -> Position:
        self._lookups += 1
        if self._lookups <= _LOOKUPS_WORTH_A_TABLE and "\r" not in self._text:
            return Position(self._text.count("\n", 0, offset), offset - self._text.rfind("\n", 0, offset) - 1)
        line = bisect_right(self._starts, offset) - 1
        return Position(line, offset - self._starts[line])

    def offset(self, position: Position) -> int:
        line, column = position
        return self._starts[line] + column if line < len(self._starts) else len(self._text)

    def span(self, start: int, end: int) -> Span:
        return Span(self.position(start), self.position(end))


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap, each placed in the text as it is now."""
    offset = LineIndex(text).offset
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        pieces += [text[done : offset(edit.span.start)], edit.text]
        done = offset(edit.span.end)
    return "".join([*pieces, text[done:]])


def escape_controls(text: str) -> str:
    """Users' text on one line, with anything that a terminal would act on spelt out."""
    return _ACTIVE.sub(lambda found: found.group().encode("unicode_escape").decode(), text)


def counted(number: int, noun: str) -> str:
    """`1 line`, `1,200 lines`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, width: int) -> str:
    """The text on one line of at most `width` characters."""
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def quoted(text: str, width: int = 40) -> str:
    """The start of the text, in quotation marks."""
    return f"“{shortened(text, width)}”"
