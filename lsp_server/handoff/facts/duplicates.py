"""Whether two statements are one fact."""

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.content import Form
from lsp_server.handoff.facts.indexed import IndexedStatement, Link
from lsp_server.handoff.facts.labelled_values import Scope
from lsp_server.handoff.facts.similarity import (
    Bands,
    Threshold,
    directions_differ,
    found_together,
    names_differ,
    slight_words,
    weight,
    words_differ,
)
from lsp_server.handoff.facts.statements import Statement
from lsp_server.handoff.facts.wording import Wording
from lsp_server.handoff.model.state import State
from lsp_server.language.ids import ids_in, plain_id
from lsp_server.language.lexicon import listed
from lsp_server.language.tokens import stems, terms_of

_ACROSS_FILES = (
    Threshold(0.8, 0.6, 1.9),
    Threshold(0.66, 0.45, 2.6),
    Threshold(0.85, 0.25, 2.8),
    Threshold(0.8, 0, 3.6),
    Threshold(0.6, 0.15, 4.5),
    Threshold(0.53, 0, 7),
    Threshold(0.5, 0.33, 3),
)
_WITHIN_A_FILE = (
    Threshold(0.95, 0.8, 1.9),
    Threshold(0.7, 0.45, 2.6),
    Threshold(0.85, 0.25, 3),
    Threshold(0.75, 0, 4),
)
_FIGURES = ("tests", "coverage", "version", "branch")


def repetition(one: IndexedStatement, other: IndexedStatement, bands: Bands) -> Link | None:
    first, second = one.statement, other.statement
    if first.content.wording.spelling == second.content.wording.spelling:
        return Link.VERBATIM if is_copy(one, other) else None
    if not _comparable(one, other):
        return None
    same_file = one.path == other.path
    is_for_programs = not {Form.CODE, Form.FIELD}.isdisjoint((first.content.form, second.content.form))
    if is_for_programs or _points_to(one, other) or _points_to(other, one):
        return None
    if first.context.serial and second.context.serial and first.context.serial != second.context.serial:
        return None
    if not set(first.content.wording.sentences).isdisjoint(second.content.wording.sentences):
        return Link.REWORDED if not (same_file and first.past and second.past) else None
    is_alike = (
        _give_one_figure(first, second)
        or _track_one_task(first, second, same_file)
        or _is_reworded(first, second, same_file, bands)
    )
    return (
        Link.REWORDED
        if is_alike and not directions_differ(first.content.wording, second.content.wording)
        else None
    )


def is_copy(one: IndexedStatement, other: IndexedStatement) -> bool:
    """For two entries with the same spelling."""
    return _comparable(one, other) and _is_a_fact(one.statement, other.statement, one.path == other.path)


def subjects_differ(first: Statement, second: Statement) -> bool:
    """Whether they stand under headings about different things."""
    mine, theirs = first.context.subject, second.context.subject
    return bool(mine - theirs - second.content.wording.words and theirs - mine - first.content.wording.words)


def remarks_differ(first: Statement, second: Statement) -> bool:
    """`Uploader: add retries` and `Uploader: fixed a crash` open alike, and are two pieces of work."""
    if first.content.form is not Form.PROSE or second.content.form is not Form.PROSE:
        return False
    heads = set(terms_of(first.content.head)).intersection(terms_of(second.content.head))
    mine, theirs = (each.content.wording.words - heads - slight_words() for each in (first, second))
    return bool(mine and theirs) and mine.isdisjoint(theirs)


def _comparable(one: IndexedStatement, other: IndexedStatement) -> bool:
    first, second = one.statement, other.statement
    for each in (first, second):
        if each.content.form is Form.HEADING and (one.path == other.path or not _names_an_item(each)):
            return False
    is_verbatim = first.content.wording.spelling == second.content.wording.spelling
    # Equal words with equal ticks are a copy, whatever their headings suggest.
    is_alike = is_verbatim and first.content.marked is second.content.marked
    if {first.state, second.state} == {State.OPEN, State.DONE} and not is_alike:
        return False
    if first.content.form is second.content.form is Form.FIELD:
        return False
    # Each entry of a log tells of its own day.
    is_same_day = first.content.dated and is_verbatim
    return first is second or is_same_day or not (first.dated and second.dated and one.path == other.path)


def _names_an_item(heading: Statement) -> bool:
    """`3. Flaky upload test` is an entry of a list. `Known issues` is not."""
    content = heading.content
    is_numbered = content.is_listed or bool(content.task_ids)
    return is_numbered and len(content.wording.words - slight_words() - stems("section-words")) >= 2


