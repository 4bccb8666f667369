"""Move one block to another home, or discard it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.text import counted, shortened
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.move.carry import Carried, carry
from lsp_server.handoff.move.parcels import Cargo, Choice, Parcel, pack
from lsp_server.markdown.items import Kind
from lsp_server.markdown.lists import content_of

_MOST_NAMED = 3


def plan_move(workspace: Workspace, file: File, first: int, last: int, role: Role) -> Plan:
    cargo = packed(file, Choice(first, last, role))
    return move_plan(workspace, carry(workspace, file, cargo), cargo.parcels)


def plan_discard(workspace: Workspace, file: File, first: int, last: int) -> Plan:
    cargo = packed(file, Choice(first, last, None))
    carried = carry(workspace, file, cargo)
    summary = f"Discarded {described(cargo.parcels)}; the journal keeps the text"
    removed = [line for line in range(len(file.lines)) if line not in carried.left.kept]
    text = "\n".join(file.lines[line] for line in removed).strip("\n")
    return replace(carried.as_plan(workspace, "discard", summary), discarded=(text,))


def packed(file: File, choice: Choice, *, with_lead_ins: bool = True) -> Cargo:
    cargo = pack(file, [choice], with_lead_ins=with_lead_ins)
    if not cargo.parcels:
        raise Refusal(f"There is nothing to move at line {choice.first + 1} of {file.path.name}.")
    return cargo


def move_plan(workspace: Workspace, carried: Carried, parcels: Sequence[Parcel]) -> Plan:
    what, where = described(parcels), listed(workspace, carried.landings)
    plan = carried.as_plan(workspace, "move", f"Moved {what} to {where}")
    if plan.destinations:
        return plan
    return replace(plan, summary=f"Removed {what} from {carried.source.path.name}: it was already in {where}")


def described(parcels: Sequence[Parcel]) -> str:
    if len(parcels) > 1:
        return counted(len(parcels), "item")
    only = parcels[0]
    text = content_of(only.lines, only.kind is Kind.LIST_ITEM) if only.item else only.section.body.title
    return f"“{shortened(text[:500], 40)}”"


def listed(workspace: Workspace, paths: Collection[Path]) -> str:
    names = [workspace.name_of(path) for path in paths]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [counted(len(names) - _MOST_NAMED + 1, "more file")]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
