"""Whether a task that is open in one place is done in another.

Three things must each be plain: that the one is a task, that the other is finished, and that they are the
same work. Whatever would have to be guessed is left alone.
"""

from collections.abc import Iterator

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.handoff.facts.similarity import directions_differ, names_differ, size_of, telling_words
from lsp_server.handoff.facts.statement import Statement, subjects_differ, tasks_differ
from lsp_server.handoff.facts.statement_text import Content, Syntax
from lsp_server.handoff.facts.task_ids import IdKind, TaskId, task_mentions
from lsp_server.handoff.facts.wording import without_brackets, wording_of
from lsp_server.handoff.model.state import Evidence, State, first_word, is_reported, named_state, symbol_state
from lsp_server.language.ids import ids_in, plain_id
from lsp_server.language.lexicon import listed, pattern
from lsp_server.language.tokens import is_number, stems, terms_of

_DISTINCTIVE = 3
"""So many telling words name a task. Fewer could be a step of anything, unless both have a mark."""
_UNMISTAKABLE = 6
"""So many do even under headings about different things."""
_SAME_TITLE = 2 / 3
"""Under one ID, this share of the shorter title is in the other."""
_MOST_READ = 600


def is_reported_done(task: Statement, report: Statement, is_one_file: bool) -> bool:
    if not (_is_open_task(task) and _may_report(report)) or (task.is_dated and report.is_dated):
        return False
    wanted, done = task.content, report.content
    if not caveats_in(done) <= caveats_in(wanted):
        return False
    # Each table of a file has its own kind of state, and each line of one list is a step of its own.
    is_other_table = wanted.header and done.header not in ("", wanted.header)
    is_one_list = task.context == report.context and not (
        wanted.reading.checkbox or wanted.syntax is Syntax.HEADING
    )
    if is_one_file and (is_other_table or is_one_list):
        return False
    if shared := set(wanted.task_ids).intersection(ids_reported_done(report)):
        return any(_is_that_task(each, task, report) for each in shared)
    if (wanted.task_ids and done.task_ids) or not _is_finished(report):
        return False
    return _have_same_words(task, report, is_one_file)


def only_describes(task: Statement, report: Statement) -> bool:
    """For two in one file, which often describes a task in one place and keeps track of it in another."""
    content, context = task.content, task.context
    is_due = context.is_at_hand and report.content.syntax is not Syntax.ROW
    return not (content.marked or content.is_labelled_task or context.label or is_due)


def ids_reported_done(report: Statement) -> Iterator[TaskId]:
    content = report.content
    if not _may_report(report):
        return
    if not content.reading.cells:
        yield from content.finished_ids
    if content.task_ids and _is_finished(report):
        # `Added B-5` files a task. `Built B-5, the order list` finishes it.
        lead = content.reading.text[: next((each.start for each in task_mentions(content.reading.text)), 0)]
        is_said = (
            content.marked
            or report.context.is_under_done
            or any(map(is_reported, (content.reading.text, content.sentence)))
        )
        if stems("filing").isdisjoint(terms_of(lead)) and (is_said or (lead and _name(content.sentence))):
            yield from content.task_ids


@cached_on
def _is_open_task(task: Statement) -> bool:
    """By its own shape: an open box or status, the session's mission, a backlog's ID, or an order."""
    content, context = task.content, task.context
    if task.state is not State.OPEN or context.role not in LINTED_ROLES or not _speaks_for_itself(content):
        return False
    # What an old entry left to do is history. A backlog's boxes are to be ticked.
    if task.is_past and not (content.reading.checkbox and context.role is Role.BACKLOG):
        return False
    if content.marked:
        return _has_plain_mark(content)
    if context.state is State.DONE or pattern("done-word").search(content.reading.text.lower()):
        return False
    if content.is_labelled_task or context.label:
        is_in_an_entry = context.is_dated or context.serial or (context.subject and not context.is_at_hand)
        return context.role is Role.SESSION and not is_in_an_entry
    if context.is_nested or not (context.role is Role.BACKLOG or context.is_at_hand):
        return False
    if content.syntax is Syntax.HEADING:
        return bool(content.reading.id) or context.state is State.OPEN
    is_order = content.syntax is Syntax.PROSE and first_word(content.text.lower()) in listed("orders")
    has_id = content.reading.id or any(each.kind is IdKind.TICKET for each in content.task_ids)
    return is_order or bool(content.is_listed and has_id and not content.reading.cells)


@cached_on
def _may_report(report: Statement) -> bool:
    """Whether it may tell of finished work, and neither its mark nor its heading makes it a wish."""
    content, context = report.content, report.context
    if (report.state is not State.DONE and not content.finished_ids) or not _speaks_for_itself(content):
        return False
    is_wish = content.marked not in (None, State.DONE) or (context.state is State.OPEN and not content.marked)
    return not (is_wish or content.is_labelled_task or context.role in (Role.RULES, Role.INBOX))


