"""Dates as people write them: `2026-08-13`, `2026.8.13`, `2026년 8월 13일`, `Aug 13`, `8/13:`."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from enum import Enum, auto
from typing import NamedTuple

from lsp_server.language.lexicon import expand, languages, listed


class Precision(Enum):
    FULL = auto()
    NO_YEAR = auto()
    NO_DAY = auto()


class WrittenDate(NamedTuple):
    day: date
    """With a stand-in for a part that is missing: see `up_to`."""
    start: int
    end: int
    precision: Precision = Precision.FULL

    def up_to(self, latest: date) -> date:
        """The day itself. One that names no year is the last such day that is not after `latest`."""
        if self.precision is Precision.NO_YEAR:
            for year in range(latest.year, _LEAP_YEAR, -1):
                with suppress(ValueError):  # 29 February
                    if (day := self.day.replace(year=year)) <= latest:
                        return day
        return self.day


def _signs(key: str) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(listed(key, table="dates")))) + ")"


_LEAP_YEAR = 1904
_MONTHS = {
    name: number
    for language in languages().values()
    for number, names in enumerate(re.findall(r"[^,\s]+", language.get("dates", {}).get("months", "")), 1)
    for name in expand(names)
}
_MONTH = "(?:" + "|".join(sorted(_MONTHS, key=len, reverse=True)) + ")"
_YEAR = r"(?:19|20)\d\d"
_YEAR_SIGN, _MONTH_SIGN, _DAY_SIGN = map(_signs, ("year", "month", "day"))
_ANY_YEAR = re.compile(rf"{_YEAR}|\d\d ?{_YEAR_SIGN}")
_DIGIT = re.compile(r"[0-9]")
_DATE = re.compile(
    rf"(?<!\d)(?<!\d\.)(?:"
    rf"(?P<y1>{_YEAR})(?P<mark>[-./]) ?(?P<m1>\d\d?)(?P=mark) ?(?P<d1>\d\d?)"
    rf"|(?P<y2>{_YEAR}|\d\d) ?{_YEAR_SIGN} ?(?P<m2>\d\d?) ?{_MONTH_SIGN} ?(?P<d2>\d\d?) ?{_DAY_SIGN}?"
    rf"|(?<![a-z])(?P<m3>{_MONTH})\.? (?P<d3>\d\d?)(?:st|nd|rd|th)?(?:[-–]\d\d?)?,? (?P<y3>{_YEAR})"
    rf"|(?P<d4>\d\d?)(?:st|nd|rd|th|\.)?[ -](?:of )?(?P<m4>{_MONTH})[.,]?[ -](?P<y4>{_YEAR})"
    rf"|(?<![a-z])(?P<d5>\d\d?)(?P<sign>[-./])(?P<m5>\d\d?)(?P=sign)(?P<y5>{_YEAR})"
    rf"|(?<![a-z])(?P<y6>20\d\d)(?P<m6>[01]\d)(?P<d6>[0-3]\d)(?![a-su-z])"
    rf")(?!\d)",
    re.IGNORECASE | re.ASCII,
)
# `3/5 tests pass` opens with a count. Figures are a day if they open the text, padded or set off.
_DAY_OF_YEAR = re.compile(
    rf"(?<![a-z])({_MONTH})\.? (\d\d?)(?:st|nd|rd|th)?(?!\d)"
    rf"|(?<!\d)(\d\d?) ?{_MONTH_SIGN} ?(\d\d?) ?{_DAY_SIGN}"
    rf"|^[\[(*_]*(?=0|\d+[-/]0|[\d/-]+[*_]*(?:[\])]| ?[:—–(|]| - | {_signs('entry')}|$))"
    r"(\d\d?)[-/](\d\d?)(?![\d/-])",
    re.IGNORECASE | re.ASCII,
)
_ISO_DAY = re.compile(r"20\d\d-\d\d-\d\d", re.ASCII)
_MONTH_OF_YEAR = re.compile(
    rf"(?<![a-z])({_MONTH})\.?,? ({_YEAR})(?!\d)"
    rf"|(?<![\d.-])({_YEAR})(?:-(\d\d)(?![\d-])|{_YEAR_SIGN} ?(\d\d?){_MONTH_SIGN})",
    re.IGNORECASE | re.ASCII,
)


def date_in(text: str) -> date | None:
    """The first full date."""
    if _ISO_DAY.fullmatch(text):  # as the thousand files of a log are named
        with suppress(ValueError):
            return date.fromisoformat(text)
    return next((written.day for written in dates_in(unicodedata.normalize("NFC", text))), None)


def any_date_in(text: str) -> WrittenDate | None:
    """The first full date of a text in NFC, or else the first without a year, or else without a day."""
    if not _DIGIT.search(text):
        return None
    if written := next(dates_in(text), None):
        return written
    with suppress(ValueError):
        if found := _DAY_OF_YEAR.search(text):
            month, day = filter(None, found.groups())
            return WrittenDate(date(_LEAP_YEAR, _month(month), int(day)), *found.span(), Precision.NO_YEAR)
    with suppress(ValueError):
        if found := _MONTH_OF_YEAR.search(text):
            first_day = date(int(found[2] or found[3]), _month(found[1] or found[4] or found[5]), 1)
            return WrittenDate(first_day, *found.span(), Precision.NO_DAY)
    return None


def dates_in(text: str) -> Iterator[WrittenDate]:
    """Each full date of a text in NFC, with its place."""
    if not _ANY_YEAR.search(text):
        return
    for found in _DATE.finditer(text):
        form = next(form for form in "123456" if found[f"y{form}"])
        year, month, day = (found[f"{part}{form}"] for part in "ymd")
        # 8/3/2026 is American and 8.3.2026 European, unless only one reading is a date.
        if form == "5" and int(day) <= 12 and (found["sign"] == "/" or int(month) > 12):
            month, day = day, month
        try:
            written = date(int(year) + (2000 if len(year) == 2 else 0), _month(month), int(day))
        except ValueError:
            continue
        yield WrittenDate(written, *found.span())


def _month(written: str) -> int:
    return int(written) if written.isdigit() else _MONTHS[written.lower()]
