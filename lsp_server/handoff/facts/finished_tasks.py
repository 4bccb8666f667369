"""Whether a task that is open in one place is reported done in another, by its ID or in the same words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.handoff.facts.context import is_decorated
from lsp_server.handoff.facts.similarity import directions_differ, names_differ, size_of, telling_words
from lsp_server.handoff.facts.statement import Statement, subjects_differ
from lsp_server.handoff.facts.statement_text import Content, Syntax
from lsp_server.handoff.facts.task_ids import IdKind, TaskId, task_mentions
from lsp_server.handoff.facts.wording import Wording, identifiers, without_brackets, wording_of
from lsp_server.handoff.model.heading import read_heading
from lsp_server.handoff.model.state import State, is_reported, named_state, symbol_state
from lsp_server.language.lexicon import pattern, phrases
from lsp_server.language.mood import Mood
from lsp_server.language.phrases import fold
from lsp_server.language.tokens import is_number, stems, terms_of

# Once `a.ts` has been renamed to `b.ts`, nobody speaks of `a.ts`.
_FORMER_NAME = re.compile(r"`[^`]+`(?= (?:to|→|->) `)")
_PATH = re.compile(r"`[^`\s]*/[^`\s]*`")
_DISTINCTIVE = 3
"""So many telling words name a task wherever they stand. Fewer could be a step of anything."""
_LEAST_NAME = 2
"""So many do where nothing around the two tells them apart."""


class _TaskWords(NamedTuple):
    sentence: Wording
    name: tuple[str, ...]
    """The terms of the title, without asides and without words such as "add" or "done"."""
    remark: frozenset[str]
    """The other telling words of the first sentence."""


def is_reported_done(task: Statement, report: Statement, is_one_file: bool) -> bool:
    if report.state is not State.DONE and not report.content.finished_ids:
        return False
    if report.context.role in (Role.RULES, Role.INBOX) or (task.is_dated and report.is_dated):
        return False
    if not _is_open_task(task) or _asks_for_more(task.content, report.content):
        return False
    if _is_a_step(task, report, is_one_file):
        return False
    ids, other_ids = task.content.task_ids, report.content.task_ids
    if shared := set(ids).intersection(ids_reported_done(report)):
        return any(_is_that_task(each, task, report) for each in shared)
    if ids and other_ids and ids[0].kind is other_ids[0].kind:
        return False
    return _is_report(report) and _have_same_words(task, report, is_one_file)


def only_describes(task: Statement, report: Statement) -> bool:
    """For two in one file, which often describes a task in one place and keeps track of it in another."""
    content, context = task.content, task.context
    is_due = context.is_at_hand and report.content.syntax is not Syntax.ROW
    return not (content.marked or content.is_labelled_task or context.label or is_due)


def ids_reported_done(report: Statement) -> Iterator[TaskId]:
    content, context = report.content, report.context
    is_wish = State.OPEN in (content.marked, context.state) or content.is_labelled_task
    if content.syntax is Syntax.CODE:
        return
    if not is_wish:
        yield from content.finished_ids
    if not content.task_ids or not _is_report(report):
        return
    # A log also tells of filing a task, starting it and failing at it.
    if content.marked or (stems("short-of-done").isdisjoint(content.wording.words) and _says_done(report)):
        yield from content.task_ids


def _is_a_step(task: Statement, report: Statement, is_one_file: bool) -> bool:
    """Whether the report may tell of a step on the way, whatever the two have in common."""
    wanted, done = task.content, report.content
    is_under_way = wanted.reading.marked is State.ACTIVE
    if is_under_way and not (done.marked or done.finished_ids or is_reported(done.reading.text)):
        return True
    # Each table of a file has its own kind of state: a proposal is active once its pull request is merged.
    if wanted.header and done.header not in ("", wanted.header):
        return is_one_file
    is_one_list = is_one_file and task.context == report.context and wanted.syntax is not Syntax.HEADING
    return is_one_list and not wanted.reading.checkbox


def _is_report(report: Statement) -> bool:
    """What is nested in a finished item, or lies deep under "Done", may be anything, such as a follow-up."""
    content, context = report.content, report.context
    is_logged = context.role is Role.RUNS and context.lists_tasks
    is_announced = not context.is_nested and (context.is_under_done or is_logged)
    is_worded = content.reading.worded and not content.reading.cells  # a cell may open with any adjective
    is_its_own = content.marked or is_worded or content.syntax is Syntax.HEADING or is_announced
    return report.state is State.DONE and bool(is_its_own) and not content.is_attribute


@cached_on
def _says_done(report: Statement) -> bool:
    """`Built B-5, the order list` and `B-5 is done` do. `Phase 4 added a cache` does not."""
    content, is_under_done = report.content, report.context.state is State.DONE
    if content.syntax is not Syntax.PROSE:
        return True
    lead = content.reading.text[: next((each.start for each in task_mentions(content.reading.text)), 0)]
    if not stems("filing").isdisjoint(terms_of(lead)):
        return False
    has_title = len(telling_words(content.sentence)) > 1
    is_outright = is_reported(content.reading.text) or is_reported(content.sentence)
    if content.task_ids[0].kind is IdKind.BACKLOG:
        return is_under_done or has_title or is_outright
    if has_title and is_outright:
        return True
    return content.is_listed and is_under_done and not content.reading.worded and not report.context.is_past


@cached_on
def _is_open_task(task: Statement) -> bool:
    content, context = task.content, task.context
    if task.state is not State.OPEN or context.role not in LINTED_ROLES or content.is_attribute:
        return False
    # What an old entry of a session file left to do is history. A backlog's boxes are to be ticked.
    if context.is_past and not (content.reading.checkbox and context.role is not Role.SESSION):
        return False
    if context.state is State.DONE and not content.marked:
        return False  # what came next when that work had been finished
    if content.reading.cells and symbol_state(content.reading.text) is State.DONE:
        return False  # `| Export | ✅ | Ready |`
    if content.syntax is Syntax.HEADING and is_decorated(read_heading(content.text)):
        return False
    if content.marked or content.is_labelled_task or context.label:
        return True
    # Only its heading makes it a task, and it may well speak of what is finished.
    if any(key == State.DONE for (key, _), _, _ in phrases("states").within(fold(content.sentence))):
        return False
    if content.syntax is Syntax.HEADING:
        # A roadmap describes each phase under a heading, finished or not.
        return context.state is State.OPEN or any(each.kind is IdKind.BACKLOG for each in content.task_ids)
    cells = content.reading.cells
    if cells and _PATH.fullmatch(cells[0]) and not content.reading.worded:
        return False  # a table of files says what each is for
    return (content.is_listed or context.is_at_hand) and not content.is_code


def _asks_for_more(task: Content, report: Content) -> bool:
    """Whether the task is further work on what was done: to test it, undo it, keep it so."""
    wanted = _words_of(task).sentence
    if not wanted.terms or (task.task_ids and not _words_of(report).name):
        return False
    if pattern("further").search(wanted.spelling) and not pattern("further").search(report.wording.spelling):
        return True
    if wanted.negated and not report.wording.negated and task.reading.worded is not State.OPEN:
        return True
    # The verb comes first in English and last in Korean.
    verbs = {wanted.terms[0], *(term for term in wanted.terms[-2:] if not term.isascii())}
    is_further_work = not task.task_ids and (verbs & stems("follow-ups")) - report.wording.words
    return bool(is_further_work) or wanted.terms[0] in stems("standing-orders")


def _is_that_task(task_id: TaskId, task: Statement, report: Statement) -> bool:
    """Whether an ID that both name stands for the same work in both."""
    content, is_unique = task.content, task_id.kind in (IdKind.BACKLOG, IdKind.TICKET)
    if not (
        content.marked or content.is_labelled_task or task.context.state or task_id.kind is IdKind.BACKLOG
    ):
        return False
    # `B-1 part 2` and `B-1 part 5`.
    if names_differ(*(wording_of(without_brackets(each.title)) for each in (content, report.content))):
        return False
    is_entry = task_id.kind is not IdKind.BACKLOG or report.content.reading.id
    mine = telling_words(content.title)
    title = report.content.title.strip()
    is_only_state = named_state(title) or pattern("done-word").match(title.lower())
    has_title = task_id in report.content.task_ids and not is_only_state
    theirs = telling_words(title) if has_title else frozenset()
    # With a title of its own, `(done) B-1: write the spec` may be one step of B-1.
    is_outright = task_id in report.content.finished_ids or not is_entry
    if is_unique and is_outright and not (mine and len(theirs - stems("done-word")) > 1):
        return True
    if mine and theirs:
        return _has_most_of(mine, report.content, is_unique) or _has_most_of(theirs, content, is_unique)
    if theirs and not (report.content.marked or task_id in report.content.finished_ids):
        return task_id.kind is IdKind.BACKLOG  # `Phase 4: history view complete` may be a part of it
    if task_id.kind is IdKind.STAGE:
        if mine and not (content.marked or content.is_labelled_task or content.is_listed):
            return False  # a paragraph may open with a phase and go on to anything
        # An old entry of a log may tell of another plan's phases.
        return not (report.context.is_past and _words_of(content).name) and not subjects_differ(task, report)
    return is_unique


def _has_most_of(title: frozenset[str], other: Content, is_one_word_enough: bool) -> bool:
    held = len(title & other.wording.words)
    return 2 * held >= len(title) and (held > 1 or is_one_word_enough or held == len(title))


def _have_same_words(task: Statement, report: Statement, is_one_file: bool) -> bool:
    mine, theirs = _words_of(task.content), _words_of(report.content)
    if not mine.name or not theirs.name or not _have_one_name(task.content, report.content):
        return False
    if names_differ(mine.sentence, theirs.sentence) or directions_differ(mine.sentence, theirs.sentence):
        return False
    are_marked = bool(task.content.marked and report.content.marked)
    # Two lists of the same things, of which neither item says how far it has come.
    is_bare = not (
        task.content.marked or task.content.is_labelled_task or Mood.TASK in task.content.reading.moods
    )
    if is_bare and (theirs.remark or not (report.content.marked or report.content.reading.worded)):
        return False
    # `Uploader: add retries` and `Uploader: fixed a crash` are two pieces of work.
    if (
        mine.remark
        and not _has_most_of(mine.remark, report.content, True)
        and (theirs.remark or not are_marked)
    ):
        return False
    verb, reported_verb = mine.sentence.terms[0], theirs.sentence.terms[0]
    is_a_step = reported_verb != verb and reported_verb in stems("short-of-done")
    if (is_a_step or verb in stems("chores")) and not are_marked:
        return False
    # The parts of a plan have the same steps, each for its own subject.
    is_apart = subjects_differ(task, report)
    is_beside = task.context.siblings == report.context.siblings
    are_parts = task.context.serial and report.context.serial and task.context.serial != report.context.serial
    if is_one_file and ((is_apart and (is_beside or are_parts)) or (is_beside and task.context.is_nested)):
        return False
    size = _size({*mine.name, *theirs.name}, mine.sentence)
    # A row or a heading with no state of its own often just describes something.
    is_unsure = task.content.syntax is not Syntax.PROSE and not task.content.marked
    if is_apart or is_unsure or task.context.is_nested or report.context.is_nested:
        return size >= _DISTINCTIVE
    is_ticked_copy = are_marked and task.content.wording.spelling == report.content.wording.spelling
    return size >= (1 if is_ticked_copy else _LEAST_NAME)


def _have_one_name(task: Content, report: Content) -> bool:
    """Whether each has, in its first sentence, all the words of the other's title."""
    mine, theirs = _words_of(task), _words_of(report)
    wanted, done = set(mine.name), set(theirs.name)
    if wanted & done and wanted - done <= theirs.sentence.words and done - wanted <= mine.sentence.words:
        return True
    # Two tables may name a task briefly in one place and in full in the other.
    if task.syntax is report.syntax is Syntax.ROW and (wanted <= done or done <= wanted):
        return len(wanted & done) >= max(_LEAST_NAME, len(wanted ^ done))
    # A report may go on to say how. And `Implement TideCache` is done once there is a `TideCache`.
    size = _size(wanted, mine.sentence) + (mine.sentence.terms[0] in stems("creating"))
    return size >= _DISTINCTIVE and theirs.name[: len(mine.name)] == mine.name


def _size(name: set[str], sentence: Wording) -> float:
    """The number of its telling words. An identifier counts twice."""
    return size_of(term for term in name if not is_number(term)) + len(
        name.intersection(identifiers(sentence))
    )


@cached_on
def _words_of(content: Content) -> _TaskWords:
    title, sentence = (
        _FORMER_NAME.sub("", without_brackets(text)) for text in (content.title, content.sentence)
    )
    filler = stems("doing", "done-word", "open-word", "open-label")
    name = tuple(
        term for term in wording_of(title if terms_of(title) else content.title).terms if term not in filler
    )
    remark = telling_words(sentence).difference(name) if content.syntax is Syntax.PROSE else frozenset()
    return _TaskWords(wording_of(content.sentence or content.title), name, remark)
