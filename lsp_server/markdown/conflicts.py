"""The markers that git leaves in a file when a merge is not resolved."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

_MARKER = re.compile(r"(<{7,}|>{7,}|={7,}|\|{7,})(?: (.*))?")
_USUAL_SIZE = 7


class MergeConflict(NamedTuple):
    first: int
    last: int
    """The lines of the outer markers. They are the same line for a marker that was left alone."""
    ours_end: int
    """The marker that ends the first side."""


def may_have_conflicts(text: str) -> bool:
    """A quick test, for the typing path."""
    return "<<<<<<<" in text or ">>>>>>>" in text


def find_conflicts(lines: Sequence[str], is_example: Callable[[int], bool]) -> tuple[MergeConflict, ...]:
    """Whole conflicts, and the labelled markers that a half-done resolution left."""
    markers = [
        (number, found[1], found[2] or "")
        for number, line in enumerate(lines)
        if (found := _MARKER.fullmatch(line.rstrip()))
    ]
    conflicts, opened = [], None
    dividers: list[int] = []
    for number, marker, _ in markers:
        if marker[0] == "<" and (opened is None or len(marker) == opened[1]):
            opened, dividers = (number, len(marker)), []
        elif opened and len(marker) == opened[1]:  # markers of another size belong to a nested merge
            if marker[0] != ">":
                dividers.append(number)
            elif dividers:
                conflicts.append(MergeConflict(opened[0], number, dividers[0]))
                opened = None
    within = {number for conflict in conflicts for number in range(conflict.first, conflict.last + 1)}
    conflicts += [
        MergeConflict(number, number, number)
        for number, marker, label in markers
        # A banner such as `>>>>>>> READ THIS <<<<<<<` is no marker.
        if marker[0] in "<>" and len(marker) == _USUAL_SIZE and label and label[-1] not in "<>"
        if number not in within
    ]
    return tuple(sorted(each for each in conflicts if not (is_example(each.first) and is_example(each.last))))


def first_sides(lines: Sequence[str], conflicts: Iterable[MergeConflict]) -> str:
    """The text with only the first side of each conflict, which is the checked-out branch's."""
    dropped = {line for each in conflicts for line in (each.first, *range(each.ours_end, each.last + 1))}
    return "".join(f"{line}\n" for number, line in enumerate(lines) if number not in dropped)
