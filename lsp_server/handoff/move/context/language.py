"""The words for new files, headings and notes, in the language of the text that moves."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.language.lexicon import DEFAULT_LANGUAGE, language_of, languages


@cached_on
def writes_for(file: File) -> Mapping[str, Any]:
    """The `writes` table of the file's language, with English for any key that it leaves out."""
    return {**languages()[DEFAULT_LANGUAGE]["writes"], **languages()[language_of(file.text)]["writes"]}


@cache
def in_every_language(key: str) -> tuple[Any, ...]:
    """One entry of `writes`, to know again what an earlier move wrote."""
    tables = (language.get("writes", {}) for language in languages().values())
    return tuple(writes[key] for writes in tables if key in writes)
