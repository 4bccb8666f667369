"""From links to cases: which copy is canonical, and which of several statements is reported."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations
from pathlib import Path

from lsp_server.core.vocabulary import LINTED_ROLES, Code, Role
from lsp_server.handoff.facts.duplicates import is_verbatim_copy
from lsp_server.handoff.facts.finished_tasks import is_reported_done, only_describes
from lsp_server.handoff.facts.indexed import Case, IndexedStatement, Link
from lsp_server.handoff.facts.statement import Statement, subjects_differ
from lsp_server.handoff.facts.statement_text import Syntax
from lsp_server.handoff.model.state import State

Links = Mapping[IndexedStatement, Mapping[IndexedStatement, Link]]

# Other things being equal, a fact stays in the file that lasts longer, and leaves the one with the budget.
_LASTING = {
    role: place
    for place, role in enumerate((Role.RULES, Role.INBOX, Role.RUNS, Role.BACKLOG, Role.STATUS, Role.SESSION))
}
_BOILERPLATE = 3
"""A line under so many headings of one file is part of their form."""


def cases_at(here: IndexedStatement, links: Links) -> Iterator[tuple[Code, Case]]:
    """At most one for each rule."""
    if case := _duplicate(here, links):
        yield Code.DUPLICATE_FACT, case
    namesakes = _linked(here, Link.SAME_ID, links)
    if namesakes and _place(namesakes[0]) < _place(here):
        yield Code.DUPLICATE_ID, Case(here, Link.SAME_ID, namesakes)
    reports = tuple(
        other
        for other in _linked(here, Link.DONE_ELSEWHERE, links)
        if is_reported_done(here.statement, other.statement, here.path == other.path)
    )
    if any(each.path == here.path and only_describes(here.statement, each.statement) for each in reports):
        reports = ()
    rivals = _linked(here, Link.OTHER_VALUE, links)
    if reports and not namesakes:  # a report of that ID may be about its other task
        yield Code.STALE_FACT, Case(here, Link.DONE_ELSEWHERE, reports)
    elif rivals and all(_doubt(rival) < _doubt(here) for rival in rivals):
        yield Code.STALE_FACT, Case(here, Link.OTHER_VALUE, rivals)


def crowd_case(copies: Collection[IndexedStatement]) -> Case | None:
    """For more verbatim copies than the graph links."""
    *others, last = sorted(copies, key=_rank)
    is_linted = last.statement.context.role in LINTED_ROLES
    if is_linted and is_verbatim_copy(last, others[0]) and not _recurs(last, others):
        return Case(last, Link.VERBATIM, tuple(others))
    return None


def _duplicate(here: IndexedStatement, links: Links) -> Case | None:
    originals = _originals(here, links)
    if not originals:
        return None
    copies = sorted((other for other in _copies(here, links) if other not in originals), key=_rank)
    # The last copy speaks for all of them.
    if any(_rank(copy) > _rank(here) and originals[0] in _originals(copy, links) for copy in copies):
        return None
    return Case(here, links[here][originals[0]], (*originals, *copies))


def _copies(here: IndexedStatement, links: Links) -> list[IndexedStatement]:
    return [other for other, link in links[here].items() if link <= Link.REWORDED]


def _originals(here: IndexedStatement, links: Links) -> list[IndexedStatement]:
    """The copies that have a better right to stay, best first."""
    if here.statement.context.role not in LINTED_ROLES or here.statement.content.syntax is Syntax.HEADING:
        return []
    copies, rank = _copies(here, links), _rank(here)
    if _recurs(here, [copy for copy in copies if links[here][copy] is Link.VERBATIM]):
        return []
    # What fits two things is a stock phrase, and a copy of neither.
    for one, other in combinations(copies, 2):
        if (
            one.path == other.path
            and other not in links[one]
            and subjects_differ(one.statement, other.statement)
        ):
            return []
    better = [
        copy for copy in copies if _rank(copy) < rank and not _only_logs(copy.statement, here.statement)
    ]
    return sorted(better, key=lambda copy: (links[here][copy], _rank(copy)))


def _only_logs(copy: Statement, statement: Statement) -> bool:
    """A log that notes the next step, or how things stood, has not become its home."""
    is_live = statement.state is State.OPEN or (
        statement.context.is_at_hand and statement.state is not State.DONE
    )
    return is_live and copy.context.role is Role.RUNS and (copy.is_dated or copy.context.serial is not None)


def _recurs(here: IndexedStatement, copies: Collection[IndexedStatement]) -> bool:
    """Whether it is a line that the entries of a log, or the sections of its file, say again and again."""
    titles = {each.statement.context.title for each in (here, *copies) if each.path == here.path}
    if len(titles) >= _BOILERPLATE:
        return True
    days: dict[Path | None, set[tuple[Path, str]]] = defaultdict(set)
    for each in (here, *copies):
        context = each.statement.context
        if context.is_dated or context.role is Role.RUNS:
            log = None if context.role is Role.RUNS else each.path
            days[log].add((each.path, context.title))
    return any(len(entries) > 1 for entries in days.values())


def _linked(here: IndexedStatement, kind: Link, links: Links) -> tuple[IndexedStatement, ...]:
    return tuple(sorted((other for other, link in links[here].items() if link is kind), key=_place))


def _rank(copy: IndexedStatement) -> tuple[bool, bool, int, str, int, int]:
    """The lowest is canonical: a heading, one that is at home, the one that says more, the first."""
    statement = copy.statement
    return (
        statement.content.syntax is not Syntax.HEADING,
        not _is_at_home(statement),
        _LASTING[statement.context.role],
        str(copy.path),
        -len(statement.content.wording.terms),
        copy.first,
    )


def _is_at_home(statement: Statement) -> bool:
    match statement.context.role:
        case Role.SESSION:
            is_at_hand = statement.context.is_at_hand or statement.content.is_labelled_task
            return is_at_hand and statement.state is not State.DONE and not statement.is_past
        case Role.BACKLOG:
            return statement.state is State.OPEN
        case Role.STATUS:
            return statement.state is not State.OPEN and not statement.is_past
    return True


def _doubt(each: IndexedStatement) -> tuple[bool, int, str, int]:
    """Of two values the one with more is reported. A record of the past is not to be corrected."""
    return not each.statement.is_record, *_place(each)


def _place(each: IndexedStatement) -> tuple[int, str, int]:
    return _LASTING[each.statement.context.role], str(each.path), each.first
