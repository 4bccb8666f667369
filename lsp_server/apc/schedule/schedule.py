"""A routine's schedule: whether APX takes it, what it means in words, and when it is next due."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Literal, NamedTuple

from cronsim import CronSim

from lsp_server.apc.javascript import WHITESPACE, trim
from lsp_server.apc.schedule.cron import CronError, parse_cron
from lsp_server.apc.schedule.dates import parse_date, zone_of
from lsp_server.core.data import bundled
from lsp_server.core.text import counted

_UNITS = {"s": ("second", 1), "m": ("minute", 60), "h": ("hour", 3600), "d": ("day", 86400)}
_INTERVAL = re.compile(r"([0-9]{1,300})([smhd])")
_LABEL = re.compile(f"cron[{WHITESPACE}]+", re.IGNORECASE | re.ASCII)
_FORMS = "Write cron (`0 9 * * 1-5`), `every:30m`, `once:2026-08-01T09:00:00Z` or `manual`."

_LOOSE_INTERVAL = re.compile(
    r"(?:@?every)?[: ]*([0-9]{1,9}(?:\.[0-9]{1,3})?) ?([smhdw]|(?:sec|second|min|minute|hr|hour|day|week)s?)"
)
_LOOSE_TIME = re.compile(r"(?:(?:every day|daily|매일) (?:at )?)?([01]?[0-9]|2[0-3])(?::([0-5][0-9])|시)")
_LOOSE_ONCE = re.compile(r"(?:once)?[: ]*([0-9]{4}-[0-9]{2}-[0-9]{2}.*)")


class Schedule(NamedTuple):
    kind: Literal["manual", "every", "once", "cron", "invalid"]
    words: str
    problem: str | None = None
    """Why it is invalid, or why it may not mean what was intended."""
    is_certain: bool = True
    """False for an invalid one that an older cron library lets pass."""
    seconds: int = 0
    time: datetime | None = None
    cron: str = ""


def parse_schedule(text: object, zone: tzinfo | None) -> Schedule:
    """Try each form in APX's order. `zone` is the daemon's; None is the machine's own."""
    if not isinstance(text, str) or not text:
        return _invalid(f"It is {'empty' if text == '' else 'not a string'}. {_FORMS}")
    if trim(text).lower() == "manual":
        return Schedule("manual", "Only when started by hand")
    if text.startswith("every:"):
        return _every(trim(text.removeprefix("every:")))
    if text.startswith("once:"):
        return _once(trim(text.removeprefix("once:")), zone)
    text = trim(text)
    return _cron(text[label.end() :] if (label := _LABEL.match(text)) else text)


def next_run(schedule: Schedule, now: datetime, last_run: datetime | None = None) -> datetime | None:
    """Compute when the schedule is next due, or None if it never is."""
    try:
        if schedule.kind == "every":
            return max(now, (last_run or now) + timedelta(seconds=schedule.seconds))
        if schedule.kind == "cron":
            zone = zone_of(now)
            on_the_clock = CronSim(schedule.cron, now.replace(tzinfo=None))
            times = (time.replace(tzinfo=zone).astimezone(UTC) for time in on_the_clock)
            return next((time for time in times if time > now), None)
    except (OverflowError, ValueError):  # after the year 9999
        return None
    return schedule.time if schedule.time and schedule.time > now else None


def likely_meant(text: str) -> str | None:
    """Suggest a valid schedule for a common mistake, such as `every:5min`."""
    plain = " ".join(text.strip("\"' ").lower().split())
    if found := _LOOSE_INTERVAL.fullmatch(plain):
        seconds = float(found[1]) * (7 * 86400 if found[2][0] == "w" else _UNITS[found[2][0]][1])
        whole = [(seconds // size, unit) for unit, (_, size) in _UNITS.items() if seconds % size == 0]
        return f"every:{whole[-1][0]:.0f}{whole[-1][1]}" if whole and seconds else None
    if found := _LOOSE_TIME.fullmatch(plain):
        return f"{int(found[2] or 0)} {int(found[1])} * * *"
    once = _LOOSE_ONCE.fullmatch(plain)
    guesses = (
        f"once:{once[1].upper()}" if once else "",
        bundled("apx")["cron"]["slips"].get(plain) or "@" + plain.removeprefix("@"),
        re.sub(r"^cron[:(]|\)$|(?<=,) | # .*", "", text.strip("\"' ")).replace("–", "-").replace("~", "-"),
    )
    readings = ((guess, parse_schedule(guess, UTC)) for guess in guesses if guess != text)
    return next((guess for guess, reading in readings if not reading.problem), None)


def clock_time(time: datetime, zone: tzinfo | None) -> str:
    """Format a time as `Mon 2026-07-27 09:00 KST`."""
    local = time.astimezone(zone)
    return f"{local:%a %Y-%m-%d %H:%M}{f':{local:%S}' if local.second else ''} {local:%Z}"


def _every(text: str) -> Schedule:
    found = _INTERVAL.fullmatch(text)
    if not found:
        return _invalid("`every:` takes a whole number and one of s, m, h or d, as in `every:90m`.")
    number, (unit, size) = int(found[1]), _UNITS[found[2]]
    if not number:
        return Schedule(
            "every", "Every 5 seconds", "An interval of zero fires on every tick of the scheduler"
        )
    return Schedule("every", f"Every {unit if number == 1 else counted(number, unit)}", seconds=number * size)


def _once(text: str, zone: tzinfo | None) -> Schedule:
    moment = parse_date(text, zone)
    if not moment:
        return _invalid("`once:` takes a date and time, as in `once:2026-08-01T09:00:00Z`.")
    return Schedule("once", f"Once, on {clock_time(moment.time, zone)}", moment.warning, time=moment.time)


def _cron(text: str) -> Schedule:
    try:
        cron = parse_cron(text)
    except CronError as error:
        looks_like_cron = re.match(r"[0-9*?H][^ :]* |[*/]", text)
        return _invalid(str(error) if looks_like_cron or " * " in text else _FORMS)
    if cron.tolerated_errors:
        return _invalid(cron.tolerated_errors[0])._replace(is_certain=False)
    words = CronSim(cron.expression, datetime.min).explain()
    words = re.sub(r"\b([23]1|22|23)th", lambda day: day[1] + ("st", "nd", "rd")[int(day[1][1]) - 1], words)
    if cron.is_random:
        words += ", or later: APX draws `H` at random"
    return Schedule("cron", words, next(iter(cron.warnings), None), cron=cron.expression)


def _invalid(problem: str) -> Schedule:
    return Schedule("invalid", "Never: the schedule is invalid", problem)
