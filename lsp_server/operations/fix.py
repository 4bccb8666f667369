"""Carry out the request of a fix or a code action."""

from pathlib import Path

from lsp_server.core.finding import Request
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.workspace import Workspace
from lsp_server.operations.change import Frontend, Outcome, apply_change
from lsp_server.rules.planners import plan_request


def apply_request(request: Request, frontend: Frontend) -> Outcome:
    def plan(workspace: Workspace) -> Plan:
        try:
            return plan_request(workspace, request)
        except KeyError as missing:
            if missing.args[0] in request.arguments:
                raise
            raise Refusal(f"onehome.{request.name} needs the argument {missing}.") from missing

    return apply_change(Path(request.arguments["path"]), plan, frontend)
