"""Decide where pasted notes stop and the instructions resume.

Layout alone cannot: a rule may follow a note on the same line, or as the next bullet of its list.
"""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from lsp_server.language.lexicon import expressions
from lsp_server.language.mood import Mood, moods_of

_MOODS = {"rules": (Mood.COMMAND, Mood.MUST), "orders": (Mood.TASK,), "reports": (Mood.DID,)}


class Tie(Enum):
    """How the layout ties a sentence to the notes before it."""

    OPENS = auto()
    """It bears a date, is the first under a day's heading, or starts a turn of a dialogue."""
    CONTINUES = auto()
    """It is in the same bullet, or wraps onto a new line."""
    LISTED = auto()
    """It is the next bullet of the same list."""
    FOLLOWS = auto()
    """It merely comes next."""


class Sentence(NamedTuple):
    text: str
    end: int
    """The offset after it."""
    tie: Tie
    is_speech: bool = False
    """It is on the line of a turn, where people give orders as a matter of course."""


def end_of_notes(sentences: Sequence[Sentence]) -> int | None:
    """Return the offset at which the notes end, or None if they may have an instruction in them."""
    last = max((index for index, each in enumerate(sentences) if each.tie is Tie.OPENS), default=0)
    if any(map(_may_instruct, sentences[: last + 1])):
        return None
    for index, sentence in enumerate(sentences[last + 1 :], last + 1):
        is_rule = _reads_as("rules", sentence.text)
        if is_rule or _reads_as("orders", sentence.text):
            # Within a list, `Call the garage` is as likely a note to the next run.
            stands_apart = sentence.tie is Tie.FOLLOWS or (sentence.tie is Tie.LISTED and is_rule)
            notes_resume = any(map(_is_report, sentences[index + 1 :]))
            return sentences[index - 1].end if stands_apart and not notes_resume else None
        if sentence.tie is Tie.FOLLOWS and not _is_report(sentence):
            return None
    return sentences[-1].end if sentences else None


def is_instruction(text: str) -> bool:
    return _reads_as("rules", text) or _reads_as("orders", text)


def _may_instruct(sentence: Sentence) -> bool:
    """Whether a sentence that has notes after it, or opens the last, could be an instruction all the same."""
    if sentence.is_speech:
        return False
    if sentence.tie in (Tie.OPENS, Tie.LISTED):
        return _reads_as("rules", sentence.text)
    return is_instruction(sentence.text)


def _is_report(sentence: Sentence) -> bool:
    return _reads_as("reports", sentence.text) and not is_instruction(sentence.text)


def _reads_as(kind: str, text: str) -> bool:
    """Whether a sentence plainly has a mood of this kind, or matches that key of `run-notes`."""
    text = unicodedata.normalize("NFC", text)
    moods = moods_of(text, has_lead=False)
    return any(moods.get(mood, 0) >= 1 for mood in _MOODS[kind]) or bool(_pattern(kind).search(text))


@cache
def _pattern(key: str) -> re.Pattern[str]:
    pattern = expressions("run-notes", key)
    for part in ("clause", "verb"):
        pattern = pattern.replace(f"<{part}>", expressions("run-notes", part))
    return re.compile(pattern, re.IGNORECASE)
