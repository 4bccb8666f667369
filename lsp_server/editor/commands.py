"""`workspace/executeCommand`. Each command takes one object, whose `path` says which workspace is meant."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import types

from lsp_server.core.finding import Request
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.text import counted
from lsp_server.core.vocabulary import Code
from lsp_server.core.workspace import Workspace
from lsp_server.disk.brief import brief_for
from lsp_server.disk.discovery import discover
from lsp_server.editor.messages import tell
from lsp_server.editor.progress import progress
from lsp_server.editor.session import Session
from lsp_server.editor.writing import Outcome, perform, perform_undo
from lsp_server.handoff.brief.forms import as_json, as_text
from lsp_server.rules.manual import explanation
from lsp_server.rules.planners import PLANNERS, plan_request

Arguments = Mapping[str, Any]
Handler = Callable[[Session, Path, Arguments], Awaitable[object]]


def register(server: Session) -> None:
    for name in PLANNERS:
        add_command(server, name, partial(_carry_out, name))
    add_command(server, "undo", lambda server, path, _: perform_undo(server, path))
    add_command(server, "check", _check)
    add_command(server, "brief", _brief)
    add_command(server, "explain", _explain)


def add_command(server: Session, name: str, handler: Handler) -> None:
    """Offer `onehome.<name>`. A `Refusal` becomes a message to the user."""

    @server.command(f"onehome.{name}")
    async def run(*given: Any) -> object:
        arguments = given[0] if given and isinstance(given[0], dict) else {}
        path = Path(str(arguments.get("path") or next(iter(server.projects.roots()), Path.cwd())))
        try:
            return await handler(server, path, {**arguments, "path": str(path)})
        except Refusal as refusal:
            tell(server, str(refusal), types.MessageType.Warning)
            return Outcome(done=False, message=str(refusal))


async def _carry_out(name: str, server: Session, path: Path, arguments: Arguments) -> Outcome:
    def plan(workspace: Workspace) -> Plan:
        try:
            return plan_request(workspace, Request(name, arguments))
        except KeyError as missing:
            if missing.args[0] in arguments:
                raise
            raise Refusal(f"onehome.{name} needs the argument {missing}.") from missing

    return await perform(server, path, plan)


async def _check(server: Session, _path: Path, _arguments: Arguments) -> dict[str, Any]:
    async with progress(server, "Checking"):
        for root in server.projects.roots_to_search():
            server.projects.searched(root, await asyncio.to_thread(discover, root))
        server.reload()
        findings = server.findings()
    counts = Counter(finding.severity.value for found in findings.values() for finding in found)
    message = f"{counted(counts.total(), 'finding')} in {counted(len(findings), 'file')}."
    return {"done": True, "message": message if findings else "No findings.", "counts": dict(counts)}


async def _brief(server: Session, path: Path, _arguments: Arguments) -> dict[str, Any]:
    workspace = server.projects.workspace_for(path)
    if workspace is None:
        raise Refusal("Open the folder that holds your hand-off files first.")
    brief = await asyncio.to_thread(brief_for, workspace, path)
    return {"done": True, "text": as_text(brief), **as_json(brief)}


async def _explain(_server: Session, _path: Path, arguments: Arguments) -> dict[str, str]:
    if arguments.get("code") not in list(Code):
        raise Refusal(f"There is no rule `{arguments.get('code')}`.")
    return {"markdown": explanation(Code(arguments["code"]))}
