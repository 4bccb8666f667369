"""The words of `data/cues/`, and the user's own, ready to be looked up.

Dictionaries rather than regular expressions: one for thousands of phrases would take longer to compile
than a whole check may.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

from lsp_server.core.data import bundled_folder
from lsp_server.core.vocabulary import Role

_WORD = re.compile(r"[a-z]+|[0-9]+|[^\W\x00-\x7f]+")
_PLURAL = re.compile(r"s(?<=[a-z]{2}[a-rt-z]s)(?![a-z])")
_PLURAL_OF_Y = re.compile(r"ies(?<=[a-z]{3}ies)(?![a-z])")
_DIGITS = re.compile(r"(?<=[a-z])(?=\d)")
_CHOICES = re.compile(r"\(([^()]*)\)")

OwnCues = tuple[tuple[Role, str], ...]


class Cue(NamedTuple):
    key: str
    """The key that it is listed under."""
    is_weak: bool = False


class Match(NamedTuple):
    cue: Cue
    start: int
    end: int


class Phrases:
    """Each method takes folded text, and prefers the longest phrase."""

    def __init__(self, cues: Mapping[str, Cue]) -> None:
        self._cues = cues
        self._lengths: dict[str, list[int]] = {}
        for length, head in sorted({(len(phrase), _head(phrase)) for phrase in cues}, reverse=True):
            self._lengths.setdefault(head, []).append(length)
        self._longest = max(map(len, cues), default=0)

    def key_of(self, text: str) -> str | None:
        """If the whole text is one phrase."""
        cue = self._cues.get(text) or self._cues.get(text.replace(" ", ""))
        return cue.key if cue else None

    def opening(self, text: str) -> Match | None:
        return self._at(text, 0, _head(text)) or self._at(text, 0, text[:1])

    def ending(self, text: str) -> Match | None:
        for start in range(max(len(text) - self._longest, 0), len(text)):
            cue = self._cues.get(text[start:])
            if cue and not (start and text[start].isascii() and text[start - 1] != " "):
                return Match(cue, start, len(text))
        return None

    def within(self, text: str) -> Iterator[Match]:
        """From left to right, without overlaps."""
        position = taken = 0
        known = self._lengths
        for word in text.split(" "):
            if not word.isascii() and len(word) > 1:
                # Korean glues words together, so a phrase may begin anywhere in one.
                for start in range(position, position + len(word) - 1):
                    head = text[start : start + 2]
                    if head in known and start >= taken and (found := self._at(text, start, head)):
                        taken = found.end
                        yield found
            elif word in known and position >= taken and (found := self._at(text, position, word)):
                taken = found.end
                yield found
            position += len(word) + 1

    def _at(self, text: str, start: int, head: str) -> Match | None:
        for length in self._lengths.get(head, ()):
            end = start + length
            cue = self._cues.get(text[start:end]) if end <= len(text) else None
            if cue and (end == len(text) or text[end] == " " or not text[end].isascii()):
                return Match(cue, start, end)
        return None


def fold(text: str) -> str:
    """Lower-case words with single spaces between them, and no plural -s."""
    return " ".join(_WORD.findall(_singular(text.lower())))


@cache
def phrases(table: str) -> Phrases:
    """One table of the cue files with its `weak-` twin, in all languages."""
    cues: dict[str, Cue] = {}
    for language in bundled_folder("cues").values():
        for name in (f"weak-{table}", table):
            for key, listed in language.get(name, {}).items():
                cues |= dict.fromkeys(_spellings(listed), Cue(key, is_weak=name != table))
    return Phrases(cues)


@cache
def words(key: str) -> Phrases:
    """One list of the `words` table, in all languages."""
    lists = (language.get("words", {}).get(key, "") for language in bundled_folder("cues").values())
    return Phrases(dict.fromkeys(_spellings("\n".join(lists)), Cue(key)))


@cache
def past_suffixes() -> tuple[str, ...]:
    return tuple(cues["past-suffix"] for cues in bundled_folder("cues").values() if "past-suffix" in cues)


def own_cue_in(text: str, cues: OwnCues) -> tuple[Role, str] | None:
    """The longest of the user's cues in the text. Unlike ours, they may be symbols: `@later`, `🧊`."""
    text = text.lower()
    held = [
        (role, cue) for role, cue in cues if _holds(text, unicodedata.normalize("NFC", cue).strip().lower())
    ]
    return max(held, key=lambda pair: len(pair[1]), default=None)


def _holds(text: str, cue: str) -> bool:
    if cue not in text:
        return False
    before, after = (end.isascii() and end.isalnum() for end in (cue[0], cue[-1]))
    return bool(re.search("(?<![a-z0-9])" * before + re.escape(cue) + "s?(?![a-z0-9])" * after, text))


def _singular(text: str) -> str:
    text = text.replace("'", "").replace("’", "")
    return _PLURAL.sub("", _PLURAL_OF_Y.sub("y", text) if "ies" in text else text)


def _head(phrase: str) -> str:
    word = phrase.partition(" ")[0]
    return word if word.isascii() else word[:2]


def _spellings(listed: str) -> Iterator[str]:
    for pattern in _DIGITS.sub(" ", _singular(listed)).replace("\n", ",").split(","):
        choices = product(*(part.split("|") for part in _CHOICES.split(pattern))) if "(" in pattern else None
        for choice in map("".join, choices) if choices else (pattern,):
            parts = choice.split()
            if parts:
                yield " ".join(parts)
            if len(parts) > 1 and not choice.isascii():
                # Korean spacing varies: without any space, or without one of them.
                yield "".join(parts)
                for gap in range(1, len(parts) if len(parts) > 2 else 0):
                    yield " ".join(parts[:gap]) + " ".join(parts[gap:])
