"""Give each item a home, a confidence and a reason."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsp_server.core.memo import kept_with_owner
from lsp_server.core.settings import Settings
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.document import Document
from lsp_server.handoff.items import Body, Kind
from lsp_server.handoff.placement.ages import ages_of_items
from lsp_server.handoff.placement.item_clues import Reading, readings_of
from lsp_server.handoff.placement.lexicon import OwnCues
from lsp_server.handoff.placement.outline import TIMELESS_SIGNS, contexts_of
from lsp_server.handoff.placement.signs import HOME_OF, TOPIC_OF, WEIGHTS, Clue, Sign, Topic, scores_of
from lsp_server.handoff.placement.titles import CURRENT_SIGNS, PLAIN_CASE, Clues, nested, signs_in


class Verdict(NamedTuple):
    home: Role | None
    """SESSION for current state; None when unknown."""
    confidence: float
    """From 0 to 1."""
    reason: str
    is_reference: bool = False
    """Reference material, which a split sends to the inbox."""


CONFIDENT = 0.75
UNKNOWN = Verdict(None, 0.0, "nothing points to a home")
EMPTY = Verdict(None, 0.0, "a placeholder")
POINTER = Verdict(None, 0.0, "a pointer")

_LEAST_LEAD = 0.5
# An item is where it is for a reason, except in the session file, where everything gets written first.
_BENEFIT_OF_DOUBT = {Role.SESSION: 0.0, Role.BACKLOG: 0.6, Role.STATUS: 0.6}
_FRESH_ITEMS = 6


@kept_with_owner
def classify(document: Document, role: Role, settings: Settings) -> Sequence[tuple[Verdict, ...]]:
    """One tuple per section, parallel to `section.body.items`."""
    if role not in WEIGHTS:
        return [_at_home(section.body, role) for section in document.sections]
    pairs = zip(document.sections, contexts_of(document, role, settings.cues), strict=True)
    return [verdicts_of(section.body, role, settings.cues, context) for section, context in pairs]


@kept_with_owner
def verdicts_of(body: Body, role: Role, own: OwnCues, context: Clues) -> tuple[Verdict, ...]:
    readings = readings_of(body, own)
    evidence = list(_evidence(body, readings, context))
    if role is Role.SESSION and (trend := _trend(readings)):
        evidence = [
            (*clues, trend) if _may_follow(reading, trend) else clues
            for clues, reading in zip(evidence, readings, strict=True)
        ]
    weighed = {clues: _weigh(clues, role) for clues in set(evidence)}
    verdicts = [weighed[clues] for clues in evidence]
    # In an earlier hand-off even "Blockers: none" is a record of that time.
    signs = {clue.sign for clue in context if clue.strength >= PLAIN_CASE}
    if Sign.OLDER not in signs and (Sign.PAST not in signs or Sign.PAST in signs_in(body.title[:200])):
        for index, reading in enumerate(readings):
            if reading.is_empty or reading.is_pointer:
                verdicts[index] = EMPTY if reading.is_empty else POINTER
    return tuple(_kept_together(body, readings, verdicts))


@kept_with_owner
def _at_home(body: Body, role: Role) -> tuple[Verdict, ...]:
    return (Verdict(role, CONFIDENT, "already in its home"),) * len(body.items)


def _evidence(body: Body, readings: Sequence[Reading], context: Clues) -> Iterator[Clues]:
    is_timeless = any(clue.sign in TIMELESS_SIGNS and clue.strength > 0.5 for clue in context)
    ages = {} if is_timeless else ages_of_items(reading.dated for reading in readings)
    lead_in: Clues = ()
    group = position = 0
    for index, (item, reading) in enumerate(zip(body.items, readings, strict=True)):
        if index and body.items[index - 1].introduces:
            lead_in, group = readings[index - 1].label, item.group
        around = _worn(context, position)
        if lead_in and item.group == group:
            around = nested(around, lead_in)
        age = ages.get(index)
        if age and not any(clue.sign in (Sign.MARKED_OPEN, Sign.PLAN) for clue in reading.own):
            yield (
                age,
                *nested(around, tuple(c for c in reading.label if c.sign is not Sign.STAMP)),
                *reading.own,
            )
        else:
            yield (*nested(around, reading.label), *reading.own)
        position += item.kind is not Kind.CODE


def _worn(context: Clues, position: int) -> Clues:
    """The current state is short: the further down "Now" an item stands, the less the heading vouches for it."""
    if position < _FRESH_ITEMS:
        return context
    left = 0.6 if position < 2 * _FRESH_ITEMS else 0.2
    fading = CURRENT_SIGNS | {Sign.OPENING, Sign.STATE}
    return tuple(
        clue._replace(strength=clue.strength * left) if clue.sign in fading else clue for clue in context
    )


def _trend(readings: Sequence[Reading]) -> Clue | None:
    """What most items of a section are by their own words, which the silent ones probably are too."""
    if len(readings) < 3:
        return None
    topic, count = (
        Counter(_leaning(reading) for reading in readings if _leaning(reading)).most_common(1)[0]
        if any(map(_leaning, readings))
        else (None, 0)
    )
    if topic in (None, Topic.CURRENT, Topic.REFERENCE) or count < 2 or count < 0.4 * len(readings):
        return None
    return Clue(topic, 1.2 if count >= 0.6 * len(readings) else 0.8, "like the items around it")


def _leaning(reading: Reading) -> Topic | None:
    scores = scores_of(reading.own, WEIGHTS[Role.SESSION])
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= 1 else None


def _may_follow(reading: Reading, trend: Clue) -> bool:
    return _leaning(reading) in (None, trend.sign) and all(c.strength < PLAIN_CASE for c in reading.label)


def _weigh(clues: Clues, role: Role) -> Verdict:
    weights = WEIGHTS[role]
    scores = scores_of(clues, weights)
    here = TOPIC_OF[role]
    scores[here] = scores.get(here, 0) + _BENEFIT_OF_DOUBT[role]
    best = max(scores, key=scores.__getitem__)
    if scores[best] - scores[here] < _LEAST_LEAD:
        best = here
    backing = [(weights[c.sign].get(best, 0) * c.strength, c.why) for c in clues if c.sign in weights]
    whys = list(dict.fromkeys(why for weight, why in sorted(backing, reverse=True) if weight > 0.3))
    if not whys or scores[best] < _LEAST_LEAD:
        return UNKNOWN
    rival = max(0, *(score for topic, score in scores.items() if HOME_OF[topic] is not HOME_OF[best]), 0)
    confidence = round(1 - 0.5 ** max(scores[best] - rival, 0.1), 2)
    return Verdict(HOME_OF[best], confidence, f"{best}: {', '.join(whys[:2])}", best is Topic.REFERENCE)


def _kept_together(body: Body, readings: Sequence[Reading], verdicts: list[Verdict]) -> list[Verdict]:
    """Code goes with the text above it, and a lead-in with what it introduces."""
    items = body.items
    for index in range(1, len(items)):
        if items[index].kind is Kind.CODE and verdicts[index - 1].home:
            verdicts[index] = verdicts[index - 1]
    for index in reversed(range(len(items) - 1)):
        if items[index].introduces:
            group = [
                v
                for v, item in zip(verdicts[index + 1 : index + 30], items[index + 1 :], strict=False)
                if item.group == items[index + 1].group
            ]
            if len({verdict.home for verdict in group}) == 1:
                verdicts[index] = group[0]
    return verdicts
