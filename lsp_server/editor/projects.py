"""Which workspaces the editor has, kept current as buffers and the disk change. No protocol here."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.history import History
from lsp_server.core.settings import CONFIG_NAMES
from lsp_server.core.workspace import Workspace
from lsp_server.disk.discovery import could_be_ours, discover_around, discover_nearby
from lsp_server.disk.loading import apx_home, assemble, inner_root
from lsp_server.disk.reading import Stamp, stamp_of
from lsp_server.disk.roots import Root, root_for
from lsp_server.disk.snapshot import Snapshot
from lsp_server.editor.buffers import Buffer

_NO_HISTORY = History()


class Projects:
    def __init__(self) -> None:
        self.folders: list[Path] = []
        self.buffers: dict[Path, Buffer] = {}
        self._outside: dict[Path, Root] = {}
        """For each open file that lies in none of the folders, or in another repository within one."""
        self._inner: list[Path] = []
        """The submodules and other repositories that were found within the folders."""
        self._found: dict[Path, set[Path]] = {}
        self._histories: dict[Path, History] = {}
        self._disk = Snapshot()
        self._layouts: list[Workspace] | None = None
        self._deciding: set[Path] = set()
        """The files whose text went into the layouts."""
        self._current: list[Workspace] | None = None
        self._folder_stamps: dict[Path, Stamp] = {}

    def workspaces(self) -> list[Workspace]:
        if self._current is None:
            disk = self._disk.with_buffers(self.open_files())
            if self._layouts is None:
                self._deciding = set()
                self._layouts = [
                    self._assemble(root, replace(disk, reads=self._deciding)) for root in self.roots()
                ]
            now = datetime.now().astimezone()
            self._current = [
                replace(layout, disk=disk, now=now, history=self._histories.get(layout.root, _NO_HISTORY))
                for layout in self._layouts
            ]
            # The layouts must not hold on to the first version of every buffer.
            self._layouts = self._current
        return self._current

    def open_files(self) -> dict[Path, File]:
        return {path: buffer.file for path, buffer in self.buffers.items() if not buffer.is_removed}

    def workspace_for(self, path: Path) -> Workspace | None:
        """The innermost one around the path, or else one that has the file all the same."""
        workspaces = self.workspaces()
        around = [each for each in workspaces if path.is_relative_to(each.root)]
        if around:
            return max(around, key=lambda each: len(each.root.parts))
        return next((each for each in workspaces if path in each.opened or each.set_of(path)), None)

    def for_writing(self, path: Path) -> Workspace | None:
        """As `workspace_for`, read afresh, with only the buffers that hold edits in place of the disk."""
        self.reload()
        workspace = self.workspace_for(path) or next(iter(self.workspaces()), None)
        edited = {
            each.path: each.file
            for each in self.buffers.values()
            if (each.file.unsaved and not each.is_behind_disk) or each.file.problem
        }
        # A snapshot of its own, since the writer works in another thread.
        return workspace and replace(workspace, disk=self._disk.refreshed().with_buffers(edited))

    def roots(self) -> list[Path]:
        return list(dict.fromkeys([*self.roots_to_search(), *(root for root, _ in self._outside.values())]))

    def roots_to_search(self) -> list[Path]:
        outside = (root for root, deep in self._outside.values() if deep)
        return list(dict.fromkeys([*self.folders, *self._inner, *outside]))

    def matters(self, path: Path) -> bool:
        """Whether the text of this file can change any finding."""
        return self._layouts is None or self._disk.has_read(path) or ".apc" in path.parts

    def open(self, buffer: Buffer) -> None:
        path = buffer.path
        buffer.compare_with_disk()
        self.buffers[path] = buffer
        around = (folder for folder in self.folders if path.is_relative_to(folder))
        if all(inner_root(folder, path, self._disk) for folder in around) and self._is_ours(path):
            self._outside[path] = root_for(path)
        self._rearrange()

    def close(self, path: Path) -> None:
        self.buffers.pop(path, None)
        self._outside.pop(path, None)
        self.reload()

    def edited(self, path: Path) -> None:
        self._current = None
        if path.name in CONFIG_NAMES:
            self._rearrange()

    def searched(self, root: Path, found: set[Path]) -> bool:
        """Take in the result of a search in depth. True if it differs from the last."""
        is_news = found != self._found.get(root)
        if is_news:
            self._found[root] = found
            self.reload()
            inner = (each for workspace in self.workspaces() for each in workspace.inner_roots)
            old, self._inner = (
                self._inner,
                [each for each in inner if any(map(each.is_relative_to, self.folders))],
            )
            if self._inner != old:
                self._rearrange()
        return is_news

    def set_history(self, root: Path, history: History | None) -> None:
        old = self._histories.pop(root, _NO_HISTORY)
        if history:
            self._histories[root] = history
        self._current = None
        if history and [each.id for each in old.commits[:1]] != [each.id for each in history.commits[:1]]:
            self.reload()  # a checkout also changes which paths exist

    def written(self, path: Path) -> None:
        """Take in a file's new text on disk. Saving an open one seldom changes which sets there are."""
        buffer = self.buffers.get(path)
        is_member = any(path in homes.members for each in self._layouts or () for homes in each.sets)
        if buffer and buffer.on_disk and is_member and path not in self._deciding:
            self._disk, self._current = self._disk.without(path), None
            buffer.compare_with_disk()
            if buffer.on_disk:
                return
        self.reload()

    def reload(self) -> None:
        self._disk = self._disk.refreshed()
        for buffer in self.buffers.values():
            buffer.compare_with_disk()
        self._rearrange()

    def files_changed(self, ignored: frozenset[Path] = frozenset()) -> bool:
        return self._disk.is_outdated(ignored)

    def folders_changed(self) -> bool:
        """Whether files have come or gone, since the last call, where they are likely to matter."""
        old, self._folder_stamps = self._folder_stamps, {path: stamp_of(path) for path in self._signposts()}
        return any(old.get(path, stamp) != stamp for path, stamp in self._folder_stamps.items())

    def _signposts(self) -> Iterator[Path]:
        yield from self._disk.folders_consulted()
        for root in self.roots():
            yield from (root, root / "docs", root / ".git/index")

    def _rearrange(self) -> None:
        self._layouts = self._current = None

    def _assemble(self, root: Path, disk: Snapshot) -> Workspace:
        # Until the search in depth has ended, what lies near the root and the open files will do.
        home = apx_home()
        opened = {path for path in self.buffers if path.is_relative_to(root) or path.is_relative_to(home)}
        nearby = discover_nearby(root) if root in self.roots_to_search() else discover_around(root)
        found = nearby | self._found.get(root, set())
        return assemble(root, found, opened, disk)

    def _is_ours(self, path: Path) -> bool:
        # APX's own files join the projects that are open, if there are any.
        return not self.folders if path.is_relative_to(apx_home()) else could_be_ours(path)
