"""From the chances of a section's items to a home for each of its wholes, or to doubt.

The thresholds are those that gave the best figures in `make fit FIT_FLAGS=--cross-validate`. Where figures
pulled apart, keeping the current state won.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsp_server.handoff.model.topics import Topic
from lsp_server.handoff.placement.categories import Category
from lsp_server.handoff.placement.situation import Situation
from lsp_server.handoff.placement.weights import Vector, mean_of
from lsp_server.handoff.placement.wholes import wholes_of
from lsp_server.markdown.items import SectionBody

LIKELY = 0.5
"""From here on a split acts."""
MOST_CURRENT = 0.22
"""Nothing leaves that is likelier than this to be the current state."""
ON_ITS_OWN = 0.75
"""A whole that is this sure of its own home does not follow its section."""

WORK_AT_HAND = frozenset({Topic.MISSION, Topic.WORK, Topic.NEXT, Topic.GATE})


class Choice(NamedTuple):
    category: Category
    confidence: float
    is_doubtful: bool
    current_chance: float


def choices_in(
    body: SectionBody, situation: Situation, chances: Sequence[Vector], is_open: Sequence[bool]
) -> Iterator[tuple[list[int], Choice]]:
    """The indexes of items that go together, with their choice. `is_open`: no plain case has settled it."""
    is_at_hand = situation.topic in WORK_AT_HAND or not WORK_AT_HAND.isdisjoint(situation.within)

    def choice_for(members: Sequence[int]) -> Choice:
        return _choice(mean_of(chances[index] for index in members), is_at_hand)

    wholes = [members for whole in wholes_of(body) if (members := [each for each in whole if is_open[each]])]
    of_section = choice_for([index for whole in wholes for index in whole])
    following: list[int] = []
    for whole in wholes:
        own = choice_for(whole)
        differs = own.category is not of_section.category or of_section.is_doubtful
        # The top of a file is a medley, where a section is mostly about one thing.
        if situation.is_top or (differs and own.confidence >= ON_ITS_OWN):
            yield whole, own
        else:
            following += whole
    if following:
        yield following, choice_for(following)


def _choice(chances: Vector, is_at_hand: bool) -> Choice:
    of = dict(zip(Category, chances, strict=True))
    # The two share a home.
    lesser, greater = sorted((Category.LESSON, Category.REFERENCE), key=of.__getitem__)
    of[greater] += of.pop(lesser)
    best = max(of, key=of.__getitem__)
    # The work at hand keeps its commands and tables.
    is_needed = of[Category.CURRENT] > MOST_CURRENT or (is_at_hand and best is Category.REFERENCE)
    is_doubtful = of[best] < LIKELY or (is_needed and best is not Category.CURRENT)
    return Choice(best, round(of[best], 2), is_doubtful, round(of[Category.CURRENT], 2))
