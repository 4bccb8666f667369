"""The sets as they were at a git revision."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.disk import git
from lsp_server.disk.encoding import decode
from lsp_server.disk.reading import MOST_BYTES, too_large
from lsp_server.handoff.homes.names import may_be_home
from lsp_server.handoff.homes.sets import form_sets

_DIGITS = 12


class Past(NamedTuple):
    sets: tuple[HomeSet, ...]
    files: Mapping[Path, File]


class MergedBranch(NamedTuple):
    tip: str
    fork: str | None
    """None if the histories are unrelated."""
    merge: str | None
    """None while it is not committed."""


class _Blob(NamedTuple):
    name: str
    size: int


@dataclass(eq=False)
class _Tree:
    """The Markdown files of a commit. Implements `Files`."""

    root: Path
    blobs: Mapping[Path, _Blob]
    _files: dict[Path, File] = field(default_factory=dict)

    def read(self, path: Path) -> File | None:
        if path in self.blobs and path not in self._files:
            self._files[path] = _read(self.root, path, self.blobs[path])
        return self._files.get(path)

    def exists(self, path: Path) -> bool:
        return path in self.blobs or (not path.suffix and bool(self.files_under(path)))

    def files_under(self, folder: Path) -> tuple[Path, ...]:
        return tuple(path for path in self.blobs if path.is_relative_to(folder))

    def resolve(self, path: Path) -> Path:
        return path


def sets_at(workspace: Workspace, revision: str) -> Past:
    """Today's configuration says which of its files were homes."""
    root = workspace.root
    tree = _Tree(root, _blobs(workspace, _commit(root, revision)))
    is_configured = any(settings.files for settings in workspace.configurations.values())
    candidates = {path for path in tree.blobs if is_configured or may_be_home(workspace.name_of(path))}
    sets = form_sets(root, candidates, (), workspace.configurations, tree)
    return Past(sets, {path: file for homes in sets for path in homes.members if (file := tree.read(path))})


def merges_since(workspace: Workspace, revision: str, paths: Collection[Path]) -> Iterator[MergedBranch]:
    """Each side of each merge since the revision, or still under way, that may have touched these files."""
    root = workspace.root
    commits = f"{_commit(root, revision)}..HEAD"
    names = sorted(
        {f":(literal){name}" for name in (workspace.name_of(path).split("/")[0] for path in paths)}
    )
    merges: list[tuple[str | None, list[str]]] = [
        (merge, _names(root, "rev-parse", f"{merge}^@"))
        for merge in _names(root, "rev-list", "--merges", "--full-history", commits, "--", *names)
    ]
    if under_way := _names(root, "rev-parse", "--verify", "--quiet", "MERGE_HEAD"):
        merges.append((None, [_commit(root, "HEAD"), *under_way]))
    for merge, parents in merges:
        fork = next(iter(_names(root, "merge-base", "--octopus", *parents)), None)
        yield from (MergedBranch(parent[:_DIGITS], fork, merge) for parent in parents)


def _names(root: Path, *arguments: str) -> list[str]:
    """The commits that git prints."""
    return (git.run(root, *arguments) or b"").decode().split()


def _commit(root: Path, revision: str) -> str:
    if git.ask(root, "rev-parse", "--git-dir") is None:
        raise Refusal(f"--since needs git and a repository, and {root} is not in one.")
    is_usable = revision and not revision.startswith("-")
    found = git.run(root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}") if is_usable else None
    if not found or not found.strip().isalnum():
        raise Refusal(f"git knows no commit `{revision}`. Name one such as HEAD, HEAD~3 or main.")
    return found.decode().strip()


def _blobs(workspace: Workspace, commit: str) -> dict[Path, _Blob]:
    listing = git.ask(workspace.root, "ls-tree", "-r", "-z", "--long", commit)
    if listing is None:
        raise Refusal(f"git could not list the files of {commit[:12]}.")
    members = {workspace.name_of(path) for homes in workspace.sets for path in homes.members}
    blobs = {}
    for entry in os.fsdecode(listing).split("\0")[:-1]:
        details, _, name = entry.partition("\t")
        if name in members or name.lower().endswith(".md"):
            mode, _, blob, size = details.split()
            if mode.startswith("100"):  # neither a link nor a submodule
                blobs[workspace.root / name] = _Blob(blob, int(size) if size.isdigit() else 0)
    return blobs


@lru_cache(maxsize=1024)  # the commits of one audit share most of their files
def _read(root: Path, path: Path, blob: _Blob) -> File:
    if blob.size > MOST_BYTES:
        return too_large(path, blob.size)
    # The object itself, so that no filter of the repository runs.
    data = git.run(root, "cat-file", "blob", blob.name)
    if data is None:
        return File(path, problem="This clone does not have its contents. Fetch them first.")
    return decode(path, data)
