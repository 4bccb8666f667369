"""Whether two statements of one fact disagree."""

from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.handoff.facts import lexicon
from lsp_server.handoff.facts.claims import Form
from lsp_server.handoff.facts.entries import Entry, Link
from lsp_server.handoff.facts.overlap import Bands, found_together, names_differ, slight_words, swaps, weight
from lsp_server.handoff.facts.progress import Progress
from lsp_server.handoff.facts.repeats import subjects_differ
from lsp_server.handoff.facts.statements import Statement
from lsp_server.handoff.facts.values import disagree
from lsp_server.handoff.facts.wording import is_number, terms_of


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
    wanted, done = task.claim.wording, report.claim.wording
    if task.claim.task_id and report.claim.task_id:
        return task.claim.task_id == report.claim.task_id and _is_same_entry(task, report)
    if wanted.negated and not done.negated and task.claim.worded is not Progress.OPEN:
        return False
    if open_entry.path == done_entry.path and (
        task.context.title == report.context.title and task.context.nested
    ):
        return False
    if subjects_differ(task, report) and len(wanted.words - slight_words()) < 3:
        return False
    if names_differ(wanted, done):
        return False
    filler = lexicon.stems("doing", "done", "open", "open_labels")
    topic = wanted.words - filler
    found = found_together(wanted, done, bands) - filler
    if len(found - slight_words()) < 2:
        return False
    verb = wanted.terms[0]
    if verb in lexicon.stems("follow_ups") and verb not in done.words:
        return False
    shared = weight(found, bands)
    covered = shared / weight(topic, bands)
    alike = shared / weight(done.words - filler, bands)
    if any(slight_words().isdisjoint(swap[1:]) for swap in swaps(wanted, done)) and covered < 0.8:
        return False
    if (covered >= 0.7 and alike >= 0.3) or (covered >= 0.7 and shared >= 3):
        return True
    # Each may explain itself in words of its own, after the same name.
    head, other_head = (set(terms_of(each.claim.head)) - filler for each in (task, report))
    named = head & other_head
    return (
        len(named - slight_words()) >= 2
        and len(named) >= 0.6 * len(head)
        and len(named) >= 0.5 * len(other_head)
    )


def _is_same_entry(task: Statement, report: Statement) -> bool:
    """Equal IDs name one task, unless the numbering is a local one or the texts are about different steps."""
    task_id = task.claim.task_id or ""
    ignored = slight_words() | set(terms_of(task_id))
    mine, theirs = (each.claim.wording.words - ignored for each in (task, report))
    if not mine or not theirs:
        return " " not in task_id or not subjects_differ(task, report)
    is_local = not task_id[0].isupper()
    if " " in task_id:
        return 2 * len(mine & theirs) >= min(len(mine), len(theirs)) and not names_differ(
            task.claim.wording, report.claim.wording
        )
    return bool(mine & theirs) or not is_local


def _values_clash(one: Entry, other: Entry) -> bool:
    first, second = one.statement, other.statement
    for value in first.claim.values:
        for rival in second.claim.values:
            if value.label != rival.label or not disagree(value, rival):
                continue
            if first.context.subject != second.context.subject and value.label != "coverage":
                return False
            if one.path == other.path and first.context.title == second.context.title:
                return value.is_singular and first.context == second.context
            return Progress.DONE not in (first.context.progress, second.context.progress) or value.is_singular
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
