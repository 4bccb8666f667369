"""Whether the text of a file is that of a hand-off, for when its name leaves doubt."""

import re
from collections.abc import Iterator
from datetime import date

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import readings_of
from lsp_server.handoff.model.outline import last_updated
from lsp_server.handoff.model.topics import LIKELY, Topic, topics_of_label
from lsp_server.language.dates import date_in
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document, document_of
from lsp_server.markdown.items import Kind

# Each group counts once.
_TOPIC_GROUPS = (
    {Topic.MISSION, Topic.WORK, Topic.NOW},
    {Topic.BLOCKER, Topic.GATE, Topic.WAITING},
    {Topic.DONE, Topic.PAST},
)
_NEXT_TOPICS = {Topic.NEXT, Topic.TODO, Topic.REMAINING, Topic.LATER}
_SECTIONS_READ = 60
_LINES_AT_THE_TOP = 15
_FEWEST_MARKS = 2
_FEWEST_BLANKS = 4
_FEWEST_ENTRIES = 2

# Front matter for a site generator or a slash command, and what a command has in place of its arguments.
_PUBLISHED = re.compile(
    r"^(?:sidebar\w*|slug|permalink|nav_order|weight|allowed-tools|argument-hint) *:", re.M
)
_ARGUMENTS = "$ARGUMENTS"
_BLANK = re.compile(r"(?:^[-*\d.]*|:\**) *(?:\[[^\[\]\n]{4,80}\]|<[^<>\n/=]{4,80}>|\{\{.*\}\})\s*$", re.M)
_COMMIT = re.compile(r"(?<![\w/#.=-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,10}(?![\w/-])", re.ASCII)
_RELEASE = re.compile(r"\W{0,3}(?:unreleased|(?:v|version |release )?\d+\.\d+)", re.IGNORECASE)


@cached_on
def signs_of_work(file: File) -> int:
    """How many independent signs say that the file records work in hand. A form to fill in has none."""
    document = document_of(file)
    if _PUBLISHED.search(document.front_matter) or _ARGUMENTS in file.text:
        return 0
    is_dated = any(map(date_in, _top_lines(document))) or last_updated(document) is not None
    if not is_dated and len(_BLANK.findall(file.text)) >= _FEWEST_BLANKS:
        return 0
    topics = set(_topics(document))
    bodies = [section.body for section in document.sections[:_SECTIONS_READ]]
    marks = sum(reading.mark is not None for body in bodies for reading in readings_of(body))
    prose = (item.text for body in bodies for item in body.items if item.kind is not Kind.CODE)
    text = " ".join([*(body.title for body in bodies), *prose])
    signs = (
        *(not topics.isdisjoint(group) for group in _TOPIC_GROUPS),
        Topic.MISSION in topics,
        is_dated,
        marks >= _FEWEST_MARKS,
        _COMMIT.search(text) is not None,
    )
    # A manual has "Next steps" too, and may speak of "the next session". By themselves these count once.
    weak_signs = (not topics.isdisjoint(_NEXT_TOPICS), any(words("handing-over").within(fold(text))))
    return sum(signs) + sum(weak_signs) if any(signs) else int(any(weak_signs))


def is_log(file: File) -> bool:
    """Whether the file is made of dated entries."""
    bodies = [section.body for section in document_of(file).sections]
    headings = [heading_of(body) for body in bodies]
    dated = sum(each.is_entry and (each.date is not None or each.names_entry) for each in headings)
    dated += sum(
        each.opening_date is not None for body in bodies for each in readings_of(body) if not each.label
    )
    return dated >= _FEWEST_ENTRIES or any(Topic.LOG in each.topics for each in headings[:1])


def is_release_changelog(file: File) -> bool:
    return any(
        _RELEASE.match(section.body.title) and not date_in(section.body.title[:12])
        for section in document_of(file).sections
    )


def written_on(file: File) -> date | None:
    """The day of its last update, as its text gives it, or else its name."""
    document = document_of(file)
    days = (*map(date_in, _top_lines(document)), date_in(file.path.stem))
    return last_updated(document) or next(filter(None, days), None)


def _topics(document: Document) -> Iterator[Topic]:
    for section in document.sections[:_SECTIONS_READ]:
        yield from (
            topic for topic, strength in heading_of(section.body).topics.items() if strength >= LIKELY
        )
        for reading in readings_of(section.body):
            yield from topics_of_label(reading.label) if reading.label else ()


def _top_lines(document: Document) -> list[str]:
    """The first lines that are not code, where an example may hold any date."""
    lines: list[str] = []
    for body in (section.body for section in document.sections[:_LINES_AT_THE_TOP]):
        lines += [body.title, *(item.text[:400] for item in body.items if item.kind is not Kind.CODE)]
    return lines[:_LINES_AT_THE_TOP]
