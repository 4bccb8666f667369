"""The record of every change, private to the user, from which it can be undone.

An entry is the file `<number>.<state>.jsonl`: one line of header, which is cheap to read, and one of body.
Its state changes by a rename, so an entry is written once and is never half updated.
"""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from lsp_server.core.file import File
from lsp_server.core.plan import Change, Plan, Refusal, Transfer
from lsp_server.disk.atomic import remove_temporaries, replace_file, sync_folder
from lsp_server.disk.reading import real_path
from lsp_server.disk.sharing import remove, rename

FORMAT_VERSION = 1
MOST_ENTRIES = 200
MOST_BYTES = 50 * 1024 * 1024
_SHORTEST_ID = 4
_SECONDS_UNNOTICED = 2
_HEADER_KEYS = {"version", "root", "kind", "summary", "source", "keep"}
_BODY_KEYS = {"destinations", "sources", "transfers", "discarded", "receipt", "new_folders", "edited_buffers"}


class EntryState(StrEnum):
    STARTED = "started"
    INTERRUPTED = "interrupted"
    """Stopped half way, and the user has been told."""
    DONE = "done"
    UNDONE = "undone"


@dataclass(frozen=True)
class JournalEntry:
    path: Path
    header: Mapping[str, Any]

    @property
    def number(self) -> str:
        """The time in nanoseconds, which orders the entries."""
        return self.path.name.partition(".")[0]

    @property
    def id(self) -> str:
        """Short enough to type, and unlike those of its neighbours."""
        return hashlib.sha256(self.number.encode()).hexdigest()[:8]

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(int(self.number) // 10**9).astimezone()

    @property
    def state(self) -> EntryState:
        return EntryState(self.path.suffixes[0][1:])

    @property
    def root(self) -> Path:
        return Path(self.header["root"])

    @cached_property
    def body(self) -> Mapping[str, Any]:
        if self.header["version"] > FORMAT_VERSION:
            raise Refusal(f"{self.path} was written by a newer onehome. Upgrade to use it.")
        try:
            body: dict[str, Any] = json.loads(self.path.read_bytes().partition(b"\n")[2])
        except ValueError:
            body = {}
        if not isinstance(body, dict) or not body.keys() >= _BODY_KEYS:
            raise Refusal(f"The journal entry {self.path} is damaged.")
        return body

    @cached_property
    def plan(self) -> Plan:
        return Plan(
            kind=self.header["kind"],
            summary=self.header["summary"],
            destinations=tuple(map(_read_change, self.body["destinations"])),
            sources=tuple(map(_read_change, self.body["sources"])),
            transfers=tuple(self.digests),
            discarded=tuple(self.body["discarded"]),
            receipt=self.body["receipt"],
            reverses=self.header.get("reverses"),
        )

    @cached_property
    def digests(self) -> dict[Transfer, str]:
        transfers = self.body["transfers"]
        return {Transfer(Path(each["from"]), Path(each["to"])): each["sha256"] for each in transfers}

    @property
    def new_folders(self) -> list[Path]:
        return [Path(folder) for folder in self.body["new_folders"]]

    @property
    def edited_buffers(self) -> list[Path]:
        """The sources that were changed in an editor rather than on disk."""
        return [Path(path) for path in self.body["edited_buffers"]]


def journal_folder() -> Path:
    if chosen := os.environ.get("ONEHOME_STATE_DIR"):
        return Path(chosen, "journal")
    from platformdirs import user_state_path  # slow to load

    return user_state_path("onehome", appauthor=False) / "journal"


@contextlib.contextmanager
def locked(on_wait: Callable[[], None] | None = None) -> Iterator[None]:
    """One writer at a time, across processes. The system frees the lock if its holder dies.

    With `on_wait` this waits its turn, and calls that if it takes long. Without, a held lock is a `Refusal`.
    """
    from filelock import FileLock, Timeout  # slow to load

    folder = journal_folder()
    lock = FileLock(folder / "lock")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=_SECONDS_UNNOTICED if on_wait else 0)
        except Timeout:
            if on_wait is None:
                raise Refusal("Another onehome is in the middle of a change.") from None
            on_wait()
            lock.acquire()
    except OSError as error:
        raise _unwritable(error) from None
    try:
        remove_temporaries(folder)
        yield
    finally:
        lock.release()


def history_root(root: Path, path: Path) -> Path:
    """The folder whose history a path belongs to: a git worktree inside the workspace, or else its root."""
    worktree = _worktree_of(real_path(path))
    return worktree if worktree and worktree.is_relative_to(real_path(root)) else root


def latest(root: Path, kind: str | None = None) -> JournalEntry | None:
    """The newest change in this workspace that has not been undone."""
    for entry in entries(root):
        wanted = entry.header["kind"] == kind if kind else entry.header["kind"] != "undo"
        if wanted and entry.state is not EntryState.UNDONE:
            return entry
    return None


def find(root: Path, change_id: str) -> JournalEntry:
    """The change in or below this workspace whose ID begins so."""
    found = [entry for entry in _in_or_below(root) if entry.id.startswith(change_id.lower())]
    if len(change_id) < _SHORTEST_ID or len(found) > 1:
        raise Refusal(f"`{change_id}` is too short to name one change. Give its whole ID.")
    if not found:
        raise Refusal(f"The history of this workspace has no change `{change_id}`.")
    return found[0]


