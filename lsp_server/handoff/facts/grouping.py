"""Keep a file's findings few by joining cases, never by dropping them."""

from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from math import ceil
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.finding import Related
from lsp_server.core.vocabulary import Code
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.facts.indexed import Case, IndexedStatement
from lsp_server.markdown.document import Document
from lsp_server.markdown.suppression import is_ignored

MOST_RANGES = 80
"""Related places of one kind in one finding. Its message gives the full number."""
_MOST_ENTRIES = 400
_MOST_FINDINGS = {Code.DUPLICATE_FACT: 22, Code.STALE_FACT: 8}
_COPIED_SECTION = 8


class LineRange(NamedTuple):
    path: Path
    first: int
    last: int

    @classmethod
    def of(cls, entry: IndexedStatement) -> "LineRange":
        return cls(entry.path, entry.first, entry.last)


def grouped(document: Document, cases: Sequence[Case], code: Code) -> list[Sequence[Case]]:
    """Single cases if they are few, else neighbours together, and at worst the rest of the file in one."""
    if cases and any(section.body.directives for section in document.sections):
        cases = [case for case in cases if not is_ignored(document, case.entry.first, code)]
    most = _MOST_FINDINGS[code]
    sections = [list(run) for _, run in islice(groupby(cases, key=lambda case: case.entry.shelf), most + 1)]
    if len(sections) > most:
        return [*sections[: most - 1], cases[sum(map(len, sections[: most - 1])) :]]
    groups: list[Sequence[Case]] = [section for section in sections if _is_copied(section)]
    loose = [section for section in sections if not _is_copied(section)]
    size = 1
    while len(groups) + sum(ceil(len(section) / size) for section in loose) > most:
        size += ceil(size / 2)
    return groups + [
        section[start : start + size] for section in loose for start in range(0, len(section), size)
    ]


def related_places(workspace: Workspace, places: Iterable[LineRange], message: str) -> list[Related]:
    return [Related(path, workspace.file(path).span(first, last), message) for path, first, last in places]


def where(workspace: Workspace, entry: IndexedStatement, seen_from: Path) -> str:
    """`on line 4` or `in BACKLOG.md:4`."""
    line = entry.first + 1
    return f"on line {line}" if entry.path == seen_from else f"in {workspace.name_of(entry.path)}:{line}"


def line_ranges(entries: Iterable[IndexedStatement]) -> list[LineRange]:
    """The first entries' lines, in the order given, with those that follow one another joined."""
    found: list[LineRange] = []
    previous = None
    for entry in dict.fromkeys(islice(entries, _MOST_ENTRIES)):
        if previous and _follows(entry, previous):
            found[-1] = found[-1]._replace(last=entry.last)
        elif len(found) < MOST_RANGES:
            found.append(LineRange.of(entry))
        else:
            break
        previous = entry
    return found


def _follows(entry: IndexedStatement, previous: IndexedStatement) -> bool:
    # One line between two items is a blank one, unless it is an item.
    gap = entry.first - previous.last
    return entry.shelf is previous.shelf and (gap == 1 or (gap == 2 and entry.item == previous.item + 1))


def _is_copied(section: Sequence[Case]) -> bool:
    """Whether they are one passage, taken from another place."""
    return len(section) >= _COPIED_SECTION and len(line_ranges(case.entry for case in section)) == 1
