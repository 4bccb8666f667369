"""How much has happened in the repository since a file was last changed."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.history import MOST_COMMITS, Commit, History
from lsp_server.core.memo import cached_on
from lsp_server.core.text import counted
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.homes.names import own_role
from lsp_server.handoff.homes.paths import relative_to
from lsp_server.handoff.outdated.manifests import package_folder
from lsp_server.handoff.outdated.timeline import Origin, releases_in, timeline_of


class FileAge(NamedTuple):
    commits: Sequence[Commit] | None
    """Those since that change more than hand-off files, newest first. None without git."""
    releases: Sequence[str] = ()
    """The tags since, newest first."""
    is_lower_bound: bool = False
    """The file may be older than all the commits that were read, or that a shallow clone has."""
    days: int = 0
    """Since it was saved."""

    def __str__(self) -> str:
        """`written 46 commits and 3 releases ago`."""
        if self.commits is None:
            return f"saved {counted(self.days, 'day')} ago" if self.days > 0 else "saved in the last 24 hours"
        if not self.commits:
            return (
                "of unknown age (the history is cut short)"
                if self.is_lower_bound
                else "no commits since it was written"
            )
        releases = f" and {counted(len(self.releases), 'release')}" if self.releases else ""
        least = "at least " if self.is_lower_bound else ""
        return f"written {least}{counted(len(self.commits), 'commit')}{releases} ago"


def age_of(workspace: Workspace, file: File) -> FileAge | None:
    """What has happened since the file last changed. None if its history has not been read."""
    history = workspace.history
    past = history.files.get(file.path)
    if past is None:
        return None
    is_saved = file.lines == past.saved
    if not history.commits:
        return FileAge(None, days=(workspace.now - past.saved_at).days if is_saved else 0)
    if not is_saved and file.lines != past.committed:
        return FileAge(())
    return _age(file, history, workspace.root, package_folder(workspace, file.path), workspace.sets)


def hand_off_test(root: Path, sets: Sequence[HomeSet]) -> Callable[[str], bool]:
    """Return a test of whether a commit's path is a hand-off file, or was one before it was deleted."""
    members = {relative_to(path, root) for homes in sets for path in homes.members}
    folders = [each.path for homes in sets for each in homes.destinations.values() if each.is_folder]
    # A dot folder that holds the session file, such as `.planning/`, belongs to the agent's tool.
    folders += (
        homes.session.parent for homes in sets if homes.session and homes.session.parent.name[:1] == "."
    )
    prefixes = tuple(f"{relative_to(folder, root)}/" for folder in folders if folder != root)

    def is_hand_off(path: str) -> bool:
        name = path.rpartition("/")[2]
        is_note = name.lower().endswith(".md") and (path.startswith(prefixes) or own_role(name) is not None)
        return is_note or path in members or ".apc/" in path or name.endswith("onehome.toml")

    return is_hand_off


@cached_on
def _age(file: File, history: History, root: Path, package: Path, sets: tuple[HomeSet, ...]) -> FileAge:
    is_hand_off = hand_off_test(root, sets)
    past, timeline = history.files[file.path], timeline_of(history)
    origins: list[Origin] = [past.saved_at]
    if past.origins and file.lines == past.committed:
        # A commit that only deleted lines is the origin of none.
        origins = [*_edits(history, relative_to(file.path, root)), *set(past.origins)]
    since = timeline.after(origins)
    prefix = "" if package == root else f"{package.relative_to(root).as_posix()}/"
    work = [
        commit
        for commit in since
        if any(path.startswith(prefix) and not is_hand_off(path) for path in commit.diff.changed)
    ]
    releases = [tag for _, tag in releases_in(since, history)] if work else []
    return FileAge(work, releases, is_lower_bound=_reaches_the_cut(history, origins, since))


def _edits(history: History, path: str) -> Iterator[str]:
    """Yield the commits that changed the file's text, under any of its names."""
    for commit in history.commits:
        if path in commit.diff.changed and path not in commit.diff.removed:
            yield commit.id
        if path in commit.diff.added:
            path = next((old for old, new in commit.diff.removed.items() if new == path), path)


def _reaches_the_cut(history: History, origins: Sequence[Origin], since: Sequence[Commit]) -> bool:
    oldest = history.commits[-1]
    if not history.is_shallow and len(history.commits) < MOST_COMMITS:
        return False
    if isinstance(origins[0], datetime):
        return oldest in since
    # git blames whatever is older on the commits at the cut.
    within = {commit.id for commit in history.commits[:-1] if commit.parents}
    return within.isdisjoint(origins)
