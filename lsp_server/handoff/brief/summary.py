"""The brief: what an agent needs to know at the start of a session."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.text import shortened
from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.brief.backlog import can_start
from lsp_server.handoff.brief.fields import (
    Field,
    Name,
)
from lsp_server.handoff.brief.listed_entries import ListedEntry, listed_entries
from lsp_server.handoff.brief.mission import disagreements, gate_of, mission_of
from lsp_server.handoff.brief.status import status_of
from lsp_server.handoff.facts.compared_files import ids_named_in
from lsp_server.handoff.facts.finished_work import backlog_ids_finished_in, finished_mission_warnings
from lsp_server.handoff.homes.names import NAMES
from lsp_server.handoff.homes.paths import project_of, steps
from lsp_server.handoff.homes.sets import destination_name
from lsp_server.handoff.model.item import id_defined_by, read_text
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.model.state import CLOSED, State
from lsp_server.handoff.outdated.age import FileAge
from lsp_server.language.ids import ids_in, plain_id
from lsp_server.markdown.conflicts import first_sides
from lsp_server.markdown.document import Document, conflicts_in, document_of, parse

LONGEST_VALUE = 180

_NO_MISSION = (
    "{} states no current mission. Add a line such as `- Current mission: …` "
    "(or `- 현재 임무: …`), or a heading of that name."
)


class Git(NamedTuple):
    branch: str | None
    """None when no branch is checked out."""
    changed: int
    """Paths with uncommitted changes, untracked ones included."""
    ahead: int = 0
    behind: int = 0


class OpenWork(NamedTuple):
    ready: tuple[ListedEntry, ...]
    """The entries that can start now."""
    open_entries: int

    @property
    def ready_ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.entry.id for each in self.ready if each.entry.id))


class Brief(NamedTuple):
    location: Path
    git: Git | None
    status: str | None
    mission: str | None
    gate: str | None
    work: OpenWork
    details: Mapping[Role, str]
    """The homes that exist, relative to the location."""
    warnings: tuple[str, ...] = ()
    """Why the lines above may not be true, the gravest first."""
    git_failure: str | None = None
    """Why `git` is None although there is a repository."""
    age: FileAge | None = None
    """Of the session file."""
    missing: str | None = None
    """What to add to the session file, if it gives no mission."""


def summarise(workspace: Workspace, start: Path, git: Git | None) -> Brief:
    """For the set that is meant from `start`, a folder or one of the set's files."""
    homes = set_meant(workspace, start)
    assert homes.session
    document, options = _readable(workspace, homes.session), options_of(workspace, homes)
    mission, gate = mission_of(document, options), gate_of(document, options)
    statuses = (status_of(_readable(workspace, path)) for path in _status_files(homes))
    status = next(filter(None, statuses), None)
    return Brief(
        location=workspace.root,
        git=git,
        status=shortened(status.text, LONGEST_VALUE) if status else None,
        mission=_worded(mission, Name.MISSION, Name.GOAL) if mission else None,
        gate=_worded(gate, Name.GATE, Name.WAITING, Name.NEXT) if gate else None,
        work=open_work(workspace, homes),
        missing=None if mission else _NO_MISSION.format(workspace.name_of(homes.session)),
        details=dict(_details(workspace, homes)),
        warnings=(
            *_conflict_warnings(workspace, homes),
            *(finished_mission_warnings(workspace, homes, mission.value) if mission else ()),
            *disagreements(document, options),
            *_other_sessions(workspace, homes),
        ),
    )


def open_work(workspace: Workspace, homes: HomeSet) -> OpenWork:
    entries = list(backlog_entries(workspace, homes))
    logs = _logs_about(entries, workspace, homes)
    # That the log calls an ID done outright outweighs a box left unticked in the backlog.
    reported = {name for log in logs for name in backlog_ids_finished_in(log, workspace.now.date())}
    still_open = [
        each
        for each in entries
        if each.entry.progress not in CLOSED and plain_id(each.entry.id or "") not in reported
    ]
    finished = {
        *reported,
        *_recorded_as_done([*logs, *map(workspace.file, homes.paths(Role.SESSION))], homes),
        *(plain_id(each.entry.id or "") for each in entries if each.entry.progress is State.DONE),
    }
    finished -= {plain_id(each.entry.id or "") for each in still_open}
    today = options_of(workspace, homes).today
    ready = tuple(each for each in still_open if can_start(each.entry, finished, today))
    return OpenWork(ready, len(still_open))


