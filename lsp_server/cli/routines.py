"""`onehome routines`."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from lsp_server.apc.routines.catalog import Routine
from lsp_server.apc.routines.rendering import as_text
from lsp_server.apc.schedule.dates import zone_of
from lsp_server.apc.schedule.schedule import clock_time
from lsp_server.cli.terminal import print_json, print_styled, warn
from lsp_server.cli.writing import print_outcome, terminal_frontend
from lsp_server.core.plan import Refusal
from lsp_server.core.text import escape_controls, shortened
from lsp_server.core.width import display_width, padded
from lsp_server.operations.routines import (
    RoutineList,
    archive_memory,
    export_routines,
    install_routine,
    list_routines,
    routine_memory,
)

Function = TypeVar("Function", bound=Callable[..., None])


def _remember(context: click.Context, option: click.Parameter, value: str | None) -> None:
    """So that an option may stand before the subcommand or after it."""
    if value is not None:
        context.meta[f"onehome.{option.name}"] = value


def _option(name: str, **details: Any) -> Callable[[Function], Function]:
    return click.option(name, expose_value=False, callback=_remember, **details)


_now_option = _option(
    "--now", metavar="TIME", help="Compute next runs from this time, as in 2026-07-25T09:00Z."
)
_format_option = _option("--output-format", type=click.Choice(["text", "json"]), help="[default: text]")


@click.group("routines", invoke_without_command=True)
@_format_option
@_now_option
@click.pass_context
def command(context: click.Context) -> None:
    """List the project's routines and their memory.

    Joins .apc/routines.json with what APX has stored on this machine, which is what runs.
    """
    if context.invoked_subcommand:
        return
    listed = list_routines(Path.cwd(), _now())
    if _format() == "json":
        print_json(listed.as_json())
        for warning in listed.warnings:
            warn(warning)
    else:
        print_styled("\n".join(_listing(listed)))


@command.command()
@click.argument("name")
@_format_option
@_now_option
def show(name: str) -> None:
    """Show a routine, and its memory as the next run receives it.

    NAME may also be an id, even that of a memory which no routine owns.
    """
    shown = routine_memory(Path.cwd(), name, _now())
    if _format() == "json":
        print_json(shown.as_json())
    else:
        print_styled(as_text(shown.report, partial(click.style, bold=True)))


@command.command()
@click.argument("name")
@_format_option
@_now_option
def install(name: str) -> None:
    """Copy a definition into APX's storage, disabled."""
    print_outcome(install_routine(Path.cwd(), name, terminal_frontend(), _now()), _format())


@command.command()
@click.argument("name", required=False)
@_format_option
def export(name: str | None) -> None:
    """Write APX's definitions, or that one, to .apc/routines.json, without run state."""
    print_outcome(export_routines(Path.cwd(), name, terminal_frontend()), _format())


@command.command()
@click.argument("name")
@_format_option
def archive(name: str) -> None:
    """Move the oldest days of a memory that is too long to a file beside it."""
    print_outcome(archive_memory(Path.cwd(), name, terminal_frontend()), _format())


def _given(option: str) -> str | None:
    return click.get_current_context().meta.get(f"onehome.{option}")


def _format() -> str:
    return _given("output_format") or "text"


def _now() -> datetime | None:
    now = _given("now")
    try:
        return datetime.fromisoformat(now).astimezone() if now else None
    except (ValueError, OverflowError, OSError):
        raise Refusal(f"--now takes a time such as 2026-07-25T09:00:00Z, not `{now}`.") from None


def _listing(listed: RoutineList) -> Iterator[str]:
    rows = [_row(routine, listed.now) for routine in listed.routines]
    header = ("NAME", "ID", "SCHEDULE", "NEXT RUN", "LAST", "MEMORY")
    yield from _table([header, *rows]) if rows else ["No routines."]
    if listed.orphans:
        yield "\nMemory that no routine owns:"
        yield from (escape_controls(f"  {orphan.id}  {orphan.memory_path}") for orphan in listed.orphans)
    for warning in listed.warnings:
        yield f"\n{escape_controls(warning)}"


def _row(routine: Routine, now: datetime) -> tuple[str, ...]:
    if not routine.memory:
        memory = "-"
    elif routine.is_given_memory:
        memory = (
            f"{routine.memory_units:,}/{routine.memory_limit:,}" + " truncated" * routine.memory.is_truncated
        )
    else:
        memory = "not in the prompt"
    due = routine.why_idle or (clock_time(routine.next_run, zone_of(now)) if routine.next_run else "-")
    return routine.name, routine.id or "-", routine.schedule or "-", due, routine.last_status or "-", memory


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    shown = [[escape_controls(shortened(cell, 60)) for cell in row] for row in rows]
    widths = [max(map(display_width, column)) for column in zip(*shown, strict=True)]
    for index, row in enumerate(shown):
        line = "  ".join(padded(cell, width) for cell, width in zip(row, widths, strict=True))
        yield line.rstrip() if index else click.style(line.rstrip(), bold=True)
