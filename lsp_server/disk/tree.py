"""The files of a git commit, in place of the disk's."""

import io
import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.workspace import Ends, FileSystem
from lsp_server.disk import git
from lsp_server.disk.discovery import is_notes_repository
from lsp_server.disk.encoding import decode
from lsp_server.disk.reading import MOST_BYTES, too_large

_LINK, _SUBMODULE = "120000", "160000"


class _TreeEntry(NamedTuple):
    repository: Path
    mode: str
    object_id: str
    size: int


@dataclass(eq=False)
class Tree:
    """Implements `FileSystem`. What lies outside the root, such as APX's storage, is today's."""

    root: Path
    entries: Mapping[str, _TreeEntry]
    """By the path from the root, with `/`."""
    outside: FileSystem
    _files: dict[Path, File | None] = field(default_factory=dict)

    def read(self, path: Path) -> File | None:
        if not path.is_relative_to(self.root):
            return self.outside.read(path)
        if path not in self._files:
            entry = self._entry(self.resolve(path))
            self._files[path] = _read(path, entry) if entry and self._is_file(entry) else None
        return self._files[path]

    read_saved = read

    def read_ahead(self, paths: Iterable[Path]) -> None:
        """Fetch these files with one run of git, where `read` would take one each."""
        wanted = defaultdict[Path, dict[Path, _TreeEntry]](dict)
        for path in paths:
            if (entry := self._entry(path)) and self._is_file(entry) and entry.size <= MOST_BYTES:
                wanted[entry.repository][path] = entry
        for repository, entries in wanted.items():
            ids = "".join(f"{entry.object_id}\n" for entry in entries.values()).encode()
            output = io.BytesIO(git.run(repository, "cat-file", "--batch", stdin=ids) or b"")
            for path in entries:
                size = output.readline().rpartition(b" ")[2].strip()
                if size.isdigit():  # or else "missing"
                    self._files[path] = decode(path, output.read(int(size) + 1)[:-1])

    def ends_of(self, file: File) -> Ends | None:
        if not file.path.is_relative_to(self.root):
            return self.outside.ends_of(file)
        entry = self._entry(self.resolve(file.path))
        data = _contents(entry) if entry else None
        return None if data is None else Ends(data, b"", len(data))

    def exists(self, path: Path) -> bool:
        if not path.is_relative_to(self.root):
            return self.outside.exists(path)
        return self._entry(path) is not None or any(self._names_under(path))

    def files_under(self, folder: Path) -> tuple[Path, ...]:
        if not folder.is_relative_to(self.root):
            return self.outside.files_under(folder)
        return tuple(folder / name for name in self._names_under(folder))

    def names_in(self, folder: Path) -> tuple[str, ...]:
        if not folder.is_relative_to(self.root):
            return self.outside.names_in(folder)
        return tuple(dict.fromkeys(name.partition("/")[0] for name in self._names_under(folder)))

    def tracked_under(self, folder: Path) -> frozenset[Path]:
        return frozenset(self.files_under(folder) if folder.is_relative_to(self.root) else ())

    def resolve(self, path: Path) -> Path:
        """Follow a link to a file. Links to folders, and links to links, are not followed."""
        entry = self._entry(path)
        target = _contents(entry) if entry and entry.mode == _LINK else None
        return Path(os.path.normpath(path.parent / os.fsdecode(target))) if target else path

    def is_link(self, name: str) -> bool:
        return self.entries[name].mode == _LINK

    @staticmethod
    def _is_file(entry: _TreeEntry) -> bool:
        return entry.mode not in (_LINK, _SUBMODULE)

    def _entry(self, path: Path) -> _TreeEntry | None:
        is_inside = path.is_relative_to(self.root)
        return self.entries.get(path.relative_to(self.root).as_posix()) if is_inside else None

    @cached_property
    def _sorted_names(self) -> list[str]:
        return sorted(self.entries)

    def _names_under(self, folder: Path) -> Iterator[str]:
        """Yield the paths below the folder, relative to it."""
        prefix = "" if folder == self.root else f"{folder.relative_to(self.root).as_posix()}/"
        names = self._sorted_names
        for index in range(bisect_left(names, prefix), len(names)):
            if not names[index].startswith(prefix):
                break
            yield names[index].removeprefix(prefix)


def tree_at(root: Path, commit: str, outside: FileSystem) -> Tree:
    """Return the commit's files under the root, with those of a submodule that holds the project's notes."""
    entries = _entries(root, commit)
    if entries is None:
        raise Refusal(f"git could not list the files of {commit[:12]}.")
    for name, entry in list(entries.items()):
        if (
            entry.mode == _SUBMODULE
            and (root / name / ".git").exists()
            and is_notes_repository(root, root / name)
        ):
            inner = _entries(root / name, entry.object_id) or {}
            entries |= {f"{name}/{inner_name}": each for inner_name, each in inner.items()}
    return Tree(root, entries, outside)


def _entries(repository: Path, commit: str) -> dict[str, _TreeEntry] | None:
    listing = git.run(repository, "ls-tree", "-r", "-z", "--long", commit)
    if listing is None:
        return None
    entries = {}
    for record in os.fsdecode(listing).split("\0")[:-1]:
        details, _, name = record.partition("\t")
        mode, _, object_id, size = details.split()
        entries[name] = _TreeEntry(repository, mode, object_id, int(size) if size.isdigit() else 0)
    return entries


@lru_cache(maxsize=1024)  # the commits of one audit share most of their files
def _read(path: Path, entry: _TreeEntry) -> File:
    if entry.size > MOST_BYTES:
        return too_large(path, entry.size)
    data = _contents(entry)
    if data is None:
        return File(path, problem="This clone does not have its contents. Fetch them first.")
    return decode(path, data)


def _contents(entry: _TreeEntry) -> bytes | None:
    # The object itself, so that no filter of the repository runs.
    return git.run(entry.repository, "cat-file", "blob", entry.object_id)
