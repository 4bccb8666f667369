"""The clues that the weights are fitted to: what an item, its heading and its place in the file show.

A clue has a name, under which `data/weights.tsv` lists it, and a strength of about 1. After a change here,
run `make fit`.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from lsp_server.handoff.model.heading import read_heading
from lsp_server.handoff.model.item import reading_of
from lsp_server.handoff.model.labels import lead_in_of
from lsp_server.handoff.model.topics import (
    CLEAR,
    Topic,
    Topics,
    topics_of_label,
)
from lsp_server.handoff.placement.situation import Situation, bucket
from lsp_server.language.phrases import fold
from lsp_server.markdown.items import InternedItem, Kind

Clues = dict[str, float]

_MOST_WORDS = 60
_MOST_CHARACTERS = 400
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
_SYMBOL = re.compile(r"[!?;=~%@<]|(?=\W)[^\0-\u2000]")
# Korean and Japanese give the tense and the mood at the end of a sentence.
_SENTENCE_END = re.compile(r"[가-힣ぁ-ヿ一-鿿]{1,3}(?=[.。]|\s*$|\s*[(—])", re.MULTILINE)


def shape_clues(interned: InternedItem) -> Clues:
    """An item's kind, marks, length and grammar."""
    item, reading = interned.item, reading_of(interned)
    facts = [f"kind {item.kind.name.lower()}", f"length {bucket(len(item.text), (30, 60, 120, 250, 500))}"]
    if item.kind is Kind.CODE:
        return dict.fromkeys(facts, 1.0)
    if reading.mark:
        facts.append(f"marked {reading.mark[0]} by {reading.mark[1].name.lower()}")
    if reading.worded:
        facts.append(f"worded {reading.worded}")
    if reading.date:
        facts.append("opens with a date" if reading.opening_date else "has a date")
    if reading.label:
        facts.append("has a label")
    start = item.text[:_MOST_CHARACTERS]
    facts += [name for name, pattern in _SHAPE_PATTERNS.items() if pattern.search(start)]
    facts += [f"first word {word}" for word in fold(reading.prose[:_MOST_CHARACTERS]).split()[:1]]
    moods = {f"mood {mood}": strength for mood, strength in reading.moods.items()}
    label = _topics("label", topics_of_label(reading.label)) if reading.label else {}
    return dict.fromkeys(facts, 1.0) | moods | label


def word_clues(interned: InternedItem) -> Clues:
    """An item's words and symbols, and the words of its label or its table's header."""
    item, reading = interned.item, reading_of(interned)
    start = item.text[:_MOST_CHARACTERS]
    if item.kind is Kind.CODE:
        return _words("code word", start)
    clues = _words("word", reading.prose) | {f"symbol {each}": 0.3 for each in _SYMBOL.findall(start)}
    if not reading.prose.isascii():
        ends = _SENTENCE_END.findall(reading.prose[: 2 * _MOST_CHARACTERS])
        clues |= _together({f"ending {end[-length:]}" for end in ends for length in (1, 2, 3)})
    if reading.label:
        clues |= _words("label word", reading.label)
    if item.header:
        clues |= _words("column word", item.header[:_MOST_CHARACTERS])
    return clues | (_title_clues("heading", lead_in_of(reading)) if item.introduces else {})


def section_clues(situation: Situation) -> Clues:
    """What all the items of a section have in common."""
    under = f"under {situation.topic or 'nothing'}"
    facts = [
        "always",
        under,
        f"section rank {situation.rank}",
        f"section in fifth {situation.fifth}",
        f"section items {situation.size}",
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
    clues = dict.fromkeys(facts, 1.0) | _title_clues("title", situation.title)
    for title in reversed(situation.above):
        clues |= _title_clues("outer heading", title)
    return clues | ({"top of the file": 1} if situation.is_top else _heading_clues(situation.heading))


def _heading_clues(title: str) -> Clues:
    heading = read_heading(title)
    shown = {"date": heading.date, "serial": heading.serial, "entry": heading.is_entry, "id": heading.id}
    clues = {f"heading has {name}": 1.0 for name, value in shown.items() if value}
    return clues | _title_clues("heading", title)


@lru_cache(maxsize=256)
def _title_clues(where: str, title: str) -> Clues:
    heading = read_heading(title)
    return _topics(where, heading.topics) | _words(f"{where} word", heading.text)


def _topics(where: str, topics: Topics) -> Clues:
    return {
        f"{where} {'says' if strength >= CLEAR else 'hints'} {topic}": strength
        for topic, strength in topics.items()
    }


def _words(where: str, text: str) -> Clues:
    return _together(
        {f"{where} {term}" for word in fold(text).split()[:_MOST_WORDS] for term in _terms(word)}
    )


def _together(names: set[str]) -> Clues:
    """Together they weigh the same, however many they are."""
    return dict.fromkeys(names, (len(names) + 1) ** -0.5)


def _terms(word: str) -> Iterator[str]:
    if word.isascii():
        yield "0" if word.isdigit() else word
    else:
        # Korean attaches its endings, and Chinese and Japanese have no spaces.
        yield from (word[start : start + 2] for start in range(max(1, len(word) - 1)))
        yield word[-1]
