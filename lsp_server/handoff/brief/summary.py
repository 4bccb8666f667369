"""The brief: what an agent needs to know at the start of a session."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.text import shortened
from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.brief.disagreements import disagreements
from lsp_server.handoff.brief.fields import Field, Name
from lsp_server.handoff.brief.mission import gate_of, mission_of
from lsp_server.handoff.brief.open_work import OpenWork, open_work
from lsp_server.handoff.brief.sources import readable_document, set_meant, status_files
from lsp_server.handoff.brief.status import status_of
from lsp_server.handoff.facts.finished_work import finished_mission_warnings
from lsp_server.handoff.homes.sets import destination_name
from lsp_server.handoff.model.heading import without_numbering
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.outdated.age import FileAge
from lsp_server.markdown.document import conflicts_in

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
    """Make the brief of the set that is meant from `start`, a folder or one of the set's files."""
    homes = set_meant(workspace, start)
    assert homes.session
    document, options = readable_document(workspace, homes.session), options_of(workspace, homes)
    mission, gate = mission_of(document, options), gate_of(document, options)
    statuses = (status_of(readable_document(workspace, path)) for path in status_files(homes))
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


def _worded(field: Field, *expected: Name) -> str:
    """A stand-in keeps its own label, so that nobody takes a status line for a stated mission."""
    label = without_numbering(field.label)
    return shortened(
        f"[{label}] {field.value}" if label and field.name not in expected else field.value, LONGEST_VALUE
    )


def _details(workspace: Workspace, homes: HomeSet) -> Iterator[tuple[Role, str]]:
    for role, destination in homes.destinations.items():
        if workspace.disk.exists(destination.path):
            yield role, destination_name(destination, workspace.root)
