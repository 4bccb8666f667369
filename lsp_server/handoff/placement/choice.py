"""From the chance of each category to a home, or to doubt.

The thresholds are those that gave the best figures in `make fit FIT_FLAGS=--cross-validate`. Where figures
pulled apart, keeping the current state won.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.ages import Age
from lsp_server.handoff.model.state import STILL_TO_DO
from lsp_server.handoff.model.topics import CURRENT_TOPICS, Topic
from lsp_server.handoff.placement.categories import HOME_OF, WORDS_FOR, Category
from lsp_server.handoff.placement.situation import Situation
from lsp_server.handoff.placement.weights import ZERO, Vector, weighted_sum

CERTAIN = 0.9
"""From here on an agent, who acts with nobody to review it, is told of a verdict."""
CONFIDENT = 0.7
"""From here on a verdict is shown as a finding."""
_LIKELY = 0.48
"""From here on a split acts."""
MOST_CURRENT = 0.33
"""Nothing leaves that is likelier than this to be the current state."""
_PLAIN = 0.95

_WORK_AT_HAND = CURRENT_TOPICS - {Topic.NOW}


class Verdict(NamedTuple):
    home: Role | None
    """SESSION for current state; None when in doubt."""
    confidence: float
    """The chance that the likeliest home is right."""
    reason: str
    is_reference: bool = False
    """Reference material, which a split sends to the inbox."""
    chances: Vector = ZERO
    is_estimate: bool = False

    @property
    def current_chance(self) -> float:
        return self.chances[0]

    @property
    def is_shown(self) -> bool:
        """As a finding. Reference material is not: too often it is what the next step needs."""
        return self.confidence >= CONFIDENT and not self.is_reference


class Verdicts(tuple[Verdict, ...]):
    """Of one section. Each keystroke looks up what was derived from them, so they hash in one step."""

    __hash__ = object.__hash__

    @cached_property
    def tally(self) -> Sequence[tuple[Verdict, int]]:
        """Each that occurs, and how often. Items share theirs, so a long section has few."""
        by_id = dict(zip(map(id, self), self, strict=True))
        return [(by_id[key], count) for key, count in Counter(map(id, self)).items()]

    @cached_property
    def total(self) -> Vector:
        """The sum of their chances."""
        return weighted_sum((each.chances for each, _ in self.tally), [count for _, count in self.tally])

    @cached_property
    def distinct(self) -> Sequence[Verdict]:
        return [each for each, _ in self.tally]

    def mapped(self, change: Callable[[Verdict], Verdict]) -> "Verdicts":
        changed = {id(each): change(each) for each in self.distinct}
        return Verdicts(map(changed.__getitem__, map(id, self)))


def pooled(sections: Iterable[Verdicts]) -> Vector:
    """The mean chances of those of their items that have any. Rounded, so that few keystrokes change them."""
    total = tuple(map(sum, zip(ZERO, *(each.total for each in sections), strict=True)))
    return tuple([round(each / (sum(total) or 1), 2) for each in total])


def likeliest(chances: Vector) -> tuple[Category, float]:
    """The category of the likeliest home, and that home's chance. Lessons and reference share one."""
    of = dict(zip(Category, chances, strict=True))
    lesser, greater = sorted((Category.LESSON, Category.REFERENCE), key=of.__getitem__)
    of[greater] += of.pop(lesser)
    return max(of.items(), key=lambda pair: pair[1])


def estimated_verdict(chances: Vector, situation: Situation, because: str) -> Verdict:
    category, confidence = likeliest(chances)
    is_reference = category is Category.REFERENCE
    is_needed = chances[0] > MOST_CURRENT or (
        _is_at_hand(category, situation) and (is_reference or confidence < CERTAIN)
    )
    is_doubtful = confidence < _LIKELY or (is_needed and category is not Category.CURRENT)
    reason = f"{WORDS_FOR[category]}: {because}"
    verdict = Verdict(
        HOME_OF[category], round(confidence, 2), reason, is_reference, chances, is_estimate=True
    )
    return in_doubt(verdict) if is_doubtful else verdict


def in_doubt(verdict: Verdict) -> Verdict:
    return verdict._replace(home=None, reason=f"perhaps {verdict.reason}")


def plain_verdict(category: Category, because: str) -> Verdict:
    chances = tuple(float(each is category) for each in Category)
    return Verdict(HOME_OF[category], _PLAIN, f"{WORDS_FOR[category]}: {because}", chances=chances)


def _is_at_hand(category: Category, situation: Situation) -> bool:
    """Whether the headings make it a part of the work at hand, which keeps its commands and tables."""
    if situation.age is Age.OLDER or category is Category.BACKLOG:
        return False
    if category is Category.REFERENCE:
        return situation.topic in CURRENT_TOPICS or not _WORK_AT_HAND.isdisjoint(situation.within)
    return situation.topic in _WORK_AT_HAND or (
        category is Category.HISTORY and situation.state in STILL_TO_DO
    )
