"""Which of several dated or numbered entries is the newest. It may stand at either end."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from lsp_server.handoff.placement.lexicon import fold, words
from lsp_server.handoff.placement.signs import Clue, Sign
from lsp_server.language.dates import date_in, day_of_year_in, month_in

OLDER_BY_DATE = Clue(Sign.OLDER, 1, "under a heading dated before the newest")
OLDER_BY_NUMBER = Clue(Sign.OLDER, 1, "under a heading numbered before the newest")
OLDER_ITEM = Clue(Sign.OLDER, 1, "dated before the newest entry")
NEWEST = Clue(Sign.NEWEST, 1, "in the newest entry")

_TIME = re.compile(r"(?<![\d:])([012]?\d):([0-5]\d)")
_NUMBER_AFTER = re.compile(r" ?(\d{1,6})(?: (\d{1,3}))?(?: ([a-z])\b)?")
_NUMBER_BEFORE = re.compile(r"(?<!\d)(\d{1,6}) $")
_TIMED = "time of day"
_DAYLESS = "month"
_YEARLESS = "day of the year"


class Stamp(NamedTuple):
    """Where a heading stands in time."""

    day: date | None
    series: str
    """What it is numbered by: "session" in "Session 12"."""
    number: tuple[int, ...]
    is_entry: bool
    """Its words make it an entry of a log, where "Phase 2" alone may be a step of a plan."""


class Entry(NamedTuple):
    section: int
    stamp: Stamp
    siblings: Hashable
    subject: Sign | None
    """ "Next steps (1 May)" is outdated only by newer next steps."""


def stamp_of(title: str) -> Stamp | None:
    title = title[:200]
    if not any(map(str.isdigit, title)):
        return None
    text = fold(title)
    if any(words("deadline").within(text)):
        return None
    day = date_in(title)
    is_entry = any(words("entry").within(text))
    if day and (time := _TIME.search(title)):
        return Stamp(day, _TIMED, (int(time[1]), int(time[2])), True)
    if not day and (day_of_year := day_of_year_in(title)):
        return Stamp(None, _YEARLESS, day_of_year, True)
    if not day and (month := month_in(title)):
        return Stamp(None, _DAYLESS, month, True)
    for match in (*words("entry").within(text), *words("step").within(text)):
        series = text[match.start : match.end]
        after, before = _NUMBER_AFTER.match(text, match.end), _NUMBER_BEFORE.search(text, 0, match.start)
        if before and not series.isascii():
            return Stamp(day, series, (int(before[1]),), is_entry)
        if after and not (day and int(after[1]) == day.year):
            return Stamp(day, series, (int(after[1]), int(after[2] or 0), ord(after[3] or " ")), is_entry)
    return Stamp(day, "", (), is_entry) if day else None


def ages_of_headings(stamped: Iterable[Entry], today: date) -> dict[int, Clue]:
    """By the section of each entry whose age can be told."""
    entries = [entry for entry in stamped if not _is_to_come(entry.stamp.day, today)]
    newest: dict[Sign | None, date] = {}
    for _, stamp, _, subject in entries:
        for rivals in (None, subject) if stamp.day else ():
            newest[rivals] = max(newest.get(rivals, date.min), stamp.day or date.min)
    ages: dict[int, Clue] = {}
    series: dict[Hashable, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.stamp.day:
            ages[entry.section] = OLDER_BY_DATE if entry.stamp.day < newest[entry.subject] else NEWEST
        if entry.stamp.series:
            series[entry.siblings, entry.stamp.series].append(entry)
    for numbered in series.values():
        ages.update(_by_number([each for each in numbered if ages.get(each.section) is not OLDER_BY_DATE]))
    return ages


def ages_of_items(dated: Iterable[tuple[str, date] | None], today: date) -> dict[int, Clue]:
    """By the index of each item that belongs to a log: two or more that open alike, with a date."""
    logs: dict[str, list[tuple[int, date]]] = defaultdict(list)
    for index, opening in enumerate(dated):
        if opening and not _is_to_come(opening[1], today):
            logs[opening[0]].append((index, opening[1]))
    ages: dict[int, Clue] = {}
    for log in (log for log in logs.values() if len(log) > 1):
        latest = max(day for _, day in log)
        newest = [index for index, day in log if day == latest]
        if len(newest) < len(log) and len(newest) > 2:
            newest = newest[:1] if log[0][1] == latest else newest[-1:]
        ages |= {index: OLDER_ITEM for index, _ in log} | dict.fromkeys(newest, NEWEST)
    return ages


def _is_to_come(day: date | None, today: date) -> bool:
    """Such a date is a plan, and outdates nothing. Tomorrow may be today in the writer's time zone."""
    return day is not None and (day - today).days > 1


def _by_number(entries: Sequence[Entry]) -> Iterator[tuple[int, Clue]]:
    numbers = [entry.stamp.number for entry in entries]
    if len(set(numbers)) < 2:
        return
    yearless = entries[0].stamp.series == _YEARLESS
    if yearless and max(numbers)[0] - min(numbers)[0] > 6:  # they run over New Year
        numbers = [(month + 12 * (month <= 6), day) for month, day in numbers]
    highest = max(numbers)
    # A plan counts up; only a log counts down.
    if any(entry.stamp.is_entry for entry in entries) or (len(numbers) > 2 and numbers[0] == highest):
        older = OLDER_BY_DATE if entries[0].stamp.series in (_YEARLESS, _DAYLESS, _TIMED) else OLDER_BY_NUMBER
        for entry, number in zip(entries, numbers, strict=True):
            yield entry.section, NEWEST if number == highest else older
