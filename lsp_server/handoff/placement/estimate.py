"""The chance of each category for each item of a session file, by two linear models.

The first look weighs an item's clues. The second weighs what the first made of the item, its neighbours,
its section and the sections around. Both are kept with the section, so an edit repeats them only there.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache, lru_cache
from itertools import repeat, starmap
from math import exp, log
from operator import add, mul, truediv
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.handoff.placement.categories import Category
from lsp_server.handoff.placement.clues import ItemPlace, item_clues, place_clues, places_in, section_clues
from lsp_server.handoff.placement.situation import Situation
from lsp_server.handoff.placement.weights import ZERO, Vector, chances_from, mean_of, scores_of, weights_of
from lsp_server.markdown.document import Section
from lsp_server.markdown.items import InternedItem, SectionBody, interned_items

# The second look's clues, in the order of their values below.
NEAR_CLUES = tuple(f"{who} looks {each}" for who in ("item", "previous", "next") for each in Category)
FAR_CLUES = (
    "second look",
    *(
        f"{who} looks {each}"
        for who in ("section", "siblings", "section above", "section below", "file")
        for each in Category
    ),
)

_LEAST_CHANCE = 0.01
# What other sections look like is rounded, so that a keystroke seldom changes it.
_STEPS = 10


class FirstLook(NamedTuple):
    chances: tuple[Vector, ...]
    """For each item."""
    mean: Vector
    rounded: Vector


@cached_on
def first_look(body: SectionBody, situation: Situation, today: date) -> FirstLook:
    shared = scores_of(section_clues(body, situation)) if body.items else ZERO
    chances = tuple(
        _first_chances(interned, place, shared)
        for interned, place in zip(interned_items(body), places_in(body, situation.topic, today), strict=True)
    )
    return look_from(chances)


def look_from(chances: tuple[Vector, ...]) -> FirstLook:
    mean = mean_of(chances)
    return FirstLook(chances, mean, _rounded(mean))


def second_look(look: FirstLook, surroundings: Vector) -> list[Vector]:
    shared = _weighed(FAR_CLUES, far_values(look, surroundings))
    # `chances_from`, a category at a time: a long section then costs few steps of Python.
    near = zip(*starmap(_near_scores, neighbourhoods(look)), strict=True)
    odds = [
        list(map(exp, map(add, repeat(score), column))) for score, column in zip(shared, near, strict=False)
    ]
    totals = list(map(sum, zip(*odds, strict=True)))
    return list(zip(*(map(truediv, column, totals) for column in odds), strict=True))


def surroundings_of(sections: Sequence[Section], looks: Sequence[FirstLook]) -> list[Vector]:
    """For each section, how its siblings, the sections above and below, and the whole file look."""
    filled = [index for index, look in enumerate(looks) if look.chances]
    families: dict[Section | None, list[Vector]] = defaultdict(list)
    for index in filled:
        families[sections[index].parent].append(looks[index].mean)
    siblings = {parent: _rounded(mean_of(means)) for parent, means in families.items()}
    file = _rounded(mean_of(looks[index].mean for index in filled))
    in_line = [ZERO, *(looks[index].rounded for index in filled), ZERO]
    found = [ZERO] * len(sections)
    for index, above, below in zip(filled, in_line, in_line[2:], strict=False):
        found[index] = siblings[sections[index].parent] + above + below + file
    return found


def far_values(look: FirstLook, surroundings: Vector) -> Vector:
    return (1.0, *look.mean, *surroundings)


def near_values(own: Vector, previous: Vector, following: Vector) -> Vector:
    return (*[log(chance + _LEAST_CHANCE) for chance in own], *previous, *following)


def neighbourhoods(look: FirstLook) -> Iterator[tuple[Vector, Vector, Vector]]:
    """Each item's chances with those before and after it. At either end it stands in for its neighbour."""
    own = look.chances
    return zip(own, own[:1] + own[:-1], own[1:] + own[-1:], strict=True)


@cached_on
def _first_chances(interned: InternedItem, place: ItemPlace, shared: Vector) -> Vector:
    return chances_from(map(sum, zip(_item_scores(interned), _place_scores(place), shared, strict=True)))


@cached_on
def _item_scores(interned: InternedItem) -> Vector:
    return scores_of(item_clues(interned))


@lru_cache(maxsize=1024)
def _place_scores(place: ItemPlace) -> Vector:
    return scores_of(place_clues(place))


@lru_cache(maxsize=1 << 12)
def _near_scores(own: Vector, previous: Vector, following: Vector) -> Vector:
    return _weighed(NEAR_CLUES, near_values(own, previous, following))


def _weighed(clues: tuple[str, ...], values: Vector) -> Vector:
    return tuple([sum(map(mul, column, values)) for column in _columns(clues)])


@cache
def _columns(clues: tuple[str, ...]) -> tuple[Vector, ...]:
    return tuple(zip(*map(weights_of, clues), strict=True))


def _rounded(vector: Vector) -> Vector:
    return tuple([round(each * _STEPS) / _STEPS for each in vector])
