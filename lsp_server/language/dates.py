"""Dates as people write them: `2026-08-13`, `2026.8.13`, `2026년 8월 13일`, `Aug 13, 2026`."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = r"(?:19|20)\d\d"
_ANY_YEAR = re.compile(r"(?:19|20)\d\d|\d\d ?년")
_DATE = re.compile(
    rf"(?<!\d)(?<!\d\.)(?:"
    rf"(?P<y1>{_YEAR})(?P<mark>[-./]) ?(?P<m1>\d\d?)(?P=mark) ?(?P<d1>\d\d?)"
    rf"|(?P<y2>{_YEAR}|\d\d) ?[년年] ?(?P<m2>\d\d?) ?[월月] ?(?P<d2>\d\d?) ?[일日]?"
    rf"|(?<![a-z])(?P<m3>{_MONTH})\.? (?P<d3>\d\d?)(?:st|nd|rd|th)?(?:[-–]\d\d?)?,? (?P<y3>{_YEAR})"
    rf"|(?P<d4>\d\d?)(?:st|nd|rd|th)?[ -](?:of )?(?P<m4>{_MONTH})[.,]?[ -](?P<y4>{_YEAR})"
    rf"|(?<![a-z])(?P<d5>\d\d?)(?P<sign>[-./])(?P<m5>\d\d?)(?P=sign)(?P<y5>{_YEAR})"
    rf"|(?<![a-z])(?P<y6>20\d\d)(?P<m6>[01]\d)(?P<d6>[0-3]\d)(?![a-su-z])"
    rf")(?!\d)",
    re.IGNORECASE | re.ASCII,
)
# A bare 3/5 is a count more often than a date, so it has to open the text.
_DAY_OF_YEAR = re.compile(
    rf"(?<![a-z])({_MONTH})\.? (\d\d?)(?!\d)"
    r"|(?<!\d)(\d\d?) ?[월月] ?(\d\d?) ?[일日]"
    r"|^[\[(]?(\d\d?)[-/](\d\d)(?![\d/-])",
    re.IGNORECASE | re.ASCII,
)
_MONTH_OF_YEAR = re.compile(
    rf"(?<![a-z])({_MONTH})\.?,? ({_YEAR})(?!\d)|(?<![\d.-])({_YEAR})(?:-(\d\d)(?![\d-])|년 ?(\d\d?)월)",
    re.IGNORECASE | re.ASCII,
)


class WrittenDate(NamedTuple):
    day: date
    start: int
    end: int


def date_in(text: str) -> date | None:
    """The first full date."""
    return next((written.day for written in dates_in(unicodedata.normalize("NFC", text))), None)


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
            written = date(int(year) + (2000 if len(year) == 2 else 0), _month_number(month), int(day))
        except ValueError:
            continue
        yield WrittenDate(written, *found.span())


def day_of_year_in(text: str) -> tuple[int, int] | None:
    """The month and day of a date that names no year: `Aug 13`, `8월 13일`, `08-13`."""
    found = _DAY_OF_YEAR.search(text)
    if not found:
        return None
    month, day = filter(None, found.groups())
    return (_month_number(month), int(day)) if 0 < _month_number(month) <= 12 and 0 < int(day) <= 31 else None


def month_in(text: str) -> tuple[int, int] | None:
    """The year and month of a date that names no day: `August 2026`, `2026년 8월`, `2026-08`."""
    found = _MONTH_OF_YEAR.search(text)
    if not found:
        return None
    year, month = int(found[2] or found[3]), _month_number(found[1] or found[4] or found[5])
    return (year, month) if 0 < month <= 12 else None


def _month_number(month: str) -> int:
    return int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
