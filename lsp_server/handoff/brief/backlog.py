"""The entries of a backlog: list items, table rows or headings, each with its ID and start condition."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.handoff.brief.conditions import condition_in, is_condition_label, is_met
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import Reading, read_text, readings_of
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import outline_of
from lsp_server.handoff.model.state import CLOSED, State, named_state
from lsp_server.handoff.model.topics import LASTING_TOPICS, Topic, clear, topics_of_label
from lsp_server.language.ids import own_id
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document
from lsp_server.markdown.inline import plain
from lsp_server.markdown.items import Item, Kind, SectionBody


class BacklogEntry(NamedTuple):
    first: int
    last: int
    id: str | None
    progress: State | None
    condition: str | None
    """None if it states none."""


class SectionEntries(NamedTuple):
    """The entries of one section, with lines counted from its heading."""

    entries: tuple[BacklogEntry, ...] = ()
    is_heading: bool = False
    """The heading itself is the one entry."""
    stated: int = 0
    """How many state a condition."""
    lacking: tuple[tuple[int, int, int], ...] = ()
    """The first line, last line and size of each run of entries that should state one and do not."""


DETAIL_LABELS = ("condition-label", "status-label", "estimate-label", "detail-label")
_NO_TASK_LABELS = LASTING_TOPICS | {Topic.MISSION, Topic.GATE}
_NO_TASKS = LASTING_TOPICS | {Topic.REFERENCE, Topic.STATUS, Topic.STATE, Topic.MISSION}


@cached_on
def entries_by_section(document: Document, options: Options) -> Sequence[SectionEntries]:
    found: list[SectionEntries] = []
    owners: dict[int, int] = {}  # for each section within an entry, the section that heads that entry
    for section, inherited in zip(document.sections, outline_of(document, options.today), strict=True):
        own = _entries(section.body, heading_of(section.body).clear_topics or inherited.topics)
        owner = owners.get(section.parent.index) if owners and section.parent else None
        if owner is not None and (_lists_needs(section.body) or not any(entry.id for entry in own.entries)):
            owners[section.index], own = owner, SectionEntries()
            (entry,) = found[owner].entries
            if entry.condition is None and (condition := _condition_under(section.body)):
                found[owner] = _counted([entry._replace(condition=condition)], is_heading=True)
        elif own.is_heading:
            owners[section.index] = section.index
        found.append(own)
    return found


def can_start(entry: BacklogEntry, finished: Collection[str], today: date) -> bool:
    if entry.progress in CLOSED:
        return False
    if entry.condition is None:
        return entry.progress not in (State.PARKED, State.WAITING)
    return is_met(entry.condition, finished, today)


@cached_on
def _entries(body: SectionBody, topics: frozenset[Topic]) -> SectionEntries:
    readings = readings_of(body)
    inherited = State.DONE if topics & {Topic.DONE, Topic.PAST, Topic.LOG} else None
    inherited = inherited or (State.WAITING if topics & {Topic.BLOCKER, Topic.WAITING} else None)
    if _is_entry_heading(body, readings):
        title = read_text(body.title[:400])
        entry = BacklogEntry(0, 0, heading_of(body).id, title.marked or inherited, condition_in(title))
        for reading in readings:
            entry = _with_detail(entry, reading)
        return _counted([entry], is_heading=True)
    title_words = fold(body.title[:200])
    if any(words("put-off").within(title_words)):
        inherited = inherited or State.PARKED
    shared = plain(body.title[:200]) if _is_condition_title(title_words) else None
    entries: list[BacklogEntry] = []
    for item, reading in zip(body.items, readings, strict=True):
        entry_id = reading.id
        if not entry_id and _is_detail(reading):
            entries[-1:] = [_with_detail(entry, reading)._replace(last=item.last) for entry in entries[-1:]]
        elif entry_id or (_is_task(item, reading) and not topics & _NO_TASKS):
            marked = reading.marked
            progress = (
                inherited
                if marked is None or (marked is State.OPEN and inherited is not State.DONE)
                else marked
            )
            entry_id = entry_id or (own_id(reading.value) if reading.label else None)
            entries.append(
                BacklogEntry(item.first, item.last, entry_id, progress, condition_in(reading, item.header))
            )
    return _counted([entry._replace(condition=entry.condition or shared) for entry in entries])


def _counted(entries: Sequence[BacklogEntry], *, is_heading: bool = False) -> SectionEntries:
    stated = sum(entry.condition is not None for entry in entries)
    return SectionEntries(tuple(entries), is_heading, stated, tuple(_lacking(entries)))


def _lacking(entries: Sequence[BacklogEntry]) -> Iterator[tuple[int, int, int]]:
    for lacks, alike in groupby(
        entries,
        lambda each: not each.condition and each.progress not in (*CLOSED, State.ACTIVE, State.PARTIAL),
    ):
        if lacks:
            run = list(alike)
            yield run[0].first, run[-1].last, len(run)


def _is_task(item: Item, reading: Reading) -> bool:
    is_other_field = bool(reading.label) and not _NO_TASK_LABELS.isdisjoint(
        clear(topics_of_label(reading.label))
    )
    says_nothing = reading.is_placeholder or reading.is_pointer
    return item.kind in (Kind.LIST_ITEM, Kind.ROW) and not says_nothing and not is_other_field


def _is_entry_heading(body: SectionBody, readings: Sequence[Reading]) -> bool:
    """Whether the section is one entry: its heading has an ID, or it opens with fields of no item."""
    listed = [each for item, each in zip(body.items, readings, strict=True) if item.kind is Kind.LIST_ITEM]
    if not body.title or any(reading.id for reading in listed):
        return False
    opens_with_field = any(map(_is_detail, (*readings[:1], *listed[:1]))) or (
        not listed and any(map(_is_detail, readings))
    )
    return bool(heading_of(body).id) or (body.level > 1 and opens_with_field)


def _is_condition_title(title: str) -> bool:
    """Whether a title such as "After the launch" or "출시 이후" is the condition of each item under it."""
    links = words("condition-link")
    return bool(words("condition-met").key_of(title) or links.opening(title) or links.ending(title))


def _is_detail(reading: Reading) -> bool:
    """A field that qualifies the entry above it, as `- Start condition: …` does below `- Task: …`."""
    return (
        bool(reading.label)
        and not reading.checkbox
        and any(words(name).key_of(fold(reading.label)) for name in DETAIL_LABELS)
    )


def _with_detail(entry: BacklogEntry, reading: Reading) -> BacklogEntry:
    is_status = reading.label and words("status-label").key_of(fold(reading.label))
    conditions = (entry.condition, condition_in(reading, in_prose=False))
    return entry._replace(
        progress=(is_status and named_state(reading.value)) or entry.progress,
        condition=", ".join(filter(None, conditions))[:1000] or None,
    )


def _lists_needs(body: SectionBody) -> bool:
    return is_condition_label(body.title[:200])


def _condition_under(body: SectionBody) -> str | None:
    """Of a subsection of an entry: its text if it is titled as a condition, else any such field."""
    readings = readings_of(body)
    if _lists_needs(body):
        return ", ".join(reading.text for reading in readings[:20]) or None
    return next(filter(None, (condition_in(reading, in_prose=False) for reading in readings)), None)
