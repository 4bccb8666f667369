"""How much of its budget a file uses, and where the budget ends."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.settings import Budget
from lsp_server.core.text import split_keeping_ends, with_lf


class Use(NamedTuple):
    unit: str
    """`line`, `character` or `byte`; for a tool's limit also `UTF-16 unit`."""
    used: int
    limit: int

    @property
    def share(self) -> float:
        return self.used / self.limit


def utf8_size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _characters(text: str) -> int:
    """As a reader counts them, however the file was saved."""
    return len(unicodedata.normalize("NFC", with_lf(text)))


@cached_on
def budget_use(file: File, budget: Budget) -> tuple[Use, ...]:
    """How much the file uses of each limit that is set, the fullest first."""
    uses = []
    if budget.lines:
        uses.append(Use("line", len(file.lines), budget.lines))
    if budget.characters:
        uses.append(Use("character", _characters(file.text), budget.characters))
    if budget.bytes:
        uses.append(Use("byte", utf8_size(file.text), budget.bytes))
    return tuple(sorted(uses, key=lambda use: -use.share))


def size_of(lines: Sequence[str], unit: str) -> int:
    """How much of a budget in that unit these lines use."""
    if unit == "line":
        return len(lines)
    return (_characters if unit == "character" else utf8_size)("\n".join(lines)) + 1


def first_line_over(file: File, use: Use) -> int:
    """The first line that does not fit within an exceeded limit."""
    if use.unit == "line":
        return use.limit
    if use.unit == "character":
        # Decomposed Hangul takes up to three code points a syllable.
        head = unicodedata.normalize("NFC", with_lf(file.text[: 4 * use.limit + 4]))
        return head.count("\n", 0, use.limit)
    return fitting(map(utf8_size, split_keeping_ends(file.text[: use.limit + 1])), use.limit)


def fitting(sizes: Iterable[int], room: int) -> int:
    """How many of the pieces fit."""
    count = 0
    for size in sizes:
        room -= size
        if room < 0:
            break
        count += 1
    return count
