"""The input and the result of giving files their roles: a `Survey`, and a `RoleClaim` for each file."""

from collections.abc import Collection, Iterator, Mapping
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.settings import Settings, nearest_settings
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Files
from lsp_server.handoff.homes import text_signs
from lsp_server.handoff.homes.names import is_in_capitals, is_telling
from lsp_server.handoff.homes.paths import is_excluded, project_of

# How many signs of work in hand a text must show: see `text_signs.signs_of_work`.
_SIGNS_FOR_A_TELLING_NAME = 1
_SIGNS_FOR_A_NAME = 2
_SIGNS_FOR_A_GUESS = 3

LAST_RANK = 1000
"""For a file whose name is not among those of its role."""


class Basis(IntEnum):
    """Who gives a file its role, in order of authority."""

    CONFIGURATION = auto()
    LAYOUT = auto()
    NAME = auto()
    """Its name, its content or the rules file."""


class RoleClaim(NamedTuple):
    """A role for a file, and on what grounds. Of several for one file, `claims.py` keeps one."""

    role: Role
    basis: Basis
    rank: int
    """The place of its name, or its pattern, in the role's list."""
    reason: str
    """Why it has the role, in words that follow "because"."""
    home_folder: Path | None = None
    """The folder such as `runs/` that it lies in."""
    is_named: bool = False
    """A rules file gives it this role."""


class Survey(NamedTuple):
    """A workspace before its files have roles."""

    root: Path
    opened: Collection[Path]
    configurations: Mapping[Path, Settings]
    disk: Files

    def settings_for(self, path: Path) -> Settings:
        return nearest_settings(self.configurations, path)

    def file(self, path: Path) -> File:
        return self.disk.read(path) or File(path)

    def admits(self, path: Path) -> bool:
        """Whether the file may have a role that the configuration does not give it."""
        return path in self.opened or not is_excluded(path, self.root, self.settings_for(path))

    def project_of(self, path: Path) -> Path:
        return project_of(self.root, path.parent)

    def stands_out(self, path: Path) -> bool:
        """Whether its capitals or its place set the file apart from the pages of a manual."""
        folders = path.parent.parts[len(self.root.parts) :]
        return is_in_capitals(path.name) or not folders or any(name.startswith(".") for name in folders)

    def content_agrees(self, path: Path, *, is_likely: bool) -> bool:
        """Whether the text is that of a hand-off. The less likely the file, the more it has to show."""
        needed = _SIGNS_FOR_A_NAME if is_likely or self.stands_out(path) else _SIGNS_FOR_A_GUESS
        return text_signs.signs_of_work(self.file(path)) >= (
            _SIGNS_FOR_A_TELLING_NAME if is_telling(path.name) else needed
        )

    def entries_in(self, folder: Path) -> Iterator[Path]:
        """The files of a home that is a folder."""
        for path in self.disk.files_under(folder):
            if path.suffix.lower() == ".md" and path.name.lower() != "readme.md" and self.admits(path):
                yield path
