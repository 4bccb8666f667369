"""A file as a whole: its title, its date, and what each section inherits from the headings above it."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.handoff.model.ages import Age, DatedHeading, ages_of_headings
from lsp_server.handoff.model.heading import TIMELESS_TOPICS, Heading, heading_of
from lsp_server.handoff.model.item import read_text
from lsp_server.handoff.model.state import State
from lsp_server.handoff.model.topics import LIKELY, Topic, clear
from lsp_server.language.dates import WrittenDate, date_in
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.items import PREAMBLE, PSEUDO

# A title is now and then written with `##`. It then stands above several sections.
_FEWEST_PARTS = 3
_LINES_AT_THE_TOP = 12
_LINES_AT_THE_END = 2
_BETWEEN_FIELDS = re.compile(r"<!--|-->|[|·;]")


class Inherited(NamedTuple):
    """From the nearest heading that says it, the section's own included. The file's title says none of it."""

    date: WrittenDate | None = None
    age: Age | None = None
    state: State | None = None
    topic: Topic | None = None
    topics: frozenset[Topic] = frozenset()
    """All that are clear in any of those headings."""


@cached_on
def outline_of(document: Document, today: date) -> Sequence[Inherited]:
    """What each section inherits from the headings above it, in the order of `document.sections`."""
    ages, title = own_ages(document, today), title_index(document)
    outline: list[Inherited] = []
    for section in document.sections:
        above = outline[section.parent.index] if section.parent else Inherited()
        heading, age = heading_of(section.body), ages.get(section.index)
        # A part of an older entry is old, however it is numbered. Only a date of its own says otherwise.
        age = above.age if not age or (above.age is Age.OLDER and not heading.date) else age
        topics = above.topics | heading.clear_topics if above.topics else heading.clear_topics
        own = Inherited(
            heading.date or above.date,
            age,
            heading.state or above.state,
            heading.topic or above.topic,
            topics,
        )
        outline.append(above if section.index == title else own)
    return outline


@cached_on
def own_ages(document: Document, today: date) -> dict[int, Age]:
    """The age of each section that is an entry of a log, by its index."""
    return ages_of_headings(_entries(document), today)


def enclosing(section: Section | None) -> Iterator[Section]:
    """The section and each above it, innermost first."""
    while section:
        yield section
        section = section.parent


def title_of(document: Document) -> Section | None:
    """The heading that names the whole file. It is no context for an item, and stays when they all leave."""
    index = title_index(document)
    return None if index is None else document.sections[index]


@cached_on
def title_index(document: Document) -> int | None:
    headed = [section for section in document.sections if PREAMBLE < section.body.level < PSEUDO]
    if not headed:
        return None
    first, heading = headed[0].body, heading_of(headed[0].body)
    has_peers = any(section.body.level <= first.level for section in headed[1:])
    names_file = not heading.is_entry and any(words("title-word").within(fold(heading.text)))
    if first.level == 1:
        return headed[0].index if names_file or not has_peers else None
    return headed[0].index if names_file and not has_peers and len(headed) > _FEWEST_PARTS else None


@cached_on
def last_updated(document: Document) -> date | None:
    """The day on which the file says that it was last written."""
    lines = [line for section in document.sections for line in _lines_of(section)]
    for line in (*document.front_matter.split("\n"), *lines[:_LINES_AT_THE_TOP], *lines[-_LINES_AT_THE_END:]):
        if day := updated_in(line):
            return day
    return None


def updated_in(line: str) -> date | None:
    """The date of a field such as `Last updated: …`, which may share its line with others."""
    for field in _BETWEEN_FIELDS.split(line[:200]):
        reading = read_text(field.strip("_ "))
        if words("updated-label").key_of(fold(reading.label)):
            return date_in(reading.value)
    return None


def _lines_of(section: Section) -> Iterator[str]:
    body = section.body
    if body.title:
        # `## Last updated` has its value on the next line.
        yield (
            f"{body.title}: {body.items[0].text}" if body.items and not heading_of(body).value else body.title
        )
    for item in sorted((*body.items, *body.trivia), key=lambda item: item.first):
        yield from item.text.split("\n")


def _entries(document: Document) -> Iterator[DatedHeading]:
    title = title_index(document)
    for section in document.sections:
        heading, parent = heading_of(section.body), section.parent
        is_free = heading.is_entry and section.index != title
        if is_free and (not parent or parent.index == title or not _is_timeless(heading_of(parent.body))):
            yield DatedHeading(section.index, heading, parent)


def _is_timeless(heading: Heading) -> bool:
    likely = (topic for topic, strength in heading.topics.items() if strength >= LIKELY)
    return not TIMELESS_TOPICS.isdisjoint(likely) or Topic.NEXT in clear(heading.topics)
