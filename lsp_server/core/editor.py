"""What the writer needs from an editor, whose buffers it changes in place of the files."""

from enum import Enum, auto
from pathlib import Path
from typing import Protocol

from lsp_server.core.plan import Change


class Saving(Enum):
    """What became of a buffer after its edit."""

    SAVED = auto()
    LEFT_TO_USER = auto()
    FAILED = auto()
    IN_CONFLICT = auto()
    """The file on disk is newer than the buffer."""


class Editor(Protocol):
    def shows(self, path: Path) -> bool:
        """Whether the file's current text is a buffer's."""

    def edit(self, change: Change) -> Saving:
        """Change the buffer, provided it is as the planner read it. Raises `Refusal` otherwise."""
