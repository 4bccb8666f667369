"""All the clues about each item of a section: from above it, from itself and from its neighbours."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.items import Item, Kind
from lsp_server.handoff.placement.ages import ages_of_items
from lsp_server.handoff.placement.item_clues import Reading
from lsp_server.handoff.placement.outline import is_timeless
from lsp_server.handoff.placement.signs import WEIGHTS, Clue, Sign, Topic, scores_of
from lsp_server.handoff.placement.titles import PLAIN_CASE, Clues, nested, worn

_FRESH_ITEMS = 6
# The wording that is natural under a heading although it points elsewhere: decisions are told in the past.
_ANYWHERE = frozenset({Sign.TASK, Sign.MUST, Sign.LISTING, Sign.RECORD, Sign.MILESTONE})
_NATURAL: Mapping[Sign | Topic, Set[Sign]] = {
    **dict.fromkeys((Sign.DONE, Sign.LOG, Sign.PAST, Sign.LATER, Sign.ISSUE, Sign.TODO), _ANYWHERE),
    Sign.OLDER: _ANYWHERE | {Sign.ONGOING, Sign.MARKED_ACTIVE, Sign.MARKED_OPEN, Sign.PLAN},
    Sign.LESSON: _ANYWHERE | {Sign.DID, Sign.COMMAND, Sign.MARKED_DONE},
    Sign.DECISION: _ANYWHERE | {Sign.DID, Sign.COMMAND, Sign.MARKED_DONE, Sign.PLAN},
    Sign.RULE: _ANYWHERE | {Sign.INSIGHT, Sign.MARKED_DONE},
    Sign.STATUS: _ANYWHERE | {Sign.DID, Sign.MARKED_DONE, Sign.MARKED_OPEN, Sign.MARKED_ACTIVE},
}
# The share of a section's items that must agree by their own words for the others to follow.
_LEAST_SHARES = {
    Role.SESSION: dict.fromkeys(set(Topic) - {Topic.CURRENT, Topic.REFERENCE}, 0.4),
    Role.STATUS: {Topic.BACKLOG: 1.0},  # with any box ticked, a checklist shows progress
    Role.BACKLOG: {},
}


def evidence_of(
    items: Sequence[Item], readings: Sequence[Reading], context: Clues, role: Role
) -> list[Clues]:
    if any(clue.sign is Sign.MISSION for reading in readings for clue in reading.label):
        # Where the mission has a field of its own, standing at the top makes nothing else current.
        context = tuple(clue for clue in context if clue.sign is not Sign.OPENING)
    ages = {} if is_timeless(context) else ages_of_items(reading.dated for reading in readings)
    trend, followers = _trend(readings, role)
    evidence = []
    for index, (reading, above) in enumerate(
        zip(readings, _above(items, readings, context, role), strict=True)
    ):
        label, own = reading.label, reading.own
        if index in ages and not any(clue.sign in (Sign.MARKED_OPEN, Sign.PLAN) for clue in own):
            label, own = tuple(clue for clue in label if clue.sign is not Sign.STAMP), (ages[index], *own)
        around = nested(above, label)
        evidence.append((*around, *_telling(own, around), *(trend if index in followers else ())))
    return evidence


def _telling(own: Clues, around: Clues) -> Clues:
    """An item overrules a plain heading only by clear wording that is out of place under it."""
    for sign, strength, _ in around:
        if own and sign in _NATURAL and strength >= PLAIN_CASE:
            own = tuple(
                clue
                for clue in own
                if _topic(clue.sign) is _topic(sign)
                or (clue.strength >= 1 and clue.sign not in _NATURAL[sign])
            )
    return own


@cache
def _topic(sign: Sign | Topic) -> Topic | None:
    return next(iter(WEIGHTS[Role.SESSION].get(sign, ())), None)


def _above(items: Sequence[Item], readings: Sequence[Reading], context: Clues, role: Role) -> Iterator[Clues]:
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


def _trend(readings: Sequence[Reading], role: Role) -> tuple[Clues, set[int]]:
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
            return (Clue(topic, 1.2 if share >= 0.6 else 0.8, "like the items around it"),), followers
    return (), set()


def _leaning(clues: Clues, role: Role) -> Topic | None:
    scores = scores_of(clues, WEIGHTS[role])
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= 1 else None
