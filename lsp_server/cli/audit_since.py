"""`onehome audit --since REV`."""

from collections.abc import Iterable

import click

from lsp_server.cli.terminal import escape_controls, shown_path
from lsp_server.core.plan import Refusal
from lsp_server.core.text import counted, shortened
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.disk.revision import sets_at
from lsp_server.handoff.facts.losses import Member, Noted, lost, worth_keeping
from lsp_server.handoff.model.options import options_of
from lsp_server.markdown.document import document_of


def audit_since(workspace: Workspace, revision: str) -> int:
    """Print what was lost since the revision, and return the exit status."""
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
    for (path, line), loss in sorted(losses.items()):
        kind = "lesson" if loss.is_lesson else "open item"
        click.echo(escape_controls(f"{path}:{line}: lost {kind}: {shortened(loss.claim.text, 200)}"))
    if not losses:
        click.echo(
            escape_controls(f"Nothing was lost since {revision}: {counted(len(noted), 'item')} checked.")
        )
        return 0
    click.echo(
        escape_controls(
            f"Lost since {revision}: {len(losses):,} of {len(noted):,} open items and lessons. "
            f"The line numbers are that revision's; `git show {revision}:./{min(losses)[0]}` has the text."
        )
    )
    return 1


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
