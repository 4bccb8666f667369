"""Times as APX reads and writes them. It reads with V8's `Date.parse`, which takes far more than ISO 8601."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import NamedTuple

from lsp_server.apc.javascript import WHITESPACE

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_ISO = re.compile(
    r"(\d{4}|[+-]\d{6})(?:-(0[1-9]|1[0-2])(?:-(0[1-9]|[12]\d|3[01]))?)?"
    r"(?:T(\d\d):(\d\d)(?::(\d\d)(?:\.\d+)?)?(Z|[+-](?:[01]\d|2[0-3]):?[0-5]\d)?)?",
    re.ASCII | re.IGNORECASE,
)
_WORD = rf"[^\x00-@{WHITESPACE}]"
_PART = re.compile(
    r"(?P<clock>(\d+):(\d+)(?::(\d+)(?:\.\d+)?)?(?:(?![^\sz+-])|(?<=\.\d)|(?<=\.\d\d\d)))"
    r"|(?P<number>\d+)-?"
    rf"|(?P<word>{_WORD}+)"
    r"|(?P<offset>[+-](?:\d\d?:\d\d?|\d{0,4}))(?!\d)"
    r"|\([^)]*\)?|(?P<other>.)",
    re.ASCII | re.DOTALL,
)
# The `-` of `aug-2026` starts no offset, and the `:` of `2026-08-01:09:00` follows no hour.
_MERE_SEPARATOR = re.compile(rf"((?<![a-z])(?:{'|'.join(MONTHS)})[a-z]*(?=-)|^\d{{4}}(?:-\d\d){{1,2}}(?=:)).")
_ZONES = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "edt": -4, "est": -5, "cdt": -5, "cst": -6}
_ZONES |= {"mdt": -6, "mst": -7, "pdt": -7, "pst": -8}
_LAST_YEAR = 275_759
_LONGEST = 200


class ParsedDate(NamedTuple):
    time: datetime
    warning: str | None = None
    """Why this may not be the time that was meant."""


def parse_date(text: str, zone: tzinfo | None) -> ParsedDate | None:
    """Parse a date as V8 does. `zone` applies if the text names none; None is the machine's own."""
    try:
        if len(text) > _LONGEST:
            return None
        return _iso(found, zone) if (found := _ISO.fullmatch(text)) else _loose(text.lower(), zone)
    except (ValueError, OverflowError, OSError):
        return None


def stamp(time: datetime) -> str:
    """Format a time in the one form that APX stores, and compares as text."""
    return time.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def zone_of(now: datetime) -> tzinfo | None:
    """Return the zone of `now`, or None for the machine's, whose offset may differ by the next run."""
    local = now.astimezone()
    return None if (local.tzname(), local.utcoffset()) == (now.tzname(), now.utcoffset()) else now.tzinfo


def _iso(found: re.Match[str], zone: tzinfo | None) -> ParsedDate:
    year, month, day, *clock, offset = found.groups()
    if offset or clock[0] is None:
        zone = UTC if offset in (None, "Z", "z") else _offset(offset)
    return _moment(int(year), int(month or 1), int(day or 1), [int(part or 0) for part in clock], zone)


@dataclass
class _DateParts:
    zone: tzinfo | None
    numbers: list[int] = field(default_factory=list)
    month: int = 0
    clock: list[int] = field(default_factory=list)
    is_utc: bool = False


def _loose(text: str, zone: tzinfo | None) -> ParsedDate:
    """Parse a date that is not ISO 8601, by the rules of V8's legacy parser."""
    parts = _DateParts(zone)
    for found in _PART.finditer(_MERE_SEPARATOR.sub(r"\1 ", text)):
        begun = bool(parts.numbers or parts.clock)
        if found["clock"] and not parts.clock:
            parts.clock = [int(part or 0) for part in found.group(2, 3, 4)]
        elif found["number"]:
            parts.numbers.append(int(found["number"]))
        elif found["word"]:
            _read_word(parts, found["word"], begun, found.string[found.end() : found.end() + 1].isdigit())
        elif found["offset"] and (parts.clock or parts.is_utc):
            parts.zone = _offset(found["offset"])
        elif found["clock"] or (begun and (found["offset"] or found["other"] in ("+", "-", ")", ":"))):
            raise ValueError
        elif found["offset"] and found["offset"][1:]:
            parts.numbers.append(int(found["offset"][1:]))
    return _assembled(parts)


def _read_word(parts: _DateParts, word: str, begun: bool, touches_number: bool) -> None:
    if word in ("am", "pm") and parts.clock and parts.clock[0] <= 12:
        parts.clock[0] = parts.clock[0] % 12 + 12 * (word == "pm")
    elif word[:3] in MONTHS:
        parts.month = MONTHS.index(word[:3]) + 1
    elif word in _ZONES and begun:
        parts.zone, parts.is_utc = timezone(timedelta(hours=_ZONES[word])), not _ZONES[word]
    elif begun or touches_number:  # any word may come first, as a weekday does
        raise ValueError


def _assembled(parts: _DateParts) -> ParsedDate:
    if not 1 <= len(parts.numbers) <= 3:
        raise ValueError
    first, second, third = [*parts.numbers, 1, 1][:3]
    year_leads = not 1 <= first <= 31
    if parts.month:
        year, month, day = (first, parts.month, second) if year_leads else (second, parts.month, first)
    else:
        year, month, day = (first, second, third) if year_leads else (third, first, second)
    year += 2000 if year < 50 else 1900 if year < 100 else 0
    moment = _moment(year, month, day, parts.clock or [0, 0, 0], parts.zone)
    is_whole = len(parts.numbers) + bool(parts.month) >= 3
    return moment if is_whole else moment._replace(warning="It is not a whole date")


def _moment(year: int, month: int, day: int, clock: list[int], zone: tzinfo | None) -> ParsedDate:
    hour, minute, second = clock
    if abs(year) > _LAST_YEAR or not 1 <= day <= 31 or max(minute, second) > 59 or clock > [24, 0, 0]:
        raise ValueError
    date = datetime(min(max(year, 2), 9998), month, 1) + timedelta(days=day - 1)
    time = date + timedelta(hours=hour, minutes=minute, seconds=second)
    warning = None if date.month == month else "That month has no such day"
    return ParsedDate(time.replace(tzinfo=zone).astimezone(UTC), warning)


def _offset(text: str) -> tzinfo:
    hours, colon, minutes = text[1:].partition(":")
    if not colon and len(hours) > 2:
        hours, minutes = hours[:-2], hours[-2:]
    distance = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
    return timezone(-distance if text[0] == "-" else distance)