def entries(root: Path, state: EntryState | None = None) -> Iterator[JournalEntry]:
    """This workspace's, newest first. A git worktree inside it has a history of its own."""
    own = _worktree_of(real_path(root))
    for entry in _in_or_below(root, state):
        # Older entries do not name their worktree.
        theirs = entry.header.get("worktree") or _worktree_of(Path(entry.header["source"]))
        if not (own and theirs and own in Path(theirs).parents):
            yield entry


def begin(
    plan: Plan,
    root: Path,
    digests: Mapping[Transfer, str],
    new_folders: Sequence[Path],
    buffers: Sequence[Path],
) -> JournalEntry:
    """Put the plan and all its text on disk. The caller holds the lock."""
    source = real_path(next(iter(plan.paths), root))
    worktree = _worktree_of(source if source.is_relative_to(real_path(root)) else real_path(root))
    header = {
        "version": FORMAT_VERSION,
        "root": str(root),
        "kind": plan.kind,
        "summary": plan.summary,
        "source": str(source),
        "keep": bool(plan.discarded),
        "worktree": worktree and str(worktree),
        "reverses": plan.reverses,
    }
    body = {
        "destinations": [_written_change(change) for change in plan.destinations],
        "sources": [_written_change(change) for change in plan.sources],
        "transfers": [
            {"from": str(source), "to": str(destination), "sha256": digest}
            for (source, destination), digest in digests.items()
        ],
        "discarded": plan.discarded,
        "receipt": plan.receipt,
        "new_folders": [str(folder) for folder in new_folders],
        "edited_buffers": [str(path) for path in buffers],
    }
    # Numbers must rise even if the clock is set back.
    newest = next((int(entry.number) for entry in _all()), 0)
    path = journal_folder() / f"{max(time.time_ns(), newest + 1):020}.{EntryState.STARTED}.jsonl"
    # Readable as it is, Hangul included. A lone surrogate becomes the JSON escape for itself.
    lines = "".join(json.dumps(part, ensure_ascii=False) + "\n" for part in (header, body))
    try:
        replace_file(path, None, lines.encode(errors="backslashreplace"), new_mode=0o600)
    except OSError as error:
        raise _unwritable(error) from None
    return JournalEntry(path, header)


def mark(entry: JournalEntry, state: EntryState) -> JournalEntry:
    renamed = entry.path.with_name(f"{entry.number}.{state}.jsonl")
    rename(entry.path, renamed)
    sync_folder(renamed.parent)
    return replace(entry, path=renamed)


def finish(entry: JournalEntry) -> JournalEntry:
    """Mark a change as done. An undo marks its change as undone, and the undo of an undo as done again."""
    reverses, state = entry.header.get("reverses"), EntryState.UNDONE
    for earlier in _all() if reverses else ():
        if earlier.id == reverses:
            mark(earlier, state)
            reverses = earlier.header.get("reverses")
            state = EntryState.DONE if state is EntryState.UNDONE else EntryState.UNDONE
    return mark(entry, EntryState.DONE)


def forget(entry: JournalEntry) -> None:
    """Remove the entry of a change that has left no trace on disk."""
    with contextlib.suppress(OSError):  # the next run settles it
        remove(entry.path)


def evict_old() -> None:
    """Keep the journal bounded. Discarded text, unfinished changes and the newest entry always stay."""
    finished = (entry for entry in _all() if entry.state in (EntryState.DONE, EntryState.UNDONE))
    ours = (
        entry for entry in finished if entry.header["version"] <= FORMAT_VERSION and not entry.header["keep"]
    )
    size = 0
    for count, entry in enumerate(ours):
        size += entry.path.stat().st_size
        if count and (count >= MOST_ENTRIES or size > MOST_BYTES):
            remove(entry.path)


def _in_or_below(root: Path, state: EntryState | None = None) -> Iterator[JournalEntry]:
    root = real_path(root)
    for entry in _all(state):
        if real_path(entry.root) == root or Path(entry.header["source"]).is_relative_to(root):
            yield entry


def _worktree_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def _all(state: EntryState | None = None) -> Iterator[JournalEntry]:
    states = [state] if state else EntryState
    try:
        paths = [path for each in states for path in journal_folder().glob(f"[0-9]*.{each}.jsonl")]
    except OSError:
        return
    for path in sorted(paths, reverse=True):
        try:
            with path.open("rb") as stream:
                header = json.loads(stream.readline())
        except (OSError, ValueError):
            continue
        if (
            isinstance(header, dict)
            and header.keys() >= _HEADER_KEYS
            and path.name.partition(".")[0].isdecimal()
        ):
            yield JournalEntry(path, header)


def _written_change(change: Change) -> dict[str, Any]:
    form = change.before or change.form or File(change.path)
    return {
        "path": str(change.path),
        "before": change.before.text if change.before else None,
        "after": change.after,
        "encoding": form.encoding,
        "bom": form.bom,
    }


def _read_change(stored: Mapping[str, Any]) -> Change:
    form = File(Path(stored["path"]), stored["before"] or "", stored["encoding"], stored["bom"])
    return Change(form.path, None if stored["before"] is None else form, stored["after"], form)


def _unwritable(error: OSError) -> Refusal:
    return Refusal(
        f"Nothing was changed, because the journal in {journal_folder()} cannot be written: "
        f"{error.strerror}. Set ONEHOME_STATE_DIR to a folder that can."
    )
