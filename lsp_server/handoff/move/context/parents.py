"""What an item's neighbours say about it: the items that hold it, its lead-in, and notes of where it was."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from lsp_server.core.text import shortened
from lsp_server.handoff.move.context.language import in_every_language
from lsp_server.markdown.document import Section
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.lists import content_of
from lsp_server.markdown.ranges import items_around, tags_opened_by

_LONGEST = 120
_NOTE = re.compile(r"[ \t]+<!-- (\w+): (.*) -->\s*")
_STEP = " › "


class ParentContext(NamedTuple):
    parents: Sequence[str] = ()
    """The words of the items that hold it, outermost first, then those of its notes."""
    lead_in: str = ""
    header: str = ""
    """Of a row's table."""
    noted: Sequence[str] = ()
    """The parents that its own notes name."""


def context_at(section: Section, line: int) -> ParentContext:
    """The context of the innermost item at the line."""
    around = items_around(section, line)
    if not around:
        return ParentContext()
    parents: list[str] = []
    for item in around:
        noted = [step for text in _own_lines(item) for step in steps_of(text)]
        parents += noted if item is around[-1] else [*noted, words_of(item)]
    return ParentContext(parents, _lead_in(section, around[0]), around[-1].header, noted)


def words_of(item: Item) -> str:
    """An item's text without its children, on one line."""
    lines = without_notes(_own_lines(item))
    return shortened(content_of(lines, item.kind is Kind.LIST_ITEM)[: 4 * _LONGEST], _LONGEST)


def note_of(word: str, steps: Sequence[str]) -> str:
    """The comment that records where text stood: `<!-- from: Billing › Bugs -->`."""
    path = re.sub(r"-(?=-)", "- ", _STEP.join(steps))
    return f"<!-- {word}: {path} -->" if steps else ""


def without_notes(lines: Sequence[str]) -> list[str]:
    """An item's lines without such comments."""
    return [*lines[:1], *(line for line in lines[1:] if not steps_of(line))]


def steps_of(line: str) -> list[str]:
    """What the note on this indented line says. Empty if it is no note."""
    note = _NOTE.fullmatch(line)
    return note[2].split(_STEP) if note and note[1] in in_every_language("from") else []


def _own_lines(item: Item) -> list[str]:
    lines = item.text.split("\n")
    if item.children:
        del lines[max(item.children[0].first - item.first, 1) : item.children[-1].last - item.first + 1]
    return lines


def _lead_in(section: Section, item: Item) -> str:
    index = bisect_left(section.items, item.group, key=lambda each: each.first)
    above = section.items[index - 1] if index and item.kind in (Kind.LIST_ITEM, Kind.ROW) else None
    if above and tags_opened_by(above) > 0:
        return shortened(re.sub(r"<[^<>]*>", " ", above.text[: 4 * _LONGEST]), _LONGEST)
    return words_of(above) if above and above.introduces else ""
