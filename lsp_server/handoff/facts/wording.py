"""The words of a piece of text, in the form in which they are compared."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from lsp_server.handoff.facts import lexicon
from lsp_server.language.dates import dates_in

MOST_CHARACTERS = 4000
"""Of one statement, beyond which only a verbatim copy is recognised."""

_MARKER = re.compile(
    r"[\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+)?(?:\[(?:[ xX~/!-]|done|todo|DONE|TODO)\](?!\()\s*)?"
)
_NOT_PROSE = re.compile(
    r"<!--.{0,500}?-->|</?(?:summary|details|br|b|i|em|strong|sub|sup|kbd)\s?/?>", re.DOTALL
)
_LINK_TARGET = re.compile(r"\]\([^()\s]{0,500}\)")
_SPELLING = re.compile(r"(?:(?<= )-(?=\d))?[^\W_]+(?:\+\+|#(?!\w))?|(?<= )(?:[<>]=?|[!=]=|[≠≤≥])(?= )")
_TOKEN = re.compile(
    r"[A-Za-z0-9_À-ɏ]+(?:(?:\.|(?<=\d),(?=\d{3}\b)|-(?=\d)|/)[A-Za-z0-9_À-ɏ]+)*"
    r"|(?<=[A-Za-z0-9`)\]*%\"'])(?P<attached>[가-힣]+)"
    r"|[가-힣]+|(?P<unspaced>[぀-ヿ一-鿿]+)|[^\W\dA-Za-z_가-힣぀-ヿ一-鿿]+"
)
_NUMBER = re.compile(r"v?(\d[\d.,]*)(?:[a-z]{1,3})?")
_SENTENCE_END = re.compile(r"(?<=[.!?。])[*_]{0,2}\s+")
_SENTENCE_WORDS = 7


@dataclass(frozen=True, slots=True)
class Wording:
    spelling: str
    """Equal for texts that differ only in case, punctuation and markup."""
    terms: tuple[str, ...]
    """The stems of its content words, in order. Dates are left out."""
    words: frozenset[str]
    names: tuple[str, ...]
    """Terms that are written like a name, an identifier or a number."""
    negated: bool
    dated: bool
    """It holds a date."""
    sentences: tuple[str, ...]
    """The spelling of each long sentence, if there are several."""


def wording_of(text: str) -> Wording:
    """`text` is without its list marker."""
    shown = text[:MOST_CHARACTERS]
    if "](" in shown:
        shown = _LINK_TARGET.sub("]", shown)
    dates = list(dates_in(shown))
    for written in reversed(dates):
        shown = f"{shown[: written.start]} {shown[written.end :]}"
    terms: list[str] = []
    names: list[str] = []
    negated = False
    for token in _tokens(shown):
        found, is_name = _terms_of(token)
        if not found:
            negated = negated or token.lower() in lexicon.words("negations")
        elif is_name or (terms and token[0].isupper()):
            names += found
        terms += found
    spellings = map(spelling_of, sentences_of(text)) if len(terms) > _SENTENCE_WORDS else ()
    sentences = tuple(each for each in spellings if each.count(" ") >= _SENTENCE_WORDS)
    return Wording(
        spelling_of(text), tuple(terms), frozenset(terms), tuple(names), negated, bool(dates), sentences
    )


def without_marker(text: str) -> str:
    """The text without its bullet, number, checkbox, comments and layout tags."""
    return _NOT_PROSE.sub(" ", text[marker_length(text) :]) if "<" in text else text[marker_length(text) :]


def marker_length(text: str) -> int:
    marker = _MARKER.match(text)
    return marker.end() if marker else 0


def spelling_of(text: str) -> str:
    return " ".join(_SPELLING.findall(text.lower()))


def sentences_of(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def terms_of(text: str) -> tuple[str, ...]:
    return tuple(term for token in _tokens(text) for term in _terms_of(token)[0])


def is_number(term: str) -> bool:
    return term[0].isdigit() and term.replace(".", "").isdigit()


def _tokens(text: str) -> Iterator[str]:
    for token in _TOKEN.finditer(text):
        word = token.group()
        if token.lastgroup == "unspaced":
            yield from (word[start : start + 2] for start in range(max(1, len(word) - 1)))
        elif token.lastgroup != "attached" or word not in lexicon.particles():
            yield word[:80]


@lru_cache(maxsize=1 << 15)
def _terms_of(token: str) -> tuple[tuple[str, ...], bool]:
    """A token's terms, and whether its shape makes it a name."""
    word = token.lower().strip("_")
    if "/" in word:
        parts = token.split("/")
        # The folders of a path are shared by everything in them.
        parts = parts[-1:] if "." in parts[-1] and not parts[-1][0].isdigit() else parts
        return tuple(term for part in parts for term in _terms_of(part)[0]), True
    if not word or word in lexicon.words("stop") or word in lexicon.words("negations"):
        return (), False
    if number := _NUMBER.fullmatch(word):
        is_label = word[-1].isalpha() and token[-1].isupper() and not word[-2].isalpha()  # as in Phase 12B
        return (word if is_label else number[1].replace(",", ""),), True
    if word.isalpha():
        return (lexicon.stem(word),), not token[1:].islower() and token.isascii()
    return (word,), True
