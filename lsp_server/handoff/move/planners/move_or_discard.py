"""Move a block or selected text to another home, or discard a block."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.text import counted, quoted
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.model.item import read_text
from lsp_server.handoff.move.extract.moved_item import Choice, MovedItem
from lsp_server.handoff.move.known_copies import known_copies, without_items
from lsp_server.handoff.move.pipeline import MoveResult, Progress, no_progress, plan_of, run_move
from lsp_server.handoff.move.requests import Arguments, requested_block
from lsp_server.markdown.items import Kind
from lsp_server.markdown.lists import content_of
from lsp_server.markdown.ranges import items_within

_MOST_FILES_NAMED = 3


def plan_move_request(workspace: Workspace, arguments: Arguments) -> Plan:
    file, first, last = requested_block(workspace, arguments)
    columns = tuple(arguments["columns"]) if "columns" in arguments else None
    choice = Choice(first, last, Role(arguments["role"]), columns=columns)
    result, held_back = move_without_copies(workspace, file, [choice])
    what, where = _described(result.extraction.items), file_names(workspace, result.edits)
    plan = plan_of(workspace, result, "move", f"Moved {what} to {where}{held_back}")
    if plan.destinations:
        return plan
    return replace(
        plan, summary=f"Removed {what} from {file.path.name}: it was already in {where}{held_back}"
    )


def move_without_copies(
    workspace: Workspace,
    file: File,
    choices: Sequence[Choice],
    *,
    with_lead_ins: bool = True,
    report: Progress = no_progress,
) -> tuple[MoveResult, str]:
    """Run a move that adds no known copy. The text, for the end of a summary, says what had to stay."""
    complete, partial = known_copies(workspace, file, choices)
    leaving, held_back = without_items(file, choices, partial), ""
    for line, (other, block) in islice(partial.items(), 1):
        more = f" with {counted(len(partial) - 1, 'other item')}" if len(partial) > 1 else ""
        held_back = (
            f"{quoted(read_text(file.lines[line]).text)} stays{more}: {workspace.name_of(other.path)}:"
            f"{block.first + 1} says much the same, but not all of it. Merge the two, or remove one"
        )
    if held_back and not any(any(items_within(file, each.first, each.last)) for each in leaving):
        raise Refusal(f"{held_back}.")
    result = run_move(workspace, file, leaving, with_lead_ins=with_lead_ins, copies=complete, report=report)
    return result, held_back and f". {held_back}"


def plan_discard_request(workspace: Workspace, arguments: Arguments) -> Plan:
    file, first, last = requested_block(workspace, arguments)
    result = run_move(workspace, file, [Choice(first, last, None)])
    summary = f"Discarded {_described(result.extraction.items)}; the journal keeps the text"
    kept = result.extraction.remainder.kept
    text = "\n".join(line for number, line in enumerate(file.lines) if number not in kept).strip("\n")
    return replace(plan_of(workspace, result, "discard", summary), discarded=(text,))


def file_names(workspace: Workspace, paths: Collection[Path]) -> str:
    """`A and B`, or `A, B and 3 more files`."""
    names = [workspace.name_of(path) for path in paths]
    if len(names) > _MOST_FILES_NAMED:
        names[_MOST_FILES_NAMED - 1 :] = [counted(len(names) - _MOST_FILES_NAMED + 1, "more file")]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _described(items: Sequence[MovedItem]) -> str:
    if len(items) > 1:
        return counted(len(items), "item")
    only = items[0]
    return quoted(
        content_of(only.lines, only.kind is Kind.LIST_ITEM) if only.item else only.section.body.title
    )
