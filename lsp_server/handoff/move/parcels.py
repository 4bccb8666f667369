"""What leaves a file: the chosen items, each packed with what must go along."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.move.blocks import (
    is_bare,
    is_blank,
    items_within,
    lines_of,
    own_part,
    sections_touching,
)
from lsp_server.handoff.move.headings import title_of
from lsp_server.handoff.move.removal import emptied_sections, left_idle, suppressions_above
from lsp_server.handoff.move.shapes import Shape, shapes_of
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.items import Item, Kind

_LONGEST_LEAD_IN = 100
_SENTENCE_END = re.compile(r"[.!?。]\s")
# These belong to the file, or to a tool that rewrites what lies between them.
_FIXED_COMMENT = re.compile(r"onehome\s*:\s*ignore|\b(?:begin|start|end|toc)\b|lint|prettier", re.IGNORECASE)


class Choice(NamedTuple):
    first: int
    last: int
    home: Role | None
    """None discards the lines."""
    by_hand: bool = True
    """False for a block of a split, whose bounds the user did not draw."""


@dataclass(eq=False)
class Parcel:
    section: Section
    item: Item | None
    """None for a heading that owns nothing."""
    choice: Choice
    lines: Sequence[str] = ()
    shapes: Sequence[Shape | None] = ()
    above: Sequence[Item] = ()
    """The comments and rules before it that go along."""
    is_spaced: bool = False
    """A blank line parts it from the next item of its list."""

    @property
    def kind(self) -> Kind | None:
        return self.item.kind if self.item else None

    @property
    def first(self) -> int:
        return self.item.first if self.item else self.section.first

    def follows(self, other: "Parcel") -> bool:
        """On the very next line of the source."""
        return other.item is not None and other.item.last + 1 == self.first


class Cargo(NamedTuple):
    parcels: Sequence[Parcel]
    """In file order."""
    gone: Collection[int]
    """Their lines, and those of the headings and trivia that they leave idle."""


def pack(file: File, choices: Iterable[Choice], *, with_lead_ins: bool = True) -> Cargo:
    parcels: dict[int, Parcel] = {}
    gone: set[int] = set()
    for choice in choices:
        for section, item in items_within(file, choice.first, choice.last):
            parcels[item.first] = parcel_of(file, section, item, choice)
        for section in _sections_within(file, choice):
            gone.update(range(section.first, section.first + section.body.heading_lines))
            if is_bare(document_of(file), section):
                parcels[section.first] = Parcel(section, None, choice)
    touched = list(dict.fromkeys(parcel.section for parcel in parcels.values()))
    for section in touched if with_lead_ins else ():
        parcels.update((each.first, each) for each in list(_stranded_lead_ins(file, section, parcels)))
    gone.update(line for parcel in parcels.values() if parcel.item for line in lines_of(parcel.item))
    emptied = set(emptied_sections(file, gone))
    for section in touched:
        _attach_furniture(file, section, parcels, section in emptied)
    gone.update(line for parcel in parcels.values() for part in parcel.above for line in lines_of(part))
    return Cargo([parcels[line] for line in sorted(parcels)], gone | left_idle(file, gone))


def parcel_of(file: File, section: Section, item: Item, choice: Choice) -> Parcel:
    shapes = shapes_of(file)[item.first : item.last + 1]
    if depth := shapes[0].depth if shapes[0] else 0:
        shapes = [shape and shape._replace(depth=shape.depth - depth) for shape in shapes]
    is_spaced = item.last + 1 < len(file.lines) and is_blank(file.lines[item.last + 1])
    below = shapes_of(file)[item.last + 2 : item.last + 3]
    is_spaced = is_spaced and list(below) == [Shape(Kind.LIST_ITEM, depth)]
    return Parcel(section, item, choice, file.lines[item.first : item.last + 1], shapes, is_spaced=is_spaced)


def taken_apart(file: File, parcel: Parcel) -> list[Parcel]:
    """The item without its children, and each of them. Nothing if other text lies among or below them."""
    item = parcel.item
    if not item or not item.children:
        return []
    own = own_part(file, item)
    parts = [parcel_of(file, parcel.section, each, parcel.choice) for each in (own, *item.children)]
    texts = [
        [line for each in group for line in each.lines if not is_blank(line)] for group in (parts, [parcel])
    ]
    return parts if texts[0] == texts[1] else []


def is_within(document: Document, section: Section, choice: Choice) -> bool:
    """Whether the choice takes the heading with all that it owns. A file never loses its title."""
    is_title = section is title_of(document)
    return not is_title and choice.first <= section.first and document.last_line(section) <= choice.last


def _sections_within(file: File, choice: Choice) -> Iterator[Section]:
    document = document_of(file)
    for section in sections_touching(document, choice.first, choice.last):
        if section.body.heading_lines and is_within(document, section, choice):
            yield section


def _stranded_lead_ins(file: File, section: Section, parcels: Mapping[int, Parcel]) -> Iterator[Parcel]:
    """A short `Still to do:` whose whole list leaves would introduce nothing, or the wrong thing."""
    groups = [list(group) for _, group in groupby(section.items, key=lambda item: item.group)]
    for before, group in pairwise(groups):
        lead_in = before[-1]
        is_short = len(lead_in.text) <= _LONGEST_LEAD_IN and not _SENTENCE_END.search(lead_in.text)
        if lead_in.introduces and is_short and lead_in.first not in parcels:
            choices = [parcels[item.first].choice for item in group if item.first in parcels]
            if len(choices) == len(group) and choices[0].home:
                yield parcel_of(file, section, lead_in, choices[0])


def _attach_furniture(file: File, section: Section, parcels: Mapping[int, Parcel], is_emptied: bool) -> None:
    waiting: list[Item] = []
    previous: Item | None = None
    for part in sorted((*section.items, *section.trivia), key=lambda part: part.first):
        if part.kind in (Kind.COMMENT, Kind.RULE):
            waiting.append(part)
        elif part.kind not in (Kind.TABLE_HEAD, Kind.DEFINITION):
            if waiting and (parcel := parcels.get(part.first)):
                neighbour = parcels.get(previous.first) if previous else None
                is_inside = neighbour is not None and neighbour.choice.home == parcel.choice.home
                suppressions = suppressions_above(file, part.first)
                parcel.above = [
                    each
                    for each in waiting
                    if each.first in suppressions
                    or (each.kind is Kind.RULE and is_inside)
                    or (_is_remark(each) and (is_inside or is_emptied))
                ]
            waiting, previous = [], part


def _is_remark(part: Item) -> bool:
    return part.kind is Kind.COMMENT and not _FIXED_COMMENT.search(part.text)
