"""From a request to the plan that fulfils it. Only commands that write import this table."""

from collections.abc import Callable, Mapping
from typing import Any

from lsp_server.apc.requests import (
    plan_archive_request,
    plan_export_request,
    plan_ignore_request,
    plan_install_request,
    plan_notes_request,
    plan_selection_request,
    plan_storage_request,
)
from lsp_server.core.finding import Request
from lsp_server.core.plan import Plan
from lsp_server.core.vocabulary import Command
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.loop.editor_requests import (
    plan_add_request,
    plan_done_request,
    plan_ids_request,
    plan_set_request,
    plan_start_request,
)
from lsp_server.handoff.move.planners.copy_removal import plan_removal_request
from lsp_server.handoff.move.planners.move_or_discard import plan_discard_request, plan_move_request
from lsp_server.handoff.split.planner import plan_split_request
from lsp_server.rules.text_removal import plan_text_removal

Planner = Callable[[Workspace, Mapping[str, Any]], Plan]

PLANNERS: Mapping[Command, Planner] = {
    Command.MOVE: plan_move_request,
    Command.DISCARD: plan_discard_request,
    Command.ADD_TASK: plan_add_request,
    Command.MAKE_MISSION: plan_start_request,
    Command.FINISH: plan_done_request,
    Command.SET_FIELD: plan_set_request,
    Command.GIVE_IDS: plan_ids_request,
    Command.APPLY_SPLIT: plan_split_request,
    Command.REMOVE_COPY: plan_removal_request,
    Command.MOVE_TO_STORAGE: plan_storage_request,
    Command.MOVE_NOTES: plan_notes_request,
    Command.MOVE_SELECTED_NOTES: plan_selection_request,
    Command.INSTALL_ROUTINE: plan_install_request,
    Command.EXPORT_ROUTINE: plan_export_request,
    Command.ARCHIVE_MEMORY: plan_archive_request,
    Command.IGNORE_PATH: plan_ignore_request,
    Command.REMOVE_TEXT: plan_text_removal,
}


def plan_request(workspace: Workspace, request: Request) -> Plan:
    """Call the request's planner, which raises `Refusal` if the work cannot be done."""
    return PLANNERS[request.name](workspace, request.arguments)
