"""Cron as APX's cron-parser reads it, restated in the dialect of cronsim, which does the arithmetic.

The two differ in padding, aliases, `H`, `?`, overlaps and the meaning of `*/2` as a day.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lsp_server.apc.javascript import WHITESPACE
from lsp_server.apc.schedule.dates import MONTHS
from lsp_server.core.data import bundled
from lsp_server.core.text import shortened


class CronError(Exception):
    """The message is a sentence for the user."""


class Cron(NamedTuple):
    expression: str
    """In cronsim's dialect."""
    is_random: bool
    """It has an `H`, for which the expression has the least value."""
    warnings: tuple[str, ...]
    """Why it may not mean what was intended."""
    tolerated_errors: tuple[str, ...]
    """Errors that only older versions of cron-parser let pass."""


class _CronField(NamedTuple):
    name: str
    low: int
    high: int
    names: tuple[str, ...] = ()


_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_DAY, _MONTH = _CronField("day of the month", 1, 31), _CronField("month", 1, 12, MONTHS)
_WEEKDAY = _CronField("weekday", 0, 7, _WEEKDAYS)
_FIELDS = (
    _CronField("second", 0, 59),
    _CronField("minute", 0, 59),
    _CronField("hour", 0, 23),
    _DAY,
    _MONTH,
    _WEEKDAY,
)
_DAYS_IN_MONTH = (0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_UNSET = ("*", "?")
_LONGEST = 1024

_SPACE = re.compile(f"[{WHITESPACE}]+")
_TIME_ZONE = re.compile(r"TZ=|\b(?:UTC|GMT|KST)\b")
_NAME = re.compile(r"[A-Za-z]{3}")
_HASHED = re.compile(r"H(?:\((\d+)-(\d+)\))?(?:/(\d+))?", re.ASCII)
_TERM = re.compile(r"(?:([*?])|(\d+)(?:-(\d+)(-\d+)?)?)?(?:/(\d+))?", re.ASCII)


def parse_cron(text: str) -> Cron:
    """Parse a trimmed cron expression, or raise `CronError`."""
    if len(text) > _LONGEST:
        raise CronError(f"It is longer than {_LONGEST} characters.")
    if _TIME_ZONE.search(text):
        raise CronError("It names a time zone, but APX always uses that of its daemon.")
    typed = _SPACE.split(bundled("apx")["cron"]["aliases"].get(text, text or "* * * * *"))
    if len(typed) > 6:
        raise CronError(f"It has {len(typed)} fields; cron has five, or six with the second first.")
    reader = _CronReader()
    short = f"It has {len(typed)} of cron's five fields, and APX fills in the missing ones on the left"
    if len(typed) < 5 or not text:
        reader.warnings.append(short if text else "It is blank")
    texts = ["0", "*", "*", "*", "*"][: 6 - len(typed)] + typed
    try:
        expression = reader.expression(texts)
    except CronError as error:
        if len(typed) < 5:
            raise CronError(f"{short}. {error}") from None
        raise
    return Cron(expression, reader.is_random, tuple(reader.warnings), tuple(reader.tolerated_errors))


class _CronReader:
    """Translates the six fields, and collects what is doubtful about them."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self.tolerated_errors: list[str] = []
        self.is_random = False
        self._most_days = _DAY.high

    def expression(self, texts: list[str]) -> str:
        weekday, nth = _split_nth(texts[5])
        numbered = [*texts[:4], self._numbered(_MONTH, texts[4]), self._numbered(_WEEKDAY, weekday)]
        months, _ = self._values(_MONTH, numbered[4])
        self._most_days = _DAYS_IN_MONTH[min(months)] if len(months) == 1 else _DAY.high
        read = [self._values(field, text) for field, text in zip(_FIELDS, numbered, strict=True)]
        fields = [_shortest_form(field, *values) for field, values in zip(_FIELDS, read, strict=True)]
        (days, last_day), _, (weekdays, _) = read[3:]
        if nth:
            fields[5] = ",".join(f"{day}#{nth}" for day in sorted(weekdays))
        if not last_day and min(days) > max(_DAYS_IN_MONTH[month] for month in months):
            self._no_such_day(min(days), len(months), texts[5] in _UNSET)
        if texts[3] not in _UNSET and texts[5] not in _UNSET and "*" in (fields[3], fields[5]):
            fields[3] = fields[5] = "*"  # either may match, and one of them always does
        return " ".join(fields[1:] if fields[0] == "0" else fields)

    def _no_such_day(self, day: int, months: int, has_no_weekday: bool) -> None:
        message = f"No month that it names has a day {day}"
        if not has_no_weekday:
            self.warnings.append(f"{message}, and older versions of APX's cron library reject that")
        elif months > 1:
            self.tolerated_errors.append(f"{message}.")
        else:
            raise CronError(f"{message}.")

    def _numbered(self, field: _CronField, text: str) -> str:
        """Replace the names of months and weekdays by their numbers."""

        def number(found: re.Match[str]) -> str:
            name = found.group().lower()
            owner = next((each for each in (_MONTH, _WEEKDAY) if name in each.names), None)
            if owner is None:
                raise CronError(f"{_quoted(text)} is not a valid {field.name}; names have three letters.")
            before, after = text[: found.start()][-1:], text[found.end() :][:1]
            if owner is not field or before.isalnum() or before == "/" or after.isdigit():
                self.tolerated_errors.append(f"{_quoted(text)} is not a valid {field.name}.")
            return str(owner.names.index(name) + owner.low)

        return _NAME.sub(number, text)

    def _values(self, field: _CronField, text: str) -> tuple[set[int], list[str]]:
        """Return the numbers that a field allows, and its terms that have an `L`."""
        terms = text.split(",")
        lasts = [term for term in terms if "L" in term and field in (_DAY, _WEEKDAY)]
        plain = set(terms).difference(lasts)
        numbers = [number for term in terms if term in plain for number in self._term(field, term)]
        # A day that the only month lacks is dropped before overlaps are looked for.
        possible = [number for number in numbers if field is not _DAY or number <= self._most_days]
        values: list[int | str] = [*sorted(possible), *lasts] or [*sorted(numbers)]
        if len(set(values)) < len(values):
            twice = next(value for index, value in enumerate(values) if value in values[:index])
            message = f"The {field.name} {_quoted(text)} names {twice} twice."
            if twice:
                raise CronError(message)
            self.tolerated_errors.append(message)
        wrapped = {number % 7 if field is _WEEKDAY else number for number in numbers}
        return wrapped, [self._last(field, term) for term in lasts]

    def _last(self, field: _CronField, term: str) -> str:
        if re.fullmatch("L" if field is _DAY else "[0-7]L", term):
            return term
        message = (
            f"{_quoted(term)} is not a valid {field.name}: `L` is the last day, and `5L` the last Friday."
        )
        if not re.fullmatch(r"[0-9]{0,2}L", term):
            raise CronError(message)
        self.tolerated_errors.append(message)
        return "L" if field is _DAY else "0L"

    def _term(self, field: _CronField, term: str) -> Iterable[int]:
        if hashed := _HASHED.fullmatch(term):
            return self._hashed(field, *(int(part) if part else None for part in hashed.groups()))
        found = _TERM.fullmatch(term)
        message = (
            f"{_quoted(term)} is not a valid {field.name}."
            if term
            else f"The {field.name} has a stray comma."
        )
        if not term or not found:
            raise CronError(message)
        star, first, last, third, step = found.groups()
        if third or not (star or first):
            self.tolerated_errors.append(message)
        low = int(first or field.low)
        high = int(last) if last else field.high if star or step else low
        _check_range(field, term, low, high, int(step or 1))
        if step and int(step) > field.high + 1:
            self.warnings.append(f"The step of {step} is wider than its field, and does not carry over")
        numbers = list(range(low, high + 1, int(step or 1)))
        if field is _WEEKDAY and 7 in numbers:
            return [0] if not (star or last or step) else sorted({0, *numbers})
        return numbers

    def _hashed(
        self, field: _CronField, first: int | None, last: int | None, step: int | None
    ) -> Iterable[int]:
        self.is_random = True
        low, high = max(first or 0, field.low), field.high if last is None else min(last, field.high)
        _check_range(field, "H", low, high, 1 if step is None else step)
        return range(low, high + 1, step) if step else [low]


def _split_nth(weekday: str) -> tuple[str, int]:
    """Split `MON#2` into the weekday and its number, which is 0 without a `#`."""
    day, mark, nth = weekday.partition("#")
    if mark and (not re.fullmatch("0*[1-5]", nth) or re.search("[,/-]|L$", day)):
        raise CronError("`#` takes one weekday and a number from 1 to 5, as in `MON#2`.")
    return day, int(nth or 0)


def _check_range(field: _CronField, term: str, low: int, high: int, step: int) -> None:
    if not (field.low <= low <= field.high and field.low <= high <= field.high):
        raise CronError(f"The {field.name} {_quoted(term)} is outside {field.low}-{field.high}.")
    if low > high:
        raise CronError(f"The {field.name} range {_quoted(term)} runs backwards; write it as two ranges.")
    if not step:
        raise CronError(f"The {field.name} {_quoted(term)} has a step of 0.")


def _shortest_form(field: _CronField, numbers: set[int], lasts: list[str]) -> str:
    """Write a field's values as briefly as possible, since the description in words follows that form."""
    values = sorted(numbers)
    if len(values) == (7 if field is _WEEKDAY else field.high - field.low + 1):
        return "*"
    if len(values) < 3:
        return ",".join([*map(str, values), *lasts])
    first, last, step = values[0], values[-1], values[1] - values[0]
    if values != list(range(first, last + 1, step)) or (step > 1 and field is _WEEKDAY):
        return ",".join([*map(str, values), *lasts])
    is_whole = first == field.low and last + step > field.high and field not in (_DAY, _WEEKDAY)
    return ",".join([("*" if is_whole else f"{first}-{last}") + (f"/{step}" if step > 1 else ""), *lasts])


def _quoted(text: str) -> str:
    return f"`{shortened(text, 24)}`"
