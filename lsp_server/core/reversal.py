"""Take one change back out of a text that has been edited since."""

import re
from collections.abc import Sequence

from lsp_server.core.diff import Hunk, hunks
from lsp_server.core.text import newline_of, same_lines, split_keeping_ends, split_lines

_HEADING = re.compile(r"#{1,6}[ \t]")


def reverse(before: str, after: str, current: str) -> str | None:
    """`current` without the change from `before` to `after`; None if later edits are entangled with it."""
    if same_lines(current, after):
        return before
    if same_lines(current, before):
        return current
    was, became, now = split_lines(before), split_lines(after), split_lines(current)
    later = hunks(became, now)
    newline = newline_of(current)
    result, original = split_keeping_ends(current), split_keeping_ends(before)
    for added, removed in reversed(hunks(became, was)):
        lost = was[removed.start : removed.stop]
        if not added and _times(lost, now) > _times(lost, became):
            continue  # already put back by hand
        start = _place_of(added, later)
        if start is None:
            return None
        stop = start + len(added)
        newer = next((now[hunk.new.start : hunk.new.stop] for hunk in later if hunk.new.start == stop), [])
        context = _context_for(newer, result[start:stop]) if added else []
        if context is None:
            return None
        result[start:stop] = [*original[removed.start : removed.stop], *context]
    ended = [line if line.endswith(("\n", "\r")) else line + newline for line in result[:-1]]
    return "".join([*ended, *result[-1:]])


def _times(block: Sequence[str], lines: Sequence[str]) -> int:
    text = "\n".join(block).strip("\n")
    return "\n".join(["", *lines, ""]).count(f"\n{text}\n") if text else 0


def _place_of(lines: range, later: Sequence[Hunk]) -> int | None:
    """Where the lines stand after the later edits, if those left them whole."""
    shift = 0
    for old, new in later:
        if old.stop <= lines.start:
            shift += len(new) - len(old)
        elif old.start < lines.stop:
            return None
    return lines.start + shift


def _context_for(newer: Sequence[str], leaving: Sequence[str]) -> list[str] | None:
    """The headings to keep for text that was written directly below the lines that leave."""
    first = next((line for line in newer if line.strip()), "")
    if first[:1].isspace():
        return None  # it continues an item that would leave
    depth = len(first) - len(first.lstrip("#")) if _HEADING.match(first) else 7
    kept: list[str] = []
    for line in reversed(leaving if first else []):
        level = len(line) - len(line.lstrip("#"))
        if _HEADING.match(line) and level < depth:
            kept[:0] = [line, newline_of(line)]
            depth = level
    return kept