def set_meant(workspace: Workspace, start: Path) -> HomeSet:
    led = {homes.session: homes for homes in workspace.sets if homes.session}
    if not led:
        raise Refusal(
            f"There is no session file in {workspace.root}. "
            f"Add {NAMES[Role.SESSION][0]} with a line `- Current mission: …`.",
            in_terminal="`onehome init` creates it, and the other homes.",
        )
    if start in led:
        return led[start]
    holding = [path for path, homes in led.items() if start in homes.members]
    led = {path: homes for path, homes in led.items() if path == homes.live or path in holding}
    around = [path for path in led if start.is_relative_to(project_of(workspace.root, path.parent))]
    below = [path for path in led if path.is_relative_to(start)]
    meant = holding or _nearest(workspace.root, start, around) or below or list(led)
    if len(meant) > 1:
        names = ", ".join(map(workspace.name_of, meant[:5])) + (", …" if len(meant) > 5 else "")
        raise Refusal(
            f"Several session files could be meant: {names}. Set `session` under [files] in onehome.toml.",
            in_terminal=f"Or name one, as in `onehome brief {workspace.name_of(meant[0])}`.",
        )
    return led[meant[0]]


def _nearest(root: Path, start: Path, sessions: list[Path]) -> list[Path]:
    def distance(path: Path) -> tuple[int, bool]:
        return steps(start, project_of(root, path.parent))[0], not start.is_relative_to(path.parent)

    least = min(map(distance, sessions), default=None)
    return [path for path in sessions if distance(path) == least]


def _readable(workspace: Workspace, path: Path) -> Document:
    file = workspace.file(path)
    conflicts = conflicts_in(file)
    document = parse(first_sides(file.lines, conflicts)) if conflicts else document_of(file)
    if document.problem:
        raise Refusal(f"{workspace.name_of(path)} cannot be read. {document.problem}")
    return document


def _conflict_warnings(workspace: Workspace, homes: HomeSet) -> Iterator[str]:
    for path in (path for path, role in homes.members.items() if role in LINTED_ROLES):
        if conflicts := conflicts_in(workspace.file(path)):
            yield (
                f"{workspace.name_of(path)} has an unresolved merge conflict "
                f"at line {conflicts[0].first + 1}. Either side may be the true one."
            )


def _other_sessions(workspace: Workspace, homes: HomeSet) -> Iterator[str]:
    """A session file that has been left behind may still be the one that somebody writes to."""
    assert homes.session
    if others := homes.rivals:
        names = ", ".join(map(workspace.name_of, others[:3])) + (", …" if len(others) > 3 else "")
        yield f"This is from {workspace.name_of(homes.session)}. Another session file was not read: {names}."


def _own(homes: HomeSet, role: Role) -> list[Path]:
    """A set also holds the TODO.md of a far-off folder, which does not speak for the workspace."""
    return [
        path for path in homes.paths(role) if role in homes.settings.files or _is_beside(homes, role, path)
    ]


def _status_files(homes: HomeSet) -> list[Path]:
    """A layout may keep the status in a file with another role."""
    kept_in = homes.destinations[Role.STATUS].path
    return _own(homes, Role.STATUS) or [kept_in] * (kept_in in homes.members)


def _is_beside(homes: HomeSet, role: Role, path: Path) -> bool:
    destination = homes.destinations[role].path
    return destination in homes.members and steps(destination.parent, path.parent) in ((0, 0), (0, 1), (1, 0))


def backlog_entries(workspace: Workspace, homes: HomeSet) -> Iterator[ListedEntry]:
    own, options = _own(homes, Role.BACKLOG), options_of(workspace, homes)
    for path in own:
        yield from listed_entries(path, _readable(workspace, path), options)
    # A layout may keep its backlog in a file with another role, where only an ID tells an entry.
    path, is_folder = homes.destinations[Role.BACKLOG]
    if path not in own and not is_folder:
        yield from (
            each for each in listed_entries(path, _readable(workspace, path), options) if each.entry.id
        )


def _logs_about(entries: Iterable[ListedEntry], workspace: Workspace, homes: HomeSet) -> list[File]:
    """The logs that name an entry which may be open, or one that it waits for. The others need no parse."""
    unclosed = (each.entry for each in entries if each.entry.progress not in CLOSED)
    wanted = {plain_id(name) for entry in unclosed for name in ids_in(f"{entry.id} {entry.condition}")}
    logs = map(workspace.file, homes.paths(Role.RUNS) if wanted else ())
    return [log for log in logs if not wanted.isdisjoint(ids_named_in(log))]


def _recorded_as_done(files: Iterable[File], homes: HomeSet) -> Iterator[str]:
    """The IDs of entries that have moved to the log, or to the session file and are ticked there."""
    for file in files:
        finished = (State.DONE, None) if homes.members[file.path] is Role.RUNS else (State.DONE,)
        for section in document_of(file).sections:
            for text in (section.body.title, *(item.text for item in section.body.items)):
                if (entry_id := id_defined_by(text)) and read_text(text[:400]).marked in finished:
                    yield plain_id(entry_id)


def _worded(field: Field, *expected: Name) -> str:
    """A stand-in keeps its own label, so that nobody takes a status line for a stated mission."""
    label = field.label.lstrip("0123456789. ")
    return shortened(
        f"[{label}] {field.value}" if label and field.name not in expected else field.value, LONGEST_VALUE
    )


def _details(workspace: Workspace, homes: HomeSet) -> Iterator[tuple[Role, str]]:
    for role, destination in homes.destinations.items():
        if workspace.disk.exists(destination.path):
            yield role, destination_name(destination, workspace.root)
