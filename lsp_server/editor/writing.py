"""The editor's side of the write protocol: questions before a change, buffers during it, a message after."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypedDict

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lsp_server.core.diff import edits_between
from lsp_server.core.editor import Saving
from lsp_server.core.finding import Request
from lsp_server.core.plan import Change, Plan, Refusal, UndoRefused, Unfinished, UnsavedEdits
from lsp_server.core.text import Edit, Position, Span, newline_of, same_lines
from lsp_server.core.workspace import Workspace
from lsp_server.editor.messages import ask, tell, tell_refusal
from lsp_server.editor.progress import progress
from lsp_server.editor.session import Session
from lsp_server.operations.change import Frontend, NeedsConsent, Outcome
from lsp_server.operations.undo import undo

_log = logging.getLogger(__name__)

_SECONDS_TO_ANSWER = 30
_SECONDS_TO_SYNC = 2
_SECONDS_OF_A_DOUBLE_CLICK = 2
_WARNING = types.MessageType.Warning


class Reply(TypedDict):
    done: bool
    message: str


@dataclass
class _Buffers:
    """Implements `core.editor.Editor`. The writer calls it from its thread."""

    server: Session
    loop: asyncio.AbstractEventLoop

    def shows(self, path: Path) -> bool:
        buffer = self.server.projects.buffers.get(path)
        can_edit = self.server.supports("workspace.apply_edit")
        return buffer is not None and not buffer.is_behind_disk and can_edit

    def edit(self, change: Change) -> Saving:
        work = asyncio.run_coroutine_threadsafe(_edit_buffer(self.server, change), self.loop)
        try:
            work.result(_SECONDS_TO_ANSWER)
        except (TimeoutError, JsonRpcException):
            work.cancel()
            raise Refusal(f"The editor did not confirm the edit of {change.path.name}.") from None
        return asyncio.run_coroutine_threadsafe(_save_edited(self.server, change), self.loop).result()


async def perform(
    server: Session,
    path: Path,
    operation: Callable[[Frontend], Outcome],
    request: Request | None = None,
    verb: str = "move",
) -> Reply:
    """Run an operation that writes, asking what it needs to know, and tell the user the result.

    `request` is given so that the second half of a double click passes in silence.
    `verb` goes on the buttons.
    """
    accepted: set[str] = set()
    saved: set[Path] = set()
    while True:
        try:
            async with server.writing, progress(server, "Writing"):
                outcome = await _write(server, operation, accepted)
                if outcome.change_id:
                    server.last_change = request, time.monotonic()
        except NeedsConsent as warning:
            accepted.add(str(warning))
            question = f"{warning} Nothing has been changed."
            if not await ask(server, question, f"{verb.capitalize()} anyway", kind=_WARNING):
                return Reply(done=False, message=str(warning))
        except UnsavedEdits as refusal:
            if not server.options.get("canSave") or refusal.path in saved:
                tell(server, str(refusal), _WARNING)
            elif await ask(server, str(refusal), f"Save and {verb}", kind=_WARNING):
                saved.add(refusal.path)
                await _save(server, refusal.path)
                continue
            return Reply(done=False, message=str(refusal))
        except (Refusal, OSError) as refusal:
            if isinstance(refusal, Unfinished) or not _is_second_click(server, request):
                server.spawn(_offer_way_out(server, path, refusal))
            return Reply(done=False, message=str(refusal))
        else:
            if outcome.change_id or not _is_second_click(server, request):
                server.spawn(_offer_open_and_undo(server, path, outcome))
            message = outcome.message if outcome.unsaved else outcome.plan.summary
            return Reply(done=outcome.change_id is not None, message=message)


async def perform_undo(server: Session, path: Path, change_id: str | None) -> Reply:
    return await perform(server, path, partial(undo, path, change_id), verb="undo")


def _is_second_click(server: Session, request: Request | None) -> bool:
    last, finished = server.last_change
    return (
        request is not None and request == last and time.monotonic() - finished < _SECONDS_OF_A_DOUBLE_CLICK
    )


async def _workspace(server: Session, path: Path) -> Workspace:
    workspace = server.projects.for_writing(path)
    if workspace is None:
        raise Refusal("Open the folder that holds your hand-off files first.")
    return workspace


async def _write(server: Session, operation: Callable[[Frontend], Outcome], accepted: set[str]) -> Outcome:
    """Run the operation in a thread, from which it calls back to the server's loop."""
    loop = asyncio.get_running_loop()

    def load(path: Path) -> Workspace:
        return asyncio.run_coroutine_threadsafe(_workspace(server, path), loop).result()

    def confirm(warning: str) -> None:
        if warning not in accepted:
            raise NeedsConsent(warning)

    def warn(message: str) -> None:
        loop.call_soon_threadsafe(tell, server, message, _WARNING)

    try:
        return await asyncio.to_thread(
            operation, Frontend(load, confirm, warn, editor=_Buffers(server, loop))
        )
    finally:
        server.reload(search=True)