def _is_a_fact(first: Statement, second: Statement, same_file: bool) -> bool:
    """Whether equal words are one fact, rather than a phrase that fits many things."""
    content = first.content
    forms = content.form, second.content.form
    words = content.wording.words
    telling = len(words - slight_words())
    is_log = same_file and first.past and second.past
    if len(words) < 2:
        return False
    if forms == (Form.CODE, Form.CODE):
        return telling >= 3 and not is_log and not (same_file and first.context == second.context)
    if Form.FIELD in forms or not subjects_differ(first, second):
        is_unique = any(value.scope is Scope.PROJECT for value in content.values)
        return telling >= 2 or is_unique or (not is_log and (len(words) >= 3 or not same_file))
    if not same_file:
        return telling >= (3 if content.values or content.status else 1)
    if is_log:
        return telling >= 10
    if first.context.family == second.context.family:
        return telling >= (8 if first.context.nested and second.context.nested else 4)
    return telling >= (4 if content.values or content.status else 2)


def _points_to(entry: IndexedStatement, target: IndexedStatement) -> bool:
    content = entry.statement.content
    if entry.path == target.path:
        return False
    if (
        target.path.name.lower() in content.refers_to
        or f"{target.path.parent.name.lower()}/" in content.refers_to
    ):
        return True
    # An ID with its title is how a session file names the backlog entry that it is working on.
    named = target.statement.content.task_ids if target.statement.context.role is Role.BACKLOG else ()
    return bool(named) and named[0] in map(plain_id, ids_in(content.text[:400]))


def _is_reworded(first: Statement, second: Statement, same_file: bool, bands: Bands) -> bool:
    (least, _, short), (most, _, long) = sorted(
        (weight(each.content.wording.words, bands), each.content.wording.spelling, each.content.wording)
        for each in (first, second)
    )
    found = found_together(short, long, bands)
    shared = weight(found, bands)
    covered, alike = shared / least, shared / most
    if covered < 0.5 or len(found - slight_words()) < 2:
        return False
    if (
        short.negated != long.negated
        and (short.negated or alike > 0.6)
        and shared < 6
        and not _is_a_clause(short, long)
    ):
        return False
    ids = first.content.task_ids, second.content.task_ids
    if all(ids) and set(ids[0]).isdisjoint(ids[1]):
        return False
    if names_differ(short, long) and (same_file or shared < 7 or alike > 0.7):
        return False
    is_swapped = words_differ(short, long)
    if same_file and (_are_siblings(first, second, shared) or (is_swapped and shared < 6 and covered < 0.85)):
        return False
    steps = _WITHIN_A_FILE if same_file else _ACROSS_FILES
    return any(step.is_met(covered, alike, shared) for step in steps)


def _is_a_clause(short: Wording, long: Wording) -> bool:
    """Whether the longer joins the shorter on word for word, so that its "not" is about something else."""
    before, found, _ = f" {long.spelling} ".partition(f" {short.spelling} ")
    return bool(found) and before.rpartition(" ")[2] in listed("joining")


def _are_siblings(first: Statement, second: Statement, shared: float) -> bool:
    """Within a file, like things are described in like words."""
    if first.context.title == second.context.title and first.context.family == second.context.family:
        return True
    if first.past and second.past:
        return True
    needed = 4.5 if first.context.family == second.context.family else 2.8
    return subjects_differ(first, second) and shared < needed


def _track_one_task(first: Statement, second: Statement, same_file: bool) -> bool:
    """Two lists give the same name the same state, each with remarks of its own."""
    if first.state is not second.state or first.state not in (State.OPEN, State.DONE):
        return False
    if subjects_differ(first, second) or (same_file and _are_siblings(first, second, shared=0)):
        return False
    general = slight_words() | stems("section-words")
    mine, theirs = (set(terms_of(each.content.head)) - general for each in (first, second))
    if mine != theirs or len(mine) < 2 or remarks_differ(first, second):
        return False
    if first.content.wording.negated != second.content.wording.negated:
        return False
    return not names_differ(first.content.wording, second.content.wording)


def _give_one_figure(first: Statement, second: Statement) -> bool:
    """`154 tests pass` and `Test suite: 154 tests`."""
    if first.past or second.past or first.context == second.context or subjects_differ(first, second):
        return False
    figures = {(value.label, value.terms) for value in first.content.values if value.label in _FIGURES}
    return any((value.label, value.terms) in figures for value in second.content.values)
