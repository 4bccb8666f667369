"""The data behind the extension's tree and status bar. vscode-client/src/protocol.ts describes its shape."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lsp_server.core.file import File
from lsp_server.core.finding import Finding
from lsp_server.core.text import counted, shortened
from lsp_server.core.vocabulary import LINTED_ROLES, Code, Role, Severity
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.editor.diagnostics import MOST_SHOWN
from lsp_server.editor.session import Session
from lsp_server.handoff.homes.budgets import budget_for
from lsp_server.handoff.homes.sets import destination_name
from lsp_server.handoff.placement.budget import budget_use

Json = dict[str, Any]
Findings = Mapping[Path, Sequence[Finding]]

_QUESTIONS = {
    Role.SESSION: "Where are we now, and what is the next gate?",
    Role.BACKLOG: "What will we do, and when can it start?",
    Role.STATUS: "Is the workspace active, paused or done?",
    Role.RUNS: "What did we do?",
    Role.INBOX: "What will be useful again?",
    Role.RULES: "What must always be obeyed?",
}


def register(server: Session) -> None:
    server.after_analysis.append(_announce_change)


def budget_of(file: File, homes: HomeSet) -> list[Json]:
    budget = budget_for(homes, file.path)
    uses = budget_use(file, budget) if budget and not file.problem else ()
    return [{"unit": use.unit, "used": use.used, "limit": use.limit} for use in uses]


def _announce_change(server: Session) -> None:
    """All that a keystroke pays for the views. The client asks for the overview once typing pauses."""
    if server.options.get("views"):
        server.protocol.notify("onehome/changed")


def problems(server: Session) -> Findings:
    """The findings that an editor lists as problems. It shows a hint only in the text."""
    listed = {
        path: [finding for finding in found if finding.severity is not Severity.HINT]
        for path, found in server.current_analysis().findings().items()
    }
    return {path: found for path, found in listed.items() if found}


def overview(server: Session) -> Json:
    findings, workspaces = problems(server), server.projects.workspaces()
    by_root: dict[Path, dict[Path, Sequence[Finding]]] = {workspace.root: {} for workspace in workspaces}
    for path, found in findings.items():
        by_root[(server.projects.workspace_for(path) or workspaces[0]).root][path] = found
    projects = [
        project
        for workspace in workspaces
        for project in _projects(workspace, by_root[workspace.root])
        # Where folders overlap, the innermost speaks for a project.
        if server.projects.workspace_for(Path(project["path"])) in (workspace, None)
    ]
    return {"projects": projects, "codes": list(Code)}


def _projects(workspace: Workspace, findings: Findings) -> list[Json]:
    """One for each set. An `.apc/` folder joins the first set below it, or stands alone."""
    projects: list[Json] = []

    def add(folder: Path) -> Json:
        name = workspace.root.name + ("" if folder == workspace.root else f"/{workspace.name_of(folder)}")
        projects.append({"name": name, "path": str(folder), "homes": [], "routines": [], "others": []})
        return projects[-1]

    def below(folder: Path) -> Json:
        inside = [project for project in projects if Path(project["path"]).is_relative_to(folder)]
        return min(inside, key=lambda project: len(project["path"])) if inside else add(folder)

    for homes in workspace.sets:
        add(next(iter(homes.members)).parent)["homes"] += _homes(workspace, homes, findings)
    for folder in workspace.apc_folders:
        if routines := list(_routines(workspace, folder)):
            below(folder.parent)["routines"] += routines
    if others := [_file(workspace, path, findings) for path in findings if not workspace.set_of(path)]:
        below(workspace.root)["others"] += others[:MOST_SHOWN]
    return projects


def _homes(workspace: Workspace, homes: HomeSet, findings: Findings) -> Iterator[Json]:
    for role, question in _QUESTIONS.items():
        destination, paths = homes.destinations[role], homes.paths(role)
        common: Json = {
            "role": role.value,
            "question": question,
            "budget": [],
            "files": [],
            "isFolder": False,
        }
        inside = {path for path in paths if destination.is_folder and destination.path in path.parents}
        if inside or not paths:
            flagged = [_file(workspace, path, findings) for path in sorted(inside) if path in findings]
            yield common | {
                "name": destination_name(destination, workspace.root),
                "path": str(destination.path),
                "exists": workspace.disk.exists(destination.path),
                "isFolder": destination.is_folder,
                "reason": homes.reasons[min(inside)] if inside else "",
                "canSplit": False,
                "size": counted(len(inside), "file"),
                "findingCount": sum(file["findingCount"] for file in flagged),
                "findings": [],
                "files": flagged[:MOST_SHOWN],
            }
        for file in (workspace.file(path) for path in paths if path not in inside):
            yield {
                **common,
                **_file(workspace, file.path, findings),
                "exists": True,
                "reason": homes.reasons[file.path],
                "canSplit": role in (*LINTED_ROLES, Role.RULES) and not file.problem,
                "size": "unreadable" if file.problem else counted(len(file.lines), "line"),
                "budget": budget_of(file, homes),
            }


def _file(workspace: Workspace, path: Path, findings: Findings) -> Json:
    found = findings.get(path, ())
    in_storage = path.is_relative_to(workspace.apx_home)
    return {
        "name": f"APX: {'/'.join(path.parts[-2:])}" if in_storage else workspace.name_of(path),
        "path": str(path),
        "size": "",
        "findingCount": len(found),
        "findings": [
            {
                "code": each.code,
                "severity": each.severity,
                "message": each.message,
                "line": each.span.start.line,
            }
            for each in found[:MOST_SHOWN]
        ],
    }


def _routines(workspace: Workspace, apc_folder: Path) -> Iterator[Json]:
    # Most workspaces have no `.apc/`, and need not wait for these to load.
    from lsp_server.apc.project import project_at
    from lsp_server.apc.routines.catalog import catalog_of
    from lsp_server.apc.routines.report import next_run_words, usage_words

    for routine in catalog_of(workspace, project_at(workspace, apc_folder)).routines():
        status = shortened(routine.last_status or "never run", 30)
        if routine.why_idle:
            status = f"{status}, {routine.why_idle}" if routine.stored_at else routine.why_idle
        # A memory that is not put in the prompt has no limit to be measured against.
        given = routine.memory if routine.is_given_memory else None
        memory = (
            f"Memory: {usage_words(given)}" if given else routine.why_no_memory or "Memory: not in the prompt"
        )
        error = routine.last_error and f"Last error: {shortened(routine.last_error, 300)}"
        details = [
            routine.schedule_words,
            f"Next run: {next_run_words(routine, workspace.now)}",
            error,
            memory,
            routine.caveat,
        ]
        use = {"unit": "unit", "used": routine.memory_units, "limit": routine.memory_limit}
        yield {
            "name": routine.name or "(no name)",
            "status": status,
            "failed": bool(routine.last_error) or routine.last_status == "error",
            "memory": use if given else None,
            "details": [detail for detail in details if detail],
            "path": str(routine.memory_path if routine.memory else routine.place.path),
            "line": 0 if routine.memory else routine.place.span.start.line,
        }
