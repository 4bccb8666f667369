"""Plan the reversal of a journalled change, and notice one that a crash cut short."""

import contextlib
from pathlib import Path

from lsp_server.core.plan import Change, Plan, Refusal, Transfer
from lsp_server.core.text import same_lines
from lsp_server.core.workspace import Workspace
from lsp_server.disk import journal
from lsp_server.disk.atomic import digest_at, holds, remove_temporaries
from lsp_server.disk.journal import EntryState, JournalEntry
from lsp_server.disk.reading import read_file, real_path
from lsp_server.disk.writer import bytes_after, bytes_before, has_gained, remove_if_empty, whereabouts
from lsp_server.markdown.reversal import reverse

_UNDID, _REDID = "Undid: ", "Redid: "


def plan_undo(entry: JournalEntry, workspace: Workspace, *, in_editor: bool) -> Plan:
    """The same protocol backwards: the old sources regain the text before the old destinations lose it."""
    regaining, in_buffers, relies_on = [], [], []
    for change in entry.plan.sources:
        back, saved = _reversed(change, workspace), read_file(change.path)
        if saved and _reversed_text(change, saved.text) == saved.text:
            if not in_editor:
                _ensure_no_unseen_buffer(entry, change)
            relies_on.append(saved)
            in_buffers += [back] if back else []
        elif back:
            regaining.append(back)
        elif change.before and workspace.disk.read(change.path):  # only the buffer has the text again
            relies_on.append(workspace.file(change.path))
        else:
            name = workspace.name_of(change.path)
            raise Refusal(f"{name} has been removed or renamed since.")
    losing = [back for change in entry.plan.destinations if (back := _reversed(change, workspace))]
    transfers, copies = _transfers_back(entry, workspace)
    return Plan(
        kind="undo",
        summary=_summary(entry, workspace),
        destinations=tuple(regaining),
        sources=(*in_buffers, *losing, *copies),
        transfers=tuple(transfers),
        relies_on=tuple(relies_on),
        reverses=entry.id,
    )


def interruptions(root: Path) -> list[str]:
    """Settle the changes that a crash cut short, and describe each that was left half done, once."""
    if not any(journal.entries(root, EntryState.STARTED)):
        return []
    # While another process holds the lock, a started entry is simply its work in progress.
    with contextlib.suppress(Refusal, OSError), journal.locked():
        return recover(root)
    return []


def recover(root: Path) -> list[str]:
    """As `interruptions`, for a caller that holds the lock."""
    reports = []
    for entry in list(journal.entries(root, EntryState.STARTED)):
        try:
            state = _progress_of(entry)
        except Refusal as refusal:  # an entry that cannot be read must not stop every later change
            reports.append(str(refusal))
            journal.mark(entry, EntryState.INTERRUPTED)
            continue
        for folder in {real_path(path).parent for path in entry.plan.paths}:
            remove_temporaries(folder)
        remove_if_empty(entry.new_folders)
        if state is EntryState.INTERRUPTED:
            where = whereabouts(entry.plan, lambda path: path.name)
            reports.append(
                f"Change {entry.id} was interrupted ({entry.plan.summary}). {where} "
                "Undo it, or repeat it to finish it."
            )
        if state is EntryState.DONE:
            journal.finish(entry)
        else:
            journal.mark(entry, state)
    return reports


def _progress_of(entry: JournalEntry) -> EntryState:
    changes = (*entry.plan.destinations, *entry.plan.sources)
    moved = [
        (digest_at(source), digest_at(target), digest) for (source, target), digest in entry.digests.items()
    ]
    if all(holds(each.path, bytes_after(each)) for each in changes) and all(
        (source, target) == (None, digest) for source, target, digest in moved
    ):
        return EntryState.DONE
    on_disk = [
        each for each in changes if each.path not in entry.edited_buffers or not entry.plan.destinations
    ]
    if all(holds(each.path, bytes_before(each)) for each in on_disk) and all(
        (source, target) == (digest, None) for source, target, digest in moved
    ):
        return EntryState.UNDONE
    return EntryState.INTERRUPTED


def _summary(entry: JournalEntry, workspace: Workspace) -> str:
    plan = entry.plan
    if plan.kind == "undo" and plan.summary.startswith(_UNDID):
        return _REDID + plan.summary.removeprefix(_UNDID)
    summary = _UNDID + plan.summary.removeprefix(_REDID)
    overwritten = [workspace.name_of(each.path) for each in plan.destinations if not has_gained(each)]
    if overwritten and entry.state is EntryState.DONE:
        return f"{summary.removesuffix('.')} ({', '.join(overwritten)} no longer had all of the text)"
    return summary


def _ensure_no_unseen_buffer(entry: JournalEntry, change: Change) -> None:
    """An editor elsewhere may hold the source without the text. Saving it after an undo would lose that."""
    if entry.state is EntryState.DONE and change.path in entry.edited_buffers:
        raise Refusal(
            f"It was made in an editor, and {change.path.name} has not been saved with it. "
            "Save it first, or undo from the editor."
        )


def _reversed(change: Change, workspace: Workspace) -> Change | None:
    """None if the file shows nothing of the change."""
    current, name = workspace.disk.read(change.path), workspace.name_of(change.path)
    if current is None:
        removed = change.before if change.after is None else None
        return Change(change.path, None, removed.text, removed) if removed else None
    if current.problem:
        raise Refusal(f"{name} cannot be read. {current.problem}")
    text = _reversed_text(change, current.text)
    if text is None:
        raise Refusal(f"{name} has been edited at the same place since, and that work would be lost.")
    if change.before is None and not text.strip():
        return Change(change.path, current, None)
    return None if text == current.text else Change(change.path, current, text)


def _reversed_text(change: Change, current: str) -> str | None:
    before = change.before.text if change.before else ""
    if change.after is None:
        return current if same_lines(current, before) else None
    return reverse(change, current)


def _transfers_back(entry: JournalEntry, workspace: Workspace) -> tuple[list[Transfer], list[Change]]:
    back, copies = [], []
    for (source, destination), digest in entry.digests.items():
        here, there = digest_at(source), digest_at(destination)
        if here == digest:  # an interrupted move never removed it
            copy = workspace.disk.read(destination) if there == digest else None
            copies += [Change(destination, copy, None)] if copy and not copy.problem else []
        elif there == digest:
            back.append(Transfer(destination, source))
        else:
            raise Refusal(f"{destination} has changed since, and that work would be lost.")
    return back, copies
