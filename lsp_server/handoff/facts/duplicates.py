"""Whether two statements are one fact."""

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.indexed import IndexedStatement, Link
from lsp_server.handoff.facts.labelled_values import Scope, names_position
from lsp_server.handoff.facts.similarity import (
    Overlap,
    Rarity,
    directions_differ,
    names_differ,
    overlap_of,
    slight_words,
)
from lsp_server.handoff.facts.statement import Statement, subjects_differ
from lsp_server.handoff.facts.statement_text import Syntax
from lsp_server.handoff.facts.task_ids import IdKind
from lsp_server.handoff.facts.wording import Wording
from lsp_server.handoff.model.state import State
from lsp_server.language.ids import ids_in, plain_id
from lsp_server.language.lexicon import listed
from lsp_server.language.tokens import is_number

REWORDING = Overlap(of_shorter=0.65, of_longer=0.55, weight=3.5)
"""The least overlap of copies in two files. `python -m tests.accuracy.fit_duplicates` derives it."""

# The same words are one fact if so many of them are telling. The likelier a coincidence, the more it takes.
_IN_ANY_ORDER = 3
_IN_A_COMMAND = 4
_IN_A_CLAUSE = 5
_IN_PARALLEL_SECTIONS = 8
_LONG_SENTENCE = 7
"""A sentence of more words is not written twice by chance."""


def duplication(one: IndexedStatement, other: IndexedStatement, rarity: Rarity) -> Link | None:
    first, second = one.statement.content.wording, other.statement.content.wording
    if first.spelling == second.spelling:
        return Link.VERBATIM if is_verbatim_copy(one, other) else None
    short, long = sorted((first, second), key=lambda wording: (len(wording.words), wording.spelling))
    is_reworded = _is_part(short, long) or _is_reworded(one, other, rarity)
    return Link.REWORDED if is_reworded and _could_be_reworded(one, other) else None


def is_verbatim_copy(one: IndexedStatement, other: IndexedStatement) -> bool:
    """For two statements with the same spelling: whether it is a fact, or a phrase that fits anything."""
    first, second = one.statement, other.statement
    content, is_one_file = first.content, one.path == other.path
    if len(content.wording.words) < 2 or content.is_a_path or not _are_comparable(first, second, is_one_file):
        return False
    if content.is_attribute and (is_one_file or first.context.subject != second.context.subject):
        return False
    is_apart, telling = subjects_differ(first, second), len(content.wording.words - slight_words())
    # Each step of a list has its own result.
    if is_one_file and content.label and first.context.is_nested and second.context.is_nested:
        return False
    if any(value.scope is Scope.PROJECT for value in first.values) and not is_apart:
        return True
    # Each procedure needs its commands.
    if is_one_file and Syntax.CODE in (content.syntax, second.content.syntax):
        return False
    is_command = content.is_code or second.content.is_code
    if is_one_file and (_are_parallel(first, second) or (is_command and first is second)):
        return telling >= _IN_PARALLEL_SECTIONS
    if is_command:
        return telling >= _IN_A_COMMAND
    if is_one_file:
        return telling >= _IN_ANY_ORDER or (first is second and not first.context.is_nested)
    return not is_apart or telling >= (_IN_ANY_ORDER if content.label else 1)


def _is_reworded(one: IndexedStatement, other: IndexedStatement, rarity: Rarity) -> bool:
    """Whether they have the same telling words or, in two files, most of them."""
    first, second = one.statement.content, other.statement.content
    mine, theirs, is_one_file = first.wording, second.wording, one.path == other.path
    shared = len(mine.words & theirs.words - slight_words())
    if shared < _IN_ANY_ORDER + is_one_file or mine.negated != theirs.negated:
        return False
    # One of them may have an ID, as the copy in a backlog does.
    is_same = all(ids_in(word.upper()) for word in (mine.words ^ theirs.words) - slight_words())
    # A file describes like things in like words, and a table with other columns says other things of one.
    is_comparable = not is_one_file and first.header == second.header
    if not is_same and not (is_comparable and overlap_of(mine, theirs, rarity).reaches(REWORDING)):
        return False
    days = {each.reading.date.day for each in (first, second) if each.reading.date}
    return len(days) < 2 and not names_differ(mine, theirs) and not directions_differ(mine, theirs)


