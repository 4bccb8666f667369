"""What can be done at a place in a file: the fixes of its findings, and moves of any item."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix
from lsp_server.core.text import Edit, Position, Span, newline_of
from lsp_server.core.vocabulary import Code, Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.move.requests import discard_request, mission_request, move_request, selection_request
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import Kind
from lsp_server.markdown.ranges import block_at


class Action(NamedTuple):
    fix: Fix
    finding: Finding | None = None
    """None for a move that no finding calls for."""
    preferred: bool = False


def actions_at(
    workspace: Workspace, file: File, selection: Span, findings: Sequence[Finding]
) -> list[Action]:
    """Best first. `findings` are the file's."""
    here = [finding for finding in findings if finding.span.holds_line(selection.start.line)]
    here.sort(
        key=lambda finding: (finding.code is not Code.MISPLACED_ITEM, finding.code is Code.OVERSIZE_STATE)
    )
    actions = [Action(fix, finding) for finding in here for fix in finding.fixes()]
    if actions:
        actions[0] = actions[0]._replace(preferred=True)
    if workspace.set_of(file.path) is None or document_of(file).problem:
        return actions
    offered = {action.fix.title: action.fix.action for action in actions}
    for title, request in _moves(workspace, file, selection):
        if title not in offered:
            actions.append(Action(Fix(title, request)))
        elif offered[title] != request:
            actions.append(Action(Fix(f"{title} (only this)", request)))
    return actions + [Action(_suppression(file, finding), finding) for finding in here]


def _moves(workspace: Workspace, file: File, selection: Span) -> Iterator[Fix]:
    homes = workspace.set_of(file.path)
    assert homes
    block = block_at(document_of(file), selection.start.line)
    is_selection = _is_selection(file, selection, block)
    if block is None and not is_selection:
        return
    own_role = homes.members[file.path]
    for role, destination in homes.destinations.items():
        if destination.path == file.path or (role is own_role and destination.is_folder):
            continue
        title = destination.title
        if is_selection:
            yield Fix(f"{title} (selection)", selection_request(file, selection, role))
        elif block:
            yield Fix(title, move_request(file, *block, role))
    if block and not is_selection:
        if own_role is Role.BACKLOG:
            yield Fix("Make this the current mission", mission_request(file, *block))
        yield Fix("Discard (the journal keeps the text)", discard_request(file, *block))


def _is_selection(file: File, selection: Span, block: tuple[int, int] | None) -> bool:
    """Editors also ask about the whole line of a squiggle. That means its item, not a part of it."""
    start, end = selection
    if start.line >= len(file.lines):
        return False
    at_line_end = start.column >= len(file.lines[start.line])
    # Helix's cursor is a selection of one character.
    if end <= (Position(start.line + 1, 0) if at_line_end else Position(start.line, start.column + 1)):
        return False
    line = file.span(start.line, start.line)
    is_one_whole_line = start <= line.start and line.end <= end <= Position(start.line + 1, 0)
    if block and (
        is_one_whole_line
        or (start <= file.span(*block).start and file.span(*block).end <= end <= Position(block[1] + 1, 0))
    ):
        return False
    return end.line < len(file.lines) or end == (len(file.lines), 0)


def _suppression(file: File, finding: Finding) -> Fix:
    number = finding.span.start.line
    line = file.lines[number] if number < len(file.lines) else ""
    document = document_of(file)
    items, section = document.items_at(number), document.section_at(number)
    starts_block = (items and items[-1].first == number) or (section and section.first == number)
    newline = newline_of(file.text)
    if finding.code is Code.OVERSIZE_STATE or not starts_block:
        top = Position(document.front_matter.count("\n"), 0)
        edit = Edit(Span(top, top), f"<!-- onehome: ignore-file[{finding.code}] -->{newline}")
        return Fix(f"Ignore {finding.code} in this file", (edit,))
    comment = f"<!-- onehome: ignore[{finding.code}] -->"
    if items and items[-1].kind is Kind.ROW:  # a line of its own would end the table
        at = Position(number, len(line.rstrip().removesuffix("|").rstrip()))
        edit = Edit(Span(at, at), f" {comment}")
    else:
        indent = line[: len(line) - len(line.lstrip())] if len(items) > 1 else ""
        at = Position(number, 0)
        edit = Edit(Span(at, at), f"{indent}{comment}{newline}")
    return Fix(f"Ignore {finding.code} here", (edit,))
