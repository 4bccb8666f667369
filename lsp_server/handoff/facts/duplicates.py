"""Whether two statements are one fact."""

import re

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.indexed import IndexedStatement, Link
from lsp_server.handoff.facts.labelled_values import Scope, names_position
from lsp_server.handoff.facts.similarity import (
    Overlap,
    Rarity,
    directions_differ,
    names_differ,
    overlap_of,
    size_of,
    slight_words,
)
from lsp_server.handoff.facts.statement import Statement, subjects_differ, tasks_differ
from lsp_server.handoff.facts.statement_text import Syntax
from lsp_server.handoff.facts.task_ids import IdKind
from lsp_server.handoff.facts.wording import Wording
from lsp_server.handoff.homes.names import plain_name
from lsp_server.handoff.model.state import State
from lsp_server.language.ids import ids_in, plain_id
from lsp_server.language.lexicon import listed
from lsp_server.language.tokens import is_number

REWORDING = Overlap(of_shorter=0.65, of_longer=0.55, weight=3.5)
"""The least overlap of copies in two files. `python -m tests.accuracy.fit_duplicates` derives it."""

# An entry of a reading list, or a banner that stands for a heading.
_SIGNPOST = re.compile(r"`?[\w./-]+\.md`? ?[-–—:|]|[=─━═-]{3}")

# The same words are one fact if so many of them are telling. The likelier a coincidence, the more it takes.
_IN_CONTEXT = 2
_IN_ANY_ORDER = 3
_OUT_OF_CONTEXT = 4
_IN_A_CLAUSE = 5
_IN_PARALLEL_SECTIONS = 8
_LONG_SENTENCE = 7
"""A sentence of more words is not written twice by chance."""


def duplication(one: IndexedStatement, other: IndexedStatement, rarity: Rarity) -> Link | None:
    first, second = one.statement.content.wording, other.statement.content.wording
    if first.spelling == second.spelling:
        return Link.VERBATIM if is_verbatim_copy(one, other) else None
    # A file sums itself up, and describes like things in like words.
    if one.path == other.path:
        return None
    short, long = sorted((first, second), key=lambda wording: (len(wording.words), wording.spelling))
    # A cell is no clause: the rest of its row says something else of it.
    is_prose = all(each.statement.content.syntax is Syntax.PROSE for each in (one, other))
    is_reworded = (is_prose and _is_part(short, long)) or _is_reworded(one.statement, other.statement, rarity)
    return Link.REWORDED if is_reworded and _could_be_reworded(one, other) else None


def is_verbatim_copy(one: IndexedStatement, other: IndexedStatement) -> bool:
    """For two statements with the same spelling: whether it is a fact, or a phrase that fits anything."""
    both = first, second = one.statement, other.statement
    content, is_one_file = first.content, one.path == other.path
    if len(content.wording.words) < 2 or not _are_comparable(one, other):
        return False
    size, is_alike = size_of(content.wording.words), first.context.subject == second.context.subject
    # A short field describes whatever it stands under.
    is_field = content.is_attribute or (content.label and size < _IN_A_CLAUSE)
    if (is_field and not is_alike) or (content.is_attribute and is_one_file):
        return False
    if is_one_file and first is not second and (first.is_past or second.is_past):
        return False  # what was carried over from an old entry
    if is_one_file and _are_parallel(first, second):
        return False
    if _is_summed_up(first, second):
        return size >= _IN_PARALLEL_SECTIONS
    if any(value.scope is Scope.PROJECT for each in both for value in each.values):
        return is_alike and not (first.is_dated or second.is_dated)
    is_nested = first.context.is_nested or second.context.is_nested
    if is_one_file:
        # Each part of a file has its own fields, and a running list tells of the same chore again and again.
        has_subject = bool(first.context.subject or second.context.subject)
        is_own_field = content.label and (is_nested or has_subject)
        is_chore = first.state is second.state is State.DONE and not has_subject
        is_enough = size >= _OUT_OF_CONTEXT or (first is second and not is_nested)
        return is_enough and not (is_own_field or is_chore)
    if is_nested or subjects_differ(first, second):
        return size >= _OUT_OF_CONTEXT
    return size >= (_IN_CONTEXT if is_alike else _IN_ANY_ORDER) or first.state is second.state is State.OPEN


def _is_reworded(first: Statement, second: Statement, rarity: Rarity) -> bool:
    """Whether they have the same telling words, or many and most of them."""
    mine, theirs = first.content.wording, second.content.wording
    size = size_of(mine.words & theirs.words)
    if size < _IN_ANY_ORDER or mine.negated != theirs.negated:
        return False
    # A task is named in a few words. As few may be shared by two things that are said of one subject.
    least = _IN_ANY_ORDER if State.OPEN in (first.state, second.state) else _OUT_OF_CONTEXT
    if size < (_IN_A_CLAUSE if subjects_differ(first, second) else least):
        return False
    # One of them may have an ID, as the copy in a backlog does.
    is_same = all(ids_in(word.upper()) for word in (mine.words ^ theirs.words) - slight_words())
    if not (is_same or _share_most_words(first, second, size, rarity)):
        return False
    days = {each.content.reading.date.day for each in (first, second) if each.content.reading.date}
    return len(days) < 2 and not names_differ(mine, theirs) and not directions_differ(mine, theirs)


