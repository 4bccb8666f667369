"""A change to several files, as a value. `disk.writer.carry_out` is the only code that acts on one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.file import File


class Refusal(Exception):
    """The job cannot be done. The message names the cause, and suits the editor as well as the terminal.

    `in_terminal` is further advice, for wherever the `onehome` command can be run.
    """

    def __init__(self, message: str, *, in_terminal: str = "") -> None:
        super().__init__(message)
        self.in_terminal = in_terminal

    @property
    def with_commands(self) -> str:
        return f"{self} {self.in_terminal}".rstrip()


class UnsavedEdits(Refusal):
    """Saving this file would let the job go ahead."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path.name} has unsaved edits. Save it first.")
        self.path = path


class ChangedMeanwhile(Refusal):
    """Another program wrote the file after it was read. Nothing was changed, so planning again may work."""

    def __init__(self, path: Path) -> None:
        self.cause = f"Another program has just changed {path.name}."
        super().__init__(f"{self.cause} Nothing was changed. Try again once it has finished.")


class Unfinished(Refusal):
    """A part of the change is on disk. The message says where the text is, and the change can be undone."""

    def __init__(self, message: str, change_id: str) -> None:
        super().__init__(message, in_terminal=f"`onehome undo {change_id}` puts it back as it was.")
        self.change_id = change_id


class UndoRefused(Refusal):
    """That change cannot be undone. Its text can still be shown, and older changes undone."""

    def __init__(self, message: str, change_id: str) -> None:
        advice = f"`onehome log {change_id}` shows its text. `onehome undo ID` undoes any other in the log."
        super().__init__(message, in_terminal=advice)
        self.change_id = change_id


class Change(NamedTuple):
    path: Path
    before: File | None
    """What the planner read; None if there was no file."""
    after: str | None
    """The whole new text, written in the encoding of `before`; None removes the file."""
    form: File | None = None
    """For a file that is brought back: the encoding that it had."""


class Transfer(NamedTuple):
    """A file that moves byte for byte, to a path where there is nothing yet."""

    source: Path
    destination: Path


@dataclass(frozen=True)
class Plan:
    kind: str
    """`move`, `split`, …: lets a command find the latest of its kind in the journal."""
    summary: str
    """Said once it is done: `Moved 3 items to BACKLOG.md`."""
    destinations: tuple[Change, ...] = ()
    """Files that gain text. They reach the disk, and are read back, before any source is touched."""
    sources: tuple[Change, ...] = ()
    """Files that lose text, the main one first, and files whose links are updated."""
    transfers: tuple[Transfer, ...] = ()
    relies_on: tuple[File, ...] = ()
    """Unchanged files that already hold the text. They must be on disk as they were read."""
    discarded: tuple[str, ...] = ()
    """Text whose only copy will be the journal's, which then keeps it for good."""
    receipt: Mapping[str, Any] = field(default_factory=dict)
    """Plain JSON that the journal keeps for a later audit."""
    reverses: str | None = None
    """For an undo: the ID of the change that it takes back."""

    @property
    def paths(self) -> list[Path]:
        """Every file that the plan changes, the main source first."""
        changed = [change.path for change in (*self.sources, *self.destinations)]
        return changed + [path for transfer in self.transfers for path in transfer]
