"""How much of its budget a file uses, where the budget ends, and where an agent's tool cuts it."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from lsp_server.core.data import bundled
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.settings import Budget
from lsp_server.core.text import Position, Span, split_keeping_ends, with_lf

Size = Callable[[str], int]


class Use(NamedTuple):
    unit: str
    """`line`, `character` or `byte`."""
    used: int
    limit: int

    @property
    def share(self) -> float:
        return self.used / self.limit


class Cut(NamedTuple):
    lost: Span
    rule: str
    """The host's limit, as a sentence without its full stop."""


def _utf8(text: str) -> int:
    return len(text.encode(errors="replace"))


def _utf16(text: str) -> int:
    return len(text.encode("utf-16-le", errors="replace")) // 2


def _characters(text: str) -> int:
    """As a reader counts them, however the file was saved."""
    return len(unicodedata.normalize("NFC", with_lf(text)))


# A host measures the text as it is saved.
_HOST_UNITS: Mapping[str, tuple[str, Size]] = {
    "characters": ("characters", len),
    "bytes": ("bytes", _utf8),
    "utf16": ("UTF-16 units", _utf16),
}


@cached_on
def budget_use(file: File, budget: Budget) -> tuple[Use, ...]:
    """One for each limit that is set, the fullest first."""
    uses = []
    if budget.lines:
        uses.append(Use("line", len(file.lines), budget.lines))
    if budget.characters:
        uses.append(Use("character", _characters(file.text), budget.characters))
    if budget.bytes:
        uses.append(Use("byte", _utf8(file.text), budget.bytes))
    return tuple(sorted(uses, key=lambda use: -use.share))


def size_of(lines: Sequence[str], unit: str) -> int:
    """How much of a budget in that unit these lines use."""
    if unit == "line":
        return len(lines)
    return (_characters if unit == "character" else _utf8)("\n".join(lines)) + 1


def first_line_over(file: File, use: Use) -> int:
    """The first line that does not fit within an exceeded limit."""
    if use.unit == "line":
        return use.limit
    if use.unit == "character":
        # Decomposed Hangul takes up to three code points a syllable.
        head = unicodedata.normalize("NFC", with_lf(file.text[: 4 * use.limit + 4]))
        return head.count("\n", 0, use.limit)
    return _fitting(map(_utf8, split_keeping_ends(file.text[: use.limit + 1])), use.limit)


@cached_on
def cut_by(file: File, host_name: str) -> Cut | None:
    """The text that never reaches the agent, if any. The limits are in `data/hosts.toml`."""
    host = bundled("hosts")["hosts"][host_name]
    text = file.text.strip() if host.get("trims") else file.text
    skipped = len(file.text) - len(file.text.lstrip()) if host.get("trims") else 0
    losses = []
    for unit, limit in host["limits"].items():
        if unit == "lines":
            if len(file.lines) > limit:
                losses.append(
                    (sum(map(len, split_keeping_ends(text)[:limit])), len(text), f"{limit:,} lines")
                )
            continue
        name, size = _HOST_UNITS[unit]
        if size(text) > limit:
            head, tail = host.get("head", limit), host.get("tail", 0)
            end = len(text) - _fitting(map(size, reversed(text)), tail)
            losses.append((_fitting(map(size, text), head), end, f"{limit:,} {name}"))
    if not losses:
        return None
    start, end, limit = min(losses)
    lost = text[start:end]
    if not lost.strip():
        return None
    start, end = start + len(lost) - len(lost.lstrip()), start + len(lost.rstrip())
    span = Span(_position(file.text, skipped + start), _position(file.text, skipped + end))
    return Cut(span, f"{host['name']} is {host.get('fate', 'cut')} when it passes {limit}")


def _fitting(sizes: Iterable[int], room: int) -> int:
    """How many of the pieces fit."""
    count = 0
    for size in sizes:
        room -= size
        if room < 0:
            break
        count += 1
    return count


def _position(text: str, offset: int) -> Position:
    before = with_lf(text[:offset])
    return Position(before.count("\n"), len(before) - before.rfind("\n") - 1)
