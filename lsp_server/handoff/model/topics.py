"""What the words of a heading or a label announce, and how clearly."""

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum, auto
from functools import lru_cache

from lsp_server.language.dates import dates_in
from lsp_server.language.lexicon import phrases, words
from lsp_server.language.mood import Mood
from lsp_server.language.phrases import Match, fold
from lsp_server.markdown.inline import prose


class Topic(StrEnum):
    """The values are the keys of `titles` and `labels` in a language's file."""

    MISSION = auto()
    WORK = auto()
    """The mission in a session file, but in a backlog perhaps just its "doing" column."""
    GATE = auto()
    WAITING = auto()
    """The gate in a session file, but in a backlog a start condition."""
    NOW = auto()
    BLOCKER = auto()
    NEXT = auto()
    GOAL = auto()
    """A goal, but not necessarily today's: a finished task has one too."""
    STATE = auto()
    """Likewise a state or a summary."""
    STAMP = auto()
    """When and by whom the file was last touched."""
    REMAINING = auto()
    """Open work, which may well be the rest of the current mission."""
    TODO = auto()
    LATER = auto()
    ISSUE = auto()
    DONE = auto()
    LOG = auto()
    PAST = auto()
    """An earlier hand-off: its "next steps" and "blockers" are history too."""
    RESULT = auto()
    LESSON = auto()
    DECISION = auto()
    RULE = auto()
    STATUS = auto()
    REFERENCE = auto()


Topics = Mapping[Topic, float]
"""How clearly each is announced: 1 if the title says nothing else."""

CLEAR = 0.9
"""From this strength on, the title is about its topic rather than merely holding the word."""
LIKELY = 0.55

CURRENT_TOPICS = frozenset(
    {Topic.MISSION, Topic.WORK, Topic.GATE, Topic.WAITING, Topic.NOW, Topic.BLOCKER, Topic.NEXT}
)
OPEN_TOPICS = frozenset({Topic.REMAINING, Topic.TODO, Topic.LATER, Topic.ISSUE})
LASTING_TOPICS = frozenset({Topic.LESSON, Topic.DECISION, Topic.RULE})
DEPENDENT_TOPICS = frozenset(
    {Topic.GOAL, Topic.STATE, Topic.STAMP, Topic.RESULT, Topic.STATUS, Topic.REFERENCE}
)
"""These describe a part of whatever stands above them, finished or not."""

# The strengths of a phrase in a title that says more. Only their order against CLEAR and LIKELY matters.
_LONG_PHRASE_INSIDE = 0.7
_WORD_AT_AN_END = 0.65
_IN_PASSING = 0.4
_COVERS_THE_TITLE = 0.7

_BREAK = re.compile(r"[—–:：()（）\[\]|,·→/+;]| - | -- ")
_NOT_WORDS = re.compile(r"[\d ]+")
_TICKET = re.compile(r"\w{0,20} ?#\d+")


@lru_cache(maxsize=1024)
def topics_of_label(label: str) -> Topics:
    """Most labels name a subject, so only one that is a listed phrase through and through counts."""
    if key := phrases("labels").key_of(fold(label.partition("(")[0])):
        return {Topic(key): 1} if key != "filler" else {}
    topics = {
        topic: strength for topic, strength in topics_of_title(label).items() if strength in (1, LIKELY)
    }
    return {Topic.MISSION: 1} if Topic.WORK in topics else topics


@lru_cache(maxsize=1024)
def topics_of_title(title: str) -> Topics:
    for written in reversed(list(dates_in(title))):
        title = f"{title[: written.start]}|{title[written.end :]}"
    strengths: dict[Topic, float] = {}
    for part in _BREAK.split(_TICKET.sub("0", prose(title))):
        is_past = any(strengths.get(topic, 0) >= CLEAR for topic in (Topic.DONE, Topic.LOG))
        for topic, strength in _topics_of_part(fold(part)):
            if is_past and topic is Topic.NOW and words("when").key_of(fold(part)):
                continue  # "Changes (current session)" only says when they were made
            strengths[topic] = max(strengths.get(topic, 0), strength)
    decisive = clear(strengths) - DEPENDENT_TOPICS
    if not decisive:
        return strengths
    # Beside a clear word, as in "Lessons: summary" or "Pending / next session", a vaguer one adds nothing.
    vague = DEPENDENT_TOPICS | ({Topic.TODO, Topic.REMAINING} if decisive & CURRENT_TOPICS else set())
    return {
        topic: strength
        for topic, strength in strengths.items()
        if topic not in vague - {Topic.STATUS} and (strength > LIKELY or topic in CURRENT_TOPICS)
    }


def clear(topics: Topics) -> frozenset[Topic]:
    return frozenset(topic for topic, strength in topics.items() if strength >= CLEAR)


def _topics_of_part(text: str) -> Iterator[tuple[Topic, float]]:
    matches = list(phrases("titles").within(text))
    telling = [match for match in matches if match.cue.key != "filler"]
    if not telling:
        return
    covered = sum(_letters(text[match.start : match.end]) for match in matches) / _letters(text)
    for match in telling:
        topic = Topic(match.cue.key)
        strength = 1.0 if covered >= _COVERS_THE_TITLE else _strength_among_other_words(match, text)
        # In "Current architecture" the last word is the subject; in "Completed tasks" the first decides.
        is_adjective = match is not telling[-1] and telling[-1].cue.key not in (
            Topic.GOAL,
            Topic.STATE,
            topic,
        )
        is_adjective &= topic in (Topic.NOW, Topic.REFERENCE, Topic.RESULT)
        if is_adjective or _only_qualifies(match, telling[0], text):
            strength *= _IN_PASSING
        strength *= LIKELY if match.cue.is_weak else 1
        if topic is Topic.DONE and match.start and phrases("states").key_of(text[match.start :]) == "done":
            strength = max(strength, LIKELY)  # "Billing rewrite complete"
        yield topic, strength


def _only_qualifies(match: Match, first: Match, text: str) -> bool:
    """The second phrase of "Lessons from the last session". The next session does outweigh "To do"."""
    if match is first or match.cue.key == Topic.NEXT or Topic(first.cue.key) in DEPENDENT_TOPICS:
        return False
    return any(words("preposition").within(text[first.end : match.start].strip()))


def _strength_among_other_words(match: Match, text: str) -> float:
    phrase = text[match.start : match.end]
    opening = phrases("openings").opening(text)
    if opening and opening.cue.key == Mood.TASK and match.start:
        return _IN_PASSING  # "Fix the changelog" names a task
    if words("telling").key_of(phrase):
        return CLEAR
    is_specific = " " in phrase or (not phrase.isascii() and len(phrase) >= 4)
    at_an_end = not _letters(text[: match.start]) or _letters(text[match.end :]) <= (not phrase.isascii())
    if is_specific:
        return CLEAR if at_an_end else _LONG_PHRASE_INSIDE
    return _WORD_AT_AN_END if at_an_end else _IN_PASSING


def _letters(text: str) -> int:
    return len(_NOT_WORDS.sub("", text))
