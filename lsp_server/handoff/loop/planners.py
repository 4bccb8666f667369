"""One planner for each command of the loop. Each receipt has the `id` of the task, or None."""

import re
import unicodedata
from enum import StrEnum
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.text import quoted, split_lines
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.brief.open_work import backlog_entries, open_work
from lsp_server.handoff.brief.sources import set_meant
from lsp_server.handoff.loop.draft import Draft
from lsp_server.handoff.loop.entries import (
    FileBlock,
    as_id,
    backlog_style,
    entry_at,
    entry_named,
    new_entry,
    put_back,
    task_in,
)
from lsp_server.handoff.loop.slot_edits import with_new_field, with_value
from lsp_server.handoff.loop.slots import Slot, gate_slot, mission_slot, status_slot
from lsp_server.handoff.loop.task import Task
from lsp_server.handoff.model.item import id_defined_by
from lsp_server.handoff.model.state import CLOSED
from lsp_server.language.ids import plain_id
from lsp_server.language.phrases import fold
from lsp_server.markdown.inline import plain

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_BULLET = re.compile(r"[-*+] +(?:\[ \] +)?")
_UNCLOSED_COMMENT = re.compile(r"<!--(?!.*-->)")


class FieldName(StrEnum):
    MISSION = "mission"
    GATE = "gate"
    STATUS = "status"


def homes_at(workspace: Workspace, start: Path) -> HomeSet:
    """The set that the brief would give from there, or a backlog that has no session file."""
    alone = [homes for homes in workspace.sets if homes.paths(Role.BACKLOG)]
    if alone and not any(homes.session for homes in workspace.sets):
        return workspace.set_of(start) or min(
            alone, key=lambda homes: len(homes.paths(Role.BACKLOG)[0].parts)
        )
    return set_meant(workspace, start)


def plan_add(
    workspace: Workspace, homes: HomeSet, what: str | FileBlock, condition: str | None = None
) -> Plan:
    """Add a backlog entry under the next free ID. `what` is its text, or a block to take out."""
    draft = Draft(workspace, homes)
    backlog = draft.path_of(Role.BACKLOG)
    task = _taken(draft, what, backlog)
    condition = " ".join(_lines_of(condition, "The condition")) if condition and condition.strip() else None
    backlog_id = new_entry(draft, task, condition)
    summary = f"Added {backlog_id} {quoted(task.name)} to {workspace.name_of(backlog)}"
    return draft.plan("add", summary, id=backlog_id)


def plan_start(workspace: Workspace, homes: HomeSet, which: str | FileBlock) -> Plan:
    """Make an entry the mission. An unfinished mission goes back to the backlog."""
    draft = Draft(workspace, homes)
    session, slot = draft.path_of(Role.SESSION), _slot(draft, FieldName.MISSION)
    old = slot and slot.task
    if old and _names_mission(draft, which):
        return draft.plan("start", f"{quoted(old.name)} is the current mission already", id=old.id)
    block = _block(draft, which)
    listed = entry_at(draft, block)
    if listed and listed.entry.progress in CLOSED:
        raise Refusal(f"{quoted(listed.name)} is marked as {listed.entry.progress}. Reopen it first.")
    style = backlog_style(draft)  # as it is while the entry is still there to be imitated
    task = _taken(draft, block, session)
    sentences = [f"Made {quoted(task.name)} the current mission in {workspace.name_of(session)}"]
    if listed and listed.entry.condition and listed not in open_work(workspace, homes).ready:
        sentences.append(f"Its start condition, {quoted(listed.entry.condition)}, is not known to be met")
    # One that is marked as done, or whose entry never left the backlog, has no need to go back.
    is_recorded = bool(slot and old and (slot.is_closed or _open_entry(draft, old)))
    discarded: list[str] = []
    _put(draft, FieldName.MISSION, task, loses_text=is_recorded)
    if old and is_recorded:
        path = draft.record(_previous(draft, FieldName.MISSION, old), old.origin)
        sentences.append(f"The previous one is in {workspace.name_of(path)}")
    elif old:
        returned = old.id or new_entry(draft, old)
        if old.id:
            put_back(draft, old, style)
        sentences.append(f"{returned} went back to {workspace.name_of(draft.path_of(Role.BACKLOG))}")
        # Both files gain and lose, so between the two writes only the journal has this text.
        discarded = ["\n".join(old.lines)]
    return draft.plan("start", ". ".join(sentences), discarded=discarded, id=task.id)


def plan_done(
    workspace: Workspace, homes: HomeSet, which: str | FileBlock | None, note: str | None = None
) -> Plan:
    """Record the mission, or that entry, as finished today."""
    draft = Draft(workspace, homes)
    is_mission = which is None or _names_mission(draft, which)
    if which is not None and not is_mission:
        block = _block(draft, which)
        task, blocks = task_in(draft, block), [block]
    else:
        task, blocks = _finished_mission(draft)
    record = task if not task.id or id_defined_by(task.lines[0]) else task.opening_with(f"{task.id}: ")
    if note and note.strip():
        result = Task(_lines_of(note, "The note"), task.origin)
        record = record.with_details(result.as_item(f"- {draft.writes(Role.SESSION)['note']}: "))
    path = draft.record(record.as_item("- [x] "), task.origin)
    for block in blocks:
        if is_mission:
            twin = task_in(draft, block)
            draft.record(twin.as_item("- [x] "), twin.origin)
        draft.remove(*block, now_in=path)
    sentences = [f"Recorded {quoted(task.name)} as done in {workspace.name_of(path)}"]
    if is_mission:
        _put(
            draft, FieldName.MISSION, Task([draft.writes(Role.SESSION)["idle"]], task.origin), loses_text=True
        )
        if (gate := _slot(draft, FieldName.GATE)) and gate.task:
            sentences.append(f"The next gate is still {quoted(gate.task.name)}")
    return draft.plan("done", ". ".join(sentences), id=task.id)


