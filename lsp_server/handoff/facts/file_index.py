"""The statements of one file. A new version of it keeps those above and below the edit."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, compress, count, islice
from operator import attrgetter, ne
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.context import Context, SectionKey, items_in_context, section_keys
from lsp_server.handoff.facts.cutting import (
    Placed,
    front_matter_statements,
    heading_statement,
    item_statements,
)
from lsp_server.handoff.facts.indexed import IndexedStatement, ItemIndex, SectionIndex
from lsp_server.handoff.facts.labelled_values import GROWING
from lsp_server.handoff.facts.statement import Statement
from lsp_server.handoff.facts.statement_text import Syntax
from lsp_server.handoff.facts.wording import identifiers
from lsp_server.handoff.model.state import State
from lsp_server.language.dates import date_in
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import InternedItem

_Part = tuple[InternedItem, Context] | Placed
"""What an `ItemIndex` is made from: an item, or a heading."""


class FileVersion(NamedTuple):
    document: Document
    role: Role
    today: date


class IndexDelta(NamedTuple):
    gone: list[IndexedStatement]
    new: list[IndexedStatement]


class FileIndex:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._version: FileVersion | None = None
        self._front_matter = ItemIndex(SectionIndex(0))
        # These three have one entry for each section.
        self._keys: Sequence[SectionKey] = ()
        self._sections: list[SectionIndex] = []
        self._parts: list[list[_Part]] = []

    def update(self, version: FileVersion, delta: IndexDelta) -> None:
        """Take in the new version, and add the differences to `delta`. What stays keeps its order."""
        if version == self._version:
            return
        document, role, today = version
        old, self._version = self._version, version
        if not old or (old.document.front_matter, old.role) != (document.front_matter, role):
            self._empty([self._front_matter], delta)
            self._fill(self._front_matter, front_matter_statements(document.front_matter, role), delta)
        keys = section_keys(document, role, today, role is Role.RUNS and date_in(self._path.stem) is not None)
        above, below = _common_ends(self._keys, keys)
        self._replace_sections(slice(above, len(self._keys) - below), keys[above : len(keys) - below], delta)
        self._keys = keys
        for indexed, section in zip(self._sections, document.sections, strict=True):
            indexed.first = section.first

    def clear(self, delta: IndexDelta) -> None:
        self._empty([self._front_matter], delta)
        self._replace_sections(slice(None), (), delta)

    def _replace_sections(self, changed: slice, keys: Sequence[SectionKey], delta: IndexDelta) -> None:
        parts = [_parts_of(key) for key in keys]
        old_items = list(chain.from_iterable(section.items for section in self._sections[changed]))
        old_parts = list(chain.from_iterable(self._parts[changed]))
        new_parts = list(chain.from_iterable(parts))
        above, below = _common_ends(old_parts, new_parts)
        self._empty(old_items[above : len(old_items) - below], delta)
        added = [self._new_item(part, delta) for part in new_parts[above : len(new_parts) - below]]
        items = iter(old_items[:above] + added + old_items[len(old_items) - below :])
        old = self._sections[changed]
        for section in old:
            section.items = []  # sections and items refer to each other
        is_in_place = len(old) == len(keys) == 1 and len(old_parts) == len(new_parts)  # as when typing
        sections = old if is_in_place else [SectionIndex(0) for _ in keys]
        for section, key, own in zip(sections, keys, parts, strict=True):
            section.items = list(islice(items, len(own)))
            heading = [0] if own and isinstance(own[0], Placed) else []
            section.offsets = [*heading, *map(attrgetter("first"), key.body.items)]
            for number, item in enumerate(added, above) if is_in_place else enumerate(section.items):
                item.section, item.number = section, number
        self._sections[changed], self._parts[changed] = sections, parts

    def _new_item(self, part: _Part, delta: IndexDelta) -> ItemIndex:
        item = ItemIndex(self._front_matter.section)
        self._fill(item, (part,) if isinstance(part, Placed) else item_statements(*part), delta)
        return item

    def _fill(self, item: ItemIndex, statements: Iterable[Placed], delta: IndexDelta) -> None:
        for statement, first, last in statements:
            # Of a code block, only the figures are compared.
            content = statement.content
            if (content.syntax is not Syntax.CODE or statement.values) and content.says_something:
                words, keys = tuple(content.wording.words), tuple(dict.fromkeys(_keys(statement)))
                item.statements.append(
                    IndexedStatement(statement, self._path, item, first, last - first + 1, words, keys)
                )
        delta.new.extend(item.statements)

    @staticmethod
    def _empty(items: Iterable[ItemIndex], delta: IndexDelta) -> None:
        for item in items:
            delta.gone.extend(item.statements)
            item.statements = []


def _parts_of(key: SectionKey) -> list[_Part]:
    heading = heading_statement(key)
    return [heading, *items_in_context(key)] if heading else [*items_in_context(key)]


def _common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many elements are equal at the start, and how many of the others at the end."""
    shorter = min(len(old), len(new))
    start = next(compress(count(), map(ne, old, new)), shorter)
    end = next(compress(count(), map(ne, reversed(old), reversed(new))), shorter)
    return start, min(end, shorter - start)


def _keys(statement: Statement) -> Iterator[Hashable]:
    content = statement.content
    yield "spelling", content.wording.spelling
    for value in statement.values:
        # Kept apart, so that the many figures of a long log do not crowd out those of the present.
        yield from (("recorded", value.label),) if value.label in GROWING else ()
        yield from () if value.label in GROWING and statement.is_record else (("label", value.label),)
    if content.syntax is Syntax.CODE:
        return
    yield from (*content.task_ids, *content.finished_ids)
    if (names := identifiers(content.wording)) and statement.state in (State.OPEN, State.DONE):
        yield from (("name", name) for name in names)
