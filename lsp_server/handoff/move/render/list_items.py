"""Lay moved_items out as lines, in the style of the list or table that they join."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.move.extract import MovedItem
from lsp_server.markdown.document import document_of
from lsp_server.markdown.editing import Gap, InsertedLines
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.lists import Marker, has_checkbox, marker_of, text_after_marker, with_marker
from lsp_server.markdown.shapes import Shape, block_shapes, closer_of

# Not a mark of its own such as ✅, and not a block that a checkbox would turn into plain text.
_PLAIN_START = re.compile(r"(?!\d+[.)] |```)(?:[\w`\[\"'“(]|\*+[\w`\[])")


class Load(NamedTuple):
    """A moved as its destination must spell it."""

    moved: MovedItem
    lines: Sequence[str]
    table_head: Sequence[str] = ()
    above: Sequence[tuple[Kind, Sequence[str]]] = ()
    origin: str = ""
    """A comment that names the headings which do not come along."""
    note: str = ""
    """A comment that stands inside a list item, where it cannot end the list."""
    inner_note: str = ""
    """The one comment that replaces both in a list of the destination."""
    label: str = ""
    """The words of a parent to make for it."""
    day: date | None = None


class ListStyle(NamedTuple):
    marker: Marker | None = None
    """None leaves each item its own."""
    step: int = 1
    """From one number to the next: 0 in a list that says `1.` throughout."""
    is_loose: bool = False
    checkboxes: bool = False


def style_of_list(file: File, items: Sequence[Item], before: int) -> ListStyle:
    """For items that join the list in front of the one with index `before`, or at its end."""
    markers = [marker_of(file.lines[item.first]) for item in items]
    marker = markers[min(before, len(items) - 1)]
    # Renumbering the others is not our business, so an item amid them repeats a number.
    counts = before == len(items) and (len(items) == 1 or markers[-1].number != markers[-2].number)
    if counts and marker.number is not None:
        marker = marker.numbered(marker.number + 1)
    return ListStyle(
        marker,
        step=int(counts),
        is_loose=any(above.last + 1 < below.first for above, below in pairwise(items)),
        checkboxes=all(has_checkbox(file.lines[item.first]) for item in items),
    )


def style_of_file(file: File) -> ListStyle:
    """For a new list: the bullet that the file uses most."""
    lines = [file.lines[item.first] for item in document_of(file).items if item.kind is Kind.LIST_ITEM]
    bullets = Counter(marker._replace(indent="") for marker in map(marker_of, lines) if marker.number is None)
    return ListStyle(
        marker=bullets.most_common(1)[0][0] if bullets else None,
        checkboxes=bool(lines) and all(map(has_checkbox, lines)),
    )


def header_of(line: str) -> tuple[str, ...]:
    """Equal for two headers of the same columns."""
    cells = unicodedata.normalize("NFC", line).casefold().strip().strip("|").split("|")
    return tuple(" ".join(cell.split()).strip("*_") for cell in cells)


def pieces_of(
    loads: Sequence[Load], usual: ListStyle, joined: ListStyle | None = None
) -> Iterator[InsertedLines]:
    """`joined` is given when the first load continues a list, or a table, of the destination."""
    style, previous = joined, None
    is_joining, parent = joined is not None, ""
    for load in loads:
        if is_joining := is_joining and load.moved.kind is Kind.LIST_ITEM:
            load = load._replace(origin="", note=load.inner_note)
        if load.label and previous and previous.label == load.label:
            yield from nested_pieces([load], parent, 1)
            continue
        is_alike = _is_alike(previous, load) if previous else joined is not None
        trivia = list(_furniture(load, previous))
        yield from trivia
        if load.moved.kind is Kind.LIST_ITEM:
            if not is_alike or style is None:
                style = _new_list(load, usual)
            lines, style = _styled(load._replace(lines=[f"- {load.label}"]) if load.label else load, style)
            is_tight = is_alike and not style.is_loose
        else:
            lines, is_tight = list(load.lines), is_alike and load.moved.kind is Kind.ROW
        if load.moved.kind is Kind.ROW and (trivia or not is_alike):
            yield InsertedLines(load.table_head, block_shapes(Shape(Kind.TABLE_HEAD), 2))
            is_tight, trivia = True, []
        if trivia:
            is_tight = bool(load.moved.above) and load.moved.above[-1].last + 1 == load.moved.first
        elif previous and not is_alike and load.moved.kind is not Kind.ROW:
            is_tight = load.moved.follows(previous.moved)
        gap = Gap.NONE if is_tight else Gap.BLANK
        if load.label:
            parent = lines[0]
            yield InsertedLines(lines, [Shape(Kind.LIST_ITEM)], gap)
            yield from nested_pieces([load], parent, 1)
        else:
            yield _piece(load, lines, gap)
        previous = load


def nested_pieces(
    loads: Sequence[Load], parent: str, depth: int, style: ListStyle | None = None
) -> Iterator[InsertedLines]:
    """List items as children of the one whose first line is `parent`. `style` is that of those it has."""
    indent = " " * marker_of(parent).column
    for load in loads:
        style = style or ListStyle(marker_of(load.lines[0])._replace(indent=indent))
        lines, style = _styled(load, style)
        piece = _piece(load, lines, Gap.BLANK if style.is_loose else Gap.NONE)
        yield piece._replace(
            shapes=[each and each._replace(depth=each.depth + depth) for each in piece.shapes]
        )


def _piece(load: Load, lines: Sequence[str], gap: Gap) -> InsertedLines:
    moved = load.moved
    closer = [" " * marker_of(lines[0]).column + load.note] if load.note else closer_of(lines, moved.kind)
    shapes = [*moved.shapes, *[None] * len(closer)]
    if moved.kind is Kind.PARAGRAPH and gap is Gap.BLANK:
        shapes[0] = Shape(Kind.PARAGRAPH)
        lines = [lines[0].lstrip(" \t"), *lines[1:]]  # below a blank line, indented text is code
    return InsertedLines([*lines, *closer], shapes, gap, moved)


def _furniture(load: Load, previous: Load | None) -> Iterator[InsertedLines]:
    if load.origin and not (previous and previous.origin == load.origin):
        yield InsertedLines([load.origin], [Shape(Kind.COMMENT)])
    for kind, lines in load.above:
        if kind is not Kind.RULE or previous:
            yield InsertedLines(lines, block_shapes(Shape(kind), len(lines)))


def _is_alike(previous: Load, load: Load) -> bool:
    """Whether the two make one list or one table."""
    if previous.moved.kind is load.moved.kind is Kind.ROW:
        return header_of(previous.table_head[0]) == header_of(load.table_head[0])
    if previous.moved.kind is load.moved.kind is Kind.LIST_ITEM:
        above, below = (marker_of(each.lines[0]).number for each in (previous, load))
        return (above is None) == (below is None)
    return False


def _new_list(load: Load, usual: ListStyle) -> ListStyle:
    own = marker_of(load.lines[0])._replace(indent="")
    is_alone = load.moved.choice[:2] == (load.moved.first, load.moved.first + len(load.lines) - 1)
    usual = usual._replace(is_loose=load.moved.is_spaced)
    if own.number is None or (usual.marker and is_alone and load.moved.choice.by_hand):
        return usual._replace(marker=usual.marker or own)
    return ListStyle(is_loose=usual.is_loose)  # the text may refer to these numbers


def _styled(load: Load, style: ListStyle) -> tuple[list[str], ListStyle]:
    """The item's lines, and the style for the one after it."""
    marker = style.marker or marker_of(load.lines[0])._replace(indent="")
    lines = with_marker(load.lines, marker)
    text = text_after_marker(lines[0])
    is_task = load.moved.choice.home is Role.BACKLOG and _PLAIN_START.match(text)
    if style.checkboxes and is_task and not has_checkbox(lines[0]):
        lines[0] = f"{lines[0].removesuffix(text)}[ ] {text}"
    if style.marker and marker.number is not None:
        style = style._replace(marker=marker.numbered(marker.number + style.step))
    return lines, style
