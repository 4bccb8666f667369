"""The words of a piece of text, in the form in which they are compared."""

import re
from dataclasses import dataclass

from lsp_server.language.dates import dates_in
from lsp_server.language.lexicon import listed
from lsp_server.language.tokens import sentences_of, spelling_of, terms_in_token, tokens_of

MOST_CHARACTERS = 4000
"""Of one statement, beyond which only a verbatim copy is recognised."""

_LINK_TARGET = re.compile(r"\]\([^()\s]{0,500}\)")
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
    for token in tokens_of(shown):
        found, is_name = terms_in_token(token)
        if not found:
            negated = negated or token.lower() in listed("negations")
        elif is_name or (terms and token[0].isupper()):
            names += found
        terms += found
    spellings = map(spelling_of, sentences_of(text)) if len(terms) > _SENTENCE_WORDS else ()
    sentences = tuple(each for each in spellings if each.count(" ") >= _SENTENCE_WORDS)
    return Wording(
        spelling_of(text), tuple(terms), frozenset(terms), tuple(names), negated, bool(dates), sentences
    )
