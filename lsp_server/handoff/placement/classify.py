"""Give each item a home, a confidence and a reason."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.topics import CLEAR
from lsp_server.handoff.placement.evidence import LIKE_NEIGHBOURS, evidence_of
from lsp_server.handoff.placement.item_clues import item_clues_of
from lsp_server.handoff.placement.outline import contexts_of
from lsp_server.handoff.placement.signs import CATEGORY_OF, HOME_OF, WEIGHTS, Category, Sign, scores_of
from lsp_server.handoff.placement.titles import Clues, signs_in
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import Item, Kind, SectionBody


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
_CLEAR_LEAD = 1.4
# Little of a session file is current state. Where nothing says that an item is, its own words count for more.
_UNOPPOSED = 0.6
_OWN_WORD = {
    Category.HISTORY: (Sign.DID, Sign.DEED, Sign.MARKED_DONE, Sign.RECORD, Category.HISTORY),
    Category.BACKLOG: (Sign.PLAN, Sign.SOMEDAY, Sign.MARKED_PARKED, Category.BACKLOG),
}
# An item is where it is for a reason, except in the session file, where everything gets written first.
_BENEFIT_OF_DOUBT = {Role.SESSION: 0.0, Role.BACKLOG: 0.6, Role.STATUS: 0.6}


@cached_on
def classify(document: Document, role: Role, options: Options) -> Sequence[tuple[Verdict, ...]]:
    """One tuple per section, parallel to `section.body.items`."""
    if role not in WEIGHTS:
        return [_at_home(section.body, role) for section in document.sections]
    pairs = zip(document.sections, contexts_of(document, role, options), strict=True)
    return [verdicts_of(section.body, role, options, context) for section, context in pairs]


@cached_on
def verdicts_of(body: SectionBody, role: Role, options: Options, context: Clues) -> tuple[Verdict, ...]:
    readings = item_clues_of(body, options.cues)
    evidence = evidence_of(body, readings, context, role, options.today)
    weighed = {clues: _weigh(clues, role) for clues in set(evidence)}
    verdicts = [weighed[clues] for clues in evidence]
    for index, reading in enumerate(readings):
        if (reading.is_empty or reading.is_pointer) and not _is_earlier_entry(body, context):
            verdicts[index] = EMPTY if reading.is_empty else POINTER
    return tuple(_kept_together(body.items, verdicts))


@cached_on
def _at_home(body: SectionBody, role: Role) -> tuple[Verdict, ...]:
    return (Verdict(role, CONFIDENT, "already in its home"),) * len(body.items)


def _weigh(clues: Clues, role: Role) -> Verdict:
    weights, here = WEIGHTS[role], CATEGORY_OF[role]
    scores = scores_of(clues, weights)
    scores[here] = scores.get(here, 0) + _BENEFIT_OF_DOUBT[role]
    best = max(scores, key=scores.__getitem__)
    # What has a claim to stay needs more than a slight lead to leave, even in a split.
    if scores[best] - scores[here] < (_CLEAR_LEAD if scores[here] >= 1 else _LEAST_LEAD):
        best = here
    backing = [
        (weights[sign].get(best, 0) * strength, why) for sign, strength, why in clues if sign in weights
    ]
    whys = list(dict.fromkeys(why for weight, why in sorted(backing, reverse=True) if weight > 0.3))
    whys.sort(key=lambda why: why == LIKE_NEIGHBOURS)  # the item's own evidence tells a reader more
    if not whys or scores[best] < _LEAST_LEAD:
        return UNKNOWN
    rival = max([0, *(score for topic, score in scores.items() if HOME_OF[topic] is not HOME_OF[best])])
    lead = scores[best] - rival
    is_own_word = any(sign in _OWN_WORD.get(best, ()) for sign, _, _ in clues)
    if role is Role.SESSION and is_own_word and scores[here] <= 0:
        lead += _UNOPPOSED
    confidence = round(1 - 0.5 ** max(lead, 0.1), 2)
    return Verdict(HOME_OF[best], confidence, f"{best}: {', '.join(whys[:2])}", best is Category.REFERENCE)


def _is_earlier_entry(body: SectionBody, context: Clues) -> bool:
    """In an earlier hand-off, even "Blockers: none" is a record of that time."""
    signs = {clue.sign for clue in context if clue.strength >= CLEAR}
    return Sign.OLDER in signs or (Sign.PAST in signs and Sign.PAST not in signs_in(body.title[:200]))


def _kept_together(items: Sequence[Item], verdicts: list[Verdict]) -> list[Verdict]:
    """A lead-in goes with what it introduces, and code with the text above it."""
    homes: dict[int, set[Role | None]] = {}
    for item, verdict in zip(items, verdicts, strict=True):
        homes.setdefault(item.group, set()).add(verdict.home)
    for index, (item, following) in enumerate(pairwise(items)):
        if following.kind is Kind.CODE:
            if verdicts[index].home or item.introduces:
                verdicts[index + 1] = verdicts[index]
        elif item.introduces and len(homes[following.group]) == 1:
            verdicts[index] = verdicts[index + 1]
    return verdicts