def _share_most_words(first: Statement, second: Statement, size: float, rarity: Rarity) -> bool:
    mine, theirs = first.content.wording, second.content.wording
    least = _IN_PARALLEL_SECTIONS if subjects_differ(first, second) else _OUT_OF_CONTEXT
    # A table with other columns says other things of a thing.
    if size < least or first.content.header != second.content.header:
        return False
    # Two accounts of one deed each tell what the other leaves out.
    do_both_add = all(
        words - slight_words() for words in (mine.words - theirs.words, theirs.words - mine.words)
    )
    if do_both_add and any(each.is_record or each.state is State.DONE for each in (first, second)):
        return False
    return overlap_of(mine, theirs, rarity).reaches(REWORDING)


def _is_summed_up(first: Statement, second: Statement) -> bool:
    """Whether one is history and the other says what came of it, which a session file need not."""
    past, present = (first, second) if first.is_past else (second, first)
    return past.is_past and not present.is_past and present.context.role is not Role.SESSION


def _are_parallel(first: Statement, second: Statement) -> bool:
    """Whether they stand in two numbered parts, or two sections on like things."""
    mine, theirs = first.context, second.context
    if mine == theirs:
        return False
    are_numbered_apart = mine.serial and theirs.serial and mine.serial != theirs.serial
    are_alike = mine.title == theirs.title or subjects_differ(first, second)
    return bool(are_numbered_apart) or are_alike


def _are_comparable(one: IndexedStatement, other: IndexedStatement) -> bool:
    first, second = one.statement, other.statement
    if not (_can_be_a_copy(one, other) and _can_be_a_copy(other, one)) or tasks_differ(first, second):
        return False
    # Finished work cannot drift apart, and costs nothing outside the session file.
    is_in_session = Role.SESSION in (first.context.role, second.context.role)
    if not is_in_session and first.state is second.state is State.DONE:
        return False
    # What a log says is a copy only of what a session file should have left to it.
    if not is_in_session and Role.RUNS in (first.context.role, second.context.role):
        return False
    if Role.INBOX in (first.context.role, second.context.role) and State.DONE in (first.state, second.state):
        return False
    is_verbatim = first.content.wording.spelling == second.content.wording.spelling
    # Equal words with equal ticks are a copy, whatever their headings suggest.
    is_alike = is_verbatim and first.content.marked is second.content.marked
    if {first.state, second.state} == {State.OPEN, State.DONE} and not is_alike:
        return False
    # Each entry of a log tells of its own day.
    is_same_day = first is second or (first.content.is_dated and is_verbatim)
    return is_same_day or not (one.path == other.path and first.is_dated and second.is_dated)


def _can_be_a_copy(one: IndexedStatement, other: IndexedStatement) -> bool:
    content, role = one.statement.content, one.statement.context.role
    # Front matter mirrors the text for programs, and each place needs its own commands and links.
    if content.syntax is Syntax.FIELD or content.is_code or content.is_reference:
        return False
    if content.text.endswith((":", "：", ":**")) or _SIGNPOST.match(content.reading.text):
        return False  # what it says is in what follows, or in that document
    if role is Role.RULES and content.reading.checkbox:
        return False  # a checklist, to be gone through for every task
    if role is Role.RUNS and "changelog" in plain_name(one.path.name):
        return False  # it is written for other readers
    if content.syntax is not Syntax.HEADING:
        return True
    is_an_item = one.path != other.path and other.statement.content.syntax is not Syntax.HEADING
    return is_an_item and _is_backlog_entry(one.statement) and not _points_to(other, one)


def _could_be_reworded(one: IndexedStatement, other: IndexedStatement) -> bool:
    both = first, second = one.statement, other.statement
    if not _are_comparable(one, other) or _points_to(one, other) or _points_to(other, one):
        return False
    if _is_summed_up(first, second) or any(each.content.is_attribute for each in both):
        return False
    # A decision, a rule or a plan is not the record of carrying it out.
    if len({each.state is State.DONE for each in both}) > 1:
        return False
    roles = {each.context.role for each in both}
    if Role.RULES in roles and any(each.content.reading.checkbox for each in both):
        return False  # the task builds what the rules describe
    # `Current phase: 4, Export` names an entry of the roadmap, as it should.
    if _names_position_in(first, second) or _names_position_in(second, first):
        return False
    ids, serials = [set(each.content.task_ids) for each in both], {each.context.serial for each in both}
    if (all(ids) and ids[0].isdisjoint(ids[1])) or len(serials - {None}) > 1:
        return False
    # What a log says in passing may be the state of things, or a row that sums it up.
    if Role.RUNS in roles:
        others = (each for each in both if each.context.role is not Role.RUNS)
        return all(each.state is State.DONE and each.content.syntax is Syntax.PROSE for each in others)
    return True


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
    if not {target.path.name.lower(), f"{target.path.parent.name.lower()}/"}.isdisjoint(content.refers_to):
        return True
    # An ID with its title is how a session file names the backlog entry that it is working on.
    named = map(plain_id, ids_in(content.reading.text))
    return _is_backlog_entry(target.statement) and target.statement.content.task_ids[0].name in named


def _is_part(short: Wording, long: Wording) -> bool:
    """Whether they have a long sentence in common, or the longer holds the shorter as a clause."""
    if any(each.count(" ") >= _LONG_SENTENCE for each in set(short.sentences).intersection(long.sentences)):
        return True
    telling = size_of(short.words)
    if short.spelling in long.sentences:
        return telling >= _OUT_OF_CONTEXT
    before, found, _ = f" {long.spelling} ".partition(f" {short.spelling} ")
    # What precedes a clause may turn it around, unless a word such as "and" stands between.
    is_clause = short.negated == long.negated or before.rpartition(" ")[2] in listed("joining")
    return bool(found) and is_clause and telling >= _IN_A_CLAUSE
