"""Find listed phrases in a text.

Dictionaries rather than regular expressions: one for thousands of phrases would take longer to compile
than a whole check may.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

_WORD = re.compile(r"[a-z]+|[0-9]+|[^\W\x00-\x7f]+")
_PLURAL = re.compile(r"s(?<=[a-z]{2}[a-rt-z]s)(?![a-z])")
_PLURAL_OF_Y = re.compile(r"ies(?<=[a-z]{3}ies)(?![a-z])")
_ACCENTED = re.compile(r"[à-ɏ]")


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
        """The key of the phrase that is the whole text, if there is one."""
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
        """Find the phrases in the text, from left to right, without overlaps."""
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
    """Lower-case words with single spaces between them, and no accents or plural -s."""
    return " ".join(_WORD.findall(_simplified(text)))


def fold_each(phrases: Iterable[str]) -> list[str]:
    """`fold` for thousands of phrases of one line each, in half the time."""
    text = "\n".join(phrases)
    return [" ".join(_WORD.findall(line)) for line in _simplified(text).split("\n")] if text else []


def spellings(folded: str) -> Iterator[str]:
    """A folded phrase. Korean spacing varies, so also without its spaces, or without one of them."""
    yield folded
    if " " in folded and not folded.isascii():
        parts = folded.split()
        yield "".join(parts)
        for gap in range(1, len(parts) if len(parts) > 2 else 0):
            yield " ".join(parts[:gap]) + " ".join(parts[gap:])


def _simplified(text: str) -> str:
    text = text.lower().replace("'", "")
    if not text.isascii():
        text = _ACCENTED.sub(lambda letter: unicodedata.normalize("NFD", letter[0])[0], text.replace("’", ""))
    return _PLURAL.sub("", _PLURAL_OF_Y.sub("y", text) if "ies" in text else text)


def _head(phrase: str) -> str:
    word = phrase.partition(" ")[0]
    return word if word.isascii() else word[:2]
