"""Where each section stands in its file, as far as that is a clue to what it holds."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.handoff.model.ages import Age
from lsp_server.handoff.model.outline import Inherited, outline_of, title_index
from lsp_server.handoff.model.state import State
from lsp_server.handoff.model.topics import Topic
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import PREAMBLE

_NOTHING = Inherited()
_RANKS = (2, 3, 5, 8, 13, 21, 40)
_SIZES = (2, 4, 8, 16)


class Situation(NamedTuple):
    """Where a section stands in its file. It is coarse, so that few edits elsewhere change it."""

    is_top: bool
    """It stands before the first section, or directly under the file's title."""
    topic: Topic | None
    """Of the nearest heading that has one, its own included."""
    outer_topic: Topic | None
    """Likewise, without its own."""
    within: frozenset[Topic]
    """What the headings above it clearly announce."""
    after: frozenset[Topic]
    """What earlier headings clearly announce."""
    heading: str
    above: tuple[str, ...]
    """The two nearest headings above it."""
    title: str
    """The file's."""
    size: int
    """In items."""
    rank: int
    fifth: int
    """Of the file's sections, from 0."""
    age: Age | None
    state: State | None


@cached_on
def situations_of(document: Document, today: date) -> Sequence[Situation]:
    """Where each section stands, in the order of `document.sections`."""
    sections, title, outline = document.sections, title_index(document), outline_of(document, today)
    title_text = "" if title is None else sections[title].body.title
    situations: list[Situation] = []
    after: frozenset[Topic] = frozenset()
    for section, own in zip(sections, outline, strict=True):
        index, parent = section.index, section.parent
        is_inner = parent and parent.index != title
        outer = outline[parent.index] if parent else _NOTHING
        situation = Situation(
            section.body.level == PREAMBLE or index == title,
            own.topic,
            outer.topic,
            outer.topics,
            after,
            section.body.title,
            (parent.body.title, *situations[parent.index].above[:1]) if parent and is_inner else (),
            title_text,
            bucket(len(section.body.items), _SIZES),
            bucket(index, _RANKS),
            5 * index // len(sections),
            own.age,
            own.state,
        )
        situations.append(situation)
        after = after if own.topics <= after else after | own.topics
    return situations


def bucket(value: int, bounds: Sequence[int]) -> int:
    """The greatest bound that the value reaches, or 0."""
    index = bisect_right(bounds, value)
    return bounds[index - 1] if index else 0
