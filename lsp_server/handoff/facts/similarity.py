"""How much two statements have in common, word by word."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lsp_server.handoff.facts.wording import MOST_CHARACTERS, Wording
from lsp_server.language.lexicon import listed, pattern
from lsp_server.language.tokens import is_number, stem, stems, terms_of

Bands = Callable[[str], int]
"""For a word of the set: 0 if it is rare, 1 if uncommon, 2 if common."""

_BY_BAND = (1.0, 0.8, 0.55)
_SLIGHT = 0.3
_BESIDE = 80


class Threshold(NamedTuple):
    """One way for two wordings to be alike enough. Words count by their weight."""

    covered: float
    """The share of the shorter that the longer holds."""
    alike: float
    """The share of the longer that this is."""
    shared: float

    def is_met(self, covered: float, alike: float, shared: float) -> bool:
        return covered >= self.covered and alike >= self.alike and shared >= self.shared


@cache
def slight_words() -> frozenset[str]:
    """Those that say little about which fact is meant."""
    return stems("light", "doing", "done-word", "open-word") | frozenset("0123456789")


@cache
def numbered_stems() -> frozenset[str]:
    """`Phase 3` and `Phase 4` are two things, not two values of one."""
    return frozenset(map(stem, listed("entry", "step", "other", table="series")))


def weight(words: Iterable[str], bands: Bands) -> float:
    slight = slight_words()
    # Rounded, since a set's order must not tip a threshold.
    return round(sum(_SLIGHT if word in slight else _BY_BAND[bands(word)] for word in words), 2)


def found_together(short: Wording, long: Wording, bands: Bands) -> frozenset[str]:
    """The words of `short` that one passage of `long` holds. Scattered words are a coincidence."""
    shared = short.words & long.words
    reach = 3 * len(short.terms) + 2
    if len(long.terms) <= reach:
        return shared
    starts = (index for index, term in enumerate(long.terms) if term in shared)
    passages = (shared.intersection(long.terms[start : start + reach]) for start in starts)
    return max(passages, key=lambda words: weight(words, bands), default=shared)


def identifiers(wording: Wording) -> list[str]:
    """Names too long and particular to be shared by chance, such as `GaugeReader` or `upload.py`."""
    return [name for name in wording.names[:8] if len(name) >= 8 and not name[0].isdigit()]


def swaps(one: Wording, other: Wording) -> Iterator[tuple[str, str, str]]:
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
    return any(slight_words().isdisjoint(swap[1:]) for swap in swaps(one, other))


def names_differ(one: Wording, other: Wording) -> bool:
    """Whether one has a name or number where the other has another, as sibling rows do."""
    slight = stems("light", "doing", "done-word")
    return any(
        mine in first.names
        and theirs in second.names
        and is_number(mine) == is_number(theirs)
        and slight.isdisjoint((mine, theirs))
        for first, second in ((one, other), (other, one))
        for _, mine, theirs in swaps(first, second)
    )


def directions_differ(one: Wording, other: Wording) -> bool:
    """Whether one goes from A to B, and the other from B to A."""
    reversed_ones = {(direction, after, before) for direction, before, after in _directions(one)}
    return bool(reversed_ones) and not reversed_ones.isdisjoint(_directions(other))


def _directions(wording: Wording) -> Iterator[tuple[str, str, str]]:
    """Each word such as "to" or "instead", with the terms next to it."""
    text = wording.spelling[:MOST_CHARACTERS]
    for found in pattern("directions").finditer(text):
        before = terms_of(text[: found.start()][-_BESIDE:])
        after = terms_of(text[found.end() :][:_BESIDE])
        if before and after and before[-1] != after[0]:
            yield found.group(), before[-1], after[0]


def _own_terms(wording: Wording, other: Wording) -> Iterator[tuple[str, str, str]]:
    terms: Sequence[str] = ("^", *wording.terms, "$")
    for index in range(1, len(terms) - 1):
        if terms[index] not in other.words:
            yield terms[index - 1], terms[index], terms[index + 1]
