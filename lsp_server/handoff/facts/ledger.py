"""A set's statements and what is wrong between them, carried from one keystroke to the next.

This is the one cache that is updated in place, because its work spans files. What it holds is a function of
the current documents alone; only the time that it takes depends on what it held before.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from threading import RLock
from weakref import WeakValueDictionary

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import LINTED_ROLES
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.facts.cases import clash_at, crowd_case, repeat_at
from lsp_server.handoff.facts.clashes import clash
from lsp_server.handoff.facts.entries import Case, Entry, Link
from lsp_server.handoff.facts.index import CROWD, Index
from lsp_server.handoff.facts.overlap import Bands
from lsp_server.handoff.facts.repeats import repetition
from lsp_server.handoff.facts.shelving import Rack, Source, Turnover, restock
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.placement.classify import classify
from lsp_server.markdown.document import document_of


class Ledger:
    def __init__(self) -> None:
        self.lock = RLock()
        self._clear()

    def repeats_in(self, path: Path) -> list[Case]:
        cases = [case for shelf in self._racks[path].shelves for case in shelf.repeats]
        crowds = [case for case in self._crowds.values() if case.entry.path == path]
        return sorted(cases + crowds, key=lambda case: case.entry.first) if crowds else cases

    def clashes_in(self, path: Path) -> list[Case]:
        return [case for shelf in self._racks[path].shelves for case in shelf.clashes]

    def follow(self, sources: Mapping[Path, Source]) -> None:
        try:
            self._follow(sources)
        except BaseException:
            self._clear()  # half an update would be wrong for good
            raise

    def _clear(self) -> None:
        self._racks: dict[Path, Rack] = {}
        self._index: Index[Entry, Link] = Index(_compare)
        self._crowds: dict[Hashable, Case] = {}

    def _follow(self, sources: Mapping[Path, Source]) -> None:
        turnover = Turnover([], [], [])
        for path in self._racks.keys() - sources.keys():
            turnover.gone.extend(entry for shelf in self._racks.pop(path).shelves for entry in shelf.entries)
        for path, source in sources.items():
            self._racks[path] = restock(self._racks.get(path), path, source, turnover)
        gone, new, moved = turnover
        if gone or new or moved:
            self._review(self._index.update(gone, new).union(moved), gone)

    def _review(self, touched: set[Entry], gone: Sequence[Entry]) -> None:
        links = self._index.links
        for key in {entry.keys[0] for entry in (*touched, *gone)}:
            copies = self._index.holders.get(key, ())
            if len(copies) > CROWD and (case := crowd_case(copies)):
                self._crowds[key] = case
            else:
                self._crowds.pop(key, None)
        # Whether an entry is the one to report depends on its neighbours' links too.
        touched = touched.union(*(links.get(entry, ()) for entry in touched))
        for shelf in {entry.shelf for entry in touched}:
            linked = [entry for entry in shelf.entries if entry in links]
            shelf.repeats = tuple(case for entry in linked if (case := repeat_at(entry, links)))
            shelf.clashes = tuple(case for entry in linked if (case := clash_at(entry, links)))


_ledgers: WeakValueDictionary[Path, Ledger] = WeakValueDictionary()


def ledgers_of(workspace: Workspace) -> Iterator[tuple[HomeSet, Ledger]]:
    """Each set's ledger. It describes this workspace only until the next one is asked for."""
    for homes in workspace.sets:
        leader = next(iter(homes.members))
        ledger = _ledger(homes, leader)
        options = options_of(workspace, homes)
        sources = {}
        for path, role in homes.members.items():
            file = workspace.file(path)
            # Typing replaces a file and saving replaces the set, so both keep the ledger alive.
            _ledger(file, leader)
            document = document_of(file)
            verdicts = classify(document, role, options) if role in LINTED_ROLES else ()
            sources[path] = Source(document, role, verdicts)
        with ledger.lock:
            ledger.follow(sources)
            yield homes, ledger


@cached_on
def _ledger(keeper: object, leader: Path) -> Ledger:
    return _ledgers.setdefault(leader, Ledger())


def _compare(one: Entry, other: Entry, bands: Bands) -> Link | None:
    if one.statement.context.role not in LINTED_ROLES and other.statement.context.role not in LINTED_ROLES:
        return None
    mine, theirs = one.statement.claim, other.statement.claim
    if (theirs.text, theirs.form) < (mine.text, mine.form):  # whichever came first, the answer is the same
        one, other = other, one
    link = clash(one, other, bands)
    return repetition(one, other, bands) if link is None else link
