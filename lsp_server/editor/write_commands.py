"""The LSP commands that plan, make or list changes."""

import asyncio
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from lsp_server.core.finding import Request
from lsp_server.core.vocabulary import Command
from lsp_server.editor import split_review
from lsp_server.editor.session import Arguments, Handler, Session
from lsp_server.editor.writing import Reply, perform, perform_undo
from lsp_server.operations.change import Frontend
from lsp_server.operations.fix import apply_request
from lsp_server.operations.init import init
from lsp_server.operations.log import find_change, log
from lsp_server.rules.planners import PLANNERS

# For the buttons "Save and …" and "… anyway".
_VERBS = {
    Command.DISCARD: "discard",
    Command.ADD_TASK: "add",
    Command.MAKE_MISSION: "start",
    Command.FINISH: "record",
    Command.SET_FIELD: "set",
    Command.GIVE_IDS: "number",
    Command.REMOVE_COPY: "remove",
    Command.REMOVE_TEXT: "remove",
    Command.INSTALL_ROUTINE: "install",
    Command.IGNORE_PATH: "ignore",
}


async def _fix(command: Command, server: Session, path: Path, arguments: Arguments) -> Reply:
    request = Request(command, arguments)
    verb = _VERBS.get(command, "move")
    return await perform(server, path, partial(apply_request, request), request, verb)


async def _init(server: Session, path: Path, arguments: Arguments) -> Reply:
    root = server.private_workspace(path).root
    return await perform(server, root, partial(init, root, arguments.get("language")), verb="create")


async def _undo(server: Session, path: Path, arguments: Arguments) -> Reply:
    change_id = arguments.get("change")
    return await perform_undo(server, path, None if change_id is None else str(change_id))


async def _log(server: Session, path: Path, arguments: Arguments) -> dict[str, Any]:
    workspace = server.private_workspace(path)
    frontend, root = Frontend(load=lambda _: workspace), workspace.root

    def changes() -> list[dict[str, Any]]:
        if arguments.get("change") is None:
            return [change.as_json(root) for change in log(path, frontend)]
        change = find_change(path, str(arguments["change"]), frontend)
        return [change.as_json(root) | {"diff": "\n".join(change.diff(root))}]

    return {"changes": await asyncio.to_thread(changes)}


HANDLERS: Mapping[Command, Handler] = {
    **{command: partial(_fix, command) for command in PLANNERS},
    Command.INIT: _init,
    Command.UNDO: _undo,
    Command.LOG: _log,
    Command.SPLIT: split_review.confirm_and_split,
    Command.PROPOSE_SPLIT: split_review.proposal_page,
    Command.PREVIEW_SPLIT: split_review.preview_page,
}
