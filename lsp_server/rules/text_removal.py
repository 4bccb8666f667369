"""A fix whose edits delete words is made by the writer rather than the editor, so that it can be undone."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lsp_server.core.digests import version_of
from lsp_server.core.file import File
from lsp_server.core.finding import Fix, Request
from lsp_server.core.plan import Change, Plan, Refusal
from lsp_server.core.text import Edit, Position, Span, apply_edits, line_starts
from lsp_server.core.vocabulary import Command
from lsp_server.core.workspace import Workspace


def journalled(file: File, fix: Fix) -> Fix:
    """Return the fix as a request if it takes text away, and otherwise as it is."""
    if isinstance(fix.action, Request):
        return fix
    if not any(character.isalnum() for text in _deleted(file, fix.action) for character in text):
        return fix
    return Fix(fix.title, as_request(file, fix))


def as_request(file: File, fix: Fix) -> Request:
    """Return the request that carries out a fix, whatever its edits do."""
    if isinstance(fix.action, Request):
        return fix.action
    edits = [[*edit.span.start, *edit.span.end, edit.text] for edit in fix.action]
    arguments = {"path": str(file.path), "version": version_of(file), "title": fix.title, "edits": edits}
    return Request(Command.REMOVE_TEXT, arguments)


def plan_text_removal(workspace: Workspace, arguments: Mapping[str, Any]) -> Plan:
    file = workspace.file(Path(arguments["path"]))
    name = workspace.name_of(file.path)
    if version_of(file) != arguments["version"]:
        raise Refusal(f"{name} has changed since the fix was offered. Choose it again.")
    edits = tuple(
        Edit(Span(Position(first, start), Position(last, end)), text)
        for first, start, last, end, text in arguments["edits"]
    )
    return Plan(
        kind="removal",
        summary=f"Changed {name}: {arguments['title']}",
        sources=(Change(file.path, file, apply_edits(file.text, edits)),),
        discarded=tuple(_deleted(file, edits)),
    )


def _deleted(file: File, edits: tuple[Edit, ...]) -> list[str]:
    spans = [edit.span for edit in edits if not edit.text]
    starts = [*line_starts(file.text), len(file.text)] if spans else []
    return [file.text[slice(*(starts[at.line] + at.column for at in span))] for span in spans]
