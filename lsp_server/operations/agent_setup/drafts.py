"""The texts that a setup will write. Two steps may add to one file, even under two names."""

from dataclasses import dataclass, field
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.plan import Change, Refusal
from lsp_server.core.workspace import Workspace


@dataclass
class Drafts:
    workspace: Workspace
    folder: Path
    """Names are relative to it."""
    _changes: dict[Path, Change] = field(default_factory=dict)
    """By the path with its links followed."""

    def read(self, name: str) -> File | None:
        """Return the file with what has been added so far. Refuses one that cannot be read."""
        path = self.folder / name
        if change := self._changes.get(self.workspace.disk.resolve(path)):
            return File(path, change.after or "")
        file = self.workspace.disk.read(path)
        if file and file.problem:
            raise left_alone(name, file.problem)
        return file

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        self._changes[self.workspace.disk.resolve(path)] = Change(path, self.workspace.disk.read(path), text)

    def changes(self) -> tuple[Change, ...]:
        return tuple(self._changes.values())


def left_alone(name: str, cause: str) -> Refusal:
    """Return the refusal for a file that is not understood."""
    return Refusal(f"{name} was left alone, and nothing was changed. {cause}")
