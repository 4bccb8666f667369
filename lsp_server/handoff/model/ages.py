"""Which of several dated or numbered entries is the newest. It may stand at either end."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import date
from enum import Enum, auto
from itertools import compress, count
from operator import attrgetter
from typing import NamedTuple

from lsp_server.handoff.model.heading import Heading, subject_of
from lsp_server.handoff.model.item import Reading
from lsp_server.handoff.model.topics import Topic
from lsp_server.language.dates import Precision
from lsp_server.language.phrases import fold

_HALF_A_YEAR = 6


class Age(Enum):
    NEWEST = auto()
    OLDER = auto()


class DatedHeading(NamedTuple):
    section: int
    heading: Heading
    siblings: Hashable
    """Equal for the headings under one parent."""


def ages_of_headings(headings: Iterable[DatedHeading], today: date) -> dict[int, Age]:
    """The age of each dated or numbered heading, by its section's index, where that can be told."""
    entries = [entry for entry in headings if not _is_to_come(_full_date(entry.heading), today)]
    dated = [
        (index, day, subject_of(heading)) for index, heading, _ in entries if (day := _full_date(heading))
    ]
    newest: dict[Topic | None, date] = {}
    for _, day, subject in dated:
        for rivals in (None, subject):
            newest[rivals] = max(newest.get(rivals, day), day)
    ages = {index: Age.OLDER if day < newest[subject] else Age.NEWEST for index, day, subject in dated}
    series: dict[Hashable, list[tuple[DatedHeading, tuple[int, ...]]]] = defaultdict(list)
    for entry in entries:
        if (counted := _count(entry.heading)) and ages.get(entry.section) is not Age.OLDER:
            series[entry.siblings, counted[0]].append((entry, counted[1]))
    for numbered in series.values():
        ages.update(_by_number(*zip(*numbered, strict=True)))
    return ages


def ages_of_items(readings: Sequence[Reading], today: date) -> dict[int, Age]:
    """The age of each item of a log, by its index. A log is two or more that open alike, with a date."""
    logs: dict[str, list[tuple[int, date]]] = defaultdict(list)
    for index in compress(count(), map(attrgetter("date"), readings)):
        reading = readings[index]
        written = reading.opening_date
        if written and written.precision is not Precision.NO_DAY and not _is_to_come(written.day, today):
            logs[fold(reading.text[: written.start].partition("(")[0])].append((index, written.up_to(today)))
    ages: dict[int, Age] = {}
    for log in (log for log in logs.values() if len(log) > 1):
        latest = max(day for _, day in log)
        newest = [index for index, day in log if day == latest]
        if len(newest) < len(log) and len(newest) > 2:
            newest = newest[:1] if log[0][1] == latest else newest[-1:]
        ages |= {index: Age.OLDER for index, _ in log} | dict.fromkeys(newest, Age.NEWEST)
    return ages


def _is_step(heading: Heading) -> bool:
    """Of a plan, whatever its remark says: "Phase 1 (this session)"."""
    return heading.serial is not None and heading.serial.kind == "step"


def _full_date(heading: Heading) -> date | None:
    return heading.date.day if heading.date and heading.date.precision is Precision.FULL else None


def _is_to_come(day: date | None, today: date) -> bool:
    """Such a date is a plan, and outdates nothing. Tomorrow may be today in the writer's time zone."""
    return day is not None and (day - today).days > 1


def _count(heading: Heading) -> tuple[Hashable, tuple[int, ...]] | None:
    """What orders it among its siblings, other than a full date: the kind of number, and the number."""
    if written := heading.date:
        if written.precision is Precision.NO_YEAR:
            return written.precision, (written.day.month, written.day.day)
        if written.precision is Precision.NO_DAY:
            return written.precision, (written.day.year, written.day.month)
        if heading.time:
            return written.precision, heading.time
    return heading.serial[:2] if heading.serial and heading.serial.kind != "other" else None


def _by_number(
    entries: Sequence[DatedHeading], numbers: Sequence[tuple[int, ...]]
) -> Iterator[tuple[int, Age]]:
    if len(set(numbers)) < 2:
        return
    first = entries[0].heading
    precision = first.date.precision if first.date else None
    if precision is Precision.NO_YEAR and max(numbers)[0] - min(numbers)[0] > _HALF_A_YEAR:  # over New Year
        numbers = [(month + 12 * (month <= _HALF_A_YEAR), day) for month, day in numbers]
    highest = max(numbers)
    is_log = (
        first.time
        or precision not in (None, Precision.FULL)
        or any(each.heading.names_entry and not _is_step(each.heading) for each in entries)
    )
    # A plan counts up; only a log counts down.
    if is_log or (len(numbers) > 2 and numbers[0] == highest):
        for entry, number in zip(entries, numbers, strict=True):
            yield entry.section, Age.NEWEST if number == highest else Age.OLDER
