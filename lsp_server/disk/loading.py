"""Put a workspace together from what discovery found."""

import os
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from pathlib import Path

from lsp_server.core.config import settings_in
from lsp_server.core.settings import CONFIG_NAMES, Settings, nearest_settings
from lsp_server.core.workspace import Files, FileSystem, Workspace
from lsp_server.disk.discovery import configured_files, discover, discover_around, is_notes_repository
from lsp_server.disk.roots import Root, root_for
from lsp_server.disk.snapshot import Snapshot
from lsp_server.handoff.homes.paths import is_excluded
from lsp_server.handoff.homes.sets import form_sets


def load_workspace(path: Path) -> Workspace:
    """The workspace around a file or folder, from disk. A named file is always included."""
    return next(load_workspaces([path]))


def load_workspaces(paths: Iterable[Path]) -> Iterator[Workspace]:
    """Load each project that the paths lie in, and then each repository within a named folder."""
    roots: dict[tuple[Path, bool], Root] = {}
    named: dict[Root, set[Path]] = {}
    wanted = list(map(absolute, paths))
    for path in wanted:
        place = (path, True) if path.is_dir() else (path.parent, False)
        root = roots[place] = roots.get(place) or root_for(path, Path.cwd())
        named.setdefault(root, set()).update(() if path.is_dir() else [path])
    pending = list(named)
    while pending:
        folder, is_project = root = pending.pop(0)
        found = discover(folder) if is_project else discover_around(folder)
        workspace = assemble(folder, found, named.get(root, ()), Snapshot())
        yield workspace
        inner = (Root(each, True) for each in workspace.inner_roots if any(map(each.is_relative_to, wanted)))
        pending += [each for each in inner if each not in named]


def inner_root(root: Path, path: Path, disk: Files) -> Path | None:
    """The repository within the root that the file belongs to, if any: a submodule, say, or a worktree."""
    between = (folder for folder in path.parents if folder != root and folder.is_relative_to(root))
    repositories = (folder for folder in between if disk.exists(folder / ".git"))
    return next((folder for folder in repositories if not is_notes_repository(root, folder)), None)


def assemble(root: Path, found: Collection[Path], opened: Collection[Path], disk: FileSystem) -> Workspace:
    opened = {path for path in opened if not inner_root(root, path, disk)}
    # The open ones first: a lookup is quickest with the very object that is the key.
    paths = {path for path in (*opened, *found) if path.name != ".git"}
    configurations = _configurations(root, paths, disk)
    for settings in configurations.values():
        paths.update(configured_files(settings))
    files = _without_aliases(
        [path for path in paths if path.name != ".apc" and disk.exists(path)], opened, disk
    )
    apc_folders = {
        path
        for path in paths
        if path.name == ".apc"
        and not is_excluded(path / "project.json", root, nearest_settings(configurations, path))
    }
    apc_folders.update(folder for path in opened for folder in path.parents if folder.name == ".apc")
    return Workspace(
        root=root,
        sets=form_sets(root, files, opened, configurations, disk),
        candidates=frozenset(files),
        apc_folders=tuple(sorted(apc_folders)),
        inner_roots=tuple(
            path.parent
            for path in sorted(path for path in found if path.name == ".git")
            if not is_excluded(path, root, nearest_settings(configurations, path))
        ),
        configurations=configurations,
        disk=disk,
        opened=frozenset(opened),
        apx_home=apx_home(),
        now=datetime.now().astimezone(),
    )


def apx_home() -> Path:
    return absolute(Path(os.environ.get("APX_HOME") or Path("~/.apx").expanduser()))


def absolute(path: Path) -> Path:
    """The absolute path without `..`, yet with links left as the user named them."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _configurations(root: Path, paths: Collection[Path], disk: FileSystem) -> dict[Path, Settings]:
    by_folder: dict[Path, Settings] = {}
    for folder in (root, *root.parents):
        if settings := settings_in(folder, disk.read):
            by_folder[folder] = settings
            break
    for folder in sorted({path.parent for path in paths if path.name in CONFIG_NAMES} - {root}):
        inside = folder / CONFIG_NAMES[0]
        if not is_excluded(inside, root, nearest_settings(by_folder, inside)) and (
            settings := settings_in(folder, disk.read)
        ):
            by_folder[folder] = settings
    return by_folder


def _without_aliases(paths: list[Path], opened: Collection[Path], disk: FileSystem) -> set[Path]:
    """One file must not be its own duplicate, whether by a link or by another spelling of its name."""
    notes = [path for path in paths if path.suffix.lower() == ".md"]
    by_target: dict[str, list[Path]] = {}
    for path in notes:
        by_target.setdefault(unicodedata.normalize("NFC", str(disk.resolve(path))).casefold(), []).append(
            path
        )
    kept = set(paths)
    for alike in (alike for alike in by_target.values() if len(alike) > 1):
        alike.sort(key=lambda path: (path not in opened, disk.resolve(path).name != path.name, path))
        kept.difference_update(
            path
            for index, path in enumerate(alike)
            if any(_is_same_file(disk.resolve(path), disk.resolve(other)) for other in alike[:index])
        )
    return kept


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one == other or one.samefile(other)
    except OSError:
        return False
