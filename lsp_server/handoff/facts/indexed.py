"""Statements at their places in a set's files, and the links between them."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from lsp_server.handoff.facts.statement import Statement


class Link(IntEnum):
    """How two statements are related."""

    VERBATIM = 0
    REWORDED = 1
    """In other words, or as a part of a longer item."""
    DONE_ELSEWHERE = 2
    OTHER_VALUE = 3
    SAME_ID = 4
    """Two different tasks have one backlog ID."""


@dataclass(eq=False, slots=True)
class SectionIndex:
    """When lines above a section come or go, only `first` changes."""

    first: int
    items: list["ItemIndex"] = field(default_factory=list)
    offsets: Sequence[int] = (0,)
    """The first line of each item, counted from the section's."""


@dataclass(eq=False, slots=True)
class ItemIndex:
    """The statements of one outermost item, one heading, or the front matter."""

    section: SectionIndex
    number: int = 0
    """Its place among the section's items."""
    statements: list["IndexedStatement"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class IndexedStatement:
    statement: Statement
    path: Path
    item: ItemIndex
    offset: int
    """Its first line, counted from the item's."""
    length: int
    words: Collection[str]
    keys: tuple[Hashable, ...]
    """Sharing one is enough for two statements to be compared. The first is its spelling."""

    @property
    def first(self) -> int:
        section = self.item.section
        return section.first + section.offsets[self.item.number] + self.offset

    @property
    def last(self) -> int:
        return self.first + self.length - 1


class Case(NamedTuple):
    """One thing to report: a fact that is repeated or contradicted, or an ID that is used twice."""

    here: IndexedStatement
    """The statement to mend."""
    link: Link
    others: tuple[IndexedStatement, ...]
    """The canonical copy, or the contradiction, comes first."""
