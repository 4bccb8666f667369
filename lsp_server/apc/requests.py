"""The work that fixes and commands can ask for. Each is planned from the files as they are by then."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lsp_server.apc.layout import RuntimePath, layout_of
from lsp_server.apc.memory.archive import plan_archive
from lsp_server.apc.project import ApcProject, project_holding
from lsp_server.apc.routines.install import plan_export, plan_install
from lsp_server.apc.runtime.ignore import plan_ignore
from lsp_server.apc.runtime.move import plan_discard, plan_notes, plan_storage
from lsp_server.apc.runtime.pasted import PastedNotes, latest_day, pasted_in, selected_in
from lsp_server.core.file import File
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.text import Position, Span
from lsp_server.core.workspace import Workspace

Arguments = Mapping[str, Any]


def plan_storage_request(workspace: Workspace, arguments: Arguments) -> Plan:
    """`path`: a runtime file, or a folder whose runtime files are to move."""
    project, path = _start(workspace, arguments)
    if files := _runtime_files(workspace, project, path):
        return plan_storage(workspace, project, files)
    pasted = _pasted(workspace, project, path)
    if pasted and pasted[0].span.holds_line(0):  # `FILE:1` names these notes as well as the file
        return plan_notes(workspace, project, workspace.file(path), pasted[0])
    hint = (
        f" To move the notes pasted in it, name their line: {pasted[0].span.start.line + 1}."
        if pasted
        else ""
    )
    raise Refusal(f"{workspace.name_of(path)} is not runtime state, so it stays in the repository.{hint}")


def plan_notes_request(workspace: Workspace, arguments: Arguments) -> Plan:
    """`path` and `line`; and `digest`, which finds the notes again should the line have changed.

    With `discard`, they go to the journal alone.
    """
    project, path = _start(workspace, arguments)
    if not arguments.get("discard") and (files := _runtime_files(workspace, project, path)):
        return plan_storage(workspace, project, files)
    file, line, digest = workspace.file(path), int(arguments["line"]), arguments.get("digest")
    found = _pasted(workspace, project, path)
    same = [each for each in found if digest in (None, each.digest)]
    chosen = [each for each in same if each.span.holds_line(line)] or (
        same if digest and len(same) == 1 else []
    )
    if not chosen:
        cause = (
            "These notes have changed or are gone" if digest else f"There are no run notes at line {line + 1}"
        )
        raise Refusal(f"{cause} in {workspace.name_of(path)}.")
    return _plan_notes(workspace, project, file, chosen[0], arguments)


def plan_selection_request(workspace: Workspace, arguments: Arguments) -> Plan:
    """`path`; `span`, as two pairs of line and column; and `digest`, of the notes that were selected."""
    project, path = _start(workspace, arguments)
    file, span = workspace.file(path), Span(*(Position(*each) for each in arguments["span"]))
    selected = selected_in(file, span)
    if not selected or selected.digest != arguments["digest"]:
        raise Refusal(f"The selected text has changed in {workspace.name_of(path)}. Select it again.")
    return _plan_notes(workspace, project, file, selected, arguments)


def plan_install_request(workspace: Workspace, arguments: Arguments) -> Plan:
    """`path`: any under the `.apc/` folder; `name`: the routine's."""
    return plan_install(workspace, _start(workspace, arguments)[0], str(arguments["name"]))


def plan_export_request(workspace: Workspace, arguments: Arguments) -> Plan:
    """`path`: any under the `.apc/` folder; `name`: the routine's."""
    return plan_export(workspace, _start(workspace, arguments)[0], str(arguments["name"]))


def plan_archive_request(workspace: Workspace, arguments: Arguments) -> Plan:
    """`memory`: the file in APX's storage; `path` if there is no such argument."""
    return plan_archive(workspace, Path(arguments.get("memory") or arguments["path"]))


def plan_ignore_request(workspace: Workspace, arguments: Arguments) -> Plan:
    """`path`: a runtime file or folder."""
    project, path = _start(workspace, arguments)
    if files := _runtime_files(workspace, project, path):
        return plan_ignore(workspace, project, files[0][0])
    raise Refusal(f"{workspace.name_of(path)} is gone, or is not runtime state.")


def _plan_notes(
    workspace: Workspace, project: ApcProject, file: File, pasted: PastedNotes, arguments: Arguments
) -> Plan:
    if arguments.get("discard"):
        return plan_discard(workspace, file, pasted)
    return plan_notes(workspace, project, file, pasted)


def _start(workspace: Workspace, arguments: Arguments) -> tuple[ApcProject, Path]:
    path = Path(arguments["path"])
    if project := project_holding(workspace, path):
        return project, path
    raise Refusal(f"{workspace.name_of(path)} is not in an .apc/ folder.")


def _runtime_files(workspace: Workspace, project: ApcProject, path: Path) -> list[tuple[RuntimePath, Path]]:
    runtime_paths = layout_of(workspace, project).runtime_paths
    return [
        (runtime_path, file)
        for runtime_path in runtime_paths
        for file in runtime_path.files
        if file.is_relative_to(path)
    ]


def _pasted(workspace: Workspace, project: ApcProject, path: Path) -> list[PastedNotes]:
    is_searched = path == project.definitions_path or path in layout_of(workspace, project).instructions
    return pasted_in(workspace.file(path), latest_day(workspace)) if is_searched else []
