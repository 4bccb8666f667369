"""Statements at their places in a set's files, and the links between them."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.statements import Context, Statement
from lsp_server.handoff.placement.classify import Verdict


class Link(IntEnum):
    VERBATIM = 0
    REWORDED = 1
    """In other words, or as a part of a longer item."""
    DONE_ELSEWHERE = 2
    OTHER_VALUE = 3


@dataclass(eq=False, slots=True)
class SectionIndex:
    """The entries of one section. It is moved, not made anew, when lines above it come or go."""

    context: Context
    entries: list["IndexedStatement"] = field(default_factory=list)
    first: int = 0
    verdicts: tuple[Verdict, ...] = ()
    duplicates: tuple["Case", ...] = ()
    conflicts: tuple["Case", ...] = ()


@dataclass(eq=False, slots=True)
class IndexedStatement:
    statement: Statement
    path: Path
    words: Collection[str]
    keys: tuple[Hashable, ...]
    shelf: SectionIndex
    offset: int
    length: int
    item: int

    @property
    def first(self) -> int:
        return self.shelf.first + self.offset

    @property
    def last(self) -> int:
        return self.first + self.length - 1

    @property
    def home(self) -> Role | None:
        """Where it belongs, if that is fairly sure."""
        if not 0 <= self.item < len(self.shelf.verdicts):
            return None
        verdict = self.shelf.verdicts[self.item]
        return verdict.home if verdict.confidence >= 0.6 else None


class Case(NamedTuple):
    """One fact that is repeated or contradicted."""

    entry: IndexedStatement
    """The statement to mend."""
    link: Link
    others: tuple[IndexedStatement, ...]
    """The canonical copy, or the contradiction, comes first."""
