"""Find the open items and lessons that were lost since a git revision."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.plan import Refusal
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.disk.loading import load_workspace
from lsp_server.disk.revision import sets_at
from lsp_server.handoff.facts.losses import Member, Noted, lost, worth_keeping
from lsp_server.handoff.model.options import options_of
from lsp_server.markdown.document import document_of
from lsp_server.operations.paths import shown_path


class Loss(NamedTuple):
    path: str
    line: int
    """At that revision, from 1."""
    kind: str
    """`open item` or `lesson`."""
    text: str


class RevisionAudit(NamedTuple):
    revision: str
    checked: int
    """How many open items and lessons the revision had."""
    losses: list[Loss]

    @property
    def passed(self) -> bool:
        return not self.losses

    def as_json(self) -> dict[str, Any]:
        return {"passed": self.passed, **self._asdict(), "losses": [loss._asdict() for loss in self.losses]}


def audit_since(path: Path, revision: str) -> RevisionAudit:
    workspace = load_workspace(path)
    past = sets_at(workspace, revision)
    if not past.sets:
        raise Refusal(
            f"{revision} has no hand-off files, so there is nothing to compare. Are they committed?"
        )
    noted: set[tuple[str, int]] = set()
    losses: dict[tuple[str, int], Noted] = {}
    for homes in past.sets:
        then = _readable(
            ((past.files[path], role) for path, role in homes.members.items()), f" at {revision}"
        )
        now = _readable(_successors(workspace, homes), "")
        kept = list(worth_keeping(then, options_of(workspace, homes)))
        noted.update(map(_place, kept))
        losses |= {_place(loss): loss for loss in lost(kept, then, now)}
    listed = [
        Loss(name, line, "lesson" if loss.is_lesson else "open item", loss.content.text)
        for (name, line), loss in sorted(losses.items())
    ]
    return RevisionAudit(revision, len(noted), listed)


def _successors(workspace: Workspace, old: HomeSet) -> Iterable[Member]:
    """The files of the set that the old one has become, or of every set if its files were all renamed."""
    sets = (
        [homes for homes in workspace.sets if homes.session and homes.session == old.session]
        or [homes for homes in workspace.sets if homes.members.keys() & old.members.keys()]
        or workspace.sets
    )
    # Without its session file, a TODO.md or a log is in no set, yet still holds its text.
    members = {**old.members, **{path: role for homes in sets for path, role in homes.members.items()}}
    return ((workspace.file(path), role) for path, role in members.items())


def _readable(members: Iterable[Member], when: str) -> list[Member]:
    listed = list(members)
    for file, _ in listed:
        if problem := document_of(file).problem:
            raise Refusal(f"{shown_path(file.path)}{when} cannot be compared. {problem}")
    return listed


def _place(noted: Noted) -> tuple[str, int]:
    return shown_path(noted.path), noted.line + 1
