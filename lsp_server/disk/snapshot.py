"""The disk as analysis sees it: each question asked once, with open buffers over the files."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.workspace import Ends
from lsp_server.disk import discovery, git
from lsp_server.disk.reading import Stamp, read_ends, read_file, real_path, stamp_of


@dataclass(eq=False)
class Snapshot:
    """Implements `FileSystem`. A long check asks from a thread, so a loop over the answers takes a copy."""

    buffers: Mapping[Path, File] = field(default_factory=dict)
    reads: set[Path] | None = None
    """If given, it collects the paths that are read."""
    _files: dict[Path, tuple[Stamp, File | None]] = field(default_factory=dict)
    _existing: dict[Path, bool] = field(default_factory=dict)
    _listings: dict[Path, tuple[Path, ...]] = field(default_factory=dict)
    _names: dict[Path, tuple[str, ...]] = field(default_factory=dict)
    _tracked: dict[Path, frozenset[Path]] = field(default_factory=dict)
    _resolved: dict[Path, Path] = field(default_factory=dict)

    def read(self, path: Path) -> File | None:
        if self.reads is not None:
            self.reads.add(path)
        saved = (self._files.get(path) or self._load(path))[1]
        return self.buffers.get(path) or saved

    def read_saved(self, path: Path) -> File | None:
        return (self._files.get(path) or self._load(path))[1]

    def _load(self, path: Path) -> tuple[Stamp, File | None]:
        return self._files.setdefault(path, (stamp_of(path), read_file(path)))

    def ends_of(self, file: File) -> Ends | None:
        return read_ends(file)

    def exists(self, path: Path) -> bool:
        if path not in self._existing:
            self._existing[path] = os.path.lexists(path)
        return self._existing[path] or path in self.buffers

    def files_under(self, folder: Path) -> tuple[Path, ...]:
        if folder not in self._listings:
            self._listings[folder] = tuple(discovery.files_under(folder))
        return self._listings[folder]

    def names_in(self, folder: Path) -> tuple[str, ...]:
        if folder not in self._names:
            self._names[folder] = tuple(discovery.names_in(folder))
        return self._names[folder]

    def tracked_under(self, folder: Path) -> frozenset[Path]:
        if folder not in self._tracked:
            self._tracked[folder] = git.tracked_under(folder)
        return self._tracked[folder]

    def resolve(self, path: Path) -> Path:
        if path not in self._resolved:
            # The thousand files of a log share their folder, so that is followed once.
            is_plain = os.name != "nt" and path.name not in ("", "..") and not os.path.islink(path)  # noqa: PTH114
            is_real = is_plain and self.resolve(folder := path.parent) == folder
            self._resolved[path] = path if is_real else real_path(path)
        return self._resolved[path]

    def with_buffers(self, buffers: Mapping[Path, File]) -> "Snapshot":
        """The same disk under other buffers. This is all that a keystroke costs."""
        return replace(self, buffers=buffers)

    def refreshed(self) -> "Snapshot":
        """Forget all but the files that have not changed, which keep what was derived from them."""
        unchanged = {path: entry for path, entry in self._files.copy().items() if stamp_of(path) == entry[0]}
        return Snapshot(self.buffers, _files=unchanged)

    def without(self, path: Path) -> "Snapshot":
        """Forget the text of one file."""
        files = self._files.copy()
        files.pop(path, None)
        return replace(self, _files=files)

    def has_read(self, path: Path) -> bool:
        return path in self._files

    def is_outdated(self, ignored: frozenset[Path] = frozenset()) -> bool:
        """Whether a file that was read has changed since."""
        return any(stamp_of(path) != self._files[path][0] for path in set(self._files) - ignored)

    def folders_consulted(self) -> set[Path]:
        """Where a file that came or went would change an answer."""
        listed = (path for paths in self._listings.copy().values() for path in paths)
        return {*self._listings, *self._names, *(path.parent for path in (*self._existing, *listed))}
