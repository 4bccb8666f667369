"""Follow each project's repository in a thread, and show what became of a commit or a branch on hover."""

import asyncio
import logging
from pathlib import Path

from lsprotocol import types

from lsp_server.core.text import Position, Span, escape_controls
from lsp_server.disk.history import HistoryReader
from lsp_server.editor.session import Session, Spot
from lsp_server.handoff.outdated.fates import revision_at
from lsp_server.operations.history import dated_files, fate_of

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 1


def register(server: Session) -> None:
    server.hovers.append(_hover)
    server.background.append(_keep_following)


async def catch_up(server: Session) -> None:
    """Ask git again wherever a reference or a saved file has changed. Typing changes neither."""
    async with server.asking_git:
        workspaces, readers = server.projects.workspaces(), server.history_readers
        for root in readers.keys() - {workspace.root for workspace in workspaces}:
            del readers[root]
            server.projects.set_history(root, None)
        for root, paths in [(workspace.root, dated_files(workspace)) for workspace in workspaces]:
            if paths or root in readers:
                await _read(server, root, paths)


async def _read(server: Session, root: Path, paths: set[Path]) -> None:
    reader = server.history_readers.setdefault(root, HistoryReader(root))
    if await asyncio.to_thread(reader.is_outdated, paths):
        server.projects.set_history(root, await asyncio.to_thread(reader.read, paths))
        server.analyse_soon()
        if server.supports("workspace.code_lens.refresh_support"):
            server.workspace_code_lens_refresh(None)


async def _keep_following(server: Session) -> None:
    while True:
        try:
            await catch_up(server)
        except Exception:
            _log.exception("Reading the history failed")
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)


async def _hover(server: Session, spot: Spot) -> types.Hover | None:
    workspace, file, (line, column) = spot
    extent = revision_at(file.lines[line], column) if line < len(file.lines) else None
    if not extent or not workspace.history.commits or not workspace.set_of(file.path):
        return None
    sentences = await asyncio.to_thread(fate_of, workspace, file.lines[line][slice(*extent)])
    if not sentences:
        return None
    contents = server.hover_verbatim("\n".join(map(escape_controls, sentences)), "text")
    return types.Hover(contents, server.range(file, Span(*(Position(line, at) for at in extent))))
