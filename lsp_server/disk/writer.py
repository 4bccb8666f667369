"""The write protocol. At any instant the text is on disk at least once."""

import contextlib
import hashlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.editor import Editor, Saving
from lsp_server.core.plan import Change, ChangedMeanwhile, Plan, Refusal, Transfer, Unfinished
from lsp_server.core.workspace import Workspace
from lsp_server.disk import journal
from lsp_server.disk.atomic import begins_with, copy_file, digest_at, holds, remove_file, replace_file
from lsp_server.disk.encoding import encode
from lsp_server.disk.guards import ensure_possible
from lsp_server.disk.journal import EntryState, JournalEntry
from lsp_server.disk.reading import read_file
from lsp_server.disk.sharing import remove
from lsp_server.markdown.reversal import has_added_lines, removed_lines_in


class Written(NamedTuple):
    entry: JournalEntry
    unsaved: list[Path]
    """The sources that have lost the text in an editor, and keep it on disk until the user saves them."""


def carry_out(plan: Plan, workspace: Workspace, editor: Editor | None = None) -> Written:
    """Journal the plan, write its destinations, take the text from its sources, and look at the result.

    The caller holds `journal.locked()`. Raises `Unfinished` if a part of the change stays on disk, and
    another `Refusal` if none does.
    """
    buffers = [
        each.path for each in plan.sources if editor and each.after is not None and editor.shows(each.path)
    ]
    ensure_possible(plan, workspace, buffers)
    digests = {transfer: digest_at(transfer.source) or "" for transfer in plan.transfers}
    entry = journal.begin(plan, workspace.root, digests, _missing_folders(plan), buffers)
    savings: dict[Path, Saving] = {}
    written: list[Change] = []
    try:
        _write_destinations(plan, digests)
        for change in plan.sources:
            _ensure_arrived(_holders(plan))
            if editor and change.path in buffers:
                savings[change.path] = Saving.FAILED  # an edit that times out may still be applied
                savings[change.path] = editor.edit(change)
            else:
                _write(change)
                written.append(change)
        for transfer, digest in digests.items():
            remove_file(transfer.source, digest)
        _ensure_arrived(plan.destinations)
    except (Refusal, OSError) as failure:
        if savings or not _roll_back(entry, written):
            with contextlib.suppress(OSError):
                journal.mark(entry, EntryState.INTERRUPTED)
            raise Unfinished(
                f"{_cause(failure)} {whereabouts(plan, workspace.name_of)}", entry.id
            ) from failure
        journal.forget(entry)
        if isinstance(failure, ChangedMeanwhile):
            raise
        raise Refusal(f"{_cause(failure)} The text is where it was.") from failure
    _remove_emptied_folders(plan, workspace)
    with contextlib.suppress(OSError):  # the next run settles it
        entry = journal.finish(entry)
        journal.evict_old()
    return Written(entry, _inspect(plan, workspace, savings, entry.id))


def bytes_before(change: Change) -> bytes | None:
    return encode(change.before.text, change.before) if change.before else None


def bytes_after(change: Change) -> bytes | None:
    return None if change.after is None else encode(change.after, change.before or change.form)


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(set(folders), reverse=True):
        with contextlib.suppress(OSError):
            folder.rmdir()


def has_gained(change: Change) -> bool:
    """Whether the file on disk has all that the change adds to it."""
    if change.after is not None and begins_with(change.path, bytes_after(change) or b""):
        return True
    now = read_file(change.path)
    return now is not None and has_added_lines(change, now.text)


def whereabouts(plan: Plan, name_of: Callable[[Path], str]) -> str:
    """A sentence on which files have the plan's text now."""
    counts = {each.path: _lines_kept(each) for each in plan.sources}
    old = [path for path, (kept, removed) in counts.items() if kept or not removed]
    old += [each.source for each in plan.transfers if each.source.exists()]
    new = [each.path for each in _holders(plan) if has_gained(each) and each.path not in old]
    new += [each.destination for each in plan.transfers if each.destination.exists()]
    was, now = (", ".join(map(name_of, paths)) for paths in (old, new))
    if old and new:
        return f"On disk the text is in both places: {was} and {now}."
    if old:
        return f"On disk the text is still in {was}."
    if new and not all(map(has_gained, plan.destinations)):
        return f"Part of the text is in {now}, and the rest only in the journal."
    return f"The text is now only in {now or 'the journal'}."


def _holders(plan: Plan) -> list[Change]:
    """The files that must have the text before a source loses it, each as the change that it must show."""
    return [*plan.destinations, *(Change(file.path, None, file.text, file) for file in plan.relies_on)]


