"""What can be done at a place in a file: the fixes of its findings, and moves of any item."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix
from lsp_server.core.text import Edit, Position, Span, newline_of
from lsp_server.core.vocabulary import Code
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.move.extract.words import lines_selected
from lsp_server.handoff.move.requests import (
    discard_request,
    drops_words,
    move_request,
    selection_request,
    with_extent,
    within_lines,
)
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
    if noted := [finding for finding in findings if finding.code is Code.RUNTIME_DATA]:
        from lsp_server.rules.runtime_data import selection_fixes  # most workspaces never load `apc`

        actions[:0] = (Action(fix, noted[0]) for fix in selection_fixes(workspace, file, selection, noted))
    if actions and not drops_words(actions[0].fix):
        actions[0] = actions[0]._replace(preferred=True)
    if workspace.set_of(file.path) is None or document_of(file).problem:
        return actions
    offered = [action.fix for action in actions]
    actions += [Action(fix) for fix in _moves(workspace, file, selection) if fix not in offered]
    actions += [Action(fix, finding) for finding in here if (fix := _ignore_here(file, finding))]
    by_code = {finding.code: finding for finding in here}
    return actions + [Action(_ignore_in_file(file, code), finding) for code, finding in by_code.items()]


def _moves(workspace: Workspace, file: File, selection: Span) -> Iterator[Fix]:
    homes = workspace.set_of(file.path)
    assert homes
    own_role = homes.members[file.path]
    titles = {
        role: destination.title
        for role, destination in homes.destinations.items()
        if destination.path != file.path and not (role is own_role and destination.is_folder)
    }
    block = block_at(document_of(file), selection.start.line)
    if _is_selection(file, selection, block):
        taken = lines_selected(file, within_lines(file, selection))
        for role, title in titles.items():
            title = with_extent(title, *taken) if taken else f"{title} (selection)"
            yield Fix(title, selection_request(file, selection, role))
    elif block:
        for role, title in titles.items():
            yield Fix(with_extent(title, *block), move_request(file, *block, role))
        from lsp_server.rules.loop_actions import loop_actions  # it would slow the server's start

        yield from loop_actions(workspace, homes, file, block)
        yield Fix(
            with_extent("Discard, keeping the text in the journal", *block), discard_request(file, *block)
        )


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


def _ignore_here(file: File, finding: Finding) -> Fix | None:
    """A comment for each place of the finding, or the next would be reported in its stead."""
    document, lines = document_of(file), sorted({finding.span.start.line, *finding.grouped})
    if finding.code is Code.OVERSIZE_STATE or not all(block_at(document, line) for line in lines):
        return None
    comment = f"<!-- onehome: ignore[{finding.code}] -->"
    edits = dict.fromkeys(_comment_on(file, line, comment, is_alone=len(lines) == 1) for line in lines)
    places = f" ({len(lines):,} places)" if len(lines) > 1 else ""
    return Fix(f"Ignore {finding.code} here{places}", tuple(edits))


def _comment_on(file: File, number: int, comment: str, is_alone: bool) -> Edit:
    """Put the comment above the block at this line, or at its end where a line would do harm."""
    items = document_of(file).items_at(number)
    item = items[-1] if items else None
    number = item.first if item else number
    line = file.lines[number]
    if item and item.kind is Kind.ROW:  # a line of its own would end the table
        at = Position(number, len(line.rstrip().removesuffix("|").rstrip()))
        return Edit(Span(at, at), f" {comment}")
    if item and item.kind is Kind.LIST_ITEM and item.first == item.last and not is_alone:
        at = Position(number, len(line.rstrip()))  # so many lines would tear the list apart
        return Edit(Span(at, at), f" {comment}")
    indent = line[: len(line) - len(line.lstrip())] if len(items) > 1 else ""
    at = Position(number, 0)
    return Edit(Span(at, at), f"{indent}{comment}{newline_of(file.text)}")


def _ignore_in_file(file: File, code: Code) -> Fix:
    top = Position(document_of(file).top, 0)
    comment = f"<!-- onehome: ignore-file[{code}] -->{newline_of(file.text)}"
    return Fix(f"Ignore {code} in this file", (Edit(Span(top, top), comment),))