@cached_on
def caveats_in(content: Content) -> frozenset[str]:
    """Words such as "partly" and "still". One that the task has too is just a part of its name."""
    found = pattern("short-of-done", "hedges", "open-word").finditer(content.text[:_MOST_READ].lower())
    return frozenset(each.group() for each in found)


def _is_finished(report: Statement) -> bool:
    """By its own mark or words, or by standing directly in a list of finished work."""
    content, context = report.content, report.context
    if report.state is not State.DONE:
        return False
    if content.marked:
        return _has_plain_mark(content)
    if content.syntax is not Syntax.PROSE or context.is_nested:
        return content.syntax is Syntax.HEADING and context.is_under_done
    is_logged = content.reading.worded is State.DONE and (report.is_past or context.state is State.DONE)
    return is_logged or is_reported(content.reading.text) or (content.is_listed and context.is_under_done)


def _speaks_for_itself(content: Content) -> bool:
    """Code and `Priority: high` do not, nor the rows of a broken table, which are read as one paragraph."""
    is_broken_table = content.syntax is Syntax.PROSE and content.text.startswith("|")
    return not (content.syntax is Syntax.FIELD or content.is_code or content.is_attribute or is_broken_table)


def _has_plain_mark(content: Content) -> bool:
    """A box, a tag, a symbol at either end, or status cells that agree. An icon such as 🏗️ is none."""
    assert content.reading.mark
    (state, evidence), text = content.reading.mark, content.reading.text
    if cells := content.reading.cells:
        states = [said for cell in cells if (said := named_state(cell) or symbol_state(cell[:2]))]
        is_done = [each is State.DONE for each in states]
        return bool(states) and (all(is_done) or not any(is_done)) and "❌" not in text
    if evidence is not Evidence.SYMBOL:
        return True
    ends = f"{content.text[:4]} {without_brackets(text).rstrip()[-2:]}"
    return symbol_state(ends) is state and (state is not State.ACTIVE or bool(content.task_ids))


def _is_that_task(task_id: TaskId, task: Statement, report: Statement) -> bool:
    """Whether an ID that both name stands for the same work in both."""
    wanted, done = task.content, report.content
    if task_id.kind is IdKind.BACKLOG:
        spelt_alike = set(ids_in(wanted.reading.text)).intersection(ids_in(done.reading.text))
        if task_id.name not in map(plain_id, spelt_alike):
            return False
    # Each plan may count its tasks anew.
    if tasks_differ(task, report) or names_differ(wording_of(wanted.title), wording_of(done.title)):
        return False
    mine, theirs = (
        telling_words(_own_title(wanted)),
        telling_words(_own_title(done) if task_id in done.task_ids else ""),
    )
    if not (mine and theirs):
        is_unique = task_id.kind in (IdKind.BACKLOG, IdKind.TICKET)
        is_bare = not (_own_title(wanted) or theirs or subjects_differ(task, report))
        return is_unique or (is_bare and task_id.kind is IdKind.STAGE)
    # `B-1: review the importer` is a step after `B-1: importer written`.
    further_work = stems("follow-ups") & {*terms_of(wanted.title)[:1], *terms_of(done.title)[:1]}
    is_same_verb = further_work <= wanted.wording.words & done.wording.words
    return is_same_verb and len(mine & theirs) >= _SAME_TITLE * min(len(mine), len(theirs))


def _have_same_words(task: Statement, report: Statement, is_one_file: bool) -> bool:
    """The same but for words such as "build" and "done". The report may go on after its title."""
    wanted, done = task.content, report.content
    text = wanted.title if wanted.reading.cells else wanted.sentence
    name = _name(text)
    if not name or name not in (_name(done.title), _name(done.sentence)) or tasks_differ(task, report):
        return False
    mine, theirs = wording_of(wanted.sentence), wording_of(done.sentence)
    if mine.negated != theirs.negated or directions_differ(mine, theirs) or mine.terms[0] in stems("chores"):
        return False
    # `Deploy the export` is not done with `Export built`, nor `Export (CSV)` with `Export (JSON)`.
    has_asides = "(" in wanted.sentence and "(" in done.sentence
    asked = wording_of(text if has_asides else without_brackets(text)).words - stems("creating", "open-word")
    if not asked <= done.wording.words or pattern("further").search(mine.spelling):
        return False
    size = size_of(term for term in name if not is_number(term))
    if subjects_differ(task, report) or task.context.is_nested or report.context.is_nested:
        return size >= _UNMISTAKABLE and not is_one_file  # the parts of a plan have the same steps
    return size + bool(wanted.marked and done.marked) >= _DISTINCTIVE


def _own_title(content: Content) -> str:
    """Nothing if what goes with its ID only says how it stands: `B-12: shipped in a1b2c3d`."""
    title = without_brackets(content.title).strip().lower()
    is_sentence = content.finished_ids and not (content.reading.id or content.marked)
    is_state = named_state(title) or pattern("done-word").match(title) or not _name(title)
    return "" if is_state or (is_sentence and len(_name(title)) < _DISTINCTIVE) else title


def _name(text: str) -> frozenset[str]:
    return wording_of(without_brackets(text)).words - stems("creating", "done-word", "open-word")
