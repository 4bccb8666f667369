"""A file's text at one moment."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lsp_server.core.text import Span, span_of_lines, split_lines


@dataclass(frozen=True, eq=False)
class File:
    """Compared by identity: an unchanged file stays the same object, and keeps what was derived from it."""

    path: Path
    text: str = ""
    """Line endings as they were saved; no byte order mark."""
    encoding: str = "utf-8"
    bom: bool = False
    unsaved: bool = False
    """The text is an editor's, and differs from the disk's."""
    problem: str | None = None
    """Why the text could not be used, as a sentence that says what to do. The text is then empty."""
    is_guess: bool = False
    """The encoding was told from too little text to be sure of it."""

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    def span(self, first: int, last: int) -> Span:
        return span_of_lines(self.lines, first, last)
