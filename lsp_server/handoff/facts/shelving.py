"""From one version of a file to the next, keeping the entries of whatever did not change."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.clashes import is_current
from lsp_server.handoff.facts.entries import Entry, Shelf
from lsp_server.handoff.facts.overlap import identifiers
from lsp_server.handoff.facts.statements import Context, Placed, Statement, read_front_matter, read_section
from lsp_server.handoff.model.state import State
from lsp_server.handoff.move.context.heading_path import title_of
from lsp_server.handoff.placement.classify import Verdict
from lsp_server.language.dates import date_in
from lsp_server.markdown.document import Document


class Source(NamedTuple):
    document: Document
    role: Role
    verdicts: Sequence[tuple[Verdict, ...]]
    """Empty for a file that is not linted."""


class Rack(NamedTuple):
    """The shelves of one file: its front matter's, then one for each section."""

    source: Source
    shelves: list[Shelf]
    keys: list[Hashable]
    """What each shelf was filled from."""


class Turnover(NamedTuple):
    gone: list[Entry]
    new: list[Entry]
    moved: list[Entry]
    """Unchanged in wording, but perhaps not in their order or their verdict."""


def restock(old: Rack | None, path: Path, source: Source, turnover: Turnover) -> Rack:
    """The rack for the new version. `old` is used up, and the differences are added to `turnover`."""
    if old and all(mine is theirs for mine, theirs in zip(old.source, source, strict=True)):
        return old
    document, role, verdicts = source
    stock = _Stock(old)
    unfilled: list[tuple[Shelf, Iterable[Placed]]] = []
    is_dated = role is Role.RUNS and date_in(path.stem) is not None
    top = Context(role, dated=is_dated, past=is_dated)
    keys: list[Hashable] = [(document.front_matter, role)]
    shelves = [stock.take(keys[0]) or Shelf(top)]
    if not shelves[0].entries and document.front_matter:
        unfilled.append((shelves[0], read_front_matter(document.front_matter, role)))
    title = title_of(document)
    for index, section in enumerate(document.sections):
        above = shelves[section.parent.index + 1].context if section.parent else top
        key = (section.body, above, section is title)
        shelf = stock.take(key)
        if shelf is None:
            context, statements = read_section(*key)
            shelf = Shelf(context)
            unfilled.append((shelf, statements))
        shelf.first = section.first
        judged = verdicts[index] if verdicts else ()
        if shelf.verdicts is not judged and shelf.verdicts != judged:
            turnover.moved.extend(shelf.entries)
        shelf.verdicts = judged
        shelves.append(shelf)
        keys.append(key)
    _fill(unfilled, stock.left_over(), path, turnover)
    return Rack(source, shelves, keys)


class _Stock:
    """The old shelves. They are handed out in their old order only, so that none overtakes another."""

    def __init__(self, old: Rack | None) -> None:
        self._shelves, self._keys = (old.shelves, old.keys) if old else ([], [])
        self._next = 0
        self._passed: list[Shelf] = []
        self._places: dict[Hashable, deque[int]] | None = None

    def take(self, key: Hashable) -> Shelf | None:
        if self._next == len(self._keys) or self._keys[self._next] != key:
            place = self._next_place(key)
            if place is None:
                return None
            self._passed += self._shelves[self._next : place]
            self._next = place
        self._next += 1
        return self._shelves[self._next - 1]

    def left_over(self) -> list[Shelf]:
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
    unfilled: Iterable[tuple[Shelf, Iterable[Placed]]],
    emptied: Iterable[Shelf],
    path: Path,
    turnover: Turnover,
) -> None:
    spare: dict[Statement, list[Entry]] = defaultdict(list)
    for shelf in emptied:
        for entry in shelf.entries:
            spare[entry.statement].append(entry)
        shelf.entries, shelf.repeats, shelf.clashes = [], (), ()  # entries and shelves refer to each other
    for shelf, statements in unfilled:
        for statement, first, last, item in statements:
            if not statement.claim.says_something:
                continue
            if alike := spare.get(statement):
                entry = alike.pop()
                entry.shelf, entry.offset, entry.length, entry.item = shelf, first, last - first + 1, item
                turnover.moved.append(entry)
            else:
                words = statement.claim.wording.words
                entry = Entry(statement, path, words, _keys(statement), shelf, first, last - first + 1, item)
                turnover.new.append(entry)
            shelf.entries.append(entry)
    turnover.gone.extend(entry for entries in spare.values() for entry in entries)


def _keys(statement: Statement) -> tuple[Hashable, ...]:
    """What is enough, alone, to have two statements compared. The spelling comes first."""
    claim = statement.claim
    keys = [("spelling", claim.wording.spelling)]
    if statement.state in (State.OPEN, State.DONE):
        keys += (("task", task_id) for task_id in claim.task_ids)
        keys += (("name", name) for name in identifiers(claim.wording))
    if is_current(statement):
        keys += (("label", value.label) for value in claim.values)
    return tuple(dict.fromkeys(keys))
