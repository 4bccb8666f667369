"""Everything that analysis may look at, at one moment: open buffers over disk."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Protocol

from lsp_server.core.file import File
from lsp_server.core.history import History
from lsp_server.core.layout import FoundLayout
from lsp_server.core.settings import Settings, nearest_settings
from lsp_server.core.vocabulary import LINTED_ROLES, Role


class Destination(NamedTuple):
    """Where a role's text goes. It need not exist yet."""

    path: Path
    is_folder: bool = False

    @property
    def title(self) -> str:
        """`Move to BACKLOG.md`. A set has one destination a role, so its folder would only add length."""
        return f"Move to {self.path.name}{'/' if self.is_folder else ''}"


@dataclass(frozen=True, eq=False)
class HomeSet:
    """The files around one session file. Facts are compared only within a set."""

    session: Path | None
    """The file that leads the set. A backlog, status or rules file may stand without one."""
    live: Path | None
    """The session file that is in use here: `session`, unless that is a tool's and has been left behind."""
    rivals: tuple[Path, ...]
    """The other session files of the same project, whichever set they are in."""
    said_of_session: tuple[str, ...]
    """The sentences in which the rules files speak of `session`, folded."""
    members: Mapping[Path, Role]
    """Nearest first, within each role."""
    reasons: Mapping[Path, str]
    """Why each member has its role, in words that follow "because"."""
    layouts: Mapping[Path, FoundLayout]
    """For the members that another tool keeps."""
    destinations: Mapping[Role, Destination]
    settings: Settings

    def paths(self, role: Role) -> list[Path]:
        return [path for path, its_role in self.members.items() if its_role is role]


class Ends(NamedTuple):
    """The first and last bytes of a file. A small one is all `head`."""

    head: bytes
    tail: bytes
    size: int


class Files(Protocol):
    """As much of a disk, or of a git revision, as it takes to find the homes."""

    def read(self, path: Path) -> File | None:
        """None if there is no such file."""

    def exists(self, path: Path) -> bool: ...

    def files_under(self, folder: Path) -> tuple[Path, ...]:
        """At any depth, ignored or not. Links to folders are not followed."""

    def resolve(self, path: Path) -> Path:
        """The path with its symbolic links followed."""


class FileSystem(Files, Protocol):
    """Answers about any path. A workspace asks each question once, so that it stays consistent."""

    def read_saved(self, path: Path) -> File | None:
        """As `read`, but what other programs would find: without an editor's unsaved text."""

    def ends_of(self, file: File) -> Ends | None:
        """For a file that `read` gave, whatever its size or encoding. None if it cannot be opened."""

    def names_in(self, folder: Path) -> tuple[str, ...]:
        """The files and folders directly in it."""

    def tracked_under(self, folder: Path) -> frozenset[Path]:
        """The files there that git tracks."""


@dataclass(frozen=True, eq=False)
class Workspace:
    root: Path
    sets: tuple[HomeSet, ...]
    candidates: frozenset[Path]
    """The files that the sets were formed from, those that joined none included."""
    apc_folders: tuple[Path, ...]
    inner_roots: tuple[Path, ...]
    """The submodules and other repositories within the root. Each is a workspace of its own."""
    configurations: Mapping[Path, Settings]
    """By the folder that each governs."""
    disk: FileSystem
    opened: frozenset[Path]
    """Files that are open in the editor or named on the command line."""
    apx_home: Path
    now: datetime
    """In the user's time zone."""
    history: History = field(default_factory=History)
    """Empty until a job that needs it has asked git."""
    is_itemised: bool = False
    """Each case gets a finding of its own, however many a file has."""

    def file(self, path: Path) -> File:
        """The file, or an empty one if it is not there."""
        return self.disk.read(path) or File(path)

    def settings_for(self, path: Path) -> Settings:
        return nearest_settings(self.configurations, path)

    def set_of(self, path: Path) -> HomeSet | None:
        """The set that the file leads, or else the first that holds it."""
        holding = [homes for homes in self.sets if path in homes.members]
        return next((homes for homes in holding if homes.session == path), holding[0] if holding else None)

    def members(self) -> Iterator[tuple[File, Role, HomeSet]]:
        """Each file of each set, once."""
        seen = set()
        for homes in self.sets:
            for path, role in homes.members.items():
                if path not in seen:
                    seen.add(path)
                    yield self.file(path), role, homes

    def linted(self) -> Iterator[tuple[File, Role, HomeSet]]:
        """Each session, backlog and status file that could be read, once."""
        return (member for member in self.members() if member[1] in LINTED_ROLES and not member[0].problem)

    def name_of(self, path: Path) -> str:
        """The path as a message should give it."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()
