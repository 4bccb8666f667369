"""The routines of a `routines.json`, as far as it has been typed: the repository's, or APX's stored one."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lsp_server.apc.json.tree import JsonTree, Node, SharedNode, tree_of
from lsp_server.apc.project import (
    ApcProject,
    Storage,
    project_holding,
    project_using,
    projects_of,
    storage_holding,
)
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.workspace import Workspace

Found = TypeVar("Found")


class Record(NamedTuple):
    """One routine's JSON object."""

    node: Node

    @property
    def fields(self) -> Mapping[str, Any]:
        fields: dict[str, Any] = self.node.value
        return fields

    @property
    def name(self) -> str:
        name = self.node.value.get("name")
        return nfc(name) if isinstance(name, str) else ""

    @property
    def id(self) -> str | None:
        value = self.node.value.get("id")
        return str(value) if value and isinstance(value, str | int) else None

    @property
    def label(self) -> Node:
        """The node to underline for the routine as a whole."""
        return self.node.member("name") or self.node

    def text(self, key: str) -> str | None:
        """Return a field if it is a string."""
        value = self.fields.get(key)
        return value if isinstance(value, str) else None

    def option(self, key: str) -> Node | None:
        """Return a member of `spec`."""
        spec = self.node.member("spec")
        return spec.member(key) if spec else None


@dataclass(frozen=True, eq=False)
class ParsedRoutines:
    """The records of one `routines.json`."""

    path: Path
    tree: JsonTree
    array: Node | None
    all: tuple[Record, ...]
    unusable: str | None
    """Why APX would find no routine in the file: `is not valid JSON`."""

    @cached_property
    def by_name(self) -> Mapping[str, Record]:
        """The records in file order. Of two with one name, the first, which is the one that APX updates."""
        named: dict[str, Record] = {}
        for record in self.all:
            named.setdefault(record.name, record)
        named.pop("", None)
        return named

    @cached_property
    def by_id(self) -> Mapping[str, Sequence[Record]]:
        """The records that have each id, in file order."""
        holders: dict[str, list[Record]] = {}
        for record in self.all:
            if routine_id := record.id:
                holders.setdefault(routine_id, []).append(record)
        return holders

    def first_with(self, routine_id: str | None) -> Record | None:
        return self.by_id[routine_id][0] if routine_id and routine_id in self.by_id else None


class RoutinesFile(NamedTuple):
    """A `routines.json`, and the project and storage that it belongs to."""

    file: File
    project: ApcProject | None
    storage: Storage | None
    is_stored: bool


def routines_files(workspace: Workspace) -> Iterator[RoutinesFile]:
    """Yield each `.apc/routines.json`, and those of APX's stored ones that are open."""
    for project in projects_of(workspace):
        if file := workspace.disk.read(project.definitions_path):
            yield RoutinesFile(file, project, project.storage, is_stored=False)
    for path in workspace.opened:
        if (found := routines_file_at(workspace, path)) and found.is_stored:
            yield found


def routines_file_at(workspace: Workspace, path: Path) -> RoutinesFile | None:
    file = workspace.disk.read(path) if path.name == "routines.json" else None
    if not file:
        return None
    if path.parent.name == ".apc" and (project := project_holding(workspace, path)):
        return RoutinesFile(file, project, project.storage, is_stored=False)
    if (storage := storage_holding(workspace, path)) and storage.routines_path == path:
        return RoutinesFile(file, project_using(workspace, storage), storage, is_stored=True)
    return None


def records_at(workspace: Workspace, path: Path) -> ParsedRoutines | None:
    file = workspace.disk.read(path)
    return records_of(file) if file else None


def stored_records(workspace: Workspace, storage: Storage | None) -> ParsedRoutines | None:
    """Return APX's store as it is on disk, usable or not. None if there is no such file."""
    file = workspace.disk.read_saved(storage.routines_path) if storage else None
    return records_of(file) if file else None


def check_each(
    records: Iterable[Record], name: str, check: Callable[[Record], Iterable[Found]], given: object = None
) -> Iterator[Found]:
    """Run a check on each record without a syntax error, unless it has found nothing in that text before.

    Whether it finds anything may depend only on the record's text, and on `given`.
    """
    for record in records:
        node = record.node
        passed = node.parsed.passed if isinstance(node, SharedNode) else {}
        if node.broken or (name in passed and passed[name] == given):
            continue
        if found := list(check(record)):
            yield from found
        else:
            passed[name] = given


def nfc(name: str) -> str:
    """Normalise a name, since Hangul may be saved decomposed in one file and not in the other."""
    return unicodedata.normalize("NFC", name)


@cached_on
def records_of(file: File) -> ParsedRoutines:
    tree = tree_of(file)
    holder = tree.root.member("routines") or tree.root
    array = holder if isinstance(holder.value, list) else None
    records = tuple(Record(node) for node in array.children if isinstance(node.value, dict)) if array else ()
    return ParsedRoutines(file.path, tree, array, records, _why_unusable(file, tree, array))


def _why_unusable(file: File, tree: JsonTree, array: Node | None) -> str | None:
    if file.problem:
        return "cannot be read"
    if file.encoding != "utf-8":
        return f"is in {file.encoding.upper()}"
    if file.bom:
        return "starts with a byte order mark"
    if tree.errors:
        return f"is not valid JSON (line {tree.position(tree.errors[0].start).line + 1})"
    if array is tree.root:
        return "is a bare array"
    return None if array or tree.root.value == {} else "has no `routines` list"
