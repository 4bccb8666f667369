"""The chance of each category for some items of a session file that go together, by one linear model.

Scores add up, so each item and each situation is scored once, and an edit costs only the item that changed.
"""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from math import exp

from lsp_server.core.memo import cached_on
from lsp_server.handoff.placement.categories import Category
from lsp_server.handoff.placement.clues import section_clues, shape_clues, word_clues
from lsp_server.handoff.placement.situation import Situation
from lsp_server.handoff.placement.weights import Vector, scores_of, weighted_sum
from lsp_server.markdown.items import InternedItem

MOST_READ = 16
"""Further items of a section change little."""
# The words of more items are more evidence, but not in proportion.
_WORDS_POOLED = 0.6


def estimate(items: Sequence[InternedItem], situation: Situation) -> Vector:
    """The chances add up to 1."""
    scores = [_section_scores(situation), *(part for item in items for part in _item_scores(item))]
    odds = list(map(exp, weighted_sum(scores, (1, *item_strengths(len(items)) * len(items)))))
    total = sum(odds)
    return tuple([each / total for each in odds])


def item_strengths(count: int) -> tuple[float, float]:
    """How much the shape and the words of one item count, among so many."""
    return 1 / count, count**-_WORDS_POOLED


def most_typical(items: Sequence[InternedItem], category: Category) -> InternedItem:
    column = list(Category).index(category)
    return max(items, key=lambda item: sum(part[column] for part in _item_scores(item)))


@cached_on
def _item_scores(interned: InternedItem) -> tuple[Sequence[float], Sequence[float]]:
    # An array takes half the room of a tuple, and each item keeps two.
    return array("d", scores_of(shape_clues(interned))), array("d", scores_of(word_clues(interned)))


@lru_cache(maxsize=256)  # a keystroke makes a new section, as a rule in the same situation
def _section_scores(situation: Situation) -> Vector:
    return scores_of(section_clues(situation))
