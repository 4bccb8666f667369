"""The word lists of `data/languages/`, all languages together. `en.toml` explains their form."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from typing import Any

from lsp_server.core.data import bundled_folder
from lsp_server.language.phrases import Cue, Phrases, fold_each, spellings

DEFAULT_LANGUAGE = "en"

_CHOICES = re.compile(r"\(([^()]*)\)")
_SAMPLE = 50_000
# Korean notes are full of English names and code, and a syllable says as much as three letters.
_LEAST_SHARE_OF_LETTERS = 0.1


@cache
def languages() -> Mapping[str, Mapping[str, Any]]:
    """Each language's file, by its code."""
    return bundled_folder("languages")


def language_of(text: str) -> str:
    """The code of the language in which to write beside this text."""
    sample = unicodedata.normalize("NFC", text[:_SAMPLE])
    least = _LEAST_SHARE_OF_LETTERS * sum(map(str.isalpha, sample))
    for code, language in languages().items():
        letters = language.get("grammar", {}).get("letters")
        if letters and "writes" in language and len(re.findall(letters, sample)) > least:
            return code
    return DEFAULT_LANGUAGE


@cache
def phrases(table: str) -> Phrases:
    """A table with its `weak-` twin, to be looked for in folded text. A match tells its key."""
    cues: dict[str, Cue] = {}
    for language in languages().values():
        for name in (f"weak-{table}", table):
            for key, value in language.get(name, {}).items():
                cues |= dict.fromkeys(_folded(value), Cue(key, is_weak=name != table))
    return Phrases(cues)


@cache
def words(key: str) -> Phrases:
    """One list of the `words` table, to be looked for in folded text."""
    return Phrases(dict.fromkeys(_folded("\n".join(_values("words", key))), Cue(key)))


@cache
def listed(*keys: str, table: str = "words") -> frozenset[str]:
    """The phrases of these lists, as they are written."""
    return frozenset(phrase for key in keys for value in _values(table, key) for phrase in expand(value))


@cache
def pattern(*keys: str) -> re.Pattern[str]:
    """Finds a listed phrase in lower-case text, but not in a path or a compound such as `fixed-width`."""
    ordered = sorted(listed(*keys), key=lambda phrase: (-len(phrase), phrase))
    # Korean attaches its endings, so only a Latin phrase has to end where a word does.
    latin = "|".join(re.escape(phrase) for phrase in ordered if phrase.isascii())
    other = "|".join(re.escape(phrase) for phrase in ordered if not phrase.isascii())
    return re.compile(rf"(?<![a-z0-9_/.-])(?:{latin or '(?!)'})(?![a-z0-9_/]|[.-][a-z])|{other or '(?!)'}")


@cache
def expressions(table: str, key: str) -> str:
    """One key of a table that lists regular expressions, as a group of alternatives."""
    found = (each for language in languages().values() for each in language.get(table, {}).get(key, ()))
    return f"(?:{'|'.join(found)})"


def expand(value: str) -> Iterator[str]:
    """The phrases of one list, with each `(a|b)` spelt out."""
    for entry in value.replace("\n", ",").split(","):
        choices = product(*(part.split("|") for part in _CHOICES.split(entry))) if "(" in entry else [[entry]]
        for choice in choices:
            if phrase := " ".join("".join(choice).split()):
                yield phrase


def _values(table: str, key: str) -> Iterator[str]:
    return (language.get(table, {}).get(key, "") for language in languages().values())


def _folded(value: str) -> Iterator[str]:
    return (spelling for phrase in fold_each(expand(value)) for spelling in spellings(phrase))
