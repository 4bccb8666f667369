"""Collect the chosen items, with the lead-ins, comments and rules that must go along."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.handoff.move.extract.moved_item import Choice, MovedItem, is_within, moved_item
from lsp_server.handoff.move.extract.remainder import (
    emptied_sections,
    orphaned_lines,
    remove_lines,
    suppressions_above,
)
from lsp_server.handoff.move.extract.words import extract_words, widened_to_blocks
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.editing import Spliced
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.ranges import is_bare, items_within, lines_of, sections_touching
from lsp_server.markdown.references import orphaned_definitions

_LONGEST_LEAD_IN = 100
_SENTENCE_END = re.compile(r"[.!?。]\s")
# These belong to the file, or to a tool that rewrites what lies between them.
_FIXED_COMMENT = re.compile(r"onehome\s*:\s*ignore|\b(?:begin|start|end|toc)\b|lint|prettier", re.IGNORECASE)


class Extraction(NamedTuple):
    items: Sequence[MovedItem]
    """In file order."""
    remainder: Spliced
    """The source without them."""


def extract(
    file: File,
    choices: Sequence[Choice],
    *,
    with_lead_ins: bool = True,
    staying: frozenset[int] = frozenset(),
) -> Extraction:
    """Take the chosen lines out of the file. `with_lead_ins` also takes a lead-in whose whole list goes.

    The headings and table heads on the lines `staying` remain, even with nothing under them.
    """
    if len(choices) == 1 and choices[0].columns:
        if words := extract_words(file, choices[0]):
            return Extraction([words.moved], words.remainder)
        choices = [widened_to_blocks(file, choices[0])]
    by_line: dict[int, MovedItem] = {}
    gone: set[int] = set()
    for choice in choices:
        for section, item in items_within(file, choice.first, choice.last):
            by_line[item.first] = moved_item(file, section, item, choice)
        for section in _sections_within(file, choice):
            gone.update(range(section.first, section.first + section.body.heading_lines))
            if is_bare(document_of(file), section):
                by_line[section.first] = MovedItem(section, None, choice)
    if not by_line:
        raise Refusal(f"There is nothing to move at line {choices[0].first + 1} of {file.path.name}.")
    touched = list(dict.fromkeys(moved.section for moved in by_line.values()))
    for section in touched if with_lead_ins else ():
        by_line.update((each.first, each) for each in list(_stranded_lead_ins(file, section, by_line)))
    gone.update(line for moved in by_line.values() if moved.item for line in lines_of(moved.item))
    emptied = set(emptied_sections(file, gone))
    for section in touched:
        _attach_trivia(file, section, by_line, section in emptied)
    gone.update(line for moved in by_line.values() for part in moved.above for line in lines_of(part))
    gone = (gone | orphaned_lines(file, gone)) - staying
    remainder = remove_lines(file, gone | orphaned_definitions(file, gone))
    return Extraction([by_line[line] for line in sorted(by_line)], remainder)


def _sections_within(file: File, choice: Choice) -> Iterator[Section]:
    document = document_of(file)
    for section in sections_touching(document, choice.first, choice.last):
        if section.body.heading_lines and is_within(document, section, choice):
            yield section


def _stranded_lead_ins(file: File, section: Section, by_line: Mapping[int, MovedItem]) -> Iterator[MovedItem]:
    """Short lead-ins such as `Still to do:` whose whole list leaves, so that they would introduce nothing."""
    groups = [list(group) for _, group in groupby(section.items, key=lambda item: item.group)]
    for before, group in pairwise(groups):
        lead_in = before[-1]
        is_short = len(lead_in.text) <= _LONGEST_LEAD_IN and not _SENTENCE_END.search(lead_in.text)
        if lead_in.introduces and is_short and lead_in.first not in by_line:
            choices = [by_line[item.first].choice for item in group if item.first in by_line]
            if len(choices) == len(group) and choices[0].home:
                yield moved_item(file, section, lead_in, choices[0])


def _attach_trivia(file: File, section: Section, by_line: Mapping[int, MovedItem], is_emptied: bool) -> None:
    """Give each moved item of the section the comments and rules above it that go along."""
    waiting: list[Item] = []
    previous: Item | None = None
    for part in sorted((*section.items, *section.trivia), key=lambda part: part.first):
        if part.kind in (Kind.COMMENT, Kind.RULE):
            waiting.append(part)
        elif part.kind not in (Kind.TABLE_HEAD, Kind.DEFINITION):
            if waiting and (moved := by_line.get(part.first)):
                neighbour = by_line.get(previous.first) if previous else None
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
