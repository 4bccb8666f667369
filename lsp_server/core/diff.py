"""The difference between two texts, by lines."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from lsp_server.core.text import Edit, Position, Span, newline_of, split_keeping_ends, with_lf


class Hunk(NamedTuple):
    """These lines of the old text became those of the new."""

    old: range
    new: range


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    # Most changes are in one place, and the matcher is slow on long inputs.
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head)
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    return [
        Hunk(range(head + i1, head + i2), range(head + j1, head + j2))
        for tag, i1, i2, j1, j2 in matcher.get_opcodes()
        if tag != "equal"
    ]


def edits_between(text: str, wanted: str) -> list[Edit]:
    """Whole-line edits that give `text` the lines of `wanted`, in the line ending that `text` has."""
    old, new = split_keeping_ends(with_lf(text)), split_keeping_ends(with_lf(wanted))

    def start_of(line: int) -> Position:
        past_open_end = old and line == len(old) and not old[-1].endswith("\n")
        return Position(line - 1, len(old[-1])) if past_open_end else Position(line, 0)

    return [
        Edit(
            Span(start_of(was.start), start_of(was.stop)),
            "".join(new[now.start : now.stop]).replace("\n", newline_of(text)),
        )
        for was, now in hunks(old, new)
    ]
