"""Add the repository's history to a workspace, and answer questions about it."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.history import Commit
from lsp_server.core.plan import Refusal
from lsp_server.core.text import escape_controls
from lsp_server.core.vocabulary import LINTED_ROLES, Code, Role
from lsp_server.core.workspace import Workspace
from lsp_server.disk.history import HistoryReader, find_commit
from lsp_server.disk.loading import absolute, load_workspace
from lsp_server.handoff.brief.sources import set_meant
from lsp_server.handoff.outdated.age import age_of
from lsp_server.handoff.outdated.fates import fate_of_branch, fate_of_commit, is_hash
from lsp_server.handoff.outdated.timeline import short_id


class CommitsSince(NamedTuple):
    name: str
    """Of the session file."""
    age: str
    commits: list[tuple[Commit, tuple[str, ...]]]
    """Each with its tags."""

    def as_text(self) -> str:
        lines = [f"{self.name}: {self.age}"]
        for commit, tags in self.commits:
            marks = "".join(f" ({tag})" for tag in tags)
            lines.append(f"{short_id(commit)} {commit.date.date()} {commit.subject}{marks}")
        return "\n".join(map(escape_controls, lines))

    def as_json(self) -> dict[str, Any]:
        commits = [
            {"id": commit.id, "date": commit.date.isoformat(), "subject": commit.subject, "tags": tags}
            for commit, tags in self.commits
        ]
        return {"path": self.name, "age": self.age, "commits": commits}


def dated_files(workspace: Workspace) -> set[Path]:
    """Return the files whose statements `outdated-state` checks."""
    return {
        path
        for homes in workspace.sets
        if homes.settings.is_on(Code.OUTDATED_STATE)
        for path, role in homes.members.items()
        if role in LINTED_ROLES or role is Role.RULES
    }


def with_history(workspace: Workspace, paths: Collection[Path], *, age_only: bool = False) -> Workspace:
    """Return the workspace with the history of the repository and of these files."""
    if not paths:
        return workspace
    return replace(workspace, history=HistoryReader(workspace.root, age_only=age_only).read(paths))


def commits_since(path: Path, workspace: Workspace | None = None) -> CommitsSince:
    """List the commits since the session file at `path`, or of the set there, was last changed."""
    if workspace is None and not path.exists():
        raise Refusal(f"{path} does not exist.")
    workspace = workspace or load_workspace(path)
    session = set_meant(workspace, absolute(path)).session
    assert session
    name, workspace = workspace.name_of(session), with_history(workspace, [session], age_only=True)
    age = age_of(workspace, workspace.file(session))
    if age is None or age.commits is None:
        raise Refusal(f"git tells of no commits around {name}.")
    tags = workspace.history.tags
    return CommitsSince(name, str(age), [(commit, tuple(tags.get(commit.id, ()))) for commit in age.commits])


def fate_of(workspace: Workspace, word: str) -> list[str]:
    """Say what became of the branch or commit with that name. Empty if there is none."""
    if sentences := fate_of_branch(workspace.history, word):
        return sentences
    found = find_commit(workspace.root, word) if is_hash(word) else None
    return fate_of_commit(workspace.history, found[0], is_in_head=found[1]) if found else []
