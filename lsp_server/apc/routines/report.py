"""What there is to say about a routine. The hover and `onehome routines show` lay it out differently."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from lsp_server.apc.memory.prompt_slice import Memory, given_to, prompt_limit
from lsp_server.apc.routines.catalog import Catalog, OrphanedMemory, Routine
from lsp_server.apc.schedule.dates import zone_of
from lsp_server.apc.schedule.schedule import clock_time
from lsp_server.core.text import counted, shortened

_METER_CELLS = 10


class Quoted(NamedTuple):
    """Text from a user's file, which must not be read as markup."""

    text: str


class FileLink(NamedTuple):
    path: Path


Part = str | Quoted | FileLink


class ReportRow(NamedTuple):
    label: str
    parts: tuple[Part, ...]


class Excerpt(NamedTuple):
    heading: str
    text: str
    """Untrusted, like `Quoted`."""


class RoutineReport(NamedTuple):
    title: tuple[Quoted, ...]
    rows: tuple[ReportRow, ...]
    excerpts: tuple[Excerpt, ...]


def report_on(routine: Routine, routines: Catalog) -> RoutineReport:
    """Describe a routine: its schedule, its runs and its memory."""
    now = routines.workspace.now
    is_edited = bool(routine.memory_path and routines.workspace.file(routine.memory_path).unsaved)
    schedule = (" · ", Quoted(routine.schedule)) if routine.schedule else ()
    rows = (
        ReportRow("Schedule", (routine.schedule_words, *schedule)),
        ReportRow("Next run", (next_run_words(routine, now),)),
        *([ReportRow("Last run", _last_run(routine, now))] if routine.stored_at else []),
        *_memory_rows(routine, routines),
        *(ReportRow("Note", note) for note in _notes(routine, is_edited)),
    )
    title = tuple(Quoted(text) for text in (routine.name or "(no name)", routine.id, routine.kind) if text)
    return RoutineReport(title, rows, tuple(_excerpts(routine.memory, routine.is_given_memory)))


def report_on_orphan(orphan: OrphanedMemory) -> RoutineReport:
    note = "No routine owns this memory. APX leaves the folder when a routine is deleted."
    rows = (ReportRow("Memory", (FileLink(orphan.memory_path),)), ReportRow("Note", (note,)))
    return RoutineReport((Quoted(orphan.id),), rows, tuple(_excerpts(orphan.memory, is_given=False)))


def next_run_words(routine: Routine, now: datetime) -> str:
    when = clock_time(routine.next_run, zone_of(now)) if routine.next_run else None
    if routine.why_idle:
        return f"Not scheduled ({routine.why_idle})" + (f"; it would be {when}" if when else "")
    if not routine.next_run:
        return "Not scheduled"
    return f"{when} ({'overdue' if routine.next_run < now else _from_now(routine.next_run, now)})"


def usage_words(memory: Memory) -> str:
    """Format a memory's size as `2,609 of 1,500 units (174%)`."""
    if memory.is_estimate:
        return f"over {memory.units:,} of {prompt_limit():,} units"
    return f"{memory.units:,} of {prompt_limit():,} units ({-(-memory.units * 100 // prompt_limit())}%)"


def dropped_words(memory: Memory) -> str:
    """Name what is cut off, as `the newest 17 lines`."""
    if memory.is_estimate or not memory.dropped_lines:
        return "the newest lines"
    return f"the newest {memory.dropped_lines:,} lines" if memory.dropped_lines > 1 else "the newest line"


def _last_run(routine: Routine, now: datetime) -> tuple[Part, ...]:
    if not routine.last_run and not routine.last_status:
        return ("Never",)
    time = routine.last_run
    when = f"{clock_time(time, zone_of(now))} ({_from_now(time, now)})" if time else "At an unknown time"
    outcome = ": ".join(filter(None, (routine.last_status, routine.last_error)))
    return (when, " · ", Quoted(shortened(outcome[:1000], 300))) if outcome else (when,)


def _memory_rows(routine: Routine, routines: Catalog) -> Iterator[ReportRow]:
    memory, path = routine.memory, routine.memory_path
    if not memory or not path:
        yield ReportRow("Memory", (f"None. {routine.why_no_memory}",))
        if routines.storage:
            yield ReportRow("Looked in", (Quoted(str(path or routines.storage.routines_path)),))
    elif not routine.is_given_memory:
        yield ReportRow("Memory", (FileLink(path),))
    else:
        filled = min(_METER_CELLS, -(-memory.units * _METER_CELLS // prompt_limit()))
        yield ReportRow(
            "Memory", (FileLink(path), f" · {'▰' * filled:▱<{_METER_CELLS}} {usage_words(memory)}")
        )
        if memory.is_truncated:
            yield ReportRow(
                "Truncated", (f"APX keeps the oldest notes, so no run sees {dropped_words(memory)}.",)
            )


def _notes(routine: Routine, is_edited: bool) -> Iterator[tuple[Part, ...]]:
    if not routine.is_given_memory:
        but = ", only the file's path" if given_to(routine.kind) == "path" else ""
        yield (f"A routine of this kind is given none of its memory in the prompt{but}.",)
    if routine.stored_at and not routine.id:
        yield ("It has no `id`, so it shares its memory with every other routine that has none.",)
    if routine.differs_in:
        fields = Quoted(", ".join(routine.differs_in))
        yield ("This is APX's version, which differs from .apc/routines.json in ", fields, ".")
    if is_edited:
        yield ("This is the file on disk, which runs read. The editor has other text.",)
    if routine.caveat:
        yield (routine.caveat,)


def _excerpts(memory: Memory | None, is_given: bool) -> Iterator[Excerpt]:
    if memory and memory.slice:
        yield Excerpt("What the next run receives" if is_given else "What the file holds", memory.slice)
    if memory and memory.dropped:
        yield Excerpt("What it does not receive" if is_given else "How it ends", memory.dropped)


def _from_now(time: datetime, now: datetime) -> str:
    seconds = abs((time - now).total_seconds())
    units = (("day", 86400, 2), ("hour", 3600, 2), ("minute", 60, 1))
    distance = next(
        (counted(int(seconds // size), unit) for unit, size, least in units if seconds >= size * least),
        "under a minute",
    )
    return f"in {distance}" if time >= now else f"{distance} ago"
