"""An `.apc/` folder, and the folder in which APX keeps what happened to it on this machine."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lsp_server.apc.json_tree import tree_of
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.plan import Refusal
from lsp_server.core.text import Span
from lsp_server.core.workspace import Workspace

_NOT_IN_A_NAME = re.compile(r"[/\\:\x00-\x1f\ud800-\udfff]")
_ABSENT = File(Path("project.json"))


@dataclass(frozen=True, eq=False)
class Storage:
    folder: Path

    @cached_property
    def routines_path(self) -> Path:
        return self.folder / "routines.json"

    def memory_path(self, routine_id: str | None) -> Path | None:
        """None for an id that would lead elsewhere, which APX itself does not check."""
        name = routine_id or "_unknown"
        return self.folder / "routines" / name / "memory.md" if is_plain_name(name) else None


@dataclass(frozen=True, eq=False)
class Project:
    folder: Path
    storage: Storage | None = None
    why_no_storage: str = ""
    """A sentence."""
    has_declined: bool = False
    imported_agents: tuple[str, ...] | None = ()
    """None while `project.json` cannot be read."""
    caveat: str | None = None
    """Why APX may not find the storage that the project names."""

    @cached_property
    def definitions_path(self) -> Path:
        return self.folder / "routines.json"

    @property
    def why_not_writable(self) -> str | None:
        if self.has_declined:
            return 'This project has declined APX (`"apx": "declined"` in project.json).'
        return None if self.storage else self.why_no_storage

    def writable_storage(self) -> Storage:
        if self.why_not_writable or not self.storage:
            raise Refusal(self.why_not_writable)
        return self.storage


class Flaw(NamedTuple):
    span: Span
    message: str


def projects_of(workspace: Workspace) -> list[Project]:
    return [project_at(workspace, folder) for folder in workspace.apc_folders]


def project_at(workspace: Workspace, folder: Path) -> Project:
    return _project(workspace.disk.read(folder / "project.json") or _ABSENT, folder, workspace.apx_home)


def project_holding(workspace: Workspace, path: Path) -> Project | None:
    """The project in whose `.apc/` the path lies."""
    folder = next((folder for folder in (path, *path.parents) if folder.name == ".apc"), None)
    return project_at(workspace, folder) if folder else None


def projects_near(workspace: Workspace, path: Path) -> list[Project]:
    """Those around the path, innermost first, and then the others."""

    def depth(project: Project) -> int:
        return len(project.folder.parts) if path.is_relative_to(project.folder.parent) else 0

    return sorted(projects_of(workspace), key=depth, reverse=True)


def storage_holding(workspace: Workspace, path: Path) -> Storage | None:
    """For a file of APX's own, the storage that it lies in."""
    home = workspace.apx_home.parts
    is_inside = len(path.parts) > len(home) + 2 and path.parts[: len(home) + 1] == (*home, "projects")
    return Storage(Path(*path.parts[: len(home) + 2])) if is_inside else None


def project_using(workspace: Workspace, storage: Storage) -> Project | None:
    projects = projects_of(workspace)
    return next((each for each in projects if each.storage and each.storage.folder == storage.folder), None)


def has_apx(workspace: Workspace) -> bool:
    return any(workspace.disk.exists(workspace.apx_home / name) for name in ("projects", "config.json"))


def stays_inside(workspace: Workspace, path: Path, folder: Path) -> bool:
    return workspace.disk.resolve(path).is_relative_to(workspace.disk.resolve(folder))


def is_plain_name(name: str) -> bool:
    """Whether it names one folder, on any platform."""
    return bool(name.strip(". ")) and not _NOT_IN_A_NAME.search(name) and len(name.encode()) <= 255


def flaw_of(file: File) -> Flaw | None:
    """What keeps a `project.json` from being read."""
    tree = tree_of(file)
    if tree.faults:
        return Flaw(tree.span(tree.faults[0].start, tree.faults[0].end), tree.faults[0].message)
    if not isinstance(tree.root.value, dict):
        return Flaw(tree.span_of(tree.root), "It must be a JSON object.")
    return None


@cached_on
def _project(file: File, folder: Path, apx_home: Path) -> Project:
    if file is _ABSENT:
        return Project(folder, why_no_storage="There is no .apc/project.json to name APX's storage folder.")
    if file.problem or flaw_of(file):
        why = ".apc/project.json cannot be read, so its `apx_id` is unknown."
        return Project(folder, why_no_storage=why, imported_agents=None)
    settings = tree_of(file).root.value
    apx_id = settings.get("apx_id")
    is_usable = isinstance(apx_id, str) and is_plain_name(apx_id)
    if apx_id:
        why = "The `apx_id` in .apc/project.json is not a plain folder name, so it is not followed."
    else:
        why = ".apc/project.json has no `apx_id` yet; APX writes one when it registers the project."
    imported = settings["agents"].get("imported") if isinstance(settings.get("agents"), dict) else None
    caveat = "APX cannot read .apc/project.json until it is saved as UTF-8 without a byte order mark."
    return Project(
        folder,
        storage=Storage(apx_home / "projects" / apx_id) if is_usable else None,
        why_no_storage="" if is_usable else why,
        has_declined=settings.get("apx") == "declined",
        imported_agents=tuple(map(str, imported)) if isinstance(imported, list) else (),
        caveat=caveat if file.bom or file.encoding != "utf-8" else None,
    )