def _lines_kept(change: Change) -> tuple[int, int]:
    """How many of the lines that the change removes are in the file on disk, and how many there are."""
    if holds(change.path, bytes_after(change)):
        return 0, 1  # the usual case, which needs no parsing
    now = read_file(change.path)
    return removed_lines_in(change, now.text if now else "")


def _write_destinations(plan: Plan, digests: Mapping[Transfer, str]) -> None:
    # Text from a private file must not become readable to others by moving to a new one.
    source = plan.sources[0].path if plan.sources else None
    mode = source.stat().st_mode & 0o666 | 0o600 if source and source.exists() else 0o666
    for change in plan.destinations:
        _write(change, mode)
    for transfer, digest in digests.items():
        copy_file(transfer.source, transfer.destination, digest)


def _ensure_arrived(changes: Sequence[Change]) -> None:
    for change in changes:
        if not has_gained(change):
            raise ChangedMeanwhile(change.path)


def _write(change: Change, new_mode: int = 0o666) -> None:
    _replace(change.path, bytes_before(change), bytes_after(change), new_mode)


def _replace(path: Path, old: bytes | None, new: bytes | None, new_mode: int = 0o666) -> None:
    if new is not None:
        replace_file(path, old, new, new_mode)
    elif old is not None:
        remove_file(path, hashlib.sha256(old).hexdigest())


def _roll_back(entry: JournalEntry, written: Sequence[Change]) -> bool:
    """Put back what was written, sources first. False if a part of the change has to stay."""
    try:
        for change in written:
            _replace(change.path, bytes_after(change), bytes_before(change))
        # A destination gives the text up only if its source is seen to have it.
        counts = [_lines_kept(each) for each in entry.plan.sources if each.path not in entry.edited_buffers]
        if any(kept < removed for kept, removed in counts) or any(
            digest_at(transfer.source) != digest for transfer, digest in entry.digests.items()
        ):
            return False
        for change in entry.plan.destinations:
            if not holds(change.path, bytes_before(change)) and has_gained(change):
                _replace(change.path, bytes_after(change), bytes_before(change))
        for transfer, digest in entry.digests.items():
            if digest_at(transfer.destination) == digest:
                remove(transfer.destination)
    except (Refusal, OSError):
        return False
    remove_if_empty(entry.new_folders)
    return True


def _inspect(plan: Plan, workspace: Workspace, savings: Mapping[Path, Saving], change_id: str) -> list[Path]:
    """Raise `Unfinished` unless the disk shows the change. Return the sources that only await a save."""
    for change in plan.destinations:
        if not has_gained(change):
            cause = f"Another program has overwritten {workspace.name_of(change.path)}."
            raise Unfinished(f"{cause} {whereabouts(plan, workspace.name_of)}", change_id)
    unsaved = []
    for change in plan.sources:
        saving, name = savings.get(change.path, Saving.SAVED), workspace.name_of(change.path)
        kept, removed = _lines_kept(change)
        if saving is Saving.SAVED and not 0 < removed == kept:
            continue  # a line or two that another program repeats is no older copy
        if not kept and (removed or plan.reverses):
            continue  # the text was only ever in the buffer, or the disk never lost it
        if saving is Saving.LEFT_TO_USER:
            unsaved.append(change.path)
            continue
        cause, advice = {
            Saving.SAVED: (f"Another program has written its older copy of {name} back.", ""),
            Saving.FAILED: (f"The editor has not saved {name}.", " Save it to finish."),
            Saving.IN_CONFLICT: (
                f"{name} is not saved, because another program has changed it on disk.",
                " Compare the two versions before you save: overwriting would lose what that program wrote.",
            ),
        }[saving]
        raise Unfinished(f"{cause} {whereabouts(plan, workspace.name_of)}{advice}", change_id)
    return unsaved


def _cause(failure: Refusal | OSError) -> str:
    if isinstance(failure, OSError):
        return f"{Path(failure.filename or 'A file').name} could not be written: {failure.strerror}."
    return failure.cause if isinstance(failure, ChangedMeanwhile) else str(failure)


def _missing_folders(plan: Plan) -> list[Path]:
    new = [change.path for change in plan.destinations] + [
        transfer.destination for transfer in plan.transfers
    ]
    return sorted({folder for path in new for folder in path.parents if not os.path.lexists(folder)})


def _remove_emptied_folders(plan: Plan, workspace: Workspace) -> None:
    """Those of runtime files under .apc/, and those that the change which is undone had created."""
    gone = [each.path for each in plan.sources if each.after is None] + [
        each.source for each in plan.transfers
    ]
    remove_if_empty(folder for path in gone for folder in path.parents if ".apc" in folder.parent.parts)
    if plan.reverses:
        remove_if_empty(journal.find(workspace.root, plan.reverses).new_folders)
