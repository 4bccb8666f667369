"""The write protocol. At any instant the text is on disk at least once."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Protocol

from lsp_server.core.plan import Change, Plan, Refusal, Transfer
from lsp_server.core.workspace import Workspace
from lsp_server.disk import journal
from lsp_server.disk.atomic import copy_file, digest_of, holds, remove_file, replace_file
from lsp_server.disk.encoding import encode
from lsp_server.disk.guards import ensure_on_disk, ensure_possible
from lsp_server.disk.journal import EntryState, JournalEntry


class Editor(Protocol):
    def shows(self, path: Path) -> bool:
        """Whether the file's current text is a buffer's."""

    def edit(self, change: Change) -> None:
        """Change the buffer, provided it is as the planner read it. Raises `Refusal` otherwise."""


def carry_out(plan: Plan, workspace: Workspace, editor: Editor | None = None) -> JournalEntry:
    """Journal the plan, write its destinations, and only then take the text from its sources.

    The caller holds `journal.locked()`. A failure raises `Refusal`, and leaves either nothing changed or the
    text in both places.
    """
    buffers = [
        each.path for each in plan.sources if editor and each.after is not None and editor.shows(each.path)
    ]
    ensure_possible(plan, workspace, buffers)
    digests = {transfer: digest_of(transfer.source) or "" for transfer in plan.transfers}
    entry = journal.begin(plan, workspace.root, digests, _missing_folders(plan), buffers)
    touched_editor = False
    try:
        _write_destinations(plan, digests)
        for change in plan.sources:
            _ensure_arrived(plan)
            if editor and change.path in buffers:
                touched_editor = True
                editor.edit(change)
            else:
                _write(change)
        for transfer, digest in digests.items():
            remove_file(transfer.source, digest)
    except (Refusal, OSError) as failure:
        # An edit that timed out may still be applied, so nothing is taken back after one was sent.
        raise _after(failure, entry, rolled_back=not touched_editor and _roll_back(entry)) from failure
    _remove_emptied_runtime_folders(plan)
    with contextlib.suppress(OSError):  # the next run settles it
        entry = journal.mark(entry, EntryState.DONE)
        journal.evict_old()
    return entry


def bytes_before(change: Change) -> bytes | None:
    return encode(change.before.text, change.before) if change.before else None


def bytes_after(change: Change) -> bytes | None:
    return None if change.after is None else encode(change.after, change.before or change.form)


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(set(folders), reverse=True):
        with contextlib.suppress(OSError):
            folder.rmdir()


def _write_destinations(plan: Plan, digests: Mapping[Transfer, str]) -> None:
    # Text from a private file must not become readable to others by moving to a new one.
    source = plan.sources[0].path if plan.sources else None
    mode = source.stat().st_mode & 0o666 | 0o600 if source and source.exists() else 0o666
    for change in plan.destinations:
        _write(change, mode)
    for transfer, digest in digests.items():
        copy_file(transfer.source, transfer.destination, digest)


def _ensure_arrived(plan: Plan) -> None:
    for change in plan.destinations:
        if not holds(change.path, bytes_after(change)):
            raise Refusal(f"Another program has just changed {change.path.name}. Try again.")
    for file in plan.relies_on:
        ensure_on_disk(file)


def _write(change: Change, new_mode: int = 0o666) -> None:
    _replace(change.path, bytes_before(change), bytes_after(change), new_mode)


def _replace(path: Path, old: bytes | None, new: bytes | None, new_mode: int = 0o666) -> None:
    if new is not None:
        replace_file(path, old, new, new_mode)
    elif old is not None:
        remove_file(path, hashlib.sha256(old).hexdigest())


def _roll_back(entry: JournalEntry) -> bool:
    """Put back what was written, sources first. False if a source may no longer hold the text."""
    try:
        for change in entry.plan.sources:
            if change.path in entry.edited_buffers or holds(change.path, bytes_before(change)):
                continue
            _replace(change.path, bytes_after(change), bytes_before(change))
        if any(digest_of(transfer.source) != digest for transfer, digest in entry.digests.items()):
            return False
        for change in entry.plan.destinations:
            if holds(change.path, bytes_after(change)):
                _replace(change.path, bytes_after(change), bytes_before(change))
        for transfer, digest in entry.digests.items():
            if digest_of(transfer.destination) == digest:
                transfer.destination.unlink()
    except (Refusal, OSError):
        return False
    remove_if_empty(entry.new_folders)
    return True


def _after(failure: Refusal | OSError, entry: JournalEntry, *, rolled_back: bool) -> Refusal:
    cause = str(failure)
    if isinstance(failure, OSError):
        cause = f"{Path(failure.filename or 'A file').name} could not be written: {failure.strerror}."
    with contextlib.suppress(OSError):
        journal.mark(entry, EntryState.UNDONE if rolled_back else EntryState.INTERRUPTED)
    if rolled_back:
        return Refusal(f"{cause} The text is where it was.")
    return Refusal(
        f"{cause} Nothing is lost, but the text may be in both places: a retry adds no second copy."
    )


def _missing_folders(plan: Plan) -> list[Path]:
    new = [change.path for change in plan.destinations] + [
        transfer.destination for transfer in plan.transfers
    ]
    return sorted({folder for path in new for folder in path.parents if not os.path.lexists(folder)})


def _remove_emptied_runtime_folders(plan: Plan) -> None:
    gone = [each.path for each in plan.sources if each.after is None] + [
        each.source for each in plan.transfers
    ]
    remove_if_empty(folder for path in gone for folder in path.parents if ".apc" in folder.parent.parts)
