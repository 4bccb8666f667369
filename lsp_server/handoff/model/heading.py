"""What a heading says: its topics, date, serial number and state. A lead-in is read likewise."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.handoff.model.item import id_defined_by, read_text
from lsp_server.handoff.model.state import State, symbol_state
from lsp_server.handoff.model.topics import (
    CLEAR,
    CURRENT_TOPICS,
    DEPENDENT_TOPICS,
    LASTING_TOPICS,
    LIKELY,
    OPEN_TOPICS,
    Topic,
    Topics,
    clear,
    topics_of_title,
)
from lsp_server.language.dates import WrittenDate, any_date_in
from lsp_server.language.lexicon import phrases, words
from lsp_server.language.phrases import fold
from lsp_server.markdown.inline import plain
from lsp_server.markdown.items import SectionBody

TIMELESS_TOPICS = OPEN_TOPICS | LASTING_TOPICS | {Topic.STATUS, Topic.REFERENCE}
"""Under these, a date tells when something was noted or is due. It does not make it history."""

_MOST_READ = 200
_DECORATION = 0.3
_TOPIC_OF_SYMBOL = {State.DONE: Topic.DONE, State.ACTIVE: Topic.NOW, State.PARTIAL: Topic.NOW}
_STATE_OF_TOPIC = {
    **dict.fromkeys((Topic.MISSION, Topic.WORK), State.ACTIVE),
    **dict.fromkeys((Topic.NEXT, Topic.TODO, Topic.REMAINING, Topic.ISSUE), State.OPEN),
    **dict.fromkeys((Topic.WAITING, Topic.BLOCKER), State.WAITING),
    **dict.fromkeys((Topic.DONE, Topic.LOG), State.DONE),
    Topic.LATER: State.PARKED,
}
_NUMBERING = re.compile(r"^\W*(?:\d{1,2}[.)]\s+|\d\ufe0f?\u20e3\s*|(?P<numeral>\w{1,3})、)")
_FOLDED_NUMBERING = re.compile(r"^(?:\d{1,2} )+")
_INLINE_VALUE = re.compile(r"[:：—–]| - ")
_TIME = re.compile(r"(?<![\d:])([012]?\d):([0-5]\d)")
_NUMBER_AFTER = re.compile(r" ?(\d{1,6})(?: (\d{1,3}))?(?: ([a-z])\b)?")
_NUMBER_BEFORE = re.compile(r"(?<!\d)(\d{1,6}) $")
_BEFORE_NUMBER = re.compile(r"[\d(]")


class Serial(NamedTuple):
    """`Session 12` or `3회차`."""

    series: str
    number: tuple[int, ...]
    kind: str
    """Its key under `series` in a language's file."""


@dataclass(frozen=True, eq=False)
class Heading:
    text: str
    """Without markup."""
    label: str
    value: str
    """`Status: active` is a label and a value. Most headings are only a label."""
    topics: Topics
    topic: Topic | None
    """The strongest, if it is at least likely."""
    clear_topics: frozenset[Topic]
    opening_topics: frozenset[Topic]
    """Those that are clear before any number or remark: "Next steps (1 May)", but not "1 May: next steps"."""
    state: State | None
    """Of the work that is listed under it."""
    id: str | None
    date: WrittenDate | None
    time: tuple[int, int] | None
    serial: Serial | None
    is_deadline: bool
    is_entry: bool
    """Its date or number places it in time. A deadline does not, nor the date on a list of lessons."""
    names_entry: bool
    """It holds a word such as "session", where "Phase 2" alone may be a step of a plan."""


@cached_on
def heading_of(body: SectionBody) -> Heading:
    return read_heading(body.title)


