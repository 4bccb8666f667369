"""Requests to move text: plain JSON that names a block, to be planned when the user chooses it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lsp_server.core.file import File
from lsp_server.core.finding import Fix, Request
from lsp_server.core.text import Position, Span, counted
from lsp_server.core.vocabulary import Command, Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.move.bookmark import bookmark, find_again
from lsp_server.handoff.move.preconditions import readable

Arguments = Mapping[str, Any]


def move_request(file: File, first: int, last: int, role: Role) -> Request:
    """The lines hold an item, a nested item, a run of items, or a heading with what it owns."""
    return block_request(Command.MOVE, file, first, last, role=role.value)


def with_extent(title: str, first: int, last: int) -> str:
    """The title of an action, with how much it takes."""
    return f"{title} ({counted(last - first + 1, 'line')})"


def selection_request(file: File, span: Span, role: Role) -> Request:
    """Words within one item move alone. Any other selection takes the items that it touches."""
    start, end = within_lines(file, span)
    arguments = move_request(file, start.line, end.line, role).arguments
    return Request(Command.MOVE, {**arguments, "columns": [start.column, end.column]})


def within_lines(file: File, span: Span) -> Span:
    """The selection without a line break that it ends in."""
    start, end = span
    if end.column == 0 and end.line > start.line:
        end = Position(end.line - 1, len(file.lines[end.line - 1]))
    return Span(start, end)


def discard_request(file: File, first: int, last: int) -> Request:
    return block_request(Command.DISCARD, file, first, last)


def block_request(command: Command, file: File, first: int, last: int, **arguments: str) -> Request:
    block = bookmark(file, first, last)._asdict()
    return Request(command, {"path": str(file.path), "block": block, **arguments})


def drops_words(fix: Fix) -> bool:
    """Whether only the journal would keep some of the text. Such a fix is never applied unasked."""
    return isinstance(fix.action, Request) and bool(fix.action.arguments.get("may_drop"))


def requested_block(workspace: Workspace, arguments: Arguments) -> tuple[File, int, int]:
    """The file, and the first and last line at which the request's block now stands."""
    file = readable(workspace, Path(arguments["path"]))
    return file, *find_again(file, arguments["block"])
