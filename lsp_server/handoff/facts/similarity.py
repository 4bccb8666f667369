"""How much two statements have in common, word by word."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lsp_server.handoff.facts.wording import Wording, directions_in, wording_of
from lsp_server.language.tokens import is_number, stems

Rarity = Callable[[str], int]
"""For a word of the set: 0 if it is rare, 1 if uncommon, 2 if common."""

# What a shared word counts for. With equal weights, the fitted threshold finds a fifth fewer duplicates.
_WEIGHT_BY_RARITY = (1.0, 0.8, 0.55)
_WEIGHT_OF_SLIGHT_WORD = 0.3


class Overlap(NamedTuple):
    """The words that two statements share, each counted by its weight."""

    of_shorter: float
    of_longer: float
    """Their share of each statement's weight."""
    weight: float

    def reaches(self, least: "Overlap") -> bool:
        return all(mine >= theirs for mine, theirs in zip(self, least, strict=True))


def overlap_of(one: Wording, other: Wording, rarity: Rarity) -> Overlap:
    shared = _weight(one.words & other.words, rarity)
    shorter, longer = sorted(_weight(each.words, rarity) for each in (one, other))
    return Overlap(shared / shorter, shared / longer, shared) if shared else Overlap(0, 0, 0)


def telling_words(text: str) -> frozenset[str]:
    """The terms that say what a text is about: no numbers, and no words that any text might have."""
    return frozenset(term for term in wording_of(text).words - slight_words() if not is_number(term))


def size_of(terms: Iterable[str]) -> float:
    """How many telling words they are. Chinese and Japanese have a term for each character, two to a word."""
    slight = slight_words()
    return sum(0.5 if "぀" <= term[0] <= "鿿" else 1 for term in terms if term not in slight)


@cache
def slight_words() -> frozenset[str]:
    """Those that say little about which fact is meant."""
    return stems("light", "doing", "done-word", "open-word") | frozenset("0123456789")


def _swaps(one: Wording, other: Wording) -> Iterator[tuple[str, str, str]]:
    """Words of their own that the two have in the same place: what precedes, the one's, the other's."""
    before: dict[str, str] = {}
    after: dict[str, str] = {}
    for previous, term, following in _own_terms(other, one):
        before.setdefault(previous, term)
        after.setdefault(following, term)
    for previous, term, following in _own_terms(one, other):
        if previous in before:
            yield previous, term, before[previous]
        elif following in after:
            yield previous, term, after[following]


def words_differ(one: Wording, other: Wording) -> bool:
    """Whether one has a telling word where the other has another."""
    return any(slight_words().isdisjoint(swap[1:]) for swap in _swaps(one, other))


def names_differ(one: Wording, other: Wording) -> bool:
    """Whether one has a name or number where the other has another, as sibling rows do."""
    slight = stems("light", "doing", "done-word")
    return any(
        mine in first.names
        and theirs in second.names
        and is_number(mine) == is_number(theirs)
        and slight.isdisjoint((mine, theirs))
        for first, second in ((one, other), (other, one))
        for _, mine, theirs in _swaps(first, second)
    )


def directions_differ(one: Wording, other: Wording) -> bool:
    """Whether one goes from A to B, and the other from B to A."""
    reversed_ones = {(direction, after, before) for direction, before, after in directions_in(one)}
    return bool(reversed_ones) and not reversed_ones.isdisjoint(directions_in(other))


def _weight(words: Iterable[str], rarity: Rarity) -> float:
    slight = slight_words()
    weights = (
        _WEIGHT_OF_SLIGHT_WORD if word in slight else _WEIGHT_BY_RARITY[rarity(word)] for word in words
    )
    return round(sum(weights), 2)  # a set's order must not tip a threshold


def _own_terms(wording: Wording, other: Wording) -> Iterator[tuple[str, str, str]]:
    terms: Sequence[str] = ("^", *wording.terms, "$")
    for index in range(1, len(terms) - 1):
        if terms[index] not in other.terms:
            yield terms[index - 1], terms[index], terms[index + 1]
