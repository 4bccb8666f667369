"""A report as Markdown. Memory is written by a model from whatever it read, so all of it stays in code."""

import re

from lsp_server.apc.routines.report import Excerpt, FileLink, Part, Quoted, RoutineReport
from lsp_server.core.text import shortened, with_lf

# Controls, half surrogate pairs, line separators and the marks that reverse the direction of text.
_UNSHOWABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_BACKTICKS = re.compile(r"`+")
_WIDEST_QUOTE = 400


def as_markdown(report: RoutineReport) -> str:
    name, *details = map(_part, report.title)
    rows = (f"**{row.label}:** {''.join(map(_part, row.parts))}" for row in report.rows)
    title = " · ".join([f"**Routine** {name}", *details])
    return "\n\n".join([title, "  \n".join(rows), *map(_excerpt, report.excerpts)])


def _part(part: Part) -> str:
    if isinstance(part, FileLink):
        return f"[memory.md]({part.path.as_uri()})"
    if isinstance(part, Quoted):
        text = _UNSHOWABLE.sub("\ufffd", shortened(part.text, _WIDEST_QUOTE)) or " "
        ticks = _ticks_around(text, 1)
        return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"
    return part


def _excerpt(excerpt: Excerpt) -> str:
    text = _UNSHOWABLE.sub("\ufffd", with_lf(excerpt.text))
    fence = _ticks_around(text, 3)
    return f"---\n\n**{excerpt.heading}**\n\n{fence}text\n{text}\n{fence}"


def _ticks_around(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])
