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
from lsp_server.handoff.facts.canonical import conflict_at, crowd_case, duplicate_at
from lsp_server.handoff.facts.conflicts import clash
from lsp_server.handoff.facts.duplicates import repetition
from lsp_server.handoff.facts.file_index import FileIndex, IndexDelta, Source, reindex
from lsp_server.handoff.facts.indexed import Case, IndexedStatement, Link
from lsp_server.handoff.facts.link_graph import CROWD, LinkGraph
from lsp_server.handoff.facts.similarity import Bands
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.placement.classify import classify
from lsp_server.markdown.document import document_of


class FactIndex:
    def __init__(self) -> None:
        self.lock = RLock()
        self._clear()

    def duplicates_in(self, path: Path) -> list[Case]:
        cases = [case for shelf in self._files[path].shelves for case in shelf.duplicates]
        crowds = [case for case in self._crowds.values() if case.entry.path == path]
        return sorted(cases + crowds, key=lambda case: case.entry.first) if crowds else cases

    def conflicts_in(self, path: Path) -> list[Case]:
        return [case for shelf in self._files[path].shelves for case in shelf.conflicts]

    def follow(self, sources: Mapping[Path, Source]) -> None:
        try:
            self._follow(sources)
        except BaseException:
            self._clear()  # half an update would be wrong for good
            raise

    def _clear(self) -> None:
        self._files: dict[Path, FileIndex] = {}
        self._graph: LinkGraph[IndexedStatement, Link] = LinkGraph(_compare)
        self._crowds: dict[Hashable, Case] = {}

    def _follow(self, sources: Mapping[Path, Source]) -> None:
        delta = IndexDelta([], [], [])
        for path in self._files.keys() - sources.keys():
            delta.gone.extend(entry for shelf in self._files.pop(path).shelves for entry in shelf.entries)
        for path, source in sources.items():
            self._files[path] = reindex(self._files.get(path), path, source, delta)
        gone, new, moved = delta
        if gone or new or moved:
            self._review(self._graph.update(gone, new).union(moved), gone)

    def _review(self, touched: set[IndexedStatement], gone: Sequence[IndexedStatement]) -> None:
        links = self._graph.links
        for key in {entry.keys[0] for entry in (*touched, *gone)}:
            copies = self._graph.holders.get(key, ())
            if len(copies) > CROWD and (case := crowd_case(copies)):
                self._crowds[key] = case
            else:
                self._crowds.pop(key, None)
        # Whether an entry is the one to report depends on its neighbours' links too.
        touched = touched.union(*(links.get(entry, ()) for entry in touched))
        for shelf in {entry.shelf for entry in touched}:
            linked = [entry for entry in shelf.entries if entry in links]
            shelf.duplicates = tuple(case for entry in linked if (case := duplicate_at(entry, links)))
            shelf.conflicts = tuple(case for entry in linked if (case := conflict_at(entry, links)))


_indexes: WeakValueDictionary[Path, FactIndex] = WeakValueDictionary()


def fact_indexes(workspace: Workspace) -> Iterator[tuple[HomeSet, FactIndex]]:
    """Each set's index. It describes this workspace only until the next one is asked for."""
    for homes in workspace.sets:
        leader = next(iter(homes.members))
        index = _index_of(homes, leader)
        options = options_of(workspace, homes)
        sources = {}
        for path, role in homes.members.items():
            file = workspace.file(path)
            # Typing replaces a file and saving replaces the set, so both keep the index alive.
            _index_of(file, leader)
            document = document_of(file)
            verdicts = classify(document, role, options) if role in LINTED_ROLES else ()
            sources[path] = Source(document, role, verdicts)
        with index.lock:
            index.follow(sources)
            yield homes, index


@cached_on
def _index_of(keeper: object, leader: Path) -> FactIndex:
    return _indexes.setdefault(leader, FactIndex())


def _compare(one: IndexedStatement, other: IndexedStatement, bands: Bands) -> Link | None:
    if one.statement.context.role not in LINTED_ROLES and other.statement.context.role not in LINTED_ROLES:
        return None
    mine, theirs = one.statement.content, other.statement.content
    if (theirs.text, theirs.form) < (mine.text, mine.form):  # whichever came first, the answer is the same
        one, other = other, one
    link = clash(one, other, bands)
    return repetition(one, other, bands) if link is None else link
