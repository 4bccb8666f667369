"""Find the open items and lessons that were lost since a git revision."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.disk.loading import load_workspace
from lsp_server.disk.revision import MergedBranch, Past, merges_since, sets_at
from lsp_server.handoff.facts.losses import Member, lost, worth_keeping
from lsp_server.handoff.homes.names import NAMES
from lsp_server.handoff.model.options import options_of
from lsp_server.markdown.document import document_of
from lsp_server.operations.paths import shown_path


class Loss(NamedTuple):
    path: str
    line: int
    """In `revision`, from 1."""
    kind: str
    """`open item` or `lesson`."""
    text: str
    revision: str
    """The one that was named, or the last commit of a branch that was merged since."""


class RevisionAudit(NamedTuple):
    revision: str
    checked: int
    """How many open items and lessons there were."""
    losses: list[Loss]
    files: list[str]
    """Those that were looked at."""

    @property
    def passed(self) -> bool:
        return not self.losses

    def as_json(self) -> dict[str, Any]:
        return {"passed": self.passed, **self._asdict(), "losses": [loss._asdict() for loss in self.losses]}


def audit_since(path: Path, revision: str) -> RevisionAudit:
    """Compare the files with the revision, and with what each branch that was merged since had added."""
    workspace = load_workspace(path)
    past = cache(partial(sets_at, workspace))
    paths = {*past(revision).files, *(path for homes in workspace.sets for path in homes.members)}
    branches = list(merges_since(workspace, revision, paths)) if paths else []
    if not past(revision).sets and not any(past(branch.tip).sets for branch in branches):
        raise Refusal(
            f"{revision} has no hand-off files, so there is nothing to compare. Are they committed?"
        )
    checked: set[str] = set()
    files: set[Path] = set()
    losses: dict[str, Loss] = {}
    for commit, fork, merge in (MergedBranch(revision, None, None), *branches):
        for homes in past(commit).sets:
            then = _members(past(commit), homes, commit)
            noted = list(worth_keeping(then, options_of(workspace, homes)))
            if fork:
                noted = lost(noted, (), _all_members(past(fork), fork))
            checked.update(each.content.wording.spelling for each in noted)
            files.update(homes.members)
            if merge:  # what was removed after the merge is not the merge's loss
                noted = lost(noted, then, _all_members(past(merge), merge))
            for each in lost(noted, then, _readable(_successors(workspace, homes), "")) if noted else ():
                kind = "lesson" if each.is_lesson else "open item"
                loss = Loss(shown_path(each.path), each.line + 1, kind, each.content.text, commit)
                losses.setdefault(each.content.wording.spelling, loss)
    return RevisionAudit(revision, len(checked), sorted(losses.values()), sorted(map(shown_path, files)))


def _members(past: Past, homes: HomeSet, commit: str) -> list[Member]:
    """A tool's memory is loaded like rules, but all of it is knowledge."""
    members = (
        (past.files[path], Role.INBOX if role is Role.RULES and _is_memory(homes, path) else role)
        for path, role in homes.members.items()
    )
    return _readable(members, f" at {commit}")


def _is_memory(homes: HomeSet, path: Path) -> bool:
    return path in homes.layouts and path.name not in NAMES[Role.RULES]


def _all_members(past: Past, commit: str) -> list[Member]:
    return [member for homes in past.sets for member in _members(past, homes, commit)]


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
