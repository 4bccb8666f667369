"""The loop as an editor asks for it. A request has `text` or `id`, or names a `block` as a move does."""

from pathlib import Path

from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.loop.entries import FileBlock
from lsp_server.handoff.loop.missing_ids import plan_missing_ids
from lsp_server.handoff.loop.planners import FieldName, homes_at, plan_add, plan_done, plan_set, plan_start
from lsp_server.handoff.move.preconditions import homes_of, readable
from lsp_server.handoff.move.requests import Arguments, requested_block


def plan_add_request(workspace: Workspace, arguments: Arguments) -> Plan:
    what = _subject(workspace, arguments, "text")
    return plan_add(workspace, _homes(workspace, arguments), what, arguments.get("when"))


def plan_start_request(workspace: Workspace, arguments: Arguments) -> Plan:
    return plan_start(workspace, _homes(workspace, arguments), _subject(workspace, arguments, "id"))


def plan_done_request(workspace: Workspace, arguments: Arguments) -> Plan:
    which = _subject(workspace, arguments, "id") if "block" in arguments or arguments.get("id") else None
    return plan_done(workspace, _homes(workspace, arguments), which, arguments.get("note"))


def plan_set_request(workspace: Workspace, arguments: Arguments) -> Plan:
    if arguments["field"] not in tuple(FieldName):
        raise Refusal(f"The field is one of {', '.join(FieldName)}.")
    what = _subject(workspace, arguments, "text")
    return plan_set(workspace, _homes(workspace, arguments), FieldName(arguments["field"]), what)


def plan_ids_request(workspace: Workspace, arguments: Arguments) -> Plan:
    path = Path(arguments["path"])
    return plan_missing_ids(workspace, homes_of(workspace, path), readable(workspace, path))


def _homes(workspace: Workspace, arguments: Arguments) -> HomeSet:
    path = Path(arguments["path"])
    return homes_of(workspace, path) if "block" in arguments else homes_at(workspace, path)


def _subject(workspace: Workspace, arguments: Arguments, key: str) -> str | FileBlock:
    if "block" not in arguments:
        return str(arguments[key])
    file, first, last = requested_block(workspace, arguments)
    return FileBlock(file.path, first, last)
