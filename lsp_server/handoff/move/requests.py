"""The requests that move text, and their planners.

Requests are built on every move of the cursor, so the planners load their machinery only when they run.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lsp_server.core.file import File
from lsp_server.core.finding import Request
from lsp_server.core.plan import Plan
from lsp_server.core.text import Position, Span
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.move.blocks import readable
from lsp_server.handoff.move.bookmark import bookmark, find_again, version_of

Arguments = Mapping[str, Any]


def move_request(file: File, first: int, last: int, role: Role) -> Request:
    """The lines hold an item, a nested item, a run of items, or a heading with what it owns."""
    return Request("move", {**_place(file, first, last), "role": role.value})


def selection_request(file: File, span: Span, role: Role) -> Request:
    """Words within one item move alone. Any other selection takes the items that it touches."""
    start, end = span
    if end.column == 0 and end.line > start.line:
        end = Position(end.line - 1, len(file.lines[end.line - 1]))
    arguments = move_request(file, start.line, end.line, role).arguments
    return Request("move", {**arguments, "columns": [start.column, end.column]})


def discard_request(file: File, first: int, last: int) -> Request:
    return Request("discard", _place(file, first, last))


def mission_request(file: File, first: int, last: int) -> Request:
    return Request("makeMission", _place(file, first, last))


def split_request(file: File, choices: Mapping[str, str]) -> Request:
    """`choices` gives a role, `keep` or `discard` for ids of `propose_split`. Blocks left out stay."""
    return Request(
        "applySplit", {"path": str(file.path), "sha256": version_of(file), "choices": dict(choices)}
    )


def plan_move_request(workspace: Workspace, arguments: Arguments) -> Plan:
    from lsp_server.handoff.move.move import plan_move
    from lsp_server.handoff.move.selection import plan_selection

    file, first, last = _found(workspace, arguments)
    role = Role(arguments["role"])
    if "columns" not in arguments:
        return plan_move(workspace, file, first, last, role)
    start, end = arguments["columns"]
    return plan_selection(workspace, file, Span(Position(first, start), Position(last, end)), role)


def plan_discard_request(workspace: Workspace, arguments: Arguments) -> Plan:
    from lsp_server.handoff.move.move import plan_discard

    return plan_discard(workspace, *_found(workspace, arguments))


def plan_mission_request(workspace: Workspace, arguments: Arguments) -> Plan:
    from lsp_server.handoff.move.mission import plan_mission

    return plan_mission(workspace, *_found(workspace, arguments))


def plan_split_request(workspace: Workspace, arguments: Arguments) -> Plan:
    from lsp_server.handoff.move.split import plan_split

    return plan_split(workspace, Path(arguments["path"]), arguments["sha256"], arguments["choices"])


def _place(file: File, first: int, last: int) -> dict[str, Any]:
    return {"path": str(file.path), "block": bookmark(file, first, last)._asdict()}


def _found(workspace: Workspace, arguments: Arguments) -> tuple[File, int, int]:
    file = readable(workspace, Path(arguments["path"]))
    return file, *find_again(file, arguments["block"])
