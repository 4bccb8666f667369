"""Pointers that surely lead nowhere."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.spelling import closest
from lsp_server.core.text import Position, Span
from lsp_server.core.vocabulary import Code, Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.facts.compared_files import ids_named_in
from lsp_server.handoff.facts.context import Context, section_keys
from lsp_server.handoff.facts.statement import statement_of
from lsp_server.handoff.facts.statement_text import Syntax, open_or
from lsp_server.handoff.homes.names import NAMES, plain_name
from lsp_server.handoff.model.item import read_text
from lsp_server.handoff.model.state import CLOSED, State
from lsp_server.handoff.pointers.backlog_ids import known_ids, places_on, uses_in
from lsp_server.handoff.pointers.targets import Pointer, has_anchor, pointers_in
from lsp_server.language.ids import ids_in, mentions_in, plain_id, series_of
from lsp_server.language.lexicon import pattern, words
from lsp_server.language.phrases import fold
from lsp_server.markdown.anchors import anchors_of
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.items import SectionBody
from lsp_server.markdown.links import comparable, link_to
from lsp_server.markdown.suppression import is_ignored

_HOME_NAMES = {plain_name(name): role for role, names in NAMES.items() for name in names}
_HOME_FOLDER = re.compile(r"(?:^|/)(?:runs|inbox)/[^/]+$")
_SUB_ITEM = re.compile(r"(?<=\d)(?:[a-z]|[.-]\d+[a-z]?)$")
_TRACKER_NUMBER = re.compile(r"-\d{4,}$")


class DeadEnd(NamedTuple):
    span: Span
    message: str
    meant: Callable[[], str | None] = lambda: None
    """What was probably meant, to be written in the span."""


def dead_ends(workspace: Workspace, file: File) -> Iterator[DeadEnd]:
    """Find what the file points to in vain, in file order."""
    view = _View(workspace, file)
    document = document_of(file)
    for section in document.sections:
        pointers = pointers_in(section.body)
        ends = [end for pointer in pointers if (end := view.follow(section, pointer))] if pointers else []
        if view.series:
            ends += view.unknown_ids(section)
        for end in sorted(ends, key=lambda end: end.span) if ends else ():
            if not is_ignored(document, end.span.start.line, Code.DEAD_POINTER):
                yield end


class _View:
    """The workspace as seen from one file, which several sets may share."""

    def __init__(self, workspace: Workspace, file: File) -> None:
        self._workspace, self._file = workspace, file
        self._sets = [homes for homes in workspace.sets if file.path in homes.members]
        self._members: dict[Path, Role] = {}
        for homes in self._sets:
            self._members.update(homes.members)
        self._located: dict[tuple[str, bool], Path | None] = {}

    @cached_property
    def series(self) -> frozenset[str]:
        """Those of which the backlog is the register. One that names folders is kept on the disk."""
        filed = frozenset().union(*map(_series_of_folders, self._sets))
        return frozenset().union(*map(_series_in, map(self._document, self._backlogs))) - filed

    @cached_property
    def ids(self) -> frozenset[str]:
        logs = map(self._workspace.file, self._paths(Role.RUNS))
        return self._live_ids.union(*map(ids_named_in, logs))

    @cached_property
    def _live_ids(self) -> frozenset[str]:
        live = ((path, role) for role in Role if role is not Role.RUNS for path in self._paths(role))
        return frozenset().union(*(known_ids(self._document(path), role) for path, role in live))

    def unknown_ids(self, section: Section) -> Iterator[DeadEnd]:
        mentions = uses_in(section.body).mentions
        # The log is read only for an ID that the other files do not know.
        for name in sorted(mentions.keys() - self._live_ids) if mentions else ():
            line = section.first + mentions[name]
            if series_of(name) not in self.series or _SUB_ITEM.search(name) or name in self.ids:
                continue
            text = self._file.lines[line]
            if (
                self._has_unreadable_file
                or self._is_past(section, line)
                or pattern("unassigned").search(text[:400].lower())
            ):
                continue
            if not self._is_needed(section, line, name):
                continue
            homes = " or ".join(map(self._workspace.name_of, self._backlogs))
            for _, span in list(places_on(self._file, line, name))[:1]:
                written = text[span.start.column : span.end.column]
                # An ID that is a link, or names a folder, has a home of its own.
                if f"[{written}](" not in text and f"/{written}" not in text and f"{written}/" not in text:
                    yield DeadEnd(span, f"{written} is not in {homes}, nor recorded as done.")

    def follow(self, section: Section, pointer: Pointer) -> DeadEnd | None:
        is_home = (
            pointer.name in _HOME_NAMES or self._named(pointer.name) or _HOME_FOLDER.search(pointer.path)
        )
        if pointer.path and not is_home:
            return None
        line = section.first + pointer.line
        key = (pointer.path, pointer.is_link)
        if key not in self._located:
            self._located[key] = self._locate(pointer)
        target = self._located[key]
        if target is not None and not (pointer.anchor and self._lacks(target, pointer.anchor)):
            return None
        if not pointer.is_link and self._is_past(section, line):
            return None
        span = span_of(self._file, line, pointer.written)
        is_exact = span.end.column - span.start.column < len(self._file.lines[line].strip())
        if target is None:
            message = f"{pointer.path} does not exist."
            meant = partial(self._namesake, pointer)
        else:
            name = self._workspace.name_of(target)
            message = f"{name} has no heading #{pointer.anchor}."
            meant = partial(_closest_heading, self._workspace.file(target), pointer)
        return DeadEnd(span, message, meant) if is_exact else DeadEnd(span, message)

    def _locate(self, pointer: Pointer) -> Path | None:
        """Where it leads, or may well lead. None only if that is surely nowhere."""
        if not pointer.path:
            return self._file.path
        root, disk = self._workspace.root, self._workspace.disk
        # Agents write a path from the file's folder, from the root, or from anywhere in between.
        folders = [folder for folder in self._file.path.parents if folder.is_relative_to(root)]
        paths = [
            Path(posixpath.normpath((folder / pointer.path.lstrip("/")).as_posix())) for folder in folders
        ]
        namesakes = self._named(pointer.name)
        for path in paths:
            if found := next((each for each in namesakes if comparable(each) == comparable(path)), None):
                return found
            if disk.exists(path) or disk.exists(Path(unicodedata.normalize("NFD", str(path)))):
                return path
        if (
            not paths
            or not paths[0].is_relative_to(root)
            or (pointer.path.count("/") > 1 and pointer.path[0] == "/")
        ):
            return Path(pointer.path)
        if pointer.is_link:
            return None
        if namesakes:
            return namesakes[0] if len(namesakes) == 1 else Path(pointer.path)
        # A rules file may be the user's global one, and an unknown folder another repository's.
        is_foreign = not _HOME_FOLDER.search(pointer.path) and not any(
            disk.exists(path.parent) for path in paths
        )
        return Path(pointer.path) if is_foreign or _HOME_NAMES.get(pointer.name) is Role.RULES else None

    def _lacks(self, target: Path, anchor: str) -> bool:
        if target not in self._members or self._document(target).problem:
            return False
        return not has_anchor(self._document(target), anchor) and plain_id(anchor.upper()) not in self.ids

    def _namesake(self, pointer: Pointer) -> str | None:
        role = _HOME_NAMES.get(pointer.name)
        rivals = [
            path for path, its_role in self._members.items() if its_role is role and path != self._file.path
        ]
        paths = self._named(pointer.name) or rivals
        anchor = "".join(pointer.written.partition("#")[1:])
        return link_to(paths[0], self._file.path) + anchor if len(paths) == 1 else None

    def _is_needed(self, section: Section, line: int, name: str) -> bool:
        """Whether the line asks for that task, waits for it, or sends the reader to the backlog for it."""
        text = unicodedata.normalize("NFC", self._file.lines[line][:400])
        task = statement_of(text, Syntax.PROSE, self._context(section))
        is_about_it = any(each.name == name for each in task.content.task_ids)
        is_due = task.state is State.OPEN or not (task.state or task.content.reading.id or task.context.title)
        before = text[: next((each.start for each in mentions_in(text) if plain_id(each.id) == name), 0)]
        is_awaited = any(words(key).ending(fold(before)) for key in ("condition-label", "awaiting"))
        is_sent = any(path.name.lower() in task.content.refers_to for path in self._backlogs)
        return (is_about_it and is_due) or is_awaited or is_sent

    def _context(self, section: Section) -> Context:
        role, today = self._members[self._file.path], self._workspace.now.date()
        return section_keys(document_of(self._file), role, today, False)[section.index].context

    def _is_past(self, section: Section, line: int) -> bool:
        context = self._context(section)
        text = unicodedata.normalize("NFC", self._file.lines[line][:400])
        state = open_or(read_text(text).state) or context.state
        return state in CLOSED or ((context.is_past or context.is_dated) and state is not State.OPEN)

    def _document(self, path: Path) -> Document:
        return document_of(self._workspace.file(path))

    @cached_property
    def _backlogs(self) -> Sequence[Path]:
        return self._paths(Role.BACKLOG)

    def _paths(self, role: Role) -> Sequence[Path]:
        return list(dict.fromkeys(path for homes in self._sets for path in homes.paths(role)))

    @cached_property
    def _has_unreadable_file(self) -> bool:
        """An ID might stand in it."""
        files = ((self._workspace.file(path), role) for path, role in self._members.items())
        return any(file.problem if role is Role.RUNS else document_of(file).problem for file, role in files)

    def _named(self, name: str) -> list[Path]:
        """The members of any set that have this plain name."""
        found = (path for homes in self._workspace.sets for path in _by_name(homes).get(name, ()))
        return list(dict.fromkeys(found))


@cached_on
def _series_in(backlog: Document) -> frozenset[str]:
    return frozenset().union(*(_own_series(section.body) for section in backlog.sections))


@cached_on
def _own_series(body: SectionBody) -> frozenset[str]:
    """Numbers in the thousands come from a tracker, of whose tickets a backlog lists only a few."""
    return frozenset(series_of(name) for name in uses_in(body).entries if not _TRACKER_NUMBER.search(name))


def span_of(file: File, line: int, written: str) -> Span:
    text = file.lines[line]
    for spelling in (written, unicodedata.normalize("NFD", written)):
        # In `[TODO.md](TODO.md)` it is the second that points.
        start = text.find(f"({spelling}") + 1 or text.find(spelling)
        if start >= 0:
            return Span(Position(line, start), Position(line, start + len(spelling)))
    return file.span(line, line)


def _closest_heading(file: File, pointer: Pointer) -> str | None:
    close = closest(pointer.anchor, chain.from_iterable(anchors_of(file).values()))
    return f"{pointer.written.partition('#')[0]}#{close}" if close else None


@cached_on
def _series_of_folders(homes: HomeSet) -> frozenset[str]:
    folders = {path.parent.name for path in homes.members}
    return frozenset(series_of(name) for folder in folders for name in ids_in(folder))


@cached_on
def _by_name(homes: HomeSet) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in homes.members:
        found.setdefault(plain_name(path.name), []).append(path)
    return found
