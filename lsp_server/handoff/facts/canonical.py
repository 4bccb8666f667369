"""From links to cases: which copy is canonical, and which one of many is reported."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.handoff.facts.content import Form
from lsp_server.handoff.facts.duplicates import is_copy
from lsp_server.handoff.facts.indexed import Case, IndexedStatement, Link
from lsp_server.handoff.model.state import State

Links = Mapping[IndexedStatement, Mapping[IndexedStatement, Link]]

# Other things being equal, a fact stays in the file that lasts longer, and leaves the one with the budget.
_LASTING = {
    role: place
    for place, role in enumerate((Role.RULES, Role.INBOX, Role.RUNS, Role.BACKLOG, Role.STATUS, Role.SESSION))
}


def duplicate_at(entry: IndexedStatement, links: Links) -> Case | None:
    originals = _originals(entry, links)
    if not originals:
        return None
    copies = sorted(
        (other for other, link in links[entry].items() if link <= Link.REWORDED and other not in originals),
        key=_rank,
    )
    # The last copy speaks for all of them.
    if any(_rank(copy) > _rank(entry) and originals[0] in _originals(copy, links) for copy in copies):
        return None
    return Case(entry, links[entry][originals[0]], (*originals, *copies))


def conflict_at(entry: IndexedStatement, links: Links) -> Case | None:
    reports = _linked(entry, Link.DONE_ELSEWHERE, links)
    if reports and entry.statement.state is State.OPEN:
        return Case(entry, Link.DONE_ELSEWHERE, tuple(reports))
    rivals = _linked(entry, Link.OTHER_VALUE, links)
    if rivals and _place(rivals[-1]) < _place(entry):
        return Case(entry, Link.OTHER_VALUE, tuple(rivals))
    return None


def crowd_case(copies: Collection[IndexedStatement]) -> Case | None:
    """For more verbatim copies than the index links."""
    *others, last = sorted(copies, key=_rank)
    if last.statement.context.role in LINTED_ROLES and is_copy(last, others[0]) and not _recurs(last, others):
        return Case(last, Link.VERBATIM, tuple(others))
    return None


def _originals(entry: IndexedStatement, links: Links) -> list[IndexedStatement]:
    """The copies that have a better right to stay, best first."""
    if entry.statement.context.role not in LINTED_ROLES:
        return []
    rank = _rank(entry)
    copies = [other for other, link in links[entry].items() if link <= Link.REWORDED]
    if _recurs(entry, [copy for copy in copies if links[entry][copy] is Link.VERBATIM]):
        return []
    better = [copy for copy in copies if _rank(copy) < rank and not _only_logs(copy, entry)]
    return sorted(better, key=lambda copy: (links[entry][copy], _rank(copy)))


def _only_logs(copy: IndexedStatement, entry: IndexedStatement) -> bool:
    """A log that notes the next step, or how things stood, has not become its home."""
    state = entry.statement.state
    is_live = state is State.OPEN or (entry.home is Role.SESSION and state is not State.DONE)
    return is_live and copy.statement.context.role is Role.RUNS and copy.statement.past


def _recurs(entry: IndexedStatement, copies: Collection[IndexedStatement]) -> bool:
    """Whether it is a line that the entries of a log say again and again."""
    days: dict[Path | None, set[tuple[Path, str]]] = defaultdict(set)
    for each in (entry, *copies):
        context = each.statement.context
        if context.dated or context.role is Role.RUNS:
            log = None if context.role is Role.RUNS else each.path
            days[log].add((each.path, context.title))
    return any(len(entries) > 1 for entries in days.values())


def _linked(entry: IndexedStatement, kind: Link, links: Links) -> list[IndexedStatement]:
    return sorted((other for other, link in links[entry].items() if link is kind), key=_place)


def _rank(entry: IndexedStatement) -> tuple[bool, int, str, bool, int, int]:
    """The lowest is canonical: one that is at home, then the one that says more, then the first."""
    content, role = entry.statement.content, entry.statement.context.role
    is_away = role in LINTED_ROLES and entry.home is not role
    # Front matter is read by programs, so it is the text that should yield.
    is_text = content.form is not Form.FIELD
    return (
        is_away and is_text,
        _LASTING[role],
        str(entry.path),
        is_text,
        -len(content.wording.terms),
        entry.first,
    )


def _place(entry: IndexedStatement) -> tuple[int, str, int]:
    return _LASTING[entry.statement.context.role], str(entry.path), entry.first
