"""Headings as the context that travels with an item."""

import re
import unicodedata
from typing import NamedTuple

from lsp_server.handoff.model.heading import without_numbering
from lsp_server.markdown.document import Section
from lsp_server.markdown.items import PREAMBLE, PSEUDO

DEEPEST = 6

_WORD = re.compile(r"\w[\w+#]*")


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


def title_key(title: str) -> str:
    """A title without what two spellings of it differ in: case, numbering, emphasis, emoji, spacing."""
    text = without_numbering(unicodedata.normalize("NFC", title).casefold())
    # A space between digits tells 1.12 from 11.2.
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(_WORD.findall(text.replace("_", " ")))) or text
