"""Everything that analysis may look at, at one moment: open buffers over disk."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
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

    def paths(self, role: Role) -> Sequence[Path]:
        return self._by_role[role]

    @cached_property
    def _by_role(self) -> Mapping[Role, Sequence[Path]]:
        return {role: [path for path, its in self.members.items() if its is role] for role in Role}

    @cached_property
    def paths_held(self) -> frozenset[Path]:
        """The members as a set, which meets another without asking each path for its hash."""
        return frozenset(self.members)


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
    is_terse: bool = False
    """Nobody reads the messages, so advice that is costly to work out is left off."""
    focus: frozenset[Path] | None = None
    """The members whose findings are wanted, if not all. The rest are read only as far as those need."""

    def focused_on(self, paths: Iterable[Path]) -> "Workspace":
        return replace(self, focus=frozenset(paths))

    @cached_property
    def sets_in_focus(self) -> Sequence[HomeSet]:
        focus = self.focus
        return [homes for homes in self.sets if focus is None or not focus.isdisjoint(homes.paths_held)]

    def file(self, path: Path) -> File:
        """The file, or an empty one if it is not there."""
        return self.disk.read(path) or File(path)

    def settings_for(self, path: Path) -> Settings:
        return nearest_settings(self.configurations, path)

    def set_of(self, path: Path) -> HomeSet | None:
        """The set that the file leads, or else the first that holds it."""
        sets = self.sets_in_focus if self.focus and path in self.focus else self.sets
        holding = [homes for homes in sets if path in homes.members]
        return next((homes for homes in holding if homes.session == path), holding[0] if holding else None)

    def members(self) -> Iterator[tuple[File, Role, HomeSet]]:
        """Each file in focus, once."""
        return ((self.file(path), homes.members[path], homes) for path, homes in self._holders.items())

    @cached_property
    def _holders(self) -> Mapping[Path, HomeSet]:
        holders: dict[Path, HomeSet] = {}
        for homes in self.sets_in_focus:
            for path in homes.members if self.focus is None else sorted(self.focus & homes.paths_held):
                holders.setdefault(path, homes)
        return holders

    def linted(self) -> Iterator[tuple[File, Role, HomeSet]]:
        """Each session, backlog and status file that could be read, once."""
        for path, homes in self._holders.items():
            if (role := homes.members[path]) in LINTED_ROLES and not (file := self.file(path)).problem:
                yield file, role, homes

    def name_of(self, path: Path) -> str:
        """The path as a message should give it."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()
