"""The day that a piece of history belongs to, and the order in which a file keeps its days."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from itertools import groupby

from lsp_server.core.file import File
from lsp_server.handoff.move.phrases import in_any_language, plain
from lsp_server.language.dates import Precision, any_date_in, date_in, dates_in
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.ranges import tags_opened_by

# Room for a marker, a checkbox and a label such as `**Updated:**`.
_LEADING_WIDTH = 24
_STAMP_LINES = 12
# `3/5 tests pass` opens with a count, and `3/5: tests pass` with a day.
_OPENING_DAY = re.compile(
    r"(?:\d+[.)] )?[\W_]*+(?:x\][\W_]*+)?(?:(?:on )?([a-z]{3,9}\.? \d\d?)(?!\d)|(\d\d? ?월 ?\d\d? ?일)"
    r"|(\d\d?[-/]\d\d?)(?=[*_]*(?:[\])]| ?[:—–(]| - | session| 세션| 작업|$)))",
    re.IGNORECASE,
)


def days_of(file: File, items: Sequence[tuple[Section, Item | None]], today: date) -> list[date]:
    """The day of each item: its own date, else its heading's, its file's or today.

    None stands for a heading that owns nothing. Items that read as one piece share a day.
    """
    undated = min(stamp_of(file) or today, today)
    return [
        day
        for section, run in groupby(items, key=lambda pair: pair[0])
        for day in _days_in_section(section, [item for _, item in run], today, undated)
    ]


def stamp_of(file: File) -> date | None:
    """The day on which the file says that it was last written. Its undated history is no newer."""
    start = document_of(file).front_matter.count("\n")
    for line in (*file.lines[: start + _STAMP_LINES], *file.lines[-2:]):
        if day := stamp_in(line):
            return day
    return None


def stamp_in(line: str) -> date | None:
    label, _, value = unicodedata.normalize("NFC", line[:200]).replace("：", ":").partition(":")
    return date_in(value) if plain(label) in map(plain, in_any_language("stamp-labels")) else None


def heading_day(section: Section | None, latest: date | None = None) -> date | None:
    """The day of the nearest heading that has one. A day without a year counts if `latest` is given."""
    if not section:
        return None
    title = section.body.title
    return (title_day(title, latest) if latest else date_in(title)) or heading_day(section.parent, latest)


def title_day(title: str, latest: date) -> date | None:
    """The day that a heading names. One without a year is the last such day up to `latest`."""
    # Of a day in figures alone, only one that opens the title will do.
    return date_in(title) or _opening_day(title, latest) or _day_up_to(latest, f": {title[:200]}")


def leading_day(item: Item, latest: date) -> date | None:
    """The day that the item opens with."""
    first = next(dates_in(item.text[: 3 * _LEADING_WIDTH]), None)
    return first.day if first and first.start <= _LEADING_WIDTH else _opening_day(item.text, latest)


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


def _days_in_section(
    section: Section, items: Sequence[Item | None], today: date, undated: date
) -> list[date]:
    from_heading = heading_day(section, undated)
    mentioned = [
        item and _mentioned_day(item, today, undated, only_leading=bool(from_heading)) for item in items
    ]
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


def _mentioned_day(item: Item, today: date, latest: date, only_leading: bool) -> date | None:
    if item.kind is Kind.CODE:
        return None
    opening = next(dates_in(item.text[: 3 * _LEADING_WIDTH]), None)
    if opening and sum(map(str.isalpha, item.text[: opening.start])) <= 1:  # the x of a checkbox
        return opening.day
    if day := _opening_day(item.text, latest):
        return day
    # Further in, a date under a dated heading is the item's subject, and one yet to come is a deadline.
    past = (each.day for each in dates_in(item.text) if each.day <= today)
    return None if only_leading else next(past, None)


def _opening_day(text: str, latest: date) -> date | None:
    line = text[: 3 * _LEADING_WIDTH].partition("\n")[0]
    found = _OPENING_DAY.match(line)
    return _day_up_to(latest, next(filter(None, found.groups()))) if found else None


def _day_up_to(latest: date, text: str) -> date | None:
    """The last `Dec 8` that is not after `latest`."""
    written = any_date_in(text)
    return written.up_to(latest) if written and written.precision is Precision.NO_YEAR else None


def _lead_in_day(section: Section, line: int, latest: date) -> date | None:
    """The date of the item that holds this line, or of the paragraph that introduces its list."""
    lead_in = None
    for _, members in groupby(section.items, key=lambda item: item.group):
        group = list(members)
        if group[0].first <= line <= group[-1].last:
            holders = [item.text.partition("\n")[0] for item in group if item.first < line <= item.last]
            text = " ".join([*holders, lead_in.text if lead_in else ""])
            return date_in(text) or _opening_day(text.strip(), latest)
        lead_in = group[-1] if group[-1].introduces else None
    return None


def is_only_date(title: str, day: date | None) -> bool:
    """Whether the title is this day's date and nothing else."""
    written = next(dates_in(title), None)
    if not written or written.day != day:
        return False
    return not any(map(str.isalnum, title[: written.start] + title[written.end :]))
