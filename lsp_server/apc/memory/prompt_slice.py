"""A routine's memory, and the part of it that APX puts in the prompt."""

from pathlib import Path
from typing import NamedTuple

from lsp_server.apc import javascript
from lsp_server.core.data import bundled
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.text import split_lines
from lsp_server.core.workspace import Ends, Workspace

_MOST_DROPPED_SHOWN = 3000


class Memory(NamedTuple):
    """A memory file, divided into what reaches the prompt and what does not."""

    slice: str
    """As the next run receives it. It may hold half a surrogate pair."""
    units: int
    """The whole memory's length, as APX counts it."""
    dropped: str = ""
    """The lines that the slice lacks or cuts short; only the newest, if they are many."""
    dropped_lines: int = 0
    cut_line: int = 0
    is_estimate: bool = False
    """Only the file's two ends were read, so there is more than the figures say."""

    @property
    def is_truncated(self) -> bool:
        return self.units > prompt_limit()


def read_memory(workspace: Workspace, path: Path) -> Memory | None:
    """Read the memory that is on disk, which is what a run gets. None if it is absent."""
    file = workspace.disk.read_saved(path)
    return memory_in(workspace, file) if file else None


def memory_in(workspace: Workspace, file: File) -> Memory | None:
    """Read a memory as Node does: as UTF-8 whatever it is, and at any size. None if it cannot be opened."""
    if file.unsaved or (file.encoding == "utf-8" and not file.problem):
        return _from_text(file)
    ends = workspace.disk.ends_of(file)
    return _from_ends(file, ends) if ends else None


def memory_of(text: str) -> Memory:
    """Cut a memory's text as APX does."""
    body = javascript.trim(text)
    units = javascript.length(body)
    if units <= prompt_limit():
        return Memory(body, units)
    kept = javascript.head(body, prompt_limit())
    whole = len(kept) if body.startswith(kept) else len(kept) - 1
    cut = whole if body[whole] in "\r\n" else max(body.rfind("\n", 0, whole), body.rfind("\r", 0, whole)) + 1
    lost = body[cut:].lstrip("\r\n")
    return Memory(
        slice=kept.rstrip(javascript.WHITESPACE) + bundled("apx")["memory"]["truncation_mark"],
        units=units,
        dropped=_newest(lost),
        dropped_lines=sum(bool(line.strip()) and not line.startswith("## ") for line in split_lines(lost)),
        cut_line=len(split_lines(text[: len(text.rstrip(javascript.WHITESPACE)) - len(lost) + 1])) - 1,
    )


def prompt_limit() -> int:
    limit: int = bundled("apx")["memory"]["prompt_limit"]
    return limit


def given_to(kind: str | None) -> str:
    """Return what a run of this kind gets of its memory: `slice`, `path` or `nothing`."""
    given: str = bundled("apx")["memory"]["given"].get(kind, "nothing")
    return given


@cached_on
def _from_text(file: File) -> Memory:
    return memory_of(file.text)


@cached_on
def _from_ends(_: File, ends: Ends) -> Memory:
    text = (ends.head + b"\n" + ends.tail).decode(errors="replace")
    return memory_of(text)._replace(is_estimate=bool(ends.tail))


def _newest(lost: str) -> str:
    if len(lost) <= _MOST_DROPPED_SHOWN:
        return lost
    end = lost[-_MOST_DROPPED_SHOWN:]
    return "…\n" + (end.partition("\n")[2] or end)
