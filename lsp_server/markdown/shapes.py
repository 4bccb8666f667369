"""The part that each line plays in its file. An edit must leave it as it was for every line it keeps."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import PSEUDO, Item, Kind

_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")
_RAW_HTML = re.compile(r" {0,3}<(!--|\?|!\[CDATA\[|![a-z]|(?:pre|script|style|textarea)(?=[\s>]|$))", re.I)
_HTML_CLOSERS = {"!--": "-->", "?": "?>", "![cdata[": "]]>"}


class Shape(NamedTuple):
    kind: Kind | None
    """None for a heading. A bold pseudo-heading renders as a paragraph, so it counts as one."""
    depth: int = 0
    """Of nesting; for a heading, its level."""
    opens: bool = True
    """The first line of its block."""

    def allows(self, other: "Shape | None") -> bool:
        # The fields of one paragraph may part company.
        return other == self or (self.kind is Kind.PARAGRAPH and other == Shape(Kind.PARAGRAPH))


@cached_on
def shapes_of(file: File) -> Sequence[Shape | None]:
    """The shape of each line. It is None for front matter and the blank lines between blocks."""
    shapes: list[Shape | None] = [None] * len(file.lines)
    for section in document_of(file).sections:
        body = section.body
        if body.level == PSEUDO and body.heading_lines:
            shapes[section.first] = Shape(Kind.PARAGRAPH)
        elif body.heading_lines:
            _fill(shapes, section.first, section.first + body.heading_lines, Shape(None, body.level))
        for item in (*section.items, *section.trivia):
            _mark(shapes, item, 0)
    for line in range(1, len(shapes)):
        above, shape = shapes[line - 1], shapes[line]
        if above and shape and above.kind is shape.kind is Kind.PARAGRAPH:
            shapes[line] = Shape(Kind.PARAGRAPH, opens=False)
    return shapes


def block_shapes(shape: Shape, length: int) -> list[Shape | None]:
    return [shape, *[shape._replace(opens=False)] * (length - 1)]


def closer_of(lines: Sequence[str], kind: Kind | None) -> list[str]:
    """The line that a fence or raw HTML block lacks, if it would swallow all that came after it."""
    if kind is Kind.CODE and (fence := _FENCE.match(lines[0])):
        last = _FENCE.fullmatch(lines[-1].rstrip()) if len(lines) > 1 else None
        return [] if last and last[1].startswith(fence[1]) else [fence[1]]
    if kind is Kind.HTML and (tag := _RAW_HTML.match(lines[0])):
        name = tag[1].lower()
        closer = _HTML_CLOSERS.get(name, ">" if name.startswith("!") else f"</{name}>")
        return [] if closer in lines[-1].lower() else [closer]
    return []


def _mark(shapes: list[Shape | None], item: Item, depth: int) -> None:
    _fill(shapes, item.first, item.last + 1, Shape(item.kind, depth))
    for child in item.children:
        _mark(shapes, child, depth + 1)


def _fill(shapes: list[Shape | None], first: int, end: int, shape: Shape) -> None:
    shapes[first:end] = block_shapes(shape, end - first)
