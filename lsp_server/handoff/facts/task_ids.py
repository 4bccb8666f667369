"""The names by which a text refers to a piece of work: `B-12`, `22-01-PLAN.md`, `Phase 4`, `#41`."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from lsp_server.handoff.model.state import State, named_state, symbol_state
from lsp_server.language.ids import mentions_in, own_id, plain_id
from lsp_server.language.lexicon import listed, pattern
from lsp_server.language.tokens import stems, terms_of


class IdKind(Enum):
    BACKLOG = auto()
    """`B-12`: it names one task for good."""
    TICKET = auto()
    """`#41`, `063`, or `22-01` for the first plan of phase 22. Such a number may also be a day or a rank."""
    STAGE = auto()
    """`Phase 4`: a project counts these once, or once for each plan."""
    LOCAL = auto()
    """`Step 3`, `#3`: every list may count them anew."""


class TaskId(NamedTuple):
    name: str
    """The same however it is written."""
    kind: IdKind


class TaskMention(NamedTuple):
    id: TaskId
    start: int
    end: int


_COUNTED = (IdKind.STAGE, IdKind.LOCAL)
_MOST_READ = 400
_PLAN = re.compile(
    r"(?<![\w./:-])(?:(?i:phase) (\d{1,3}(?:\.\d)?),? (?i:plan) (\d{1,2})(?! of|/)"
    r"|(?:(?i:plan) )?(\d{2,3}(?:\.\d)?)-(\d\d)(?:-PLAN(?:\.md)?)?)(?![A-Za-z0-9/:-]\w|\w|\.\.|\.\d)",
    re.ASCII,
)
_ISSUE = re.compile(
    r"(?<![\w&])(?:(?:PR|[Ii]ssue) )?(#\d{1,6})(?![\w/-])|^\W*(0\d{2,3})(?![\w.:/-])", re.ASCII
)
_NUMBER = r"(\d{1,4}(?:\.\d{1,3})?[A-Za-z]?|[A-Z])(?![A-Za-z0-9/+–~-]|\.\d)"
_NEXT_WORD = re.compile(r" ([a-z]+)")
_FIRST_CELL = re.compile(rf"\W*{_NUMBER}")
_ASIDE = re.compile(r"\([^()]*\)|^[가-힣]{1,2}(?= )")
_CLAUSE_BREAK = re.compile(r"[.;:。,|\n](?:\s|$)| [—–-]{1,2} ")
_MAY_NAME_A_TASK = re.compile(r"[-#]\d|[^\W\d]:? (?:\d|[A-Z]\b)|\d[^\x00-\x7f]|^\W*0\d")


def task_mentions(text: str) -> list[TaskMention]:
    """In the order of the text, of which only the start is read."""
    text = text[:_MOST_READ]
    if not _MAY_NAME_A_TASK.search(text):
        return []
    mentions: list[TaskMention] = []
    for mention in sorted(_all_mentions(text), key=lambda each: (each.start, -each.end)):
        if not mentions or mention.start >= mentions[-1].end:
            mentions.append(mention)
    return mentions


def task_named_in(title: str) -> str:
    return next((each.id.name for each in task_mentions(title)), "")


def subject_ids(text: str, mentions: Sequence[TaskMention]) -> tuple[TaskId, ...]:
    """What the text is about: both in `Finished B-12 and B-14`, neither in `Drafted a design for B-12`."""
    if not mentions:
        return ()
    (first, start, end), *rest = mentions
    # `B-12 phase 1` is a part of that task, and `Phase 4 retrospective` another piece of work.
    is_part = rest and rest[0].id.kind in _COUNTED and not text[end : rest[0].start].strip(" ,")
    following = _NEXT_WORD.match(text, end) if first.kind in _COUNTED else None
    if (is_part and first.kind is not rest[0].id.kind) or (following and not _is_filler(following[1])):
        return ()
    if first.kind is IdKind.BACKLOG and own_id(text):
        return (first,)
    if not _is_filler(text[:start]):
        return ()
    found = [first]
    for previous, mention in pairwise(mentions):
        between = _ASIDE.sub("", text[previous.end : mention.start]).lower()
        if mention.id.kind is not first.kind or terms_of(between) or pattern("dependence").search(between):
            break
        found.append(mention.id)
    return tuple(found)


def finished_ids(text: str, mentions: Sequence[TaskMention]) -> Iterator[TaskId]:
    """Those that a clause calls done and says nothing else of: `Completed 22-01`, `Phase 4 is complete`."""
    for task_id, start, end in mentions:
        lead, _, before = _CLAUSE_BREAK.sub("\n", text[:start]).lower().rpartition("\n")
        after = _CLAUSE_BREAK.split(_ASIDE.sub("", text[end : end + _MOST_READ]), maxsplit=1)[0].lower()
        clause = f"{before} {after}"
        said = " ".join(word for word in clause.split() if word not in listed("articles", "also"))
        if State.DONE not in (named_state(said), None if terms_of(said) else symbol_state(after)):
            continue
        is_order = before.strip() in listed("order-or-report")
        if not is_order and not pattern("hedges", "condition-label", "open-label").search(f"{lead} {clause}"):
            yield task_id


def row_id(column: str, cell: str) -> TaskId | None:
    """`Phase 4`, for a row that opens with `4` in a column headed "Phase"."""
    number = _FIRST_CELL.match(cell) if column.lower() in listed("stages") else None
    return _numbered(column, number[1]) if number else None


def _all_mentions(text: str) -> Iterator[TaskMention]:
    for name, start, end in mentions_in(text):
        yield TaskMention(TaskId(plain_id(name), IdKind.BACKLOG), start, end)
    for found in _PLAN.finditer(text):
        phase, plan = (number.lstrip("0") for number in found.groups() if number)
        yield TaskMention(TaskId(f"plan {phase}-{plan}", IdKind.TICKET), *found.span())
    for found in _ISSUE.finditer(text):
        name = found[1] or found[2]
        yield TaskMention(
            TaskId(name, IdKind.TICKET if len(name) > len("#9") else IdKind.LOCAL), *found.span()
        )
    for found in _numbered_pattern().finditer(text):
        yield TaskMention(_numbered(found[1] or found[4], found[2] or found[3]), *found.span())


def _numbered(series: str, number: str) -> TaskId:
    kind = IdKind.STAGE if series.lower() in listed("stages") else IdKind.LOCAL
    return TaskId(f"{series} {number.lstrip('0') or 0}".lower(), kind)


@cache
def _numbered_pattern() -> re.Pattern[str]:
    """`Phase 4`, or `4단계` in a script that puts the number first."""
    series = sorted(listed("other", table="series") | listed("stages"))
    after_number = "|".join(word for word in series if not word.isascii())
    return re.compile(rf"\b((?i:{'|'.join(series)})):? {_NUMBER}|(?<![\w.])(\d{{1,3}})({after_number})")


def _is_filler(text: str) -> bool:
    """Whether the words before an ID only say how it stands, or that it is to be done."""
    terms = frozenset(terms_of(text))
    is_further_work = not stems("follow-ups").isdisjoint(terms - stems("done-word"))
    return (
        terms <= stems("doing", "done-word", "open-word", "open-label", "section-words", "light")
        and not is_further_work
        and not pattern("dependence").search(text.lower())
    )
