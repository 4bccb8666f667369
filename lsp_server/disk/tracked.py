"""A workspace as far as git tracks it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.workspace import Files, Workspace
from lsp_server.disk import git
from lsp_server.handoff.homes.sets import form_sets


def tracked_part(workspace: Workspace) -> Workspace:
    """Return the workspace with no home that git does not track. A pointer may still lead to such a file."""
    root = workspace.root
    if git.ask(root, "rev-parse", "--git-dir") is None:
        raise Refusal(f"--tracked needs git and a repository, and {root} is not in one.")
    tracked = workspace.disk.tracked_under(root)
    folders = {path.parent for path in tracked}
    files = _TrackedFiles(workspace.disk, tracked.union(folders, *(folder.parents for folder in folders)))
    candidates = workspace.candidates & tracked
    sets = form_sets(root, candidates, workspace.opened & tracked, workspace.configurations, files)
    return replace(workspace, sets=sets, candidates=candidates)


@dataclass(frozen=True)
class _TrackedFiles:
    """Implements `Files`."""

    disk: Files
    paths: Collection[Path]
    """The tracked files, and the folders that they are in."""

    def read(self, path: Path) -> File | None:
        return self.disk.read(path) if path in self.paths else None

    def exists(self, path: Path) -> bool:
        return path in self.paths and self.disk.exists(path)

    def files_under(self, folder: Path) -> tuple[Path, ...]:
        return tuple(path for path in self.disk.files_under(folder) if path in self.paths)

    def resolve(self, path: Path) -> Path:
        return self.disk.resolve(path)
