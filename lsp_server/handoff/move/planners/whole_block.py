"""Move one block to another home, or discard it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.text import counted, shortened
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.move.extract import Choice, Extraction, MovedItem, extract
from lsp_server.handoff.move.pipeline import MoveResult, carry
from lsp_server.handoff.move.requests import Arguments, requested_block
from lsp_server.markdown.items import Kind
from lsp_server.markdown.lists import content_of

_MOST_NAMED = 3


def plan_move(workspace: Workspace, file: File, first: int, last: int, role: Role) -> Plan:
    extraction = packed(file, Choice(first, last, role))
    return move_plan(workspace, carry(workspace, file, extraction), extraction.moved_items)


def plan_discard(workspace: Workspace, file: File, first: int, last: int) -> Plan:
    extraction = packed(file, Choice(first, last, None))
    result = carry(workspace, file, extraction)
    summary = f"Discarded {described(extraction.moved_items)}; the journal keeps the text"
    removed = [line for line in range(len(file.lines)) if line not in result.left.kept]
    text = "\n".join(file.lines[line] for line in removed).strip("\n")
    return replace(result.as_plan(workspace, "discard", summary), discarded=(text,))


def packed(file: File, choice: Choice, *, with_lead_ins: bool = True) -> Extraction:
    extraction = extract(file, [choice], with_lead_ins=with_lead_ins)
    if not extraction.moved_items:
        raise Refusal(f"There is nothing to move at line {choice.first + 1} of {file.path.name}.")
    return extraction


def move_plan(workspace: Workspace, result: MoveResult, moved_items: Sequence[MovedItem]) -> Plan:
    what, where = described(moved_items), listed(workspace, result.landings)
    plan = result.as_plan(workspace, "move", f"Moved {what} to {where}")
    if plan.destinations:
        return plan
    return replace(plan, summary=f"Removed {what} from {result.source.path.name}: it was already in {where}")


def described(moved_items: Sequence[MovedItem]) -> str:
    if len(moved_items) > 1:
        return counted(len(moved_items), "item")
    only = moved_items[0]
    text = content_of(only.lines, only.kind is Kind.LIST_ITEM) if only.item else only.section.body.title
    return f"“{shortened(text[:500], 40)}”"


def listed(workspace: Workspace, paths: Collection[Path]) -> str:
    names = [workspace.name_of(path) for path in paths]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [counted(len(names) - _MOST_NAMED + 1, "more file")]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def plan_discard_request(workspace: Workspace, arguments: Arguments) -> Plan:
    return plan_discard(workspace, *requested_block(workspace, arguments))
