"""Reverse a journalled change, and notice one that a crash cut short."""

import contextlib
from pathlib import Path

from lsp_server.core.plan import Change, Plan, Refusal, Transfer
from lsp_server.core.reversal import reverse
from lsp_server.core.text import same_lines
from lsp_server.core.workspace import Workspace
from lsp_server.disk import journal
from lsp_server.disk.atomic import digest_of, holds
from lsp_server.disk.journal import EntryState, JournalEntry
from lsp_server.disk.reading import read_file
from lsp_server.disk.writer import Editor, bytes_after, bytes_before, carry_out, remove_if_empty


def undo(workspace: Workspace, editor: Editor | None = None, only: str | None = None) -> str:
    """Reverse the latest change in the workspace, or `only` that one. Returns what to tell the user."""
    standing = (each for each in journal.entries(workspace.root) if each.state is not EntryState.UNDONE)
    entry = (
        next((each for each in standing if each.id == only), None) if only else journal.latest(workspace.root)
    )
    if entry is None:
        raise Refusal(
            "That has been undone already." if only else "There is nothing to undo in this workspace."
        )
    plan = _plan_undo(entry, workspace, editor)
    carry_out(plan, workspace, editor)
    with contextlib.suppress(FileNotFoundError):  # evicted in the meantime
        journal.mark(entry, EntryState.UNDONE)
    remove_if_empty(entry.new_folders)
    return plan.summary


def interruptions(root: Path) -> list[str]:
    """Settle the changes that a crash cut short, and describe each that was left half done, once."""
    if not any(journal.entries(root, EntryState.STARTED)):
        return []
    # While another process holds the lock, a started entry is simply its work in progress.
    with contextlib.suppress(Refusal, OSError), journal.locked(patience=0):
        return recover(root)
    return []


def recover(root: Path) -> list[str]:
    """As `interruptions`, for a caller that holds the lock."""
    reports = []
    for entry in list(journal.entries(root, EntryState.STARTED)):
        state = _progress_of(entry)
        if state is EntryState.INTERRUPTED:
            reports.append(
                f"A change was interrupted ({entry.plan.summary}). Nothing is lost, but the text may be "
                "in both places. Repeat it to finish it, or run `onehome undo`."
            )
        journal.mark(entry, state)
    return reports


def _progress_of(entry: JournalEntry) -> EntryState:
    changes = (*entry.plan.destinations, *entry.plan.sources)
    moved = [
        (digest_of(source), digest_of(target), digest) for (source, target), digest in entry.digests.items()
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


def _plan_undo(entry: JournalEntry, workspace: Workspace, editor: Editor | None) -> Plan:
    """The same protocol backwards: the old sources regain the text before the old destinations lose it."""
    regaining, in_buffers, relies_on = [], [], []
    for change in entry.plan.sources:
        back, saved = _reversed(change, workspace), read_file(change.path)
        disk_has_it = saved is not None and _reversed_text(change, saved.text) == saved.text
        if disk_has_it and saved:
            _ensure_no_unseen_buffer(entry, change, editor)
            relies_on.append(saved)
            in_buffers += [back] if back else []
        elif back:
            regaining.append(back)
        elif change.before:  # only the buffer has the text again
            relies_on.append(workspace.file(change.path))
    losing = [back for change in entry.plan.destinations if (back := _reversed(change, workspace))]
    transfers, copies = _transfers_back(entry, workspace)
    return Plan(
        kind="undo",
        summary=f"Undid: {entry.plan.summary}",
        destinations=tuple(regaining),
        sources=(*in_buffers, *losing, *copies),
        transfers=tuple(transfers),
        relies_on=tuple(relies_on),
    )


def _ensure_no_unseen_buffer(entry: JournalEntry, change: Change, editor: Editor | None) -> None:
    """An editor elsewhere may hold the source without the text. Saving it after an undo would lose that."""
    if editor is None and entry.state is EntryState.DONE and change.path in entry.edited_buffers:
        raise Refusal(
            f"That change was made in an editor, and {change.path.name} has not been saved with it. "
            "Save it first, or undo from the editor."
        )


def _reversed(change: Change, workspace: Workspace) -> Change | None:
    """None if the file is as it was before the change."""
    current, name = workspace.disk.read(change.path), workspace.name_of(change.path)
    if current is None:
        was_there = change.before is not None
        if was_there and change.after is not None:
            raise Refusal(f"{name} has been removed or renamed since, so nothing was undone.")
        return Change(change.path, None, change.before.text, change.before) if change.before else None
    if current.problem:
        raise Refusal(f"Nothing was undone, because {name} cannot be read. {current.problem}")
    text = _reversed_text(change, current.text)
    if text is None:
        raise Refusal(
            f"{name} has been edited at the same place since. Nothing was undone, to keep that work."
        )
    if change.before is None and not text.strip():
        return Change(change.path, current, None)
    return None if text == current.text else Change(change.path, current, text)


def _reversed_text(change: Change, current: str) -> str | None:
    before = change.before.text if change.before else ""
    if change.after is None:
        return current if same_lines(current, before) else None
    return reverse(before, change.after, current)


def _transfers_back(entry: JournalEntry, workspace: Workspace) -> tuple[list[Transfer], list[Change]]:
    back, copies = [], []
    for (source, destination), digest in entry.digests.items():
        here, there = digest_of(source), digest_of(destination)
        if here == digest:  # an interrupted move never removed it
            copy = workspace.disk.read(destination) if there == digest else None
            copies += [Change(destination, copy, None)] if copy and not copy.problem else []
        elif there == digest:
            back.append(Transfer(destination, source))
        else:
            raise Refusal(f"{destination} has changed since. Nothing was undone, to keep that work.")
    return back, copies
