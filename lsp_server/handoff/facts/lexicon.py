"""The word lists of `data/words/`, all languages together, ready for use."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from lsp_server.core.data import bundled_folder

_LANGUAGES = tuple(bundled_folder("words").values())


@cache
def words(key: str) -> frozenset[str]:
    """The words or phrases of a list, as written."""
    lists = (language.get(key, "") for language in _LANGUAGES)
    return frozenset(word for each in lists for word in (each.split() if isinstance(each, str) else each))


@cache
def stems(*keys: str) -> frozenset[str]:
    return frozenset(stem(word) for key in keys for word in words(key))


@cache
def phrases(*keys: str) -> re.Pattern[str]:
    """Finds any phrase of the lists in lower-case text."""
    return _any_of(phrase for key in keys for phrase in words(key))


@cache
def meanings(table: str) -> dict[str, str]:
    """For each phrase of a table of synonyms, the key that it stands under."""
    return {
        phrase: name
        for language in _LANGUAGES
        for name, synonyms in language.get(table, {}).items()
        for phrase in synonyms
    }


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """What the forms of a lower-case word have in common. It need not be a word itself."""
    suffixes = _suffixes()
    for _ in range(3):
        for length in range(min(len(word) - 1, 7), 0, -1):
            replacement, shortest = suffixes.get(word[-length:], ("", len(word)))
            if len(word) - length + len(replacement) >= shortest:
                word = word[:-length] + replacement
                break
        else:
            break
    return word


@cache
def particles() -> frozenset[str]:
    """What may be written directly after a foreign word or a number without being a word itself."""
    return words("attached") | {suffix for suffix in _suffixes() if not suffix.isascii()}


@cache
def _suffixes() -> dict[str, tuple[str, int]]:
    return {
        suffix: (replacement, language["shortest_stem"])
        for language in _LANGUAGES
        for suffix, _, replacement in (entry.partition("=") for entry in language["suffixes"].split())
    }


def _any_of(listed: Iterable[str]) -> re.Pattern[str]:
    ordered = sorted(listed, key=lambda phrase: (-len(phrase), phrase))
    # Korean attaches its endings, so only a Latin phrase has to end where a word does.
    latin = "|".join(re.escape(phrase) for phrase in ordered if phrase.isascii())
    other = "|".join(re.escape(phrase) for phrase in ordered if not phrase.isascii())
    return re.compile(rf"(?<![a-z0-9_/.-])(?:{latin})(?![a-z0-9_/]|[.-][a-z])|{other or '(?!)'}")
