"""The fields of a section, each a label and a value, in all the shapes that people give them."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, count
from operator import attrgetter
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.handoff.model.item import Reading, read_text, readings_of
from lsp_server.handoff.model.state import State, named_state
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.inline import cells_of
from lsp_server.markdown.items import Kind, SectionBody, cached_by_slices

_CHILD = re.compile(r"(:?) ?\n ?(?:[-*+]|\d+[.)]) (?:\[.\] )?")
_BLANKS = re.compile(r"[ \t]+")
_FIELDS_UNDER_A_HEADING = 8
_MOST_LINES = 60
_LONGEST_LINE = 400
_LONGEST_LEAD_IN = 100


class Labelled(NamedTuple):
    label: str
    value: str
    line: int
    """Of the label, counted from the section's heading."""


def labelled_in(body: SectionBody) -> Iterator[Labelled]:
    """Fields, also nested or quoted ones, table cells, and lead-ins with the item that follows."""
    readings = readings_of(body)
    for index in compress(count(), _may_be_labelled(body)):
        item, reading = body.items[index], readings[index]
        if reading.field[0]:
            yield Labelled(*reading.field, item.first)
        if item is body.items[-1] and reading.cells and item.first == item.group + 2:
            columns = zip(cells_of(item.header[:_LONGEST_LINE]), reading.cells, strict=False)
            yield from (Labelled(column, cell, item.group) for column, cell in columns)
        if item.introduces and index + 1 < len(readings):
            yield Labelled(lead_in_of(reading), readings[index + 1].text, item.last)
        if item.last > item.first and item.kind is not Kind.CODE and not _is_ticked(reading):
            yield from labelled_lines(item.text.split("\n", _MOST_LINES)[1:_MOST_LINES], item.first + 1)


@cached_by_slices
def _may_be_labelled(body: SectionBody) -> tuple[bool, ...]:
    return tuple(
        bool(reading.field[0]) or item.introduces or item.last > item.first or item.first == item.group + 2
        for item, reading in zip(body.items, readings_of(body), strict=True)
    )


def _is_ticked(reading: Reading) -> bool:
    return reading.checkbox is not None and reading.checkbox.state is not State.OPEN


def labelled_lines(lines: Sequence[str], first: int = 0) -> Iterator[Labelled]:
    for number, line in enumerate(lines, first):
        if (":" in line or "：" in line or "**" in line) and (
            reading := read_text(line[:_LONGEST_LINE])
        ).label:
            yield Labelled(reading.label, reading.value.strip("\"'"), number)


def stated_state(body: SectionBody) -> State | None:
    """What a field such as `Status: done`, right under a heading, says of the whole section."""
    fields = (each for each in readings_of(body)[:_FIELDS_UNDER_A_HEADING] if each.label)
    states = (named_state(each.value) for each in fields if words("status-label").key_of(fold(each.label)))
    return next(filter(None, states), None)


@cached_on
def lead_ins_of(body: SectionBody) -> tuple[str, ...]:
    """For each item, the words of the lead-in that it is or that introduces it. Empty if there is none."""
    if not any(map(attrgetter("introduces"), body.items)):
        return ("",) * len(body.items)
    found: list[str] = []
    for index, (item, reading) in enumerate(zip(body.items, readings_of(body), strict=True)):
        before = body.items[index - 1]
        is_introduced = index > 0 and (before.introduces or before.group == item.group)
        found.append(lead_in_of(reading) if item.introduces else found[-1] if is_introduced else "")
    return tuple(found)


def lead_in_of(reading: Reading) -> str:
    """The words by which a paragraph introduces the list below it."""
    return reading.text.rpartition("\n")[2][-_LONGEST_LEAD_IN:].rstrip(":：")


def one_line(text: str) -> str:
    """A value on one line, with a semicolon where a list item began."""
    text = _BLANKS.sub(" ", text.replace("\n>", "\n"))
    joined = _CHILD.sub(lambda found: ": " if found[1] else "; ", text)
    return " ".join(joined.replace(".; ", ". ").split()).removeprefix("- ")
