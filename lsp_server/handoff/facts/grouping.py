"""Keep a file's findings few by joining cases, never by dropping them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.finding import Related
from lsp_server.core.text import shortened
from lsp_server.core.vocabulary import Code
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.facts.fact_index import cases_of
from lsp_server.handoff.facts.indexed import Case, IndexedStatement
from lsp_server.markdown.document import document_of
from lsp_server.markdown.suppression import is_ignored

_MOST_PLACES = 80
"""Related places of one kind in one finding. Its message gives the full number."""
_MOST_STATEMENTS = 400
# Together with the other rules' they fit the first screen of an editor's list of problems.
_MOST_FINDINGS = {Code.DUPLICATE_FACT: 22, Code.STALE_FACT: 8, Code.DUPLICATE_ID: 8}
_QUOTE_WIDTH = 70


class LineRange(NamedTuple):
    path: Path
    first: int
    last: int

    @classmethod
    def of(cls, indexed: IndexedStatement) -> "LineRange":
        return cls(indexed.path, indexed.first, indexed.last)


def grouped_cases(workspace: Workspace, code: Code) -> Iterator[tuple[File, Sequence[Case]]]:
    """The cases of each finding. Their line numbers hold only until the next is asked for."""
    sets = workspace.sets_in_focus
    for path, cases in (each for homes in sets for each in cases_of(workspace, homes, code)):
        file = workspace.file(path)
        document = document_of(file)
        if any(section.body.directives for section in document.sections):
            cases = [case for case in cases if not is_ignored(document, case.here.first, code)]
        groups = ([case] for case in cases) if workspace.is_itemised else _grouped(cases, code)
        yield from ((file, group) for group in groups)


def line_ranges(statements: Iterable[IndexedStatement]) -> list[LineRange]:
    """The lines of the first statements, in the order given, with those that follow one another joined."""
    found: list[LineRange] = []
    previous = None
    for each in dict.fromkeys(islice(statements, _MOST_STATEMENTS)):
        if previous and _follows(each, previous):
            found[-1] = found[-1]._replace(last=each.last)
        elif len(found) < _MOST_PLACES:
            found.append(LineRange.of(each))
        else:
            break
        previous = each
    return found


def line_pairs(cases: Sequence[Case]) -> list[tuple[LineRange, LineRange]]:
    """For a fix: the lines of the first cases, each with those of its canonical copy or contradiction."""
    return [(LineRange.of(case.here), LineRange.of(case.others[0])) for case in cases[:_MOST_STATEMENTS]]


def related_places(workspace: Workspace, places: Iterable[LineRange], message: str) -> list[Related]:
    return [Related(path, workspace.file(path).span(first, last), message) for path, first, last in places]


def where(workspace: Workspace, other: IndexedStatement, seen_from: Path) -> str:
    """`on line 4` or `in BACKLOG.md:4`."""
    line = other.first + 1
    return f"on line {line}" if other.path == seen_from else f"in {workspace.name_of(other.path)}:{line}"


def quotation(indexed: IndexedStatement) -> str:
    return f'"{shortened(indexed.statement.content.reading.text, _QUOTE_WIDTH)}"'


def _grouped(cases: Sequence[Case], code: Code) -> list[Sequence[Case]]:
    """Single cases or copied blocks if they are few, else sections, and at worst all the rest in one."""
    most = _MOST_FINDINGS[code]
    if code is Code.DUPLICATE_FACT:
        groups = _runs(cases, lambda case: (case.here.item.section, case.others[0].item.section), most)
    else:
        groups = [[case] for case in cases[: most + 1]]
    if len(groups) > most:
        groups = _runs(cases, lambda case: case.here.item.section, most)
    if len(groups) > most:
        return [*groups[: most - 1], cases[sum(map(len, groups[: most - 1])) :]]
    return groups


def _runs(cases: Sequence[Case], key: Callable[[Case], object], most: int) -> list[Sequence[Case]]:
    return [list(run) for _, run in islice(groupby(cases, key), most + 1)]


def _follows(each: IndexedStatement, previous: IndexedStatement) -> bool:
    # One line between two items is a blank one, unless it is an item.
    gap, is_next_item = each.first - previous.last, each.item.number == previous.item.number + 1
    return each.item.section is previous.item.section and (gap == 1 or (gap == 2 and is_next_item))
