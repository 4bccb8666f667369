"""Cut a text into sentences and words, and reduce each word to the term by which it is compared."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from lsp_server.language.lexicon import languages, listed

_SPELLING = re.compile(r"(?:(?<= )-(?=\d))?[^\W_]+(?:\+\+|#(?!\w))?|(?<= )(?:[<>]=?|[!=]=|[≠≤≥])(?= )")
_TOKEN = re.compile(
    r"[A-Za-z0-9_À-ɏ]+(?:(?:\.|(?<=\d),(?=\d{3}\b)|-(?=\d)|/)[A-Za-z0-9_À-ɏ]+)*"
    r"|(?<=[A-Za-z0-9`)\]*%\"'])(?P<attached>[가-힣]+)"
    r"|[가-힣]+|(?P<unspaced>[぀-ヿ一-鿿]+)|[^\W\dA-Za-z_가-힣぀-ヿ一-鿿]+"
)
_NUMBER = re.compile(r"v?(\d[\d.,]*)(?:[a-z]{1,3})?")
_SENTENCE_END = re.compile(r"(?<=[.!?。])[*_]{0,2}\s+")
_LONGEST_SUFFIX = 7
_MOST_SUFFIXES = 3


def spelling_of(text: str) -> str:
    """Equal for texts that differ only in case, punctuation and markup."""
    return " ".join(_SPELLING.findall(text.lower()))


def sentences_of(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def terms_of(text: str) -> tuple[str, ...]:
    """The stems of the content words, in order."""
    return tuple(term for token in tokens_of(text) for term in terms_in_token(token)[0])


def is_number(term: str) -> bool:
    return term[0].isdigit() and term.replace(".", "").isdigit()


def tokens_of(text: str) -> Iterator[str]:
    for token in _TOKEN.finditer(text):
        word = token.group()
        if token.lastgroup == "unspaced":
            yield from (word[start : start + 2] for start in range(max(1, len(word) - 1)))
        elif token.lastgroup != "attached" or word not in _particles():
            yield word[:80]


@lru_cache(maxsize=1 << 15)
def terms_in_token(token: str) -> tuple[tuple[str, ...], bool]:
    """A token's terms, and whether its shape makes it a name."""
    word = token.lower().strip("_")
    if "/" in word:
        parts = token.split("/")
        # The folders of a path are shared by everything in them.
        parts = parts[-1:] if "." in parts[-1] and not parts[-1][0].isdigit() else parts
        return tuple(term for part in parts for term in terms_in_token(part)[0]), True
    if not word or word in listed("stop") or word in listed("negations"):
        return (), False
    if number := _NUMBER.fullmatch(word):
        is_label = word[-1].isalpha() and token[-1].isupper() and not word[-2].isalpha()  # as in Phase 12B
        return (word if is_label else number[1].replace(",", ""),), True
    if word.isalpha():
        return (stem(word),), not token[1:].islower() and token.isascii()
    return (word,), True


@cache
def stems(*keys: str) -> frozenset[str]:
    """The stems of the words in these lists."""
    return frozenset(map(stem, listed(*keys)))


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """What the forms of a lower-case word have in common. It need not be a word itself."""
    suffixes = _suffixes()
    for _ in range(_MOST_SUFFIXES):
        for length in range(min(len(word) - 1, _LONGEST_SUFFIX), 0, -1):
            replacement, shortest = suffixes.get(word[-length:], ("", len(word)))
            if len(word) - length + len(replacement) >= shortest:
                word = word[:-length] + replacement
                break
        else:
            break
    return word


@cache
def _particles() -> frozenset[str]:
    """What may be written directly after a foreign word or a number without being a word itself."""
    attached = " ".join(language.get("grammar", {}).get("attached", "") for language in languages().values())
    return frozenset(attached.split()) | {suffix for suffix in _suffixes() if not suffix.isascii()}


@cache
def _suffixes() -> dict[str, tuple[str, int]]:
    grammars = (language.get("grammar", {}) for language in languages().values())
    return {
        suffix: (replacement, grammar["shortest-stem"])
        for grammar in grammars
        for suffix, _, replacement in (entry.partition("=") for entry in grammar.get("suffixes", "").split())
    }
