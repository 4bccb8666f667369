"""The words for new files and headings, in the language of the text that moves. See `data/phrases/`."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import Any

from lsp_server.core.data import bundled_folder
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role

_SAMPLE = 50_000
# Korean notes are full of English names and code, and a syllable says as much as three letters.
_LEAST_SHARE = 0.1
_NUMBERING = re.compile(r"^\W*\d{1,2}[.)]\s+")
_WORD = re.compile(r"\w[\w+#]*")


@cached_on
def phrases_for(file: File) -> Mapping[str, Any]:
    sample = unicodedata.normalize("NFC", file.text[:_SAMPLE])
    least = _LEAST_SHARE * sum(map(str.isalpha, sample))
    for phrases in _languages().values():
        if phrases["letters"] and len(re.findall(phrases["letters"], sample)) > least:
            return phrases
    return _languages()["en"]


@cache
def in_any_language(key: str) -> tuple[str, ...]:
    entries = (phrases[key] for phrases in _languages().values())
    return tuple(phrase for entry in entries for phrase in ([entry] if isinstance(entry, str) else entry))


def general_headings(role: Role) -> list[str]:
    return [plain(title) for phrases in _languages().values() for title in phrases["headings"][role]]


def plain(title: str) -> str:
    """A title without what two spellings of it differ in: case, numbering, emphasis, emoji, spacing."""
    text = _NUMBERING.sub("", unicodedata.normalize("NFC", title).casefold())
    # A space between digits tells 1.12 from 11.2.
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(_WORD.findall(text.replace("_", " ")))) or text


@cache
def _languages() -> dict[str, dict[str, Any]]:
    return bundled_folder("phrases")
