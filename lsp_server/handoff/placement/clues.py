"""The clues that the weights are fitted to: what an item, its heading and its place in the file show.

A clue has a name, under which `data/weights.tsv` lists it, and a strength of about 1. After a change here,
run `make fit`.
"""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.handoff.model.ages import Age, ages_of_items
from lsp_server.handoff.model.heading import heading_of, read_heading
from lsp_server.handoff.model.item import reading_of, readings_of
from lsp_server.handoff.model.labels import lead_ins_of, stated_state
from lsp_server.handoff.model.topics import (
    CLEAR,
    Topic,
    Topics,
    topics_of_label,
    topics_of_title,
)
from lsp_server.handoff.placement.situation import Situation, bucket
from lsp_server.language.phrases import fold
from lsp_server.markdown.items import InternedItem, Kind, SectionBody, interned_items

Clues = dict[str, float]

_MOST_WORDS = 60
_LANDMARKS = frozenset({Topic.MISSION, Topic.NOW, Topic.NEXT, Topic.DONE, Topic.LOG, Topic.PAST, Topic.LATER})
_SHAPES = {
    "numbered": r"\A\s*\d+[.)]",
    "commit": r"\b(?<![#-])(?=[a-f]{0,9}\d)(?=\d{0,9}[a-f])[0-9a-f]{7,10}(?![\w-])",
    "opens with code": r"\A[\s>*+\-|\d.]*`",
    "opens with a path": r"\A[\s>*+\-|\d.`]*[\w.~-]*(?:/|\.[a-z]{1,4}\b)",
    "opens in bold": r"\A[\s>+\-|\d.]*(?:\* )?\*\*",
    "bold claim": r"\A[\s>+\-\d.]*\*\*(?:[^*\s]+\s+){4}",
    "ticket": r"#\d+",
    "link": r"https?://",
    "ratio": r"\d/\d|\d%",
    "arrow": r"→|->",
    "question": r"[?？]",
    "warning sign": r"⚠|🚨|❗|⛔|🚫",
    "cross": r"❌|✗",
    "tick": r"✅|✓|✔",
    "open box": r"\[ \]",
}
_SHAPE_PATTERNS = {f"shape {name}": re.compile(pattern) for name, pattern in _SHAPES.items()}


class ItemPlace(NamedTuple):
    """Where an item stands in its section."""

    traits: tuple[str, ...]
    topic: Topic | None
    rank: int
    age: Age | None
    lead_in: str


def item_clues(interned: InternedItem) -> Clues:
    """What an item shows by itself."""
    item, reading = interned.item, reading_of(interned)
    clues = dict.fromkeys(_traits_of(interned), 1.0)
    clues[f"length {bucket(len(item.text), (30, 60, 120, 250, 500))}"] = 1
    if item.kind is Kind.CODE:
        return clues | _words("code word", item.text[:400])
    start = item.text[:400]
    clues |= {name: 1 for name, pattern in _SHAPE_PATTERNS.items() if pattern.search(start)}
    text = reading.prose
    clues |= {f"mood {mood}": strength for mood, strength in reading.moods.items()}
    if reading.label:
        clues |= _topics("label", topics_of_label(reading.label)) | _words("label word", reading.label)
    if item.header:
        clues |= _words("column word", item.header[:200])
    if first_line := fold(text.partition("\n")[0][:400]).split():
        clues[f"first word {first_line[0]}"] = 1
        clues[f"ending {first_line[-1][-2:]}"] = 1
    return clues | _words("word", text)


def places_in(body: SectionBody, topic: Topic | None, today: date) -> Iterator[ItemPlace]:
    """Where each item stands in its section, as far as that is a clue."""
    ages = ages_of_items(readings_of(body), today)
    for index, (interned, lead_in) in enumerate(zip(interned_items(body), lead_ins_of(body), strict=True)):
        yield ItemPlace(_traits_of(interned), topic, bucket(index, (1, 3, 6, 12)), ages.get(index), lead_in)


def place_clues(place: ItemPlace) -> Clues:
    """What an item shows together with the topic above it and the paragraph that introduces it."""
    rank = f"rank {place.rank}"
    clues = {f"{trait} under {place.topic or 'nothing'}": 1.0 for trait in (*place.traits, rank)} | {rank: 1}
    if place.age:
        clues[f"item {place.age.name.lower()}"] = 1
    if place.lead_in:
        clues |= _topics("lead-in", topics_of_title(place.lead_in)) | _words("heading word", place.lead_in)
    return clues


def section_clues(body: SectionBody, situation: Situation) -> Clues:
    """What all the items of a section have in common."""
    under = f"under {situation.topic or 'nothing'}"
    facts = [
        "first look",
        under,
        f"section rank {situation.rank}",
        f"section in fifth {situation.fifth}",
        f"section items {bucket(len(body.items), (2, 4, 8, 16))}",
        *(f"within {topic}" for topic in situation.within),
        *(f"after {topic}" for topic in situation.after & _LANDMARKS),
    ]
    if situation.topic in situation.after - situation.within:
        facts.append(f"repeats {situation.topic}")
    if situation.outer_topic and situation.outer_topic is not situation.topic:
        facts.append(f"{situation.topic} under {situation.outer_topic}")
    if situation.age:
        facts += [f"entry {situation.age.name.lower()}", f"entry {situation.age.name.lower()} {under}"]
    if situation.state:
        facts.append(f"work is {situation.state}")
    if stated := stated_state(body):
        facts.append(f"status field says {stated}")
    clues = dict.fromkeys(facts, 1.0) | _title_clues("title", situation.title)
    for title in reversed(situation.above):
        clues |= _title_clues("outer heading", title)
    return clues | ({"top of the file": 1} if situation.is_top else heading_clues(body))


def heading_clues(body: SectionBody) -> Clues:
    heading = heading_of(body)
    shown = {"date": heading.date, "serial": heading.serial, "entry": heading.is_entry, "id": heading.id}
    clues = {f"heading has {name}": 1.0 for name, value in shown.items() if value}
    return clues | _title_clues("heading", body.title)


@lru_cache(maxsize=256)
def _title_clues(where: str, title: str) -> Clues:
    heading = read_heading(title)
    return _topics(where, heading.topics) | _words(f"{where} word", heading.text)


@cached_on
def _traits_of(interned: InternedItem) -> tuple[str, ...]:
    """The clues whose meaning depends on the heading: a tick under "Tests" is not one under "To do"."""
    item, reading = interned.item, reading_of(interned)
    traits = [f"kind {item.kind.name.lower()}"]
    if reading.mark:
        traits.append(f"marked {reading.mark[0]} by {reading.mark[1].name.lower()}")
    if reading.worded:
        traits.append(f"worded {reading.worded}")
    if reading.date:
        traits.append("opens with a date" if reading.opening_date else "has a date")
    if reading.label:
        traits.append("has a label")
    return tuple(traits)


def _topics(where: str, topics: Topics) -> Clues:
    return {
        f"{where} {'says' if strength >= CLEAR else 'hints'} {topic}": strength
        for topic, strength in topics.items()
    }


def _words(where: str, text: str) -> Clues:
    """Together they weigh the same, however many they are."""
    found = {f"{where} {term}" for word in fold(text).split()[:_MOST_WORDS] for term in _terms(word)}
    return dict.fromkeys(found, (len(found) + 1) ** -0.5)


def _terms(word: str) -> Iterator[str]:
    if word.isascii():
        yield "0" if word.isdigit() else word
    else:
        # Korean attaches its endings, and Chinese and Japanese have no spaces.
        yield from (word[start : start + 2] for start in range(max(1, len(word) - 1)))
        yield word[-1]
