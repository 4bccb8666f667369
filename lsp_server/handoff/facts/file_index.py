"""From one version of a file to the next, keeping the entries of whatever did not change."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.conflicts import is_current
from lsp_server.handoff.facts.indexed import IndexedStatement, SectionIndex
from lsp_server.handoff.facts.similarity import identifiers
from lsp_server.handoff.facts.statements import Context, Placed, Statement, read_front_matter, read_section
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.model.state import State
from lsp_server.handoff.placement.classify import Verdict
from lsp_server.language.dates import date_in
from lsp_server.markdown.document import Document


class Source(NamedTuple):
    document: Document
    role: Role
    verdicts: Sequence[tuple[Verdict, ...]]
    """Empty for a file that is not linted."""


class FileIndex(NamedTuple):
    """The shelves of one file: its front matter's, then one for each section."""

    source: Source
    shelves: list[SectionIndex]
    keys: list[Hashable]
    """What each shelf was filled from."""


class IndexDelta(NamedTuple):
    gone: list[IndexedStatement]
    new: list[IndexedStatement]
    moved: list[IndexedStatement]
    """Unchanged in wording, but perhaps not in their order or their verdict."""


def reindex(old: FileIndex | None, path: Path, source: Source, delta: IndexDelta) -> FileIndex:
    """The rack for the new version. `old` is used up, and the differences are added to `delta`."""
    if old and all(mine is theirs for mine, theirs in zip(old.source, source, strict=True)):
        return old
    document, role, verdicts = source
    stock = _Stock(old)
    unfilled: list[tuple[SectionIndex, Iterable[Placed]]] = []
    is_dated = role is Role.RUNS and date_in(path.stem) is not None
    top = Context(role, dated=is_dated, past=is_dated)
    keys: list[Hashable] = [(document.front_matter, role)]
    shelves = [stock.take(keys[0]) or SectionIndex(top)]
    if not shelves[0].entries and document.front_matter:
        unfilled.append((shelves[0], read_front_matter(document.front_matter, role)))
    title = title_of(document)
    for index, section in enumerate(document.sections):
        above = shelves[section.parent.index + 1].context if section.parent else top
        key = (section.body, above, section is title)
        shelf = stock.take(key)
        if shelf is None:
            context, statements = read_section(*key)
            shelf = SectionIndex(context)
            unfilled.append((shelf, statements))
        shelf.first = section.first
        judged = verdicts[index] if verdicts else ()
        if shelf.verdicts is not judged and shelf.verdicts != judged:
            delta.moved.extend(shelf.entries)
        shelf.verdicts = judged
        shelves.append(shelf)
        keys.append(key)
    _fill(unfilled, stock.left_over(), path, delta)
    return FileIndex(source, shelves, keys)


class _Stock:
    """The old shelves. They are handed out in their old order only, so that none overtakes another."""

    def __init__(self, old: FileIndex | None) -> None:
        self._shelves, self._keys = (old.shelves, old.keys) if old else ([], [])
        self._next = 0
        self._passed: list[SectionIndex] = []
        self._places: dict[Hashable, deque[int]] | None = None

    def take(self, key: Hashable) -> SectionIndex | None:
        if self._next == len(self._keys) or self._keys[self._next] != key:
            place = self._next_place(key)
            if place is None:
                return None
            self._passed += self._shelves[self._next : place]
            self._next = place
        self._next += 1
        return self._shelves[self._next - 1]

    def left_over(self) -> list[SectionIndex]:
        return self._passed + self._shelves[self._next :]

    def _next_place(self, key: Hashable) -> int | None:
        if self._places is None:
            self._places = defaultdict(deque)
            for place in range(self._next, len(self._keys)):
                self._places[self._keys[place]].append(place)
        places = self._places.get(key)
        while places and places[0] < self._next:
            places.popleft()
        return places[0] if places else None


def _fill(
    unfilled: Iterable[tuple[SectionIndex, Iterable[Placed]]],
    emptied: Iterable[SectionIndex],
    path: Path,
    delta: IndexDelta,
) -> None:
    spare: dict[Statement, list[IndexedStatement]] = defaultdict(list)
    for shelf in emptied:
        for entry in shelf.entries:
            spare[entry.statement].append(entry)
        shelf.entries, shelf.duplicates, shelf.conflicts = (
            [],
            (),
            (),
        )  # entries and shelves refer to each other
    for shelf, statements in unfilled:
        for statement, first, last, item in statements:
            if not statement.content.says_something:
                continue
            if alike := spare.get(statement):
                entry = alike.pop()
                entry.shelf, entry.offset, entry.length, entry.item = shelf, first, last - first + 1, item
                delta.moved.append(entry)
            else:
                words = statement.content.wording.words
                entry = IndexedStatement(
                    statement, path, words, _keys(statement), shelf, first, last - first + 1, item
                )
                delta.new.append(entry)
            shelf.entries.append(entry)
    delta.gone.extend(entry for entries in spare.values() for entry in entries)


def _keys(statement: Statement) -> tuple[Hashable, ...]:
    """What is enough, alone, to have two statements compared. The spelling comes first."""
    content = statement.content
    keys = [("spelling", content.wording.spelling)]
    if statement.state in (State.OPEN, State.DONE):
        keys += (("task", task_id) for task_id in content.task_ids)
        keys += (("name", name) for name in identifiers(content.wording))
    if is_current(statement):
        keys += (("label", value.label) for value in content.values)
    return tuple(dict.fromkeys(keys))
