"""What leaves a file: the chosen items, each packed with what must go along."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.move.context.heading_path import title_of
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.ranges import is_bare, is_blank, items_within, lines_of, own_part, sections_touching
from lsp_server.markdown.shapes import Shape, shapes_of

_SUPPRESSION = re.compile(r"<!--\s*onehome\s*:\s*ignore(?!-file)")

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
class MovedItem:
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

    def follows(self, other: "MovedItem") -> bool:
        """On the very next line of the source."""
        return other.item is not None and other.item.last + 1 == self.first


class Extraction(NamedTuple):
    moved_items: Sequence[MovedItem]
    """In file order."""
    gone: Collection[int]
    """Their lines, and those of the headings and trivia that they leave idle."""


def extract(file: File, choices: Iterable[Choice], *, with_lead_ins: bool = True) -> Extraction:
    moved_items: dict[int, MovedItem] = {}
    gone: set[int] = set()
    for choice in choices:
        for section, item in items_within(file, choice.first, choice.last):
            moved_items[item.first] = moved_item(file, section, item, choice)
        for section in _sections_within(file, choice):
            gone.update(range(section.first, section.first + section.body.heading_lines))
            if is_bare(document_of(file), section):
                moved_items[section.first] = MovedItem(section, None, choice)
    touched = list(dict.fromkeys(moved.section for moved in moved_items.values()))
    for section in touched if with_lead_ins else ():
        moved_items.update(
            (each.first, each) for each in list(_stranded_lead_ins(file, section, moved_items))
        )
    gone.update(line for moved in moved_items.values() if moved.item for line in lines_of(moved.item))
    emptied = set(emptied_sections(file, gone))
    for section in touched:
        _attach_furniture(file, section, moved_items, section in emptied)
    gone.update(line for moved in moved_items.values() for part in moved.above for line in lines_of(part))
    return Extraction([moved_items[line] for line in sorted(moved_items)], gone | left_idle(file, gone))


def moved_item(file: File, section: Section, item: Item, choice: Choice) -> MovedItem:
    shapes = shapes_of(file)[item.first : item.last + 1]
    if depth := shapes[0].depth if shapes[0] else 0:
        shapes = [shape and shape._replace(depth=shape.depth - depth) for shape in shapes]
    is_spaced = item.last + 1 < len(file.lines) and is_blank(file.lines[item.last + 1])
    below = shapes_of(file)[item.last + 2 : item.last + 3]
    is_spaced = is_spaced and list(below) == [Shape(Kind.LIST_ITEM, depth)]
    return MovedItem(
        section, item, choice, file.lines[item.first : item.last + 1], shapes, is_spaced=is_spaced
    )


def taken_apart(file: File, moved: MovedItem) -> list[MovedItem]:
    """The item without its children, and each of them. Nothing if other text lies among or below them."""
    item = moved.item
    if not item or not item.children:
        return []
    own = own_part(file, item)
    parts = [moved_item(file, moved.section, each, moved.choice) for each in (own, *item.children)]
    texts = [
        [line for each in group for line in each.lines if not is_blank(line)] for group in (parts, [moved])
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


def _stranded_lead_ins(
    file: File, section: Section, moved_items: Mapping[int, MovedItem]
) -> Iterator[MovedItem]:
    """A short `Still to do:` whose whole list leaves would introduce nothing, or the wrong thing."""
    groups = [list(group) for _, group in groupby(section.items, key=lambda item: item.group)]
    for before, group in pairwise(groups):
        lead_in = before[-1]
        is_short = len(lead_in.text) <= _LONGEST_LEAD_IN and not _SENTENCE_END.search(lead_in.text)
        if lead_in.introduces and is_short and lead_in.first not in moved_items:
            choices = [moved_items[item.first].choice for item in group if item.first in moved_items]
            if len(choices) == len(group) and choices[0].home:
                yield moved_item(file, section, lead_in, choices[0])


def _attach_furniture(
    file: File, section: Section, moved_items: Mapping[int, MovedItem], is_emptied: bool
) -> None:
    waiting: list[Item] = []
    previous: Item | None = None
    for part in sorted((*section.items, *section.trivia), key=lambda part: part.first):
        if part.kind in (Kind.COMMENT, Kind.RULE):
            waiting.append(part)
        elif part.kind not in (Kind.TABLE_HEAD, Kind.DEFINITION):
            if waiting and (moved := moved_items.get(part.first)):
                neighbour = moved_items.get(previous.first) if previous else None
                is_inside = neighbour is not None and neighbour.choice.home == moved.choice.home
                suppressions = suppressions_above(file, part.first)
                moved.above = [
                    each
                    for each in waiting
                    if each.first in suppressions
                    or (each.kind is Kind.RULE and is_inside)
                    or (_is_remark(each) and (is_inside or is_emptied))
                ]
            waiting, previous = [], part


def _is_remark(part: Item) -> bool:
    return part.kind is Kind.COMMENT and not _FIXED_COMMENT.search(part.text)


def left_idle(file: File, gone: Collection[int]) -> set[int]:
    """The lines of the headings, table heads and suppressions that serve only lines that are gone."""
    idle: set[int] = set()
    for section in emptied_sections(file, gone):
        idle.update(range(section.first, section.first + section.body.heading_lines))
    for section in document_of(file).sections:
        rows = (item for item in section.items if item.kind is Kind.ROW)
        for head, table in groupby(rows, key=lambda row: row.group):
            if all(row.first in gone for row in table):
                idle.update((head, head + 1))
    return idle.union(*(suppressions_above(file, line) for line in (*gone, *idle) if _opens(file, line)))


def emptied_sections(file: File, gone: Collection[int]) -> list[Section]:
    """Those with no text left. A heading that never had any counts only if its line is gone."""
    document = document_of(file)
    title = title_of(document)
    holding: set[Section | None] = {title}
    touched: set[Section | None] = set()
    for section in reversed(document.sections):
        leaving = [item.first in gone for item in section.items]
        if any(leaving) or section.first in gone:
            touched.add(section)
        if not all(leaving) or (section not in touched and section.body.heading_lines):
            holding.add(section)
        for marked in (holding, touched):
            if section in marked:
                marked.add(section.parent)
    return [each for each in document.sections if each in touched and each not in holding]


def suppressions_above(file: File, line: int) -> list[int]:
    """The lines of the `onehome: ignore` comments that stand before the block at this line."""
    found = []
    for above in range(line - 1, -1, -1):
        text = file.lines[above].strip()
        if _SUPPRESSION.match(text) and text.endswith("-->") and _is_comment(file, above):
            found.append(above)
        elif text:
            break
    return found[::-1]


def _opens(file: File, line: int) -> bool:
    shape = shapes_of(file)[line]
    return shape is not None and shape.opens


def _is_comment(file: File, line: int) -> bool:
    return shapes_of(file)[line] == Shape(Kind.COMMENT)
