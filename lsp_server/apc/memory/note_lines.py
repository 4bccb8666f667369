"""The lines that run notes are made of, and the notes that some lines hold."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from lsp_server.apc.memory.day_blocks import routine_in_title
from lsp_server.language.lexicon import expressions

# Year first, as a run writes it. A pattern rather than `language.dates`, since those below embed it.
_DATE = r"(?P<year>20\d\d)(?:[-./]|년) ?(?P<month>\d\d?)(?:[-./]|월) ?(?P<day>\d\d?)(?!\d)일?"
ANY_DATE = re.compile(_DATE)
DATED = re.compile(rf"\s*(?:[-*+•]\s+|\d+\.\s+)?[*_\[(`]*{_DATE}(?P<rest>.*)", re.DOTALL)
LOG_ROW = re.compile(rf'\s*\{{\s*"(?:ts|timestamp)"\s*:\s*"{_DATE}')
HEADING = re.compile(r"(#{1,6})[ \t]+(.*)|\*\*([^*]+)\*\*:?\s*$")
BULLET = re.compile(r"\s*(?:[-*+•]|\d+\.)\s+")
FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_TRIMMINGS = " \t*_])`:—–-,."
# A longer line that ends in a colon is a sentence of the instructions.
_LONGEST_LABEL = 60


class RunNote(NamedTuple):
    day: str | None
    """`2026-07-24`."""
    text: str


def notes_from(lines: Iterable[str]) -> Iterator[RunNote]:
    """Yield one note for each bullet, dated line or turn, in its own words."""
    day: str | None = None
    pending: RunNote | None = None
    for line in lines:
        plain = unicodedata.normalize("NFC", line)
        if pending and line[:1].isspace() and line.strip() and not DATED.match(plain):
            pending = pending._replace(text=f"{pending.text} {line.strip()}")
            continue
        if pending:
            yield pending
        text = BULLET.sub("", line, count=1) if BULLET.match(line) else line
        own_day, words = day, text.strip()
        if found := day_heading(plain):
            day = own_day = iso_day(found)
            words = (found.string[: found.start()] + found.string[found.end() :]).strip(_TRIMMINGS + "#([")
        elif found := DATED.match(plain):
            own_day, words = iso_day(found), _after_date(found["rest"], text)
        elif not day and (found := ANY_DATE.search(plain)):
            own_day = iso_day(found)
        pending = (
            RunNote(own_day, words)
            if words and routine_in_title(plain) is None and not FENCE.fullmatch(plain)
            else None
        )
    if pending:
        yield pending


def end_of_first_date(line: str) -> int | None:
    found = ANY_DATE.search(line)
    return found.end() if found else None


def mentions_an_outcome(text: str) -> bool:
    return bool(cue("outcomes").search(text))


def day_heading(line: str) -> re.Match[str] | None:
    """Match the date of a heading or label that is about one day."""
    is_label = len(line) <= _LONGEST_LABEL and line.rstrip(" *").endswith(":") and not BULLET.match(line)
    return ANY_DATE.search(line) if is_label or HEADING.match(line) else None


def iso_day(found: re.Match[str]) -> str:
    return f"{found['year']}-{int(found['month']):02}-{int(found['day']):02}"


def _after_date(rest: str, whole: str) -> str:
    """Drop a note's date if a plain separator follows it. `T09:00` and `'s run` need theirs."""
    separator = re.match(r"[*_\])`.]*(?:\s*[:—–]\s*|\s+-\s+|\s+)[*_]*\s*", rest)
    return rest[separator.end() :].strip() if separator and rest[separator.end() :].strip() else whole.strip()


@cache
def cue(name: str) -> re.Pattern[str]:
    """Match one list of a language's `run-notes` table."""
    return re.compile(rf"(?<![a-z]){expressions('run-notes', name)}(?![a-z])", re.IGNORECASE)


@cache
def inline_note() -> re.Pattern[str]:
    """Match `Last run (2026-07-24): …` at the start of a sentence."""
    date = re.sub(r"\?P<\w+>", "?:", _DATE)
    label = rf"(?:^\s*(?:[-*+•] )?|(?<=[.!?] ))[*_]*(?:{cue('labels').pattern})[^.:]{{0,24}}?"
    return re.compile(
        rf"{label}(?::[ *_\[(]*{date}|{date}[^.]{{0,12}}?(?::| [—–-] | [a-z]+ed ))", re.IGNORECASE
    )


@cache
def turn_pattern() -> re.Pattern[str]:
    """Match `User:` or `[09:00] Assistant:` at the start of a line."""
    speakers = expressions("run-notes", "speakers")
    time = r"(?P<time>\[?[\dT:.Z -]{5,30}\]? )?"
    return re.compile(
        rf"\s{{0,8}}(?:> ?)?{time}[*_]{{0,2}}(?P<speaker>{speakers})[*_]{{0,2}} ?:", re.IGNORECASE
    )
