"""The tense and mood of a text. English shows them at the start of a clause, Korean at its end."""

import re
from collections.abc import Iterator

from lsp_server.handoff.placement.lexicon import fold, past_suffixes, phrases, words
from lsp_server.handoff.placement.signs import Clue, Sign
from lsp_server.handoff.placement.wording import prose, without_asides

_WHY = {
    Sign.DID: "in the past tense",
    Sign.DEED: "worded as a change",
    Sign.TASK: "worded as a task",
    Sign.PLAN: "worded as a plan",
    Sign.SOMEDAY: "put off until later",
    Sign.ONGOING: "still going on",
    Sign.COMMAND: "worded as always or never",
    Sign.MUST: "worded as an obligation",
    Sign.INSIGHT: "worded as a lesson",
    Sign.STATUS: "about the workspace as a whole",
    Sign.POINTER: "a pointer",
}
_CLAUSE_END = re.compile(r"[.!?;:。](?:\s|$)|[—–|→]|\n[ \t]*(?:[-*+]|\d+[.)]) ")
_NUMBERING = re.compile(r"(?:(?:[a-z]{1,5} )?\d+ )+")
_MOST_CLAUSES = 6
_UNMISTAKABLE = 1.2


def moods_of(text: str, *, has_lead: bool) -> list[Clue]:
    """`has_lead`: it opens with a label or the like, so its second clause tells as much as a first one."""
    text = prose(text)
    clauses = [*filter(None, map(fold, _CLAUSE_END.split(without_asides(text))))]
    strengths: dict[Sign, float] = {}
    for index, clause in enumerate(clauses[:_MOST_CLAUSES]):
        for sign, strength in _of_clause(clause):
            known = strengths.get(sign, 0)
            if index > has_lead:
                strength = known + strength * (0.4 if sign is Sign.DID else 0.3)
            strengths[sign] = min(max(known, strength), _UNMISTAKABLE)
    hits: dict[Sign, int] = {}
    for match in phrases("phrases").within(" ".join(clauses)):
        if match.cue.key != "none":
            sign = Sign(match.cue.key)
            hits[sign] = hits.get(sign, 0) + 1
            strengths[sign] = max(strengths.get(sign, 0), min(0.15 + 0.3 * hits[sign], 1))
    return [Clue(sign, strength, _WHY[sign]) for sign, strength in strengths.items()]


def _of_clause(clause: str) -> Iterator[tuple[Sign, float]]:
    # The subject or an adverb at one end, and the verb at the other.
    if words("the-project").opening(clause) and any(
        found.cue.key == "paused" for found in phrases("workspace").within(clause)
    ):
        yield Sign.STATUS, 1
        return
    if words("habit").ending(clause) and any(words("always").within(clause)):
        yield Sign.COMMAND, 1
    ending = phrases("endings").ending(clause)
    # Before a Korean verb, "retry" or "cached" is a noun.
    if not ending or clause[-1].isascii() or not clause[0].isascii():
        yield from _of_opening(clause)
    if ending and ending.cue.key != "none":
        yield Sign(ending.cue.key), 0.7 if ending.cue.is_weak else _UNMISTAKABLE
    elif not ending and clause.endswith(past_suffixes()):
        yield Sign.DID, 0.6


def _of_opening(clause: str) -> Iterator[tuple[Sign, float]]:
    opening = phrases("openings").opening(clause)
    if not opening and (numbering := _NUMBERING.match(clause)):
        clause = clause[numbering.end() :]
        opening = phrases("openings").opening(clause)
    first, _, rest = clause.partition(" ")
    if opening:
        if opening.cue.key != "none" and (rest or not first.isascii() or opening.cue.key == Sign.SOMEDAY):
            yield Sign(opening.cue.key), 0.45 if opening.cue.is_weak else 1
    elif first.endswith(past_suffixes()) and rest:
        # "Saved searches" may name a feature; "Saved the searches" cannot.
        yield Sign.DID, _UNMISTAKABLE if words("article").opening(rest) else 1
