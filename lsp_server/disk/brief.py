"""The brief of a workspace, with the state of its repository."""

from pathlib import Path

from lsp_server.core.workspace import Workspace
from lsp_server.disk import git
from lsp_server.handoff.brief.summary import Brief, Git, summarise


def brief_for(workspace: Workspace, start: Path) -> Brief:
    """`start` is an absolute folder, or a file of the set. Raises `Refusal` rather than guess."""
    return summarise(workspace, start, _git_state(workspace.root))


def _git_state(folder: Path) -> Git | None:
    lines = git.status_lines(folder)
    if lines is None:
        return None
    headers = dict(line[2:].partition(" ")[::2] for line in lines if line.startswith("# "))
    branch = headers.get("branch.head")
    ahead, behind = (
        abs(int(count)) if count[1:].isdigit() else 0 for count in headers.get("branch.ab", "+0 -0").split()
    )
    changed = sum(not line.startswith("#") for line in lines)
    return Git(None if branch == "(detached)" else branch, changed, ahead, behind)
