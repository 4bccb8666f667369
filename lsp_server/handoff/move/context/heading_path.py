"""Headings as the context that travels with an item."""

import re
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.handoff.move.phrases import in_any_language
from lsp_server.language.dates import date_in
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.items import PREAMBLE, PSEUDO

DEEPEST = 6
# A title is now and then written with `##`. It then stands above several sections.
_FEWEST_PARTS = 3


class PathHeading(NamedTuple):
    title: str
    section: Section | None = None
    """Where it stands in the source. None for one that is made up."""
    is_chosen: bool = False
    """The user asked to move this very heading, so it is more than context."""

    @property
    def is_pseudo(self) -> bool:
        return self.section is not None and self.section.body.level == PSEUDO


def path_to(section: Section, leaving_out: Section | None) -> tuple[PathHeading, ...]:
    """The headings above an item of the section, outermost first."""
    above = path_to(section.parent, leaving_out) if section.parent else ()
    if section is leaving_out or section.body.level == PREAMBLE:
        return above
    return (*above, PathHeading(section.body.title, section))


@cached_on
def _title_index(document: Document) -> int | None:
    headed = [section for section in document.sections if PREAMBLE < section.body.level < PSEUDO]
    if not headed:
        return None
    first = headed[0].body
    peers = any(section.body.level <= first.level for section in headed[1:])
    words = re.findall(r"[\w-]+", first.title.casefold())
    names_file = not date_in(first.title) and not set(words).isdisjoint(in_any_language("title-words"))
    if first.level == 1:
        return headed[0].index if names_file or not peers else None
    return headed[0].index if names_file and not peers and len(headed) > _FEWEST_PARTS else None


def title_of(document: Document) -> Section | None:
    """The heading that names the whole file. It is no context, and stays when all below it leaves."""
    index = _title_index(document)
    return None if index is None else document.sections[index]