async def _edit_buffer(server: Session, change: Change) -> None:
    assert change.after is not None
    buffer = server.projects.buffers.get(change.path)
    if not buffer or not change.before or not same_lines(buffer.text, change.before.text):
        raise Refusal(f"{change.path.name} was edited in the meantime.")
    uri, version = server.uri(change.path), buffer.version
    lines = buffer.file.lines
    edits = server.text_edits(
        buffer.file, (_within(lines, edit) for edit in edits_between(buffer.text, change.after))
    )
    # Neovim checks versions without announcing it, but not version 0, which a file has until its first
    # edit. The next is above 1, so 1 makes it check.
    is_neovim = server.client_name == "Neovim"
    if is_neovim or server.supports("workspace.workspace_edit.document_changes"):
        checked = max(version, 1) if is_neovim else version
        document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=checked)
        edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, list(edits))])
    else:
        edit = types.WorkspaceEdit(changes={uri: edits})
    answer = await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, "onehome"))
    if not answer.applied:
        raise Refusal(f"The editor declined to edit {change.path.name}.")
    # Neovim says "applied" even of an edit that it skipped. Only the text that follows can tell.
    for _ in range(_SECONDS_TO_SYNC * 100):
        if same_lines(buffer.text, change.after):
            return
        await asyncio.sleep(0.01)
    if buffer.version != version:
        raise Refusal(f"{change.path.name} was edited in the meantime.")
    _log.warning("The editor confirmed an edit of %s, but has not sent the new text", change.path)


def _within(lines: list[str], edit: Edit) -> Edit:
    """Append before the final newline. After it, Neovim would add a blank line too."""
    if not lines or edit.span.start.line < len(lines) or not edit.text.endswith("\n"):
        return edit
    end, newline = Position(len(lines) - 1, len(lines[-1])), newline_of(edit.text)
    return Edit(Span(end, end), newline + edit.text.removesuffix(newline))


async def _save_edited(server: Session, change: Change) -> Saving:
    """Save the buffer unless it holds edits of the user's, and say what the disk then shows."""
    is_ours = bool(server.options.get("canSave") and change.before and not change.before.unsaved)
    was_saved = is_ours and await _save(server, change.path)
    buffer = server.projects.buffers.get(change.path)
    if buffer:
        buffer.compare_with_disk()
    if was_saved:
        return Saving.SAVED
    if buffer and buffer.is_in_conflict:
        return Saving.IN_CONFLICT
    return Saving.FAILED if is_ours else Saving.LEFT_TO_USER


async def _save(server: Session, path: Path) -> bool:
    request = server.protocol.send_request_async("onehome/save", {"uri": server.uri(path)})
    try:
        return bool(await asyncio.wait_for(request, _SECONDS_TO_ANSWER))
    except (TimeoutError, JsonRpcException) as error:
        _log.warning("%s was not saved: %r", path, error)
        return False


async def _offer_way_out(server: Session, path: Path, refusal: Exception) -> None:
    message = str(refusal)
    if isinstance(refusal, Unfinished) and server.options.get("canSave"):
        if await ask(server, message, "Undo", kind=_WARNING):
            await perform_undo(server, path, refusal.change_id)
    elif isinstance(refusal, UndoRefused) and server.options.get("views"):
        if chosen := await ask(server, message, "Show Text", "Undo Another…", kind=_WARNING):
            change = refusal.change_id if chosen == "Show Text" else None
            server.protocol.notify("onehome/showHistory", {"path": str(path), "change": change})
    else:
        tell_refusal(server, refusal)


async def _offer_open_and_undo(server: Session, path: Path, outcome: Outcome) -> None:
    plan, message = outcome.plan, outcome.message
    if outcome.change_id is None or plan.reverses or not server.options.get("canSave"):
        tell(server, message)  # terminal editors stop everything for a question
        return
    homes = [change.path for change in plan.destinations] + [file.path for file in plan.relies_on]
    homes += [transfer.destination for transfer in plan.transfers]
    chosen = await ask(server, message, *(["Open"] if homes else []), "Undo")
    if chosen == "Undo":
        await perform_undo(server, path, outcome.change_id)
    elif chosen == "Open":
        params = types.ShowDocumentParams(server.uri(homes[0]), take_focus=True, selection=_landing(plan))
        await server.window_show_document_async(params)


def _landing(plan: Plan) -> types.Range | None:
    """The start of the new text in the first destination."""
    if not plan.destinations:
        return None
    change = plan.destinations[0]
    edits = edits_between(change.before.text if change.before else "", change.after or "")
    start = types.Position(edits[0].span.start.line if edits else 0, 0)
    return types.Range(start, start)
