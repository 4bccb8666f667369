"""Whether two statements of one fact disagree."""

from itertools import product, takewhile

from lsp_server.core.vocabulary import LINTED_ROLES
from lsp_server.handoff.facts.claims import Form
from lsp_server.handoff.facts.entries import Entry, Link
from lsp_server.handoff.facts.finished import is_done_there
from lsp_server.handoff.facts.overlap import (
    Bands,
    numbered_stems,
    slight_words,
    swaps,
)
from lsp_server.handoff.facts.repeats import subjects_differ
from lsp_server.handoff.facts.statements import Statement
from lsp_server.handoff.facts.values import Scope, disagree, measure_in
from lsp_server.handoff.model.state import State
from lsp_server.language.tokens import is_number, stems


def clash(one: Entry, other: Entry, bands: Bands) -> Link | None:
    for task, report in ((one, other), (other, one)):
        if task.statement.state is State.OPEN and report.statement.state is State.DONE:
            return Link.DONE_ELSEWHERE if is_done_there(task, report, bands) else None
    first, second = one.statement, other.statement
    if not (is_current(first) and is_current(second)):
        return None
    tests = (_values_clash, _numbers_clash, _measures_clash, _rows_clash)
    return Link.OTHER_VALUE if any(test(one, other) for test in tests) else None


def is_current(statement: Statement) -> bool:
    """Whether it speaks of the present, and not of the day on which it was written."""
    return not statement.past and statement.context.role in LINTED_ROLES


def _values_clash(one: Entry, other: Entry) -> bool:
    first, second = one.statement, other.statement
    is_one_section = one.path == other.path and first.context.title == second.context.title
    for value, rival in product(first.claim.values, second.claim.values):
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
    mine, theirs = first.claim.wording, second.claim.wording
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
        wording = statement.claim.wording
        before = takewhile(lambda term: not is_number(term), wording.terms)
        known = slight_words() | stems("section-words", "whole")
        if statement.claim.form is not Form.CODE and not known.issuperset(before):
            return True
    return False


def _numbers_clash(one: Entry, other: Entry) -> bool:
    """The same sentence in two places, with another number in it."""
    first, second = one.statement, other.statement
    mine, theirs = first.claim.wording, second.claim.wording
    if first.claim.form is not Form.PROSE or second.claim.form is not Form.PROSE:
        return False
    if one.path == other.path or subjects_differ(first, second):
        return False
    own, others = mine.words - theirs.words, theirs.words - mine.words
    if len(own) != 1 or len(others) != 1 or not all(map(is_number, own | others)):
        return False
    swapped = [swap[0] for pair in ((mine, theirs), (theirs, mine)) for swap in swaps(*pair)]
    is_name = not numbered_stems().isdisjoint(swapped) or "^" in swapped
    return bool(swapped) and not is_name and len((mine.words & theirs.words) - slight_words()) >= 2


def _measures_clash(one: Entry, other: Entry) -> bool:
    """`Backups are kept for 14 days` and `The offsite backups are kept 30 days`."""
    first, second = one.statement, other.statement
    if one.path == other.path or first.state or second.state or subjects_differ(first, second):
        return False
    mine, theirs = measure_in(first.claim.text), measure_in(second.claim.text)
    if not mine or not theirs or mine.unit != theirs.unit or mine.amount == theirs.amount:
        return False
    words = [
        {word for word in each.claim.wording.words if not is_number(word)} - {mine.unit}
        for each in (first, second)
    ]
    shared = words[0] & words[1]
    # `Read timeout: 5 s` and `Write timeout: 9 s` measure two things.
    is_sibling = len(words[0] - shared) == len(words[1] - shared) == 1
    return len(shared - slight_words()) >= 2 and 2 * len(shared) >= min(map(len, words)) and not is_sibling


def _rows_clash(one: Entry, other: Entry) -> bool:
    """One row in the tables of two files, with another number in one of its cells."""
    first, second = one.statement.claim, other.statement.claim
    if one.path == other.path or first.form is not Form.ROW or second.form is not Form.ROW:
        return False
    own, others = first.wording.words - second.wording.words, second.wording.words - first.wording.words
    is_same_row = (
        first.head == second.head and len(first.wording.words & second.wording.words - slight_words()) >= 2
    )
    is_one_number = len(own) == len(others) == 1 and all(map(is_number, own | others))
    return is_same_row and is_one_number and not subjects_differ(one.statement, other.statement)
