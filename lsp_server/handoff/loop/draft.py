"""The files of a set as a command will leave them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lsp_server.core.file import File
from lsp_server.core.plan import Change, Plan
from lsp_server.core.text import newline_of
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.homes.names import NAMES
from lsp_server.handoff.model.options import Options, options_of
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.move.context.heading_meaning import HeadingMeanings
from lsp_server.handoff.move.context.heading_path import PathHeading, path_to
from lsp_server.handoff.move.context.language import writes_for
from lsp_server.handoff.move.extract.extraction import extract
from lsp_server.handoff.move.extract.moved_item import Choice, MovedItem
from lsp_server.handoff.move.extract.remainder import remove_lines, suppressions_above
from lsp_server.handoff.move.locate.location import locate, with_title
from lsp_server.handoff.move.preconditions import readable
from lsp_server.handoff.move.render.rendering import render
from lsp_server.handoff.move.route import Route, route
from lsp_server.handoff.move.splice import splice
from lsp_server.handoff.move.verify import verify
from lsp_server.markdown.anchors import anchors_of, redirected
from lsp_server.markdown.document import document_of
from lsp_server.markdown.links import comparable
from lsp_server.markdown.references import definitions_of, orphaned_definitions


@dataclass
class Draft:
    workspace: Workspace
    homes: HomeSet
    _files: dict[Path, File] = field(default_factory=dict)
    _losing: dict[Path, None] = field(default_factory=dict)
    """In the order in which they lost text."""

    @property
    def options(self) -> Options:
        return options_of(self.workspace, self.homes)

    def path_of(self, role: Role) -> Path:
        path, is_folder = self.homes.destinations[role]
        return path / NAMES[role][0] if is_folder else path

    def file(self, path: Path) -> File:
        return self._files.get(path) or readable(self.workspace, path)

    def home(self, role: Role) -> File:
        """The role's file, with a title if it is new."""
        return with_title(self.file(self.path_of(role)), self.writes(role)["titles"][role], self._newline)

    def writes(self, role: Role) -> Mapping[str, Any]:
        """The words for new text in that home: in its own language, or the set's while it says nothing."""
        files = [self.workspace.file(self.path_of(each)) for each in (role, Role.SESSION, Role.BACKLOG)]
        written = [file for file in files if document_of(file).items] or [file for file in files if file.text]
        return writes_for((written or files)[0])

    def put(self, file: File, *, loses_text: bool = False) -> None:
        self._files[file.path] = file
        if loses_text:
            self._losing[file.path] = None

    def remove(self, path: Path, first: int, last: int, now_in: Path) -> None:
        """Take lines out. Their headings and table head stay for the next entry."""
        file = self.file(path)
        gone = {*suppressions_above(file, first), *range(first, last + 1)}
        self.put(remove_lines(file, gone | orphaned_definitions(file, gone)).file, loses_text=True)
        anchors = (anchor for line in gone for anchor in anchors_of(file).get(line, ()))
        self.redirect(path, dict.fromkeys(anchors, (now_in, "")))

    def redirect(self, path: Path, anchors: Mapping[str, tuple[Path, str]]) -> None:
        """Lead the set's links to these anchors of a file to another file and anchor."""
        redirects = {(comparable(path), anchor.lower()): target for anchor, target in anchors.items()}
        for member in self.homes.members if redirects else ():
            old = self._files.get(member) or self.workspace.file(member)
            if (new := redirected(old, redirects)) is not old:
                self.put(new, loses_text=member not in self._files)

    def add_to_backlog(self, lines: Sequence[str], origin: File, under: Sequence[str]) -> None:
        """Put a block below these headings, or else where a move would put it."""
        source, items = self._as_source(lines, origin, Role.BACKLOG)
        path, title = self.path_of(Role.BACKLOG), title_of(document_of(source))
        routed = []
        for moved in items:
            own = (each._replace(is_chosen=True) for each in path_to(moved.section, title))
            routed.append((moved, Route(path, Role.BACKLOG, "", (*map(PathHeading, under), *own))))
        self._deliver(source, self.home(Role.BACKLOG), routed)

    def record(self, lines: Sequence[str], origin: File) -> Path:
        """Put a list item into today's history, and return the file."""
        source, items = self._as_source(lines, origin, Role.RUNS, f"## {self.options.today.isoformat()}")
        meanings = HeadingMeanings(self.options)
        ((path, routed),) = route(self.workspace, self.homes, source, items, meanings).items()
        self._deliver(source, self.file(path), routed)
        return path

    def plan(self, kind: str, summary: str, *, discarded: Collection[str] = (), **receipt: object) -> Plan:
        read = self.workspace.disk.read
        unchanged = [
            path for path, file in self._files.items() if file.text == self.workspace.file(path).text
        ]
        changes = {
            path: Change(path, read(path), file.text)
            for path, file in self._files.items()
            if path not in unchanged
        }
        return Plan(
            kind,
            summary,
            destinations=tuple(change for path, change in changes.items() if path not in self._losing),
            sources=tuple(changes[path] for path in self._losing if path in changes),
            relies_on=tuple(map(self.workspace.file, unchanged)),
            discarded=tuple(discarded),
            receipt=receipt,
        )

    @property
    def _newline(self) -> str:
        """For a file that is new."""
        session, backlog = (self.workspace.file(self.path_of(role)) for role in (Role.SESSION, Role.BACKLOG))
        return newline_of(session.text or backlog.text)

    def _as_source(
        self, lines: Sequence[str], origin: File, role: Role, heading: str = ""
    ) -> tuple[File, Sequence[MovedItem]]:
        """A file that holds only these lines and the origin's definitions, so that they can be moved."""
        above = [f"# {self.writes(role)['titles'][role]}", "", heading, ""]
        definitions = (origin.lines[each.first : each.last + 1] for each in definitions_of(origin).values())
        below = [line for definition in definitions for line in ("", *definition)]
        source = File(origin.path, self._newline.join([*above, *lines, *below, ""]))
        return source, extract(source, [Choice(len(above), len(above) + len(lines) - 1, role)]).items

    def _deliver(self, source: File, destination: File, routed: Sequence[tuple[MovedItem, Route]]) -> None:
        writes = self.writes(routed[0][1].role)
        location = locate(source, destination, routed, HeadingMeanings(self.options), (), writes)
        edit = splice(location, render(location))
        verify(source, {destination.path: edit}, {destination.path: edit.spliced.file})
        self.put(edit.spliced.file)
