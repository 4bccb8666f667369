"""The words for new files, headings and notes, in the language of the text that moves."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.language.lexicon import language_of, languages


@cached_on
def writes_for(file: File) -> Mapping[str, Any]:
    """The `writes` table of the file's language."""
    writes: Mapping[str, Any] = languages()[language_of(file.text)]["writes"]
    return writes


@cache
def in_every_language(key: str) -> tuple[Any, ...]:
    """One entry of `writes`, to know again what an earlier move wrote."""
    return tuple(language["writes"][key] for language in languages().values() if "writes" in language)
