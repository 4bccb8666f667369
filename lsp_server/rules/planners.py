"""From a request to the plan that fulfils it."""

from collections.abc import Mapping
from pkgutil import resolve_name

from lsp_server.core.finding import Request
from lsp_server.core.plan import Plan
from lsp_server.core.workspace import Workspace

# Each is `(workspace, arguments) -> Plan`, and raises `Refusal`. They are loaded when first used.
PLANNERS: Mapping[str, str] = {
    "move": "lsp_server.handoff.move.planners.move_or_discard:plan_move_request",
    "init": "lsp_server.handoff.homes.templates:plan_init_request",
    "discard": "lsp_server.handoff.move.planners.move_or_discard:plan_discard_request",
    "makeMission": "lsp_server.handoff.move.planners.new_mission:plan_mission_request",
    "applySplit": "lsp_server.handoff.split.planner:plan_split_request",
    "removeCopy": "lsp_server.handoff.move.planners.copy_removal:plan_removal_request",
    "moveToStorage": "lsp_server.apc.requests:plan_storage_request",
    "moveNotes": "lsp_server.apc.requests:plan_notes_request",
    "installRoutine": "lsp_server.apc.requests:plan_install_request",
    "archiveMemory": "lsp_server.apc.requests:plan_archive_request",
    "ignorePath": "lsp_server.apc.requests:plan_ignore_request",
}


def plan_request(workspace: Workspace, request: Request) -> Plan:
    plan: Plan = resolve_name(PLANNERS[request.name])(workspace, request.arguments)
    return plan
