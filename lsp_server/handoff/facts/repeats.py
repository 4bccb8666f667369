"""Whether two statements are one fact."""

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.claims import Form
from lsp_server.handoff.facts.entries import Entry, Link
from lsp_server.handoff.facts.ids import ids_in
from lsp_server.handoff.facts.overlap import Bands, found_together, names_differ, slight_words, swaps, weight
from lsp_server.handoff.facts.progress import Progress
from lsp_server.handoff.facts.statements import Statement


def repetition(one: Entry, other: Entry, bands: Bands) -> Link | None:
    first, second = one.statement, other.statement
    if first.claim.wording.spelling == second.claim.wording.spelling:
        return Link.VERBATIM if is_copy(one, other) else None
    if not _comparable(one, other):
        return None
    same_file = one.path == other.path
    if Form.CODE in (first.claim.form, second.claim.form) or _points_to(one, other) or _points_to(other, one):
        return None
    if not set(first.claim.wording.sentences).isdisjoint(second.claim.wording.sentences):
        return Link.REWORDED if not (same_file and first.past and second.past) else None
    return Link.REWORDED if _is_reworded(first, second, same_file, bands) else None


def is_copy(one: Entry, other: Entry) -> bool:
    """For two entries with the same spelling."""
    return _comparable(one, other) and _is_a_fact(one.statement, other.statement, one.path == other.path)


def subjects_differ(first: Statement, second: Statement) -> bool:
    """Whether they stand under headings about different things."""
    mine, theirs = first.context.subject, second.context.subject
    return bool(mine - theirs - second.claim.wording.words and theirs - mine - first.claim.wording.words)


def _comparable(one: Entry, other: Entry) -> bool:
    first, second = one.statement, other.statement
    if Form.HEADING in (first.claim.form, second.claim.form):
        return False
    if {first.progress, second.progress} == {Progress.OPEN, Progress.DONE}:
        return False
    # Each entry of a log tells of its own day.
    return first is second or not (first.dated and second.dated and one.path == other.path)


def _is_a_fact(first: Statement, second: Statement, same_file: bool) -> bool:
    """Whether equal words are one fact, rather than a phrase that fits many things."""
    claim = first.claim
    words = claim.wording.words
    telling = len(words - slight_words())
    if Form.CODE in (claim.form, second.claim.form):
        return not same_file and telling >= 4
    if len(words) < 2:
        return False
    if first.context.subject.isdisjoint(second.context.subject) and subjects_differ(first, second):
        if not same_file:
            return not (claim.values and telling < 4) and telling >= 1
    if not same_file:
        return telling >= 2 or not (first.past or second.past)
    if subjects_differ(first, second):
        if first.past and second.past:
            return telling >= 10
        is_detail = first.context.nested and second.context.nested
        return telling >= (8 if is_detail else 4) or (first.progress is Progress.DONE and telling >= 3)
    return telling >= 2


def _points_to(entry: Entry, target: Entry) -> bool:
    claim = entry.statement.claim
    if entry.path == target.path:
        return False
    if (
        target.path.name.lower() in claim.refers_to
        or f"{target.path.parent.name.lower()}/" in claim.refers_to
    ):
        return True
    # An ID with its title is how a session file names the backlog entry that it is working on.
    named = target.statement.claim.task_id
    return bool(named and target.statement.context.role is Role.BACKLOG and named in ids_in(claim.text[:400]))


def _is_reworded(first: Statement, second: Statement, same_file: bool, bands: Bands) -> bool:
    (least, _, short), (most, _, long) = sorted(
        (weight(each.claim.wording.words, bands), each.claim.wording.spelling, each.claim.wording)
        for each in (first, second)
    )
    found = found_together(short, long, bands)
    shared = weight(found, bands)
    covered, alike = shared / least, shared / most
    if covered < 0.5 or len(found - slight_words()) < 2:
        return False
    if short.negated != long.negated and (short.negated or alike > 0.6) and shared < 6:
        return False
    ids = first.claim.task_id, second.claim.task_id
    if all(ids) and ids[0] != ids[1]:
        return False
    if names_differ(short, long) and (same_file or shared < 7 or alike > 0.7):
        return False
    if same_file:
        if first.context.title == second.context.title or (first.past and second.past):
            return False
        if subjects_differ(first, second) and shared < 4:
            return False
        if any(slight_words().isdisjoint(swap[1:]) for swap in swaps(short, long)) and shared < 6:
            return False
        return covered >= 0.8 and shared >= (2.8 if alike >= 0.5 else 4)
    return (
        (covered >= 0.8 and alike >= 0.7 and shared >= 1.9)
        or (covered >= 0.7 and alike >= 0.5 and shared >= 2.6)
        or (covered >= 0.8 and shared >= 3.3)
        or (covered >= 0.62 and shared >= 4.5)
        or shared >= 7
    )
