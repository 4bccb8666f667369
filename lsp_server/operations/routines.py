"""List, show, install and export a project's routines, and archive their memory.

`path` is any file or folder of the project: the nearest `.apc/` at or above it is meant.
"""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.apc.memory.archive import plan_archive
from lsp_server.apc.project import ApcProject, project_at
from lsp_server.apc.routines.catalog import Catalog, OrphanedMemory, Routine, catalog_of
from lsp_server.apc.routines.install import plan_export, plan_install
from lsp_server.apc.routines.records import nfc
from lsp_server.apc.routines.report import RoutineReport, report_on, report_on_orphan
from lsp_server.apc.schedule.dates import stamp
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.spelling import did_you_mean
from lsp_server.core.workspace import Workspace
from lsp_server.disk.loading import absolute, load_workspace
from lsp_server.operations.change import Frontend, Outcome, apply_change


class RoutineList(NamedTuple):
    routines: list[Routine]
    """The definitions in their order, and then what only APX has."""
    orphans: list[OrphanedMemory]
    warnings: list[str]
    """Why the list may be incomplete, or APX runs none of it."""
    now: datetime

    def as_json(self) -> dict[str, Any]:
        return _as_json(self.routines, self.orphans)


class RoutineMemory(NamedTuple):
    found: Routine | OrphanedMemory
    report: RoutineReport

    def as_json(self) -> dict[str, Any]:
        """In the shape of the list, with this one entry."""
        return _as_json([self.found], []) if isinstance(self.found, Routine) else _as_json([], [self.found])


def list_routines(path: Path, now: datetime | None = None) -> RoutineList:
    """Join the project's definitions with what APX has stored. Next runs are computed from `now`."""
    catalog = _catalog(path, now)
    return RoutineList(catalog.routines(), catalog.orphans(), _warnings(catalog), catalog.workspace.now)


def routine_memory(path: Path, name: str, now: datetime | None = None) -> RoutineMemory:
    """Describe a routine, and its memory as the next run receives it. `name` may also be an id."""
    catalog = _catalog(path, now)
    found = _named(catalog, name)
    report = report_on(found, catalog) if isinstance(found, Routine) else report_on_orphan(found)
    return RoutineMemory(found, report)


def install_routine(path: Path, name: str, frontend: Frontend, now: datetime | None = None) -> Outcome:
    """Copy a definition into APX's storage, disabled."""

    def plan(workspace: Workspace) -> Plan:
        return plan_install(replace(workspace, now=now or workspace.now), _project(workspace, path), name)

    return apply_change(_project_root(path), plan, frontend)


def export_routines(path: Path, name: str | None, frontend: Frontend) -> Outcome:
    """Write APX's definitions, or that one, to `.apc/routines.json`, without run state."""
    return apply_change(
        _project_root(path),
        lambda workspace: plan_export(workspace, _project(workspace, path), name),
        frontend,
    )


def archive_memory(path: Path, name: str, frontend: Frontend) -> Outcome:
    """Move the oldest days of a memory that is too long to a file beside it."""

    def plan(workspace: Workspace) -> Plan:
        found = _named(catalog_of(workspace, _project(workspace, path)), name)
        if not found.memory or not found.memory_path:
            raise Refusal(f"`{name}` has no memory to archive.")
        return plan_archive(workspace, found.memory_path)

    return apply_change(_project_root(path), plan, frontend)


def _project_root(path: Path) -> Path:
    start = absolute(path)
    for folder in (start, *start.parents):
        if (folder / ".apc").is_dir():
            return folder
    raise Refusal("There is no .apc/ folder here or above. Run this inside a project that has one.")


def _project(workspace: Workspace, path: Path) -> ApcProject:
    return project_at(workspace, _project_root(path) / ".apc")


def _catalog(path: Path, now: datetime | None) -> Catalog:
    workspace = load_workspace(_project_root(path))
    return catalog_of(replace(workspace, now=now or workspace.now), _project(workspace, path))


def _named(catalog: Catalog, name: str) -> Routine | OrphanedMemory:
    if pair := catalog.find(name=nfc(name), routine_id=name):
        return catalog.routine(pair)
    if orphan := next((orphan for orphan in catalog.orphans() if orphan.id == name), None):
        return orphan
    hint = did_you_mean(name, [record.name for pair in catalog.pairs() for record in pair if record])
    raise Refusal(" ".join([f"There is no routine `{name}`.{hint}", *_warnings(catalog)]))


def _warnings(catalog: Catalog) -> list[str]:
    unusable = catalog.definitions and catalog.definitions.unusable
    found = (
        f".apc/routines.json {unusable}." if unusable else None,
        catalog.project.why_not_writable if catalog.project else None,
        catalog.caveat(),
    )
    return [warning for warning in found if warning]


def _as_json(routines: list[Routine], orphans: list[OrphanedMemory]) -> dict[str, Any]:
    return {
        "routines": [_routine_fields(routine) | _memory_fields(routine) for routine in routines],
        "unowned_memory": [{"id": orphan.id} | _memory_fields(orphan) for orphan in orphans],
    }


def _routine_fields(routine: Routine) -> dict[str, Any]:
    return {
        "name": routine.name,
        "id": routine.id,
        "kind": routine.kind,
        "schedule": routine.schedule,
        "schedule_words": routine.schedule_words,
        "defined": bool(routine.defined_at),
        "stored": bool(routine.stored_at),
        "enabled": routine.enabled,
        "next_run": stamp(routine.next_run) if routine.next_run else None,
        "last_run": stamp(routine.last_run) if routine.last_run else None,
        "last_status": routine.last_status,
        "last_error": routine.last_error,
        "receives_memory": routine.is_given_memory,
    }


def _memory_fields(owner: Routine | OrphanedMemory) -> dict[str, Any]:
    return {
        "memory_path": owner.memory_path.as_posix() if owner.memory_path else None,
        "memory_units": owner.memory.units if owner.memory else 0,
        "prompt_slice": owner.memory.slice if owner.memory else "",
    }