@lru_cache(maxsize=256)  # a keystroke makes a new body, as a rule under the same title
def read_heading(title: str) -> Heading:
    text = plain(title[:_MOST_READ])
    folded = fold(text)
    label, *value = _INLINE_VALUE.split(text, maxsplit=1)
    topics = _with_symbols(topics_of_title(text), text)
    opening = _BEFORE_NUMBER.split(text, maxsplit=1)[0]
    date = any_date_in(text)
    time = _TIME.search(text) if date else None
    serial = _serial(folded, date) if opening != text else None
    is_in_time = date or (serial and serial.kind != "other")
    is_deadline = bool(is_in_time) and any(words("deadline").within(folded))
    return Heading(
        text=text,
        label=label.strip(),
        value="".join(value).strip(),
        topics=topics,
        topic=max((each for each in topics if topics[each] >= LIKELY), key=topics.__getitem__, default=None),
        clear_topics=clear(topics),
        opening_topics=clear(topics if opening == text else topics_of_title(opening)),
        state=_state(title, topics),
        id=id_defined_by(title),
        date=date,
        time=(int(time[1]), int(time[2])) if time else None,
        serial=serial,
        is_deadline=is_deadline,
        is_entry=bool(is_in_time) and not is_deadline and _is_entry(text, opening, topics),
        names_entry=bool(is_in_time)
        and any(match.cue.key == "entry" for match in phrases("series").within(folded)),
    )


def without_numbering(title: str) -> str:
    """`Next steps` for `3. Next steps`."""
    found = _NUMBERING.match(title)
    return title[found.end() :] if found and (found["numeral"] or "1").isnumeric() else title


def folded_title(title: str) -> str:
    """The title as a word list has it: folded, and without its number."""
    return _FOLDED_NUMBERING.sub("", fold(title))


def _with_symbols(topics: Topics, text: str) -> Topics:
    # A symbol that opens a heading may be its icon, so one that closes it counts first.
    symbol = symbol_state(text[-2:]) or symbol_state(text) or (State.DONE if "[x]" in text.lower() else None)
    if topic := symbol and _TOPIC_OF_SYMBOL.get(symbol):
        # Beside a telling word a symbol is mere decoration.
        decorates = any(each not in DEPENDENT_TOPICS or each is Topic.STATUS for each in topics)
        return {**topics, topic: max(topics.get(topic, 0), _DECORATION if decorates else CLEAR)}
    return topics


def _state(title: str, topics: Topics) -> State | None:
    likely = [topic for topic in topics if topics[topic] > LIKELY and topic in _STATE_OF_TOPIC]
    states = [_STATE_OF_TOPIC[topic] for topic in likely]
    # "Next steps (phase 2 done)" lists open work, and "Done and next" both kinds.
    is_mixed = states[:1] == [State.DONE] and len(set(states)) > 1
    said = State.PARTIAL if is_mixed else next(iter(states), None)
    return (
        said
        or read_text(title[:_MOST_READ]).marked
        or (State.DONE if topics.get(Topic.DONE) == LIKELY else None)
    )


def _serial(folded: str, date: WrittenDate | None) -> Serial | None:
    matches = sorted(
        phrases("series").within(folded), key=lambda match: (match.cue.key == "other", match.cue.key)
    )
    for (kind, _), start, end in matches:
        series = folded[start:end]
        after, before = _NUMBER_AFTER.match(folded, end), _NUMBER_BEFORE.search(folded, 0, start)
        if before and not series.isascii():
            return Serial(series, (int(before[1]),), kind)
        if after and not (date and int(after[1]) == date.day.year):
            return Serial(series, (int(after[1]), int(after[2] or 0), ord(after[3] or " ")), kind)
    return None


def _is_entry(text: str, opening: str, topics: Topics) -> bool:
    first_clear = next((topic for topic, strength in topics.items() if strength >= CLEAR), None)
    if first_clear not in TIMELESS_TOPICS:
        return True
    # "Session 2 (post-release)" is an entry whatever its remark says; "Lessons of session 2" is not.
    before_remark = text[len(opening) :].partition("(")[0]
    return phrases("series").key_of(fold(opening)) == "entry" and not topics_of_title(before_remark)


def subject_of(heading: Heading) -> Topic | None:
    """The topic of "Next steps (1 May)", which only newer next steps outdate."""
    return min(heading.opening_topics & CURRENT_TOPICS, default=None)
