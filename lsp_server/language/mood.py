"""The tense and mood of a text. English shows them at the start of a clause, Korean at its end."""

import re
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cache

from lsp_server.language.lexicon import languages, phrases, words
from lsp_server.language.phrases import fold


class Mood(StrEnum):
    """The values are the keys of `openings`, `endings` and `phrases` in a language's file."""

    DID = auto()
    DEED = auto()
    """A bare "fix" or "추가", which a heading has to show to be past."""
    TASK = auto()
    PLAN = auto()
    SOMEDAY = auto()
    ONGOING = auto()
    COMMAND = auto()
    """Always or never."""
    MUST = auto()
    INSIGHT = auto()
    STATUS = auto()
    """It gives the state of the whole project."""
    POINTER = auto()


# How clearly a text shows a mood. A plain case is 1.
_UNMISTAKABLE = 1.2
_WEAK_ENDING = 0.7
_SUFFIX_ALONE = 0.6
_WEAK_OPENING = 0.45
_LATER_PAST_CLAUSE = 0.4
_LATER_CLAUSE = 0.3
_FIRST_PHRASE = 0.45
_FURTHER_PHRASE = 0.3

_CLAUSE_END = re.compile(r"[.!?;:](?:\s|$)|[—–|→。！？；：]|\n[ \t]*(?:[-*+]|\d+[.)]) ")
_NUMBERING = re.compile(r"(?:(?:[a-z]{1,5} )?\d+ )+")
_ASIDE = re.compile(r"\([^()]*\)")
_MOST_CLAUSES = 6


def moods_of(text: str, *, has_lead: bool) -> dict[Mood, float]:
    """`has_lead`: it opens with a label or the like, so its second clause tells as much as a first one."""
    clauses = [*filter(None, map(fold, _CLAUSE_END.split(without_asides(text))))]
    strengths: dict[Mood, float] = {}
    for index, clause in enumerate(clauses[:_MOST_CLAUSES]):
        for mood, strength in _of_clause(clause):
            known = strengths.get(mood, 0)
            if index > has_lead:
                strength = known + strength * (_LATER_PAST_CLAUSE if mood is Mood.DID else _LATER_CLAUSE)
            strengths[mood] = min(max(known, strength), _UNMISTAKABLE)
    phrased: dict[Mood, float] = {}
    for match in phrases("phrases").within(" ".join(clauses)):
        if match.cue.key != "none":
            mood = Mood(match.cue.key)
            phrased[mood] = min(phrased[mood] + _FURTHER_PHRASE, 1) if mood in phrased else _FIRST_PHRASE
            strengths[mood] = max(strengths.get(mood, 0), phrased[mood])
    return strengths


def without_asides(text: str) -> str:
    return _ASIDE.sub(" ", text) if "(" in text else text


@cache
def past_suffixes() -> tuple[str, ...]:
    grammars = (language.get("grammar", {}) for language in languages().values())
    return tuple(grammar["past-suffix"] for grammar in grammars if "past-suffix" in grammar)


def _of_clause(clause: str) -> Iterator[tuple[Mood, float]]:
    # The subject or an adverb at one end, and the verb at the other.
    if words("the-project").opening(clause) and any(
        found.cue.key == "paused" for found in phrases("workspace").within(clause)
    ):
        yield Mood.STATUS, 1
        return
    if words("habit").ending(clause) and any(words("always").within(clause)):
        yield Mood.COMMAND, 1
    ending = phrases("endings").ending(clause)
    # Before a Korean verb, "retry" or "cached" is a noun.
    if not ending or clause[-1].isascii() or not clause[0].isascii():
        yield from _of_opening(clause)
    if ending and ending.cue.key != "none":
        yield Mood(ending.cue.key), _WEAK_ENDING if ending.cue.is_weak else _UNMISTAKABLE
    elif not ending and clause.endswith(past_suffixes()):
        yield Mood.DID, _SUFFIX_ALONE


def _of_opening(clause: str) -> Iterator[tuple[Mood, float]]:
    opening = phrases("openings").opening(clause)
    if not opening and (numbering := _NUMBERING.match(clause)):
        clause = clause[numbering.end() :]
        opening = phrases("openings").opening(clause)
    first, _, rest = clause.partition(" ")
    if opening:
        if opening.cue.key != "none" and (rest or not first.isascii() or opening.cue.key == Mood.SOMEDAY):
            yield Mood(opening.cue.key), _WEAK_OPENING if opening.cue.is_weak else 1
    elif first.endswith(past_suffixes()) and rest:
        # "Saved searches" may name a feature; "Saved the searches" cannot.
        yield Mood.DID, _UNMISTAKABLE if words("article").opening(rest) else 1
