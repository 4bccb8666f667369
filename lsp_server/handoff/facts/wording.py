"""The words of a piece of text, in the form in which they are compared."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lsp_server.language.dates import dates_in
from lsp_server.language.lexicon import listed, pattern
from lsp_server.language.tokens import sentences_of, spelling_of, terms_in_token, terms_of, tokens_of

MOST_CHARACTERS = 4000
"""Of one statement, beyond which only a verbatim copy is recognised."""

_LINK_TARGET = re.compile(r"\]\([^()\s]{0,500}\)")
_IN_BRACKETS = re.compile(r"\([^()]*\)")
_SHORTEST_IDENTIFIER = 8
_MOST_IDENTIFIERS = 8
_BESIDE = 80


@dataclass(frozen=True, slots=True)
class Wording:
    spelling: str
    """Equal for texts that differ only in case, punctuation and markup."""
    terms: tuple[str, ...]
    """The stems of its content words, in order. Dates are left out."""
    names: tuple[str, ...]
    """Terms that are written like a name, an identifier or a number."""
    negated: bool
    sentences: tuple[str, ...]
    """The spelling of each long sentence, in it."""

    @property
    def words(self) -> frozenset[str]:
        """Made on demand: kept for each statement, these sets would be a tenth of the server's memory."""
        return frozenset(self.terms)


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
    for token in tokens_of(shown):
        found, is_name = terms_in_token(token)
        if not found:
            negated = negated or token.lower() in listed("negations")
        elif is_name or (terms and token[0].isupper()):
            names += found
        terms += found
    sentences = tuple(map(spelling_of, sentences_of(text)))
    spelling = " ".join(filter(None, sentences))
    return Wording(spelling, tuple(terms), tuple(names), negated, sentences)


def without_brackets(text: str) -> str:
    return _IN_BRACKETS.sub("", text)


def identifiers(wording: Wording) -> list[str]:
    """Names too long and particular to be shared by chance, such as `GaugeReader` or `upload.py`."""
    names = wording.names[:_MOST_IDENTIFIERS]
    return [name for name in names if len(name) >= _SHORTEST_IDENTIFIER and not name[0].isdigit()]


def directions_in(wording: Wording) -> Iterator[tuple[str, str, str]]:
    """Each word such as "to" or "instead", with the terms before and after it."""
    text = wording.spelling[:MOST_CHARACTERS]
    for found in pattern("directions").finditer(text):
        before = terms_of(text[: found.start()][-_BESIDE:])
        after = terms_of(text[found.end() :][:_BESIDE])
        if before and after and before[-1] != after[0]:
            yield found.group(), before[-1], after[0]
