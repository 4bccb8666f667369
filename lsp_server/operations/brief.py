"""Sum up a workspace, and the state of its repository, for the start of a session."""

from pathlib import Path

from lsp_server.core.plan import Refusal
from lsp_server.core.workspace import Workspace
from lsp_server.disk import git
from lsp_server.disk.loading import absolute, load_workspace
from lsp_server.handoff.brief.sources import set_meant
from lsp_server.handoff.brief.staleness import lines_behind, with_staleness
from lsp_server.handoff.brief.summary import Brief, Git, summarise
from lsp_server.operations.history import with_history


def brief(path: Path, workspace: Workspace | None = None) -> Brief:
    """Return the brief of the set at `path`, a folder or one of its files. Refuses to guess among several."""
    if workspace is None and not path.exists():
        raise Refusal(f"{path} does not exist.")
    workspace = workspace or load_workspace(path)
    state, failure = None, None
    try:
        state = _git_state(workspace.root)
    except git.GitFailure as error:
        failure = str(error)
    result = summarise(workspace, absolute(path), state)._replace(git_failure=failure)
    homes = set_meant(workspace, absolute(path))
    assert homes.session
    lines = lines_behind(result, workspace.file(homes.session))
    workspace = with_history(workspace, [homes.session], age_only=not lines)
    return with_staleness(result, workspace, homes, lines)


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
