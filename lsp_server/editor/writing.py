"""The editor's side of the write protocol: questions before a change, buffers during it, a message after."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypedDict, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lsp_server.core.diff import edits_between
from lsp_server.core.plan import Change, Plan, Refusal, UnsavedEdits
from lsp_server.core.text import Edit, Position, Span, newline_of, same_lines
from lsp_server.core.workspace import Workspace
from lsp_server.editor.messages import ask, tell
from lsp_server.editor.progress import progress
from lsp_server.editor.session import Session
from lsp_server.operations.change import Frontend, NeedsConsent, Outcome
from lsp_server.operations.undo import undo

_log = logging.getLogger(__name__)

Result = TypeVar("Result")

_SECONDS_TO_ANSWER = 30
_SECONDS_TO_SYNC = 2
_WARNING = types.MessageType.Warning


class Reply(TypedDict):
    done: bool
    message: str


@dataclass
class _Buffers:
    """Implements `disk.writer.Editor`. The writer calls it from its thread."""

    server: Session
    loop: asyncio.AbstractEventLoop
    to_save: list[Path] = field(default_factory=list)

    def shows(self, path: Path) -> bool:
        buffer = self.server.projects.buffers.get(path)
        can_edit = self.server.supports("workspace.apply_edit")
        return buffer is not None and not buffer.is_behind_disk and can_edit

    def edit(self, change: Change) -> None:
        work = asyncio.run_coroutine_threadsafe(_edit_buffer(self.server, change), self.loop)
        try:
            work.result(_SECONDS_TO_ANSWER)
        except (TimeoutError, JsonRpcException):
            work.cancel()
            raise Refusal(f"The editor did not confirm the edit of {change.path.name}.") from None
        if change.before and not change.before.unsaved:
            self.to_save.append(change.path)


async def perform(server: Session, path: Path, operation: Callable[[Frontend], Outcome]) -> Reply:
    """Run an operation that writes, asking what it needs to know, and tell the user the result."""
    accepted: set[str] = set()

    async def attempt() -> Reply:
        while True:
            try:
                async with server.writing, progress(server, "Moving text"):
                    outcome = await _write(server, operation, accepted)
                server.spawn(_offer_open_and_undo(server, path, outcome))
                return Reply(done=outcome.change_id is not None, message=outcome.plan.summary)
            except NeedsConsent as warning:
                question = f"{warning} Nothing has been moved."
                if await ask(server, question, "Move anyway", kind=_WARNING) is None:
                    raise _Declined(str(warning)) from None
                accepted.add(str(warning))

    return await _attended(server, attempt, "Save and move")


async def perform_undo(server: Session, path: Path, change_id: str | None = None) -> Reply:
    async def attempt() -> Reply:
        async with server.writing:
            message = await _write(server, partial(undo, path, change_id), set())
        tell(server, message)
        return Reply(done=True, message=message.removesuffix("."))

    return await _attended(server, attempt, "Save and undo")


class _Declined(Refusal):
    """The user has seen the reason already."""


async def _attended(server: Session, attempt: Callable[[], Awaitable[Reply]], save_button: str) -> Reply:
    saved: set[Path] = set()
    while True:
        try:
            return await attempt()
        except UnsavedEdits as refusal:
            if not server.options.get("canSave") or refusal.path in saved:
                tell(server, str(refusal), _WARNING)
            elif await ask(server, str(refusal), save_button, kind=_WARNING):
                saved.add(refusal.path)
                await _save(server, refusal.path)
                continue
            return Reply(done=False, message=str(refusal))
        except (Refusal, OSError) as refusal:
            if not isinstance(refusal, _Declined):
                tell(server, str(refusal), _WARNING)
            return Reply(done=False, message=str(refusal))


async def _workspace(server: Session, path: Path) -> Workspace:
    workspace = server.projects.for_writing(path)
    if workspace is None:
        raise Refusal("Open the folder that holds your hand-off files first.")
    return workspace


async def _write(server: Session, operation: Callable[[Frontend], Result], accepted: set[str]) -> Result:
    """Run the operation in a thread, from which it calls back to the server's loop."""
    loop = asyncio.get_running_loop()
    buffers = _Buffers(server, loop)

    def load(path: Path) -> Workspace:
        return asyncio.run_coroutine_threadsafe(_workspace(server, path), loop).result()

    def confirm(warning: str) -> None:
        if warning not in accepted:
            raise NeedsConsent(warning)

    def warn(message: str) -> None:
        loop.call_soon_threadsafe(tell, server, message, _WARNING)

    try:
        result = await asyncio.to_thread(operation, Frontend(load, confirm, warn, editor=buffers))
        for path in buffers.to_save:
            await _save(server, path)
        return result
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


async def _save(server: Session, path: Path) -> None:
    if server.options.get("canSave"):
        try:
            await asyncio.wait_for(
                server.protocol.send_request_async("onehome/save", {"uri": server.uri(path)}),
                _SECONDS_TO_ANSWER,
            )
        except (TimeoutError, JsonRpcException) as error:
            _log.warning("%s was not saved: %r", path, error)


async def _offer_open_and_undo(server: Session, path: Path, outcome: Outcome) -> None:
    plan, message = outcome.plan, outcome.message
    if outcome.change_id is None or not server.options.get("canSave"):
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
