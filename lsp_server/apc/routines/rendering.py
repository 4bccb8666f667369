"""A report as Markdown or plain text. A model wrote the memory from whatever it read, so it stays inert."""

import re
from collections.abc import Callable

from lsp_server.apc.routines.report import Excerpt, FileLink, Part, Quoted, ReportRow, RoutineReport
from lsp_server.core.text import escape_controls, shortened, split_lines, with_lf
from lsp_server.markdown.links import ticks_around

# Controls, half surrogate pairs, line separators and the marks that reverse the direction of text.
_UNSHOWABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_WIDEST_QUOTE = 400


def as_markdown(report: RoutineReport) -> str:
    """Lay a report out with the memory near the top, since a hover shows only a dozen lines."""
    name, *details = map(_part, report.title)
    title = " · ".join([f"**Routine** {name}", *details])
    if not report.excerpts:
        return "  \n".join([title, *map(_row, report.rows)])
    received, *dropped = report.excerpts
    schedule = [_part(row.parts[0]) for row in report.rows if row.label == "Schedule"]
    memory = [_row(row._replace(label=received.heading)) for row in report.rows if row.label == "Memory"]
    top = [" · ".join([title, *schedule]), *memory]
    rest = [_row(row) for row in report.rows if row.label != "Memory"]
    below = (f"**{excerpt.heading}:**\n\n{_fenced(excerpt)}" for excerpt in dropped)
    return "\n\n".join(["  \n".join(top), _fenced(received), *below, "  \n".join(rest)])


def as_text(report: RoutineReport, bold: Callable[[str], str] = str) -> str:
    """Lay a report out for a terminal, or for an editor that shows no Markdown."""
    lines = [bold("  ".join(map(_plain, report.title)))]
    lines += (f"  {row.label:<10} {''.join(map(_plain, row.parts))}" for row in report.rows)
    for heading, text in report.excerpts:
        lines += ["", bold(heading), *(f"  │ {escape_controls(line)}".rstrip() for line in split_lines(text))]
    return "\n".join(lines)


def _plain(part: Part) -> str:
    text = str(part.path) if isinstance(part, FileLink) else part.text if isinstance(part, Quoted) else part
    return escape_controls(text)


def _row(row: ReportRow) -> str:
    return f"**{row.label}:** {''.join(map(_part, row.parts))}"


def _part(part: Part) -> str:
    if isinstance(part, FileLink):
        return f"[memory.md]({part.path.as_uri()})"
    if isinstance(part, Quoted):
        text = _UNSHOWABLE.sub("\ufffd", shortened(part.text, _WIDEST_QUOTE)) or " "
        ticks = ticks_around(text, 1)
        return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"
    return part


def _fenced(excerpt: Excerpt) -> str:
    text = _UNSHOWABLE.sub("\ufffd", with_lf(excerpt.text))
    fence = ticks_around(text, 3)
    return f"{fence}text\n{text}\n{fence}"
