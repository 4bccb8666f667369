"""Whether two statements of one fact disagree."""

from itertools import product, takewhile

from lsp_server.core.vocabulary import LINTED_ROLES
from lsp_server.handoff.facts.content import Form
from lsp_server.handoff.facts.duplicates import subjects_differ
from lsp_server.handoff.facts.finished_tasks import is_done_there
from lsp_server.handoff.facts.indexed import IndexedStatement, Link
from lsp_server.handoff.facts.labelled_values import Scope, disagree
from lsp_server.handoff.facts.similarity import (
    Bands,
    slight_words,
    swaps,
)
from lsp_server.handoff.facts.statements import Statement
from lsp_server.handoff.model.state import State
from lsp_server.language.tokens import is_number, stems


def clash(one: IndexedStatement, other: IndexedStatement, bands: Bands) -> Link | None:
    for task, report in ((one, other), (other, one)):
        if task.statement.state is State.OPEN and report.statement.state is State.DONE:
            return Link.DONE_ELSEWHERE if is_done_there(task, report, bands) else None
    first, second = one.statement, other.statement
    if not (is_current(first) and is_current(second)):
        return None
    return Link.OTHER_VALUE if _values_clash(one, other) else None


def is_current(statement: Statement) -> bool:
    """Whether it speaks of the present, and not of the day on which it was written."""
    return not statement.past and statement.context.role in LINTED_ROLES


def _values_clash(one: IndexedStatement, other: IndexedStatement) -> bool:
    first, second = one.statement, other.statement
    is_one_section = one.path == other.path and first.context.title == second.context.title
    for value, rival in product(first.content.values, second.content.values):
        if value.label != rival.label or not disagree(value, rival):
            continue
        scope = max(value.scope, rival.scope)
        if is_one_section:
            return scope is Scope.PROJECT and first.context == second.context and value.label != "coverage"
        if scope is Scope.SENTENCE:
            return _count_the_same(first, second, value.label)
        if value.label == "coverage":
            return not (subjects_differ(first, second) or _name_a_part(first, second))
        if value.label in ("branch", "mission", "gate"):
            return not subjects_differ(first, second)
        is_finished = State.DONE in (first.context.state, second.context.state)
        return first.context.subject == second.context.subject and (scope is Scope.PROJECT or not is_finished)
    return False


def _count_the_same(first: Statement, second: Statement, label: str) -> bool:
    mine, theirs = first.content.wording, second.content.wording
    if subjects_differ(first, second) or any(
        not is_number(swap[1]) and swap[1] in mine.names for swap in swaps(mine, theirs)
    ):
        return False
    if label == "tests":
        return first.context.subject == second.context.subject and not _name_a_part(first, second)
    shared = (mine.words & theirs.words) - slight_words()
    return len(shared) >= 2 and 4 * len(shared) >= min(len(mine.words), len(theirs.words))


def _name_a_part(*statements: Statement) -> bool:
    """Whether a figure follows a name, as in `parser.py: 40 tests`, and so is not the whole project's."""
    for statement in statements:
        wording = statement.content.wording
        before = takewhile(lambda term: not is_number(term), wording.terms)
        known = slight_words() | stems("section-words", "whole")
        if statement.content.form is not Form.CODE and not known.issuperset(before):
            return True
    return False
