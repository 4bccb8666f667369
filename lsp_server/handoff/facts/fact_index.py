"""A set's statements and what is wrong between them, carried from one keystroke to the next.

This is the one cache that is updated in place, because its work spans files. What it holds is a function of
the current documents alone; only the time that it takes depends on what it held before.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from threading import RLock
from weakref import WeakValueDictionary

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import LINTED_ROLES, Code, Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.facts.cases import cases_at, crowd_case
from lsp_server.handoff.facts.compared_files import compared_files
from lsp_server.handoff.facts.conflicts import share_an_id, values_conflict
from lsp_server.handoff.facts.duplicates import duplication
from lsp_server.handoff.facts.file_index import FileIndex, FileVersion, IndexDelta
from lsp_server.handoff.facts.finished_tasks import is_reported_done
from lsp_server.handoff.facts.indexed import Case, IndexedStatement, Link
from lsp_server.handoff.facts.link_graph import CROWD, LinkGraph
from lsp_server.handoff.facts.similarity import Rarity
from lsp_server.markdown.document import document_of


class FactIndex:
    def __init__(self) -> None:
        self.lock = RLock()
        self._clear()

    def cases(self, code: Code) -> dict[Path, list[Case]]:
        """What the rule has to report in each file, from top to bottom."""
        found = defaultdict(list)
        crowds = self._crowds.values() if code is Code.DUPLICATE_FACT else ()
        for case in sorted((*self._cases[code].values(), *crowds), key=lambda case: case.here.first):
            found[case.here.path].append(case)
        return found

    def update(self, versions: Mapping[Path, FileVersion]) -> None:
        try:
            self._update(versions)
        except BaseException:
            self._clear()  # half an update would be wrong for good
            raise

    def _clear(self) -> None:
        self.graph: LinkGraph[IndexedStatement, Link] = LinkGraph(_compare)
        self._files: dict[Path, FileIndex] = {}
        self._cases: dict[Code, dict[IndexedStatement, Case]] = defaultdict(dict)
        self._crowds: dict[Hashable, Case] = {}

    def _update(self, versions: Mapping[Path, FileVersion]) -> None:
        delta = IndexDelta([], [])
        for path in self._files.keys() - versions.keys():
            self._files.pop(path).clear(delta)
        for path, version in versions.items():
            (self._files.get(path) or self._files.setdefault(path, FileIndex(path))).update(version, delta)
        if delta.gone or delta.new:
            self._review(self.graph.update(*delta), delta.gone)

    def _review(self, touched: set[IndexedStatement], gone: Sequence[IndexedStatement]) -> None:
        """Work out the cases again of the statements whose links may have changed."""
        links = self.graph.links
        for spelling in {each.keys[0] for each in (*touched, *gone)}:
            copies = self.graph.holders.get(spelling, ())
            if len(copies) > CROWD and (case := crowd_case(copies)):
                self._crowds[spelling] = case
            else:
                self._crowds.pop(spelling, None)
        # Whether a statement is the one to report depends on its neighbours' links too.
        for each in touched.union(gone, *(links.get(each, ()) for each in touched)):
            for cases in self._cases.values():
                cases.pop(each, None)
            for code, case in cases_at(each, links) if each in links else ():
                self._cases[code][each] = case


_indexes: WeakValueDictionary[Path, FactIndex] = WeakValueDictionary()


def cases_of(workspace: Workspace, homes: HomeSet, code: Code) -> Iterator[tuple[Path, Sequence[Case]]]:
    """For each file that has any. Their line numbers hold only until the next file is asked for."""
    index, versions = _index_and_files(workspace, homes)
    with index.lock:
        index.update(versions)
        yield from index.cases(code).items()


@cached_on
def _index_and_files(workspace: Workspace, homes: HomeSet) -> tuple[FactIndex, Mapping[Path, FileVersion]]:
    leader, today = next(iter(homes.members)), workspace.now.date()
    index = _index_kept_by(homes, leader)
    versions = {}
    for file, role in compared_files(workspace, homes):
        # Typing replaces a file and saving replaces the set, so both keep the index alive.
        _index_kept_by(file, leader)
        versions[file.path] = FileVersion(document_of(file), role, today)
    return index, versions


@cached_on
def _index_kept_by(keeper: object, leader: Path) -> FactIndex:
    return _indexes.setdefault(leader, FactIndex())


def _compare(one: IndexedStatement, other: IndexedStatement, rarity: Rarity) -> Link | None:
    first, second = one.statement, other.statement
    # Each folder's `STATUS.md` is about that folder, and its rules may overrule the project's.
    is_one_file = one.path is other.path
    is_elsewhere = not is_one_file and one.path.name == other.path.name
    if is_elsewhere or first.context.is_supposed or second.context.is_supposed:
        return None
    roles = first.context.role, second.context.role
    if LINTED_ROLES.isdisjoint(roles):
        return Link.OTHER_VALUE if Role.RULES in roles and values_conflict(one, other) else None
    # Whichever came first, the answer must be the same.
    if (second.content.text, second.content.syntax) < (first.content.text, first.content.syntax):
        one, other, first, second = other, one, second, first
    if share_an_id(one, other):
        return Link.SAME_ID
    if is_reported_done(first, second, is_one_file) or is_reported_done(second, first, is_one_file):
        return Link.DONE_ELSEWHERE
    return Link.OTHER_VALUE if values_conflict(one, other) else duplication(one, other, rarity)
