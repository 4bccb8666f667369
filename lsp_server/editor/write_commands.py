"""The LSP commands that plan or make a change."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from lsp_server.core.finding import Request
from lsp_server.core.vocabulary import Command
from lsp_server.editor import split_review
from lsp_server.editor.session import Arguments, Handler, Session
from lsp_server.editor.writing import Reply, perform, perform_undo
from lsp_server.operations.fix import apply_request
from lsp_server.operations.init import init
from lsp_server.rules.planners import PLANNERS


async def _fix(command: Command, server: Session, path: Path, arguments: Arguments) -> Reply:
    return await perform(server, path, partial(apply_request, Request(command, arguments)))


async def _init(server: Session, path: Path, arguments: Arguments) -> Reply:
    root = server.private_workspace(path).root
    return await perform(server, root, partial(init, root, arguments.get("language")))


async def _undo(server: Session, path: Path, _arguments: Arguments) -> Reply:
    return await perform_undo(server, path)


HANDLERS: Mapping[Command, Handler] = {
    **{command: partial(_fix, command) for command in PLANNERS},
    Command.INIT: _init,
    Command.UNDO: _undo,
    Command.SPLIT: split_review.confirm_and_split,
    Command.PROPOSE_SPLIT: split_review.proposal_page,
    Command.PREVIEW_SPLIT: split_review.preview_page,
}
