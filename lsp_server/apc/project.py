"""An `.apc/` folder, and the folder in which APX keeps what happened to it on this machine."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lsp_server.apc.json.tree import tree_of
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.plan import Refusal
from lsp_server.core.workspace import Workspace

_NOT_IN_A_NAME = re.compile(r"[/\\:\x00-\x1f\ud800-\udfff]")
_ABSENT = File(Path("project.json"))


@dataclass(frozen=True, eq=False)
class Storage:
    """A project's folder in APX's home: `<home>/projects/<apx_id>`."""

    folder: Path

    @cached_property
    def routines_path(self) -> Path:
        return self.folder / "routines.json"

    def memory_path(self, routine_id: str | None) -> Path | None:
        """Return a routine's memory file, or None for an id that would lead outside. APX does not check."""
        name = routine_id or "_unknown"
        return self.folder / "routines" / name / "memory.md" if is_plain_name(name) else None


@dataclass(frozen=True, eq=False)
class ApcProject:
    """An `.apc/` folder, and what its `project.json` says."""

    folder: Path
    storage: Storage | None = None
    why_no_storage: str = ""
    """A sentence for the user."""
    has_declined: bool = False
    has_apx: bool = False
    """Whether this machine has APX's home. onehome never creates it."""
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
        if not self.storage:
            return self.why_no_storage
        return None if self.has_apx else "APX is not on this machine."

    def writable_storage(self) -> Storage:
        if self.why_not_writable or not self.storage:
            raise Refusal(self.why_not_writable or "APX has no storage for this project.")
        return self.storage


def projects_of(workspace: Workspace) -> list[ApcProject]:
    return [project_at(workspace, folder) for folder in workspace.apc_folders]


def project_at(workspace: Workspace, folder: Path) -> ApcProject:
    has_apx = workspace.disk.exists(workspace.apx_home)
    return _project(
        workspace.disk.read(folder / "project.json") or _ABSENT, folder, workspace.apx_home, has_apx
    )


def project_holding(workspace: Workspace, path: Path) -> ApcProject | None:
    """Return the project in whose `.apc/` the path lies."""
    folder = next((folder for folder in (path, *path.parents) if folder.name == ".apc"), None)
    return project_at(workspace, folder) if folder else None


def projects_near(workspace: Workspace, path: Path) -> list[ApcProject]:
    """List the projects around the path, innermost first, and then the others."""

    def depth(project: ApcProject) -> int:
        return len(project.folder.parts) if path.is_relative_to(project.folder.parent) else 0

    return sorted(projects_of(workspace), key=depth, reverse=True)


def storage_holding(workspace: Workspace, path: Path) -> Storage | None:
    """Return the storage folder in which the path lies."""
    home = workspace.apx_home.parts
    is_inside = len(path.parts) > len(home) + 2 and path.parts[: len(home) + 1] == (*home, "projects")
    return Storage(Path(*path.parts[: len(home) + 2])) if is_inside else None


def project_using(workspace: Workspace, storage: Storage) -> ApcProject | None:
    """Return the workspace's project whose storage this is."""
    projects = projects_of(workspace)
    return next((each for each in projects if each.storage and each.storage.folder == storage.folder), None)


def has_apx_run(workspace: Workspace) -> bool:
    """Whether APX has ever run on this machine."""
    return any(workspace.disk.exists(workspace.apx_home / name) for name in ("projects", "config.json"))


def stays_inside(workspace: Workspace, path: Path, folder: Path) -> bool:
    """Whether the path is inside the folder, with symbolic links followed."""
    return workspace.disk.resolve(path).is_relative_to(workspace.disk.resolve(folder))


def is_plain_name(name: str) -> bool:
    """Whether the name is that of one folder, on any platform."""
    return bool(name.strip(". ")) and not _NOT_IN_A_NAME.search(name) and len(name.encode()) <= 255


@cached_on
def _project(file: File, folder: Path, apx_home: Path, has_apx: bool) -> ApcProject:
    if file is _ABSENT:
        why = "There is no .apc/project.json to name APX's storage folder."
        return ApcProject(folder, why_no_storage=why, has_apx=has_apx)
    if file.problem or tree_of(file).object_error:
        why = ".apc/project.json cannot be read, so its `apx_id` is unknown."
        return ApcProject(folder, why_no_storage=why, has_apx=has_apx, imported_agents=None)
    settings = tree_of(file).root.value
    apx_id = settings.get("apx_id")
    is_usable = isinstance(apx_id, str) and is_plain_name(apx_id)
    if apx_id:
        why = "The `apx_id` in .apc/project.json is not a plain folder name, so it is not followed."
    else:
        why = ".apc/project.json has no `apx_id` yet; APX writes one when it registers the project."
    imported = settings["agents"].get("imported") if isinstance(settings.get("agents"), dict) else None
    caveat = "APX cannot read .apc/project.json until it is saved as UTF-8 without a byte order mark."
    return ApcProject(
        folder,
        storage=Storage(apx_home / "projects" / apx_id) if is_usable else None,
        why_no_storage="" if is_usable else why,
        has_declined=settings.get("apx") == "declined",
        has_apx=has_apx,
        imported_agents=tuple(map(str, imported)) if isinstance(imported, list) else (),
        caveat=caveat if file.bom or file.encoding != "utf-8" else None,
    )


def read_for_change(workspace: Workspace, path: Path) -> File | None:
    """Read a file of APX's that is to be changed. None if it is absent; refuse if it is not UTF-8."""
    file = workspace.disk.read(path)
    if file and (file.problem or file.encoding != "utf-8"):
        cause = (
            file.problem
            or f"It is in {file.encoding.upper()}, but APX reads and writes UTF-8. Convert it first."
        )
        raise Refusal(f"{path} cannot be changed safely. {cause}")
    return file
