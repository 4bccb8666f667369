"""Whether two statements of one fact disagree."""

import re
from itertools import product, takewhile

from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.handoff.facts import lexicon
from lsp_server.handoff.facts.claims import Form
from lsp_server.handoff.facts.entries import Entry, Link
from lsp_server.handoff.facts.overlap import (
    Bands,
    found_together,
    identifiers,
    names_differ,
    slight_words,
    swaps,
    weight,
    words_differ,
)
from lsp_server.handoff.facts.progress import Progress
from lsp_server.handoff.facts.repeats import remarks_differ, subjects_differ
from lsp_server.handoff.facts.statements import Statement
from lsp_server.handoff.facts.values import Scope, disagree
from lsp_server.handoff.facts.wording import is_number, terms_of, wording_of

_ASIDE = re.compile(r"\([^()]*\)")


def clash(one: Entry, other: Entry, bands: Bands) -> Link | None:
    for task, report in ((one, other), (other, one)):
        if task.statement.progress is Progress.OPEN and report.statement.progress is Progress.DONE:
            return Link.DONE_ELSEWHERE if _is_done_there(task, report, bands) else None
    first, second = one.statement, other.statement
    if not (is_current(first) and is_current(second)):
        return None
    if _values_clash(one, other) or _numbers_clash(one, other):
        return Link.OTHER_VALUE
    return None


def is_current(statement: Statement) -> bool:
    """Whether it speaks of the present, and not of the day on which it was written."""
    return not statement.past and statement.context.role in LINTED_ROLES


def _is_done_there(open_entry: Entry, done_entry: Entry, bands: Bands) -> bool:
    task, report = open_entry.statement, done_entry.statement
    if task.context.role not in LINTED_ROLES or report.context.role in (Role.RULES, Role.INBOX):
        return False
    if task.dated and report.dated:
        return False
    if task.claim.task_ids and report.claim.task_ids:
        ids = sorted(set(task.claim.task_ids).intersection(report.claim.task_ids))
        if ids or task.claim.task_ids[0][:2] == report.claim.task_ids[0][:2]:
            return any(_is_same_entry(task_id, task, report) for task_id in ids)
    is_one_section = open_entry.path == done_entry.path and task.context.title == report.context.title
    if is_one_section and task.context.nested:
        return False
    wanted = task.claim.topic
    if wanted.negated and not report.claim.topic.negated and task.claim.worded is not Progress.OPEN:
        return False
    if not wanted.terms or wanted.terms[0] in lexicon.stems("standing_orders"):
        return False
    # The verb comes first in English and last in Korean.
    verbs = {wanted.terms[0], *(term for term in wanted.terms[-2:] if not term.isascii())}
    if (verbs & lexicon.stems("follow_ups")) - report.claim.wording.words:
        return False
    if (
        subjects_differ(task, report)
        and task.context.family == report.context.family
        and len(wanted.words - slight_words()) < 4
    ):
        return False
    is_named = not is_one_section and (_have_one_name(task, report) or _names_the_task(report, task))
    return (is_named and not remarks_differ(task, report)) or _is_reported(task, report, bands)


def _filler() -> frozenset[str]:
    return lexicon.stems("doing", "done", "open", "open_labels")


def _have_one_name(task: Statement, report: Statement) -> bool:
    """Each may explain itself in words of its own, after the same name."""
    mine, theirs = (wording_of(_ASIDE.sub("", each.claim.head)).words - _filler() for each in (task, report))
    theirs = theirs or wording_of(report.claim.head).words - _filler()
    shared = mine & theirs
    if len(shared - slight_words()) < 2:
        return False
    # Tables name a task briefly in one place and in full in another.
    is_table = task.claim.form is report.claim.form is Form.ROW
    own, others = mine - theirs - slight_words(), theirs - mine - slight_words()
    if is_table:
        return not (own and others) and max(len(own), len(others)) <= len(shared)
    return not own and len(others) <= len(shared)


def _names_the_task(report: Statement, task: Statement) -> bool:
    """Whether an outright "done" speaks of what the task's title, or its identifiers, name."""
    if Progress.DONE not in (report.claim.marked, report.claim.worded):
        return False
    title = " ".join(term for term in terms_of(_ASIDE.sub("", task.claim.head)) if term not in _filler())
    is_telling = len(set(title.split()) - slight_words()) >= 2 and len(title) >= 8
    if is_telling and f" {title} " in f" {' '.join(report.claim.topic.terms[:12])} ":
        rest = task.claim.wording.words - set(title.split()) - slight_words()
        return (
            task.claim.form is not Form.PROSE or not rest or not rest.isdisjoint(report.claim.wording.words)
        )
    names = {name for name in identifiers(task.claim.wording) if not name.isalpha()}
    return len(names) >= 2 and task.claim.worded is Progress.OPEN and names <= report.claim.wording.words


def _is_reported(task: Statement, report: Statement, bands: Bands) -> bool:
    """Whether the report holds nearly all that the task asks for."""
    wanted = task.claim.topic
    done = report.claim.topic if report.claim.form is Form.ROW else report.claim.wording
    topic = wanted.words - _filler()
    found = found_together(wanted, done, bands) - _filler()
    telling = found - slight_words()
    if not telling or names_differ(wanted, done):
        return False
    shared = weight(found, bands)
    covered = shared / weight(topic, bands)
    if len(telling) == 1:
        is_said = Progress.DONE in (report.claim.marked, report.claim.worded)
        is_creation = is_said and not lexicon.stems("creating").isdisjoint(wanted.terms)
        return (
            is_creation
            and covered >= 0.5
            and topic - slight_words() <= set(identifiers(wanted)) & set(identifiers(done))
        )
    if covered < 0.8 and words_differ(wanted, done):
        return False
    alike = shared / weight(done.words - _filler(), bands)
    return (covered >= 0.66 and (alike >= 0.3 or shared >= 3)) or (
        covered >= 0.5 and alike >= 0.7 and shared >= 2.6
    )


def _is_same_entry(task_id: str, task: Statement, report: Statement) -> bool:
    """A backlog ID names one task. `#3` and `Phase 3` may be counted anew in every list."""
    if task_id[0].isupper():
        return True
    ignored = slight_words() | set(terms_of(task_id))
    mine, theirs = (each.claim.wording.words - ignored for each in (task, report))
    if not mine or not theirs:
        return not subjects_differ(task, report)
    if " " not in task_id:
        return not mine.isdisjoint(theirs)
    is_alike = 2 * len(mine & theirs) >= min(len(mine), len(theirs))
    return is_alike and not names_differ(task.claim.wording, report.claim.wording)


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
        is_finished = Progress.DONE in (first.context.progress, second.context.progress)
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
        known = slight_words() | lexicon.stems("section_words", "whole")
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
    is_name = not lexicon.stems("numbered").isdisjoint(swapped) or "^" in swapped
    return bool(swapped) and not is_name and len((mine.words & theirs.words) - slight_words()) >= 2