def _are_parallel(first: Statement, second: Statement) -> bool:
    """Whether they stand in two entries of a log, two numbered parts, or two sections on like things."""
    mine, theirs = first.context, second.context
    if mine == theirs:
        return False
    are_numbered_apart = mine.serial and theirs.serial and mine.serial != theirs.serial
    are_alike = mine.title == theirs.title or (
        mine.siblings == theirs.siblings and subjects_differ(first, second)
    )
    return bool(are_numbered_apart) or are_alike or (first.is_past and second.is_past)


def _are_comparable(first: Statement, second: Statement, is_one_file: bool) -> bool:
    syntaxes = first.content.syntax, second.content.syntax
    # Front matter is for programs, and mirrors the text on purpose.
    if Syntax.FIELD in syntaxes or syntaxes == (Syntax.HEADING, Syntax.HEADING):
        return False
    if any(
        each.content.syntax is Syntax.HEADING and (is_one_file or not _is_backlog_entry(each))
        for each in (first, second)
    ):
        return False
    is_verbatim = first.content.wording.spelling == second.content.wording.spelling
    # Equal words with equal ticks are a copy, whatever their headings suggest.
    is_alike = is_verbatim and first.content.marked is second.content.marked
    if {first.state, second.state} == {State.OPEN, State.DONE} and not is_alike:
        return False
    # Each entry of a log tells of its own day.
    is_same_day = first is second or (first.content.is_dated and is_verbatim)
    return is_same_day or not (is_one_file and first.is_dated and second.is_dated)


def _could_be_reworded(one: IndexedStatement, other: IndexedStatement) -> bool:
    first, second = one.statement, other.statement
    is_one_file, both = one.path == other.path, (first, second)
    if not _are_comparable(first, second, is_one_file) or _points_to(one, other) or _points_to(other, one):
        return False
    if any(each.content.is_code or each.content.is_attribute for each in both):
        return False
    if any(each.context.role is Role.RULES and each.content.reading.checkbox for each in both):
        return False  # a checklist, to be gone through for every task
    # `Current phase: 4, Export` names an entry of the roadmap, as it should.
    if _names_position_in(first, second) or _names_position_in(second, first):
        return False
    ids, serials = [set(each.content.task_ids) for each in both], {each.context.serial for each in both}
    if (all(ids) and ids[0].isdisjoint(ids[1])) or len(serials - {None}) > 1:
        return False
    # A table sums up the text of its file, or a log, on purpose.
    if (first.content.syntax is Syntax.ROW) != (second.content.syntax is Syntax.ROW):
        return not is_one_file and all(each.context.role is not Role.RUNS for each in both)
    return not (is_one_file and (first.context.title == second.context.title or _are_parallel(first, second)))


def _names_position_in(statement: Statement, plan: Statement) -> bool:
    label = statement.content.label
    is_numbered = any(map(is_number, plan.content.wording.terms))
    is_field = (
        statement.context.role is Role.SESSION and label != plan.content.label and names_position(label)
    )
    return is_field and is_numbered


def _is_backlog_entry(statement: Statement) -> bool:
    ids = statement.content.task_ids
    return statement.context.role is Role.BACKLOG and bool(ids) and ids[0].kind is IdKind.BACKLOG


def _points_to(pointer: IndexedStatement, target: IndexedStatement) -> bool:
    content = pointer.statement.content
    if pointer.path == target.path:
        return "](#" in content.text
    if not {target.path.name.lower(), f"{target.path.parent.name.lower()}/"}.isdisjoint(content.refers_to):
        return True
    # An ID with its title is how a session file names the backlog entry that it is working on.
    named = map(plain_id, ids_in(content.reading.text))
    return _is_backlog_entry(target.statement) and target.statement.content.task_ids[0].name in named


def _is_part(short: Wording, long: Wording) -> bool:
    """Whether they have a long sentence in common, or the longer holds the shorter as a clause."""
    if any(each.count(" ") >= _LONG_SENTENCE for each in set(short.sentences).intersection(long.sentences)):
        return True
    telling = len(short.words - slight_words())
    if short.spelling in long.sentences:
        return telling >= _IN_ANY_ORDER
    before, found, _ = f" {long.spelling} ".partition(f" {short.spelling} ")
    # What precedes a clause may turn it around, unless a word such as "and" stands between.
    is_clause = short.negated == long.negated or before.rpartition(" ")[2] in listed("joining")
    return bool(found) and is_clause and telling >= _IN_A_CLAUSE
