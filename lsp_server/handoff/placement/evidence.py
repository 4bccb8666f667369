"""All the clues about each item of a section: from above it, from itself and from its neighbours."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from datetime import date
from functools import cache

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.ages import Age, ages_of_items
from lsp_server.handoff.model.item import readings_of
from lsp_server.handoff.model.topics import CLEAR
from lsp_server.handoff.placement.item_clues import ItemClues
from lsp_server.handoff.placement.outline import APART, is_timeless
from lsp_server.handoff.placement.signs import NEWEST, OLDER_ITEM, WEIGHTS, Category, Clue, Sign, scores_of
from lsp_server.handoff.placement.titles import Clues, nested, worn
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.inline import cells_of
from lsp_server.markdown.items import Item, Kind, SectionBody

LIKE_NEIGHBOURS = "like the items around it"

_FRESH_ITEMS = 6
_TIME_BUT_NO_SPAN = r"[012]?\d:[0-5]\d(?![\d:]*\s?[-~–]\s?\d)"
_LOG_LINE = re.compile(rf"[\s*+|`\[(-]{{0,8}}(?:{_TIME_BUT_NO_SPAN}|(?=[a-f]{{0,9}}\d)[0-9a-f]{{7,10}}\b)")
_A_LOG = Clue(Category.HISTORY, 2.2, "in a list of times or commits")
_MARKS = (Sign.MARKED_DONE, Sign.MARKED_OPEN, Sign.MARKED_PARKED, Sign.MARKED_ACTIVE)
_ABOVE_PROGRESS = (Sign.STATUS, Sign.STATE, Sign.OPENING, Category.CURRENT)
_A_PROGRESS_TABLE = Clue(Category.STATUS, 3.5, "a table of how far each part has come")
_TO_DO = (Sign.TASK, Sign.PLAN)
_A_TO_DO_LIST = Clue(Category.BACKLOG, 2, "in a to-do list apart from the next steps")
# The wording that is natural under a heading although it points elsewhere: decisions are told in the past.
_ANYWHERE = frozenset({Sign.TASK, Sign.MUST, Sign.LISTING, Sign.RECORD, Sign.MILESTONE})
_NATURAL: Mapping[Sign | Category, Set[Sign]] = {
    **dict.fromkeys((Sign.DONE, Sign.LOG, Sign.PAST, Sign.LATER, Sign.ISSUE, Sign.TODO), _ANYWHERE),
    Sign.OLDER: _ANYWHERE | {Sign.ONGOING, Sign.MARKED_ACTIVE, Sign.MARKED_OPEN, Sign.PLAN},
    Sign.LESSON: _ANYWHERE | {Sign.DID, Sign.COMMAND, Sign.MARKED_DONE},
    Sign.DECISION: _ANYWHERE | {Sign.DID, Sign.COMMAND, Sign.MARKED_DONE, Sign.PLAN},
    Sign.RULE: _ANYWHERE | {Sign.INSIGHT, Sign.MARKED_DONE},
    Sign.STATUS: _ANYWHERE | {Sign.DID, Sign.MARKED_DONE, Sign.MARKED_OPEN, Sign.MARKED_ACTIVE},
}
# The share of a section's items that must agree by their own words for the others to follow.
_LEAST_SHARES = {
    Role.SESSION: dict.fromkeys(set(Category) - {Category.CURRENT, Category.REFERENCE}, 0.4),
    Role.STATUS: {Category.BACKLOG: 1.0},  # with any box ticked, a checklist shows progress
    Role.BACKLOG: {},
}


def evidence_of(
    body: SectionBody, readings: Sequence[ItemClues], context: Clues, role: Role, today: date
) -> list[Clues]:
    items = body.items
    if any(clue.sign is Sign.MISSION for reading in readings for clue in reading.label):
        # Where the mission has a field of its own, standing at the top makes nothing else current.
        context = tuple(clue for clue in context if clue.sign is not Sign.OPENING)
    ages = {} if is_timeless(context) else ages_of_items(readings_of(body), today)
    trend, followers = _trend(readings, role)
    if not trend and role is Role.SESSION:
        trend, followers = _kind_of_list(items, readings, context), set(range(len(items)))
    tracked = _progress_tables(items, readings, context) if role is Role.SESSION else set()
    evidence = []
    for index, (reading, above) in enumerate(
        zip(readings, _above(items, readings, context, role), strict=True)
    ):
        label, own = reading.label, reading.own
        if index in ages and not any(clue.sign in (Sign.MARKED_OPEN, Sign.PLAN) for clue in own):
            label, own = (
                tuple(clue for clue in label if clue.sign is not Sign.STAMP),
                (NEWEST if ages[index] is Age.NEWEST else OLDER_ITEM, *own),
            )
        around = nested(above, label)
        if items[index].group in tracked:
            evidence.append((*around, _A_PROGRESS_TABLE))
            continue
        evidence.append((*around, *_telling(own, around), *(trend if index in followers else ())))
    return evidence


def _telling(own: Clues, around: Clues) -> Clues:
    """An item overrules a plain heading only by clear wording that is out of place under it."""
    for sign, strength, _ in around:
        if own and sign in _NATURAL and strength >= CLEAR:
            own = tuple(
                clue
                for clue in own
                if _topic(clue.sign) is _topic(sign)
                or (clue.strength >= 1 and clue.sign not in _NATURAL[sign])
            )
    return own


@cache
def _topic(sign: Sign | Category) -> Category | None:
    return next(iter(WEIGHTS[Role.SESSION].get(sign, ())), None)


def _above(
    items: Sequence[Item], readings: Sequence[ItemClues], context: Clues, role: Role
) -> Iterator[Clues]:
    """The headings over each item, and any paragraph that introduces its list."""
    lead_in: Clues = ()
    group = position = 0
    for index, item in enumerate(items):
        if index and items[index - 1].introduces:
            lead_in, group = readings[index - 1].label, item.group
        above = (
            worn(context, far=position >= 2 * _FRESH_ITEMS)
            if role is Role.SESSION and position >= _FRESH_ITEMS
            else context
        )
        yield nested(above, lead_in) if item.group == group else above
        position += item.kind is not Kind.CODE


def _trend(readings: Sequence[ItemClues], role: Role) -> tuple[Clues, set[int]]:
    """What most items are by their own words, and the indexes of those that do not say otherwise."""
    least_shares = _LEAST_SHARES[role]
    if not least_shares or len(readings) < 2:
        return (), set()
    leanings = [
        None if reading.label or reading.is_pointer else _leaning(reading.own, role) for reading in readings
    ]
    for topic, count in Counter(filter(None, leanings)).most_common(1):
        share = count / len(readings)
        if count >= 2 and share >= least_shares.get(topic, 2):
            followers = {
                index
                for index, (reading, leaning) in enumerate(zip(readings, leanings, strict=True))
                if leaning in (None, topic) and not reading.label
            }
            is_whole_list = count >= 3 and share >= 0.75
            strength = 2.6 if is_whole_list else 1.2 if share >= 0.6 else 0.8
            return (Clue(topic, strength, LIKE_NEIGHBOURS),), followers
    return (), set()


def _kind_of_list(items: Sequence[Item], readings: Sequence[ItemClues], context: Clues) -> Clues:
    """What no single item shows: that together they are a log, or a list of things to do."""
    if len(items) < 2 or any(clue.strength >= CLEAR and clue.sign is not Sign.RESULT for clue in context):
        return ()
    if sum(bool(_LOG_LINE.match(item.text)) for item in items) >= max(3, 0.6 * len(items)):
        return (_A_LOG,)
    # Numbered steps are as likely a procedure.
    tasks = sum(
        not item.text.lstrip()[:1].isdigit()
        and any(sign in _TO_DO and strength >= 1 for sign, strength, _ in reading.own)
        for item, reading in zip(items, readings, strict=True)
    )
    return (_A_TO_DO_LIST,) if APART in context and tasks >= max(2, 0.6 * len(items)) else ()


def _progress_tables(items: Sequence[Item], readings: Sequence[ItemClues], context: Clues) -> set[int]:
    """Tables of areas or milestones, some reached and some not. Their rows mean little apart."""
    if any(clue.strength >= CLEAR and clue.sign not in _ABOVE_PROGRESS for clue in context):
        return set()
    marks: dict[int, Counter[Sign | Category]] = {}
    for item, reading in zip(items, readings, strict=True):
        if item.kind is Kind.ROW and any(
            words("area-column").opening(fold(cell)) for cell in cells_of(item.header)[:2]
        ):
            marks.setdefault(item.group, Counter()).update(
                clue.sign for clue in reading.own if clue.sign in _MARKS
            )
    return {group for group, seen in marks.items() if seen.total() >= 3 and len(seen) > 1}


def _leaning(clues: Clues, role: Role) -> Category | None:
    scores = scores_of(clues, WEIGHTS[role])
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= 1 else None
