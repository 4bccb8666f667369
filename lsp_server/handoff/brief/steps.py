"""The items of one section that could say what to do next, and what their own words show."""

import re
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.handoff.brief.fields import (
    MOST_ITEMS,
    Field,
    Name,
    is_stamp,
    is_under_way,
)
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import Reading, is_placeholder, read_text, readings_of
from lsp_server.handoff.model.labels import lead_ins_of, one_line
from lsp_server.handoff.model.state import CLOSED
from lsp_server.language.lexicon import phrases, words
from lsp_server.language.mood import Mood
from lsp_server.language.phrases import fold
from lsp_server.markdown.items import Item, Kind, SectionBody

Clues = dict[str, float]

_STATEMENTS = (Kind.LIST_ITEM, Kind.PARAGRAPH, Kind.QUOTE, Kind.ROW)
_OPENING = 100
SHORTEST_TASK = 13
_SAYS_ENOUGH = 40
_MOST_STATEMENTS = 3
_COLONS = (":", "：")
_SENTENCE_GAP = re.compile(r"(?<=[.!?])\s+|(?<=。)|\n(?=\W*[^\s:]+(?: \S+)?:)")
_PART_GAP = re.compile(r"\n\s*(?:[-*+] |\d+[.)] |```|\n)")
_DOCUMENT = re.compile(r"\.md|§")


class StandIn(NamedTuple):
    field: Field
    clues: Clues
    current_chance: float = 0
    """That it is the current state, by placement."""


@cached_on
def steps_in(body: SectionBody) -> Sequence[StandIn]:
    """The first statements, the first step, and any sentence that opens with "next".

    Their lines count from the section's heading.
    """
    found, label = [], heading_of(body).text
    statements = steps = 0
    rows = zip(body.items[:MOST_ITEMS], readings_of(body), lead_ins_of(body), strict=False)
    for item, reading, lead_in in rows:
        is_further_step = steps and statements >= _MOST_STATEMENTS and item.kind in (Kind.LIST_ITEM, Kind.ROW)
        if is_further_step or item.kind not in _STATEMENTS or is_stamp(reading):
            continue
        is_open = _could_be_next(item, reading) and not _sends_to_read(reading, lead_in or label)
        is_step = is_open and (item.kind is Kind.LIST_ITEM or is_under_way(reading))
        if not is_step and (sentence := _next_sentence(reading.text)):
            field = Field(Name.NEXT, label, sentence, item.first)
            found.append(StandIn(field, {"is a sentence": 1} | wording_clues(read_text(sentence))))
        if is_open and (statements < _MOST_STATEMENTS or (is_step and not steps)):
            clues = {
                f"kind {item.kind.name.lower()}": 1,
                "is numbered": item.text[:1].isdigit(),
                "has a lead-in": bool(lead_in),
                "statements above": log(1 + statements),
                "first step": is_step and not steps,
            }
            field = Field(Name.REMAINING, lead_in or label, _gist(reading.text), item.first)
            found.append(StandIn(field, clues | wording_clues(reading)))
        statements += is_open
        steps += is_step
    for each in found if steps else ():
        each.clues["is prose beside steps"] = "kind paragraph" in each.clues and not each.clues["first step"]
    return found


def wording_clues(reading: Reading) -> Clues:
    return {
        "is under way": is_under_way(reading),
        "is an order": min(reading.moods.get(Mood.TASK, 0), 1),
        "is tiny": len(reading.text) < SHORTEST_TASK,
        **{f"text says {cue}": 1 for cue in cues_in(reading.text)},
    }


def cues_in(text: str) -> set[str]:
    """The keys of a language's `steps` table whose words the text holds near its start."""
    return {match.cue.key for match in phrases("steps").within(fold(text[:_OPENING]))}


def is_optional(text: str) -> bool:
    return cues_in(text) & {"optional", "first"} == {"optional"}


def says_none(text: str) -> bool:
    return is_placeholder(text) or bool(words("nothing-to-do").opening(fold(text[:_OPENING])))


def _could_be_next(item: Item, reading: Reading) -> bool:
    is_done = reading.marked in CLOSED or (reading.state in CLOSED and not is_under_way(reading))
    says_nothing = says_none(reading.text) or says_none(reading.value) or reading.is_pointer
    leads_in = item.introduces or reading.text.endswith(_COLONS)
    return not (is_done or says_nothing or leads_in or is_optional(reading.text))


def _sends_to_read(reading: Reading, label: str) -> bool:
    """Many a list of steps opens with "Read NOTES.md", which says nothing of the work."""
    text = _gist(reading.text)
    return bool(_DOCUMENT.search(text)) and "reading" in cues_in(text) | cues_in(label)


def _next_sentence(text: str) -> str | None:
    """The "Next, the importer." that closes an account of what was done."""
    for sentence in _SENTENCE_GAP.split(text)[1:]:
        is_whole = len(sentence) >= SHORTEST_TASK and not sentence.rstrip().endswith(_COLONS)
        if is_whole and words("next-opening").opening(fold(sentence[:_OPENING])):
            return one_line(sentence.lstrip("> "))
    return None


def _gist(text: str) -> str:
    """An item without its details. One that only names a subject keeps the first of them."""
    own, *details = _PART_GAP.split(text, maxsplit=2)
    needs_more = len(own) < _SAYS_ENOUGH or own.rstrip().endswith(_COLONS)
    return one_line("\n- ".join([own, *details[:needs_more]]))
