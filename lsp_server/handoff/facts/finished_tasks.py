"""Whether a report of finished work is about a task that is still open."""

import re

from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.handoff.facts.content import Form
from lsp_server.handoff.facts.duplicates import remarks_differ, subjects_differ
from lsp_server.handoff.facts.indexed import IndexedStatement
from lsp_server.handoff.facts.similarity import (
    Bands,
    Threshold,
    directions_differ,
    found_together,
    identifiers,
    names_differ,
    slight_words,
    weight,
    words_differ,
)
from lsp_server.handoff.facts.statements import Statement
from lsp_server.handoff.facts.wording import wording_of
from lsp_server.handoff.model.state import State
from lsp_server.language.lexicon import pattern
from lsp_server.language.tokens import stems, terms_of

_ASIDE = re.compile(r"\([^()]*\)")
_REPORTED = (
    Threshold(0.66, 0.3, 0),
    Threshold(0.66, 0, 3),
    Threshold(0.5, 0.7, 2.6),
    Threshold(0.55, 0.25, 2.9),
)


def is_done_there(open_entry: IndexedStatement, done_entry: IndexedStatement, bands: Bands) -> bool:
    task, report = open_entry.statement, done_entry.statement
    if task.context.role not in LINTED_ROLES or report.context.role in (Role.RULES, Role.INBOX):
        return False
    if task.dated and report.dated:
        return False
    if task.content.task_ids and report.content.task_ids:
        ids = sorted(set(task.content.task_ids).intersection(report.content.task_ids))
        if ids or task.content.task_ids[0][:2] == report.content.task_ids[0][:2]:
            return any(_is_same_entry(task_id, task, report) for task_id in ids)
    is_one_section = open_entry.path == done_entry.path and task.context.title == report.context.title
    if is_one_section and task.context.nested:
        return False
    if task.content.wording.spelling == report.content.wording.spelling and _are_ticked_differently(
        task, report
    ):
        return True
    if _goes_further(task, report) or _is_a_stock_phrase(task, report):
        return False
    is_named = not is_one_section and (_have_one_name(task, report) or _names_the_task(report, task))
    is_alike = (is_named and not remarks_differ(task, report)) or _is_reported(task, report, bands)
    return is_alike and not directions_differ(task.content.wording, report.content.wording)


def says_finished(report: Statement) -> bool:
    """By a tick or a word such as "done", and not merely by being in the past tense."""
    content = report.content
    is_said = content.marked is State.DONE or pattern("done-word").search(content.text[:200].lower())
    return report.state is State.DONE and bool(is_said)


def _are_ticked_differently(task: Statement, report: Statement) -> bool:
    is_marked = task.content.marked and report.content.marked and len(task.content.wording.words) > 1
    is_checklist = task.context.subject != report.context.subject and len(task.content.wording.words) < 4
    return bool(is_marked) and not is_checklist and not (task.context.nested or subjects_differ(task, report))


def _goes_further(task: Statement, report: Statement) -> bool:
    """Whether the task asks for more than was done to its object: to test it, undo it, keep it so."""
    wanted = task.content.topic
    if wanted.negated and not report.content.topic.negated and task.content.worded is not State.OPEN:
        return True
    if not wanted.terms or wanted.terms[0] in stems("standing-orders"):
        return True
    # The verb comes first in English and last in Korean.
    verbs = {wanted.terms[0], *(term for term in wanted.terms[-2:] if not term.isascii())}
    return bool((verbs & stems("follow-ups")) - report.content.wording.words)


def _is_a_stock_phrase(task: Statement, report: Statement) -> bool:
    """Sibling sections have the same short steps, each for its own subject."""
    are_siblings = subjects_differ(task, report) and task.context.family == report.context.family
    return are_siblings and len(task.content.topic.words - slight_words()) < 4


def _filler() -> frozenset[str]:
    return stems("doing", "done-word", "open-word", "open-label")


def _have_one_name(task: Statement, report: Statement) -> bool:
    """Each may explain itself in words of its own, after the same name."""
    mine, theirs = (
        wording_of(_ASIDE.sub("", each.content.head)).words - _filler() for each in (task, report)
    )
    theirs = theirs or wording_of(report.content.head).words - _filler()
    shared = mine & theirs
    if len(shared - slight_words()) < 2:
        return False
    # Tables name a task briefly in one place and in full in another.
    is_table = task.content.form is report.content.form is Form.ROW
    own, others = mine - theirs - slight_words(), theirs - mine - slight_words()
    if is_table:
        return not (own and others) and max(len(own), len(others)) <= len(shared)
    return not own and len(others) <= len(shared)


def _names_the_task(report: Statement, task: Statement) -> bool:
    """Whether an outright "done" speaks of what the task's title, or its identifiers, name."""
    if State.DONE not in (report.content.marked, report.content.worded):
        return False
    title = " ".join(term for term in terms_of(_ASIDE.sub("", task.content.head)) if term not in _filler())
    is_telling = len(set(title.split()) - slight_words()) >= 2 and len(title) >= 8
    if is_telling and f" {title} " in f" {' '.join(report.content.topic.terms[:12])} ":
        rest = task.content.wording.words - set(title.split()) - slight_words()
        return (
            task.content.form is not Form.PROSE
            or not rest
            or not rest.isdisjoint(report.content.wording.words)
        )
    names = {name for name in identifiers(task.content.wording) if not name.isalpha()}
    return len(names) >= 2 and task.content.worded is State.OPEN and names <= report.content.wording.words


def _is_reported(task: Statement, report: Statement, bands: Bands) -> bool:
    """Whether the report holds nearly all that the task asks for."""
    wanted = task.content.topic
    done = report.content.topic if report.content.form is Form.ROW else report.content.wording
    topic = wanted.words - _filler()
    found = found_together(wanted, done, bands) - _filler()
    telling = found - slight_words()
    if not telling or names_differ(wanted, done):
        return False
    shared = weight(found, bands)
    covered = shared / weight(topic, bands)
    if len(telling) == 1:
        is_said = State.DONE in (report.content.marked, report.content.worded)
        is_creation = is_said and not stems("creating").isdisjoint(wanted.terms)
        return (
            is_creation
            and covered >= 0.5
            and topic - slight_words() <= set(identifiers(wanted)) & set(identifiers(done))
        )
    if covered < 0.8 and words_differ(wanted, done):
        return False
    alike = shared / weight(done.words - _filler(), bands)
    return any(step.is_met(covered, alike, shared) for step in _REPORTED)


def _is_same_entry(task_id: str, task: Statement, report: Statement) -> bool:
    """A backlog ID names one task. `#3` and `Phase 3` may be counted anew in every list."""
    ignored = slight_words() | set(terms_of(task_id))
    mine, theirs = (each.content.wording.words - ignored for each in (task, report))
    if task_id[0].isupper():
        # A log also tells of filing a task, starting it and failing at it.
        steps = (report.content.wording.words - mine) & stems("short-of-done")
        if steps and report.content.marked is not State.DONE:
            return False
        return says_finished(report) or report.context.state is State.DONE or not mine.isdisjoint(theirs)
    if not mine or not theirs:
        return not subjects_differ(task, report)
    if " " not in task_id:
        return not mine.isdisjoint(theirs)
    is_alike = 2 * len(mine & theirs) >= min(len(mine), len(theirs))
    return is_alike and not names_differ(task.content.wording, report.content.wording)
