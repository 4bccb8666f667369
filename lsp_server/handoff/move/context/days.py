"""The day that a piece of history belongs to, and the order in which a file keeps its days."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import groupby

from lsp_server.core.file import File
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import Reading, read_item, read_text
from lsp_server.handoff.model.outline import last_updated, title_of
from lsp_server.language.dates import Precision, WrittenDate, any_date_in, date_in, dates_in
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.inline import plain, prose
from lsp_server.markdown.items import PREAMBLE, Item, Kind
from lsp_server.markdown.ranges import tags_opened_by

# Room for `On` before the date that an item opens with.
_MOST_LETTERS_BEFORE = 2
_OPENING_ITEMS = 8


def days_of(file: File, items: Sequence[tuple[Section, Item | None]], today: date) -> list[date]:
    """The day of each item: its own date, else its heading's, its file's or today.

    None stands for a heading that owns nothing. Items that read as one piece share a day.
    """
    document = document_of(file)
    undated = min(
        last_updated(document) or date_in(file.path.stem) or _opening_date(document) or today, today
    )
    return [
        day
        for section, run in groupby(items, key=lambda pair: pair[0])
        for day in _days_in_section(section, [item for _, item in run], undated)
    ]


def heading_day(section: Section | None, latest: date | None = None) -> date | None:
    """The day of the nearest heading that has one. A day without a year counts if `latest` is given."""
    if not section:
        return None
    title = "" if heading_of(section.body).is_deadline else section.body.title
    return (title_day(title, latest) if latest else date_in(title)) or heading_day(section.parent, latest)


def title_day(title: str, latest: date) -> date | None:
    """The day that a heading names. One without a year is the last such day up to `latest`."""
    return _day_of(any_date_in(plain(title)), latest)


def leading_day(item: Item, latest: date) -> date | None:
    """The day that the item opens with. A full date may follow a label such as `Updated:`."""
    reading = read_item(item)
    written = reading.opening_date
    return written.day if written and written.precision is Precision.FULL else _opening_day(reading, latest)


def is_newest_first(days: Sequence[date | None], declared: bool) -> bool:
    """Whether the days run backwards. `declared` decides when they do not tell."""
    known = [day for day in days if day]
    return known[0] > known[-1] if known and known[0] != known[-1] else declared


def place_among(days: Sequence[date | None], day: date, newest_first: bool) -> int:
    """The index at which an entry of this day goes in. It counts as the latest of its day."""
    following = (
        index for index, other in enumerate(days) if other and (other <= day if newest_first else other > day)
    )
    return next(following, len(days))


def _opening_date(document: Document) -> date | None:
    """The latest date in the front matter, the title and the paragraphs under it, however it is labelled."""
    texts = [document.front_matter]
    for section in document.sections[:2]:
        if section.body.level == PREAMBLE or section is title_of(document):
            opening = (item for item in section.body.items[:_OPENING_ITEMS] if _is_about_the_file(item))
            texts += [section.body.title, *(item.text for item in opening)]
    return max((each.day for text in texts for each in dates_in(text)), default=None) or _only_day(document)


def _only_day(document: Document) -> date | None:
    """The day of a report on one session: its first heading has it, and no heading has another."""
    days = [date_in(each.body.title) for each in document.sections if each.body.title]
    return days[0] if days and set(days) <= {days[0], None} else None


def _is_about_the_file(item: Item) -> bool:
    """A note or a field, and not a task or an entry of a log."""
    return item.kind is not Kind.LIST_ITEM or bool(re.fullmatch(r"\D+", read_item(item).label))


def _days_in_section(section: Section, items: Sequence[Item | None], undated: date) -> list[date]:
    from_heading = heading_day(section, undated)
    mentioned = [item and _mentioned_day(item, undated, only_leading=bool(from_heading)) for item in items]
    known = [day for day in mentioned if day]
    entries = sum(item is not None and item.kind is not Kind.CODE for item in items)
    introduced = any(item and item.introduces and day for item, day in zip(items, mentioned, strict=True))
    fallback = from_heading or _lead_in_day(section, (items[0] or section).first, undated)
    is_folded = any(item and tags_opened_by(item) for item in items)
    if is_folded or (2 * len(known) < entries and not introduced):
        return [fallback or max(known, default=undated)] * len(items)
    days: list[date] = []
    for item, day in zip(items, mentioned, strict=True):
        # An undated item continues the entry above it. One that only introduces goes with what follows.
        opens = not days or (item is not None and item.introduces)
        upcoming = next(filter(None, mentioned[len(days) : len(days) + 2]), None)
        days.append(day or ((upcoming or fallback or next(iter(known), undated)) if opens else days[-1]))
    return days


def _mentioned_day(item: Item, latest: date, only_leading: bool) -> date | None:
    reading = read_item(item)
    # Further in, a date under a dated heading is a subject, and one after the file's own is a deadline.
    past = (each.day for each in dates_in(prose(reading.text)) if each.day <= latest and not only_leading)
    return _opening_day(reading, latest) or next(past, None)


def _opening_day(reading: Reading, latest: date) -> date | None:
    written = reading.date
    opens = written and sum(map(str.isalpha, reading.text[: written.start])) <= _MOST_LETTERS_BEFORE
    return _day_of(written, latest) if opens else None


def _day_of(written: WrittenDate | None, latest: date) -> date | None:
    return written.up_to(latest) if written and written.precision is not Precision.NO_DAY else None


def _lead_in_day(section: Section, line: int, latest: date) -> date | None:
    """The date of the item that holds this line, or of the paragraph that introduces its list."""
    lead_in = None
    for _, members in groupby(section.items, key=lambda item: item.group):
        group = list(members)
        if group[0].first <= line <= group[-1].last:
            holders = [item.text.partition("\n")[0] for item in group if item.first < line <= item.last]
            text = " ".join([*holders, lead_in.text if lead_in else ""])
            return date_in(text) or _opening_day(read_text(text), latest)
        lead_in = group[-1] if group[-1].introduces else None
    return None


def is_only_date(title: str, day: date | None) -> bool:
    """Whether the title is this day's date and nothing else."""
    written = next(dates_in(title), None)
    if not written or written.day != day:
        return False
    return not any(map(str.isalnum, title[: written.start] + title[written.end :]))