def plan_set(workspace: Workspace, homes: HomeSet, name: FieldName, what: str | FileBlock) -> Plan:
    """Replace a field where it stands, and record its old value in the history."""
    draft = Draft(workspace, homes)
    path = draft.path_of(_role_of(name))
    task = _taken(draft, what, path)
    slot, where = _slot(draft, name), workspace.name_of(path)
    if slot and list(slot.value.lines) == list(task.lines):
        return draft.plan("set", f"The {name} in {where} is {quoted(task.name)} already", id=task.id)
    summary, old = f"Set the {name} in {where} to {quoted(task.name)}", slot and slot.task
    if old:
        recorded = draft.record(_previous(draft, name, old), old.origin)
        summary += f". The previous one is in {workspace.name_of(recorded)}"
    _put(draft, name, task, loses_text=bool(old))
    return draft.plan("set", summary, id=task.id)


def _finished_mission(draft: Draft) -> tuple[Task, list[FileBlock]]:
    """The mission, and its entry if that has stayed in the backlog."""
    slot = _slot(draft, FieldName.MISSION)
    if not slot or not slot.task:
        name = draft.workspace.name_of(draft.path_of(Role.SESSION))
        raise Refusal(f"{name} states no single current mission. Name the entry that is done, or start one.")
    twin = _open_entry(draft, slot.task)
    return slot.task, [twin] if twin else []


def _names_mission(draft: Draft, which: str | FileBlock) -> bool:
    slot = _slot(draft, FieldName.MISSION)
    if not slot or not slot.task:
        return False
    if isinstance(which, FileBlock):
        is_there = which.first <= slot.lines[-1] and slot.lines.start <= which.last
        return which.path == draft.path_of(Role.SESSION) and is_there
    return as_id(which) == plain_id(slot.task.id or "") or fold(which) == fold(slot.task.name)


def _open_entry(draft: Draft, task: Task) -> FileBlock | None:
    """The backlog's own entry for a mission that was written by hand."""
    entries = backlog_entries(draft.workspace, draft.homes) if task.id else ()
    for listed in entries:
        if plain_id(listed.entry.id or "") == plain_id(task.id or "") and listed.entry.progress not in CLOSED:
            return FileBlock(listed.path, listed.first, listed.last)
    return None


def _block(draft: Draft, which: str | FileBlock) -> FileBlock:
    """The whole entry, with any fields that stand beside it."""
    block = which if isinstance(which, FileBlock) else entry_named(draft, which)
    listed = entry_at(draft, block)
    return block._replace(last=max(block.last, listed.last)) if listed else block


def _taken(draft: Draft, what: str | FileBlock, destination: Path) -> Task:
    if isinstance(what, str):
        return Task(_lines_of(what, "The text"), File(destination))
    task = task_in(draft, what)
    draft.remove(*what, now_in=destination)
    return task


def _lines_of(text: str, subject: str) -> list[str]:
    lines = [line.rstrip() for line in split_lines(unicodedata.normalize("NFC", text).strip())]
    if control := _CONTROL.search("".join(lines)):
        raise Refusal(f"{subject} holds the character U+{ord(control.group()):04X}, which is not text.")
    if _UNCLOSED_COMMENT.search(" ".join(lines)):
        raise Refusal(f"{subject} opens a comment with `<!--` and does not close it.")
    if not lines or not plain(lines[0]):
        raise Refusal(f"{subject} is empty.")
    bullet = _BULLET.match(lines[0])
    return [lines[0][bullet.end() if bullet else 0 :], *lines[1:]]


def _role_of(name: FieldName) -> Role:
    return Role.STATUS if name is FieldName.STATUS else Role.SESSION


def _slot(draft: Draft, name: FieldName) -> Slot | None:
    file = draft.home(_role_of(name))
    if name is FieldName.STATUS:
        return status_slot(file)
    return (mission_slot if name is FieldName.MISSION else gate_slot)(file, draft.options)


def _put(draft: Draft, name: FieldName, task: Task, *, loses_text: bool = False) -> None:
    role = _role_of(name)
    if slot := _slot(draft, name):
        before = draft.home(role)
        draft.put(with_value(before, slot, task), loses_text=loses_text)
        if name is not FieldName.MISSION or _slot(draft, name):
            return
        # Under a vague label such as "Goal", the brief would not take these words for the mission.
        draft.put(with_value(before, slot, Task([draft.writes(role)["none"]], before)))
    above = _slot(draft, FieldName.MISSION) if name is FieldName.GATE else None
    draft.put(with_new_field(draft.home(role), draft.writes(role)[name], task, above))


def _previous(draft: Draft, name: FieldName, old: Task) -> list[str]:
    return old.as_item(f"- {draft.writes(_role_of(name))[f'previous-{name}']}: ")
