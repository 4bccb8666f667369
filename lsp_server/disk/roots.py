"""Where the project around a path begins."""

import os
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.config import settings_in
from lsp_server.disk import git
from lsp_server.disk.discovery import configured_files, discover_nearby, holds_notes
from lsp_server.disk.reading import read_file


class Root(NamedTuple):
    folder: Path
    is_project: bool
    """False around a lone file, where a search in depth could take in a whole disk."""


def root_for(path: Path, working_folder: Path | None = None) -> Root:
    """The repository, or else the nearest folder that is marked as a project, or else a best guess."""
    start = path if path.is_dir() else path.parent
    start = next((folder.parent for folder in (start, *start.parents) if folder.name == ".apc"), start)
    # A home folder that is a repository of dotfiles is not the project.
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (pathlib raises when there is no home)
    folders = [start, *(folder for folder in start.parents if folder != home)]
    if repository := next((folder for folder in folders if os.path.lexists(folder / ".git")), None):
        if _belongs(start, repository):
            return Root(repository, True)
        folders = folders[: folders.index(repository)]
    if marked := next((folder for folder in folders if _is_marked(folder)), None):
        return Root(marked, True)
    if working_folder in folders[1:] and working_folder and _has_notes(working_folder):
        return Root(working_folder, True)
    above_notes = [
        folder.parent for folder in folders[:2] if holds_notes(folder.name) and folder.parent in folders
    ]
    folder = above_notes[0] if above_notes else start
    return Root(folder, path.is_dir() or (folder == working_folder and folder != home))


def _belongs(folder: Path, repository: Path) -> bool:
    """What lies in an ignored folder is a project of its own, unless the repository keeps its notes there."""
    if folder == repository or (folder.parent == repository and holds_notes(folder.name)):
        return True
    try:
        if not git.is_ignored(folder):
            return True
    except git.GitFailure:
        return True
    settings = settings_in(repository, read_file)
    return settings is not None and any(path.parent == folder for path in configured_files(settings))


def _is_marked(folder: Path) -> bool:
    return settings_in(folder, read_file) is not None or os.path.lexists(folder / ".apc/project.json")


def _has_notes(folder: Path) -> bool:
    return any(path.suffix.lower() == ".md" for path in discover_nearby(folder))
