"""`onehome routines`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import click

from lsp_server.apc.memory.prompt_slice import Memory
from lsp_server.apc.project import ApcProject, project_at
from lsp_server.apc.routines.catalog import Catalog, OrphanedMemory, Routine, catalog_of
from lsp_server.apc.routines.records import nfc
from lsp_server.apc.routines.report import (
    FileLink,
    Part,
    Quoted,
    RoutineReport,
    next_run_words,
    report_on,
    report_on_orphan,
)
from lsp_server.apc.schedule.dates import stamp
from lsp_server.cli.terminal import escape_controls, json_text, print_line, print_styled
from lsp_server.cli.writing import terminal_frontend
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.spelling import did_you_mean
from lsp_server.core.text import shortened, split_lines
from lsp_server.core.width import display_width, padded
from lsp_server.core.workspace import Workspace
from lsp_server.disk.loading import load_workspace
from lsp_server.operations.change import apply_change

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
    routines = catalog_of(*_project())
    listed, orphans = [routines.routine(pair) for pair in routines.pairs()], routines.orphans()
    if _given("output_format") == "json":
        click.echo(_as_json(listed, orphans))
        for warning in _warnings(routines):
            click.echo(f"onehome: {escape_controls(warning)}", err=True)
    else:
        print_styled("\n".join(_listing(routines, listed, orphans)))


@command.command()
@click.argument("name")
@_format_option
@_now_option
def show(name: str) -> None:
    """Show a routine, and its memory as the next run receives it.

    NAME may also be an id, even that of a memory which no routine owns.
    """
    routines = catalog_of(*_project())
    found = _named(routines, name)
    if _given("output_format") == "json":
        click.echo(_as_json([found], []) if isinstance(found, Routine) else _as_json([], [found]))
    else:
        report = report_on(found, routines) if isinstance(found, Routine) else report_on_orphan(found)
        print_styled("\n".join(_page(report)))


@command.command()
@click.argument("name")
@_now_option
def install(name: str) -> None:
    """Copy a definition into APX's storage, disabled."""
    from lsp_server.apc.routines.install import plan_install

    workspace, project = _project()
    _carry_out(plan_install(workspace, project, name), workspace)


@command.command()
def export() -> None:
    """Write APX's definitions to .apc/routines.json, without run state."""
    from lsp_server.apc.routines.install import plan_export

    workspace, project = _project()
    _carry_out(plan_export(workspace, project), workspace)


@command.command()
@click.argument("name")
def archive(name: str) -> None:
    """Move the oldest days of a memory that is too long to a file beside it."""
    from lsp_server.apc.memory.archive import plan_archive

    workspace, project = _project()
    found = _named(catalog_of(workspace, project), name)
    if not found.memory or not found.memory_path:
        raise Refusal(f"`{name}` has no memory to archive.")
    _carry_out(plan_archive(workspace, found.memory_path), workspace)


def _given(option: str) -> str | None:
    return click.get_current_context().meta.get(f"onehome.{option}")


def _project() -> tuple[Workspace, ApcProject]:
    here = Path.cwd()
    folders = [folder / ".apc" for folder in (here, *here.parents) if (folder / ".apc").is_dir()]
    if not folders:
        raise Refusal("There is no .apc/ folder here or above. Run this inside a project that has one.")
    workspace = load_workspace(folders[0].parent)
    if now := _given("now"):
        try:
            workspace = replace(workspace, now=datetime.fromisoformat(now).astimezone())
        except (ValueError, OverflowError, OSError):
            raise Refusal(f"--now takes a time such as 2026-07-25T09:00:00Z, not `{now}`.") from None
    return workspace, project_at(workspace, folders[0])


def _named(routines: Catalog, name: str) -> Routine | OrphanedMemory:
    if pair := routines.find(name=nfc(name), routine_id=name):
        return routines.routine(pair)
    if orphan := next((orphan for orphan in routines.orphans() if orphan.id == name), None):
        return orphan
    hint = did_you_mean(name, [pair.record.name for pair in routines.pairs()])
    raise Refusal(" ".join([f"There is no routine `{name}`.{hint}", *_warnings(routines)]))


def _carry_out(plan: Plan, workspace: Workspace) -> None:
    print_line(apply_change(workspace.root, lambda _: plan, terminal_frontend()).message)


def _as_json(routines: Sequence[Routine], orphans: Sequence[OrphanedMemory]) -> str:
    def memory_fields(path: Path | None, memory: Memory | None) -> dict[str, Any]:
        return {
            "memory_path": path.as_posix() if path else None,
            "memory_units": memory.units if memory else 0,
            "prompt_slice": memory.slice if memory else "",
        }

    listed = [
        {
            "name": routine.name,
            "id": routine.id,
            "kind": routine.kind,
            "schedule": routine.schedule,
            "schedule_words": routine.schedule_words,
            "defined": bool(routine.defined_at),
            "stored": bool(routine.stored_at),
            "enabled": routine.enabled,
            "next_run": stamp(routine.next_run) if routine.next_run else None,
            "last_run": stamp(routine.last_run) if routine.last_run else None,
            "last_status": routine.last_status,
            "last_error": routine.last_error,
            "receives_memory": routine.is_given_memory,
        }
        | memory_fields(routine.memory_path, routine.memory)
        for routine in routines
    ]
    unowned = [{"id": each.id} | memory_fields(each.memory_path, each.memory) for each in orphans]
    return json_text({"routines": listed, "unowned_memory": unowned})


def _listing(
    routines: Catalog, listed: Sequence[Routine], orphans: Sequence[OrphanedMemory]
) -> Iterator[str]:
    rows = [_row(routine, routines.workspace.now) for routine in listed]
    yield from (
        _table([("NAME", "ID", "SCHEDULE", "NEXT RUN", "LAST", "MEMORY"), *rows])
        if rows
        else ["No routines."]
    )
    if orphans:
        yield "\nMemory that no routine owns:"
        yield from (escape_controls(f"  {orphan.id}  {orphan.memory_path}") for orphan in orphans)
    for warning in _warnings(routines):
        yield f"\n{escape_controls(warning)}"


def _warnings(routines: Catalog) -> list[str]:
    unusable = routines.definitions and routines.definitions.unusable
    found = (
        f".apc/routines.json {unusable}; `onehome check` says more." if unusable else None,
        routines.project.why_not_writable if routines.project else None,
        routines.caveat(),
    )
    return [warning for warning in found if warning]


def _row(routine: Routine, now: datetime) -> tuple[str, ...]:
    if not routine.memory:
        memory = "-"
    elif routine.is_given_memory:
        memory = (
            f"{routine.memory_units:,}/{routine.memory_limit:,}" + " truncated" * routine.memory.is_truncated
        )
    else:
        memory = "not in the prompt"
    due = next_run_words(routine, now).partition(" (")[0].removeprefix("None: ")
    return routine.name, routine.id or "-", routine.schedule or "-", due, routine.last_status or "-", memory


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    shown = [[escape_controls(shortened(cell, 60)) for cell in row] for row in rows]
    widths = [max(map(display_width, column)) for column in zip(*shown, strict=True)]
    for index, row in enumerate(shown):
        line = "  ".join(padded(cell, width) for cell, width in zip(row, widths, strict=True))
        yield line.rstrip() if index else click.style(line.rstrip(), bold=True)


def _page(report: RoutineReport) -> Iterator[str]:
    yield click.style("  ".join(map(_plain, report.title)), bold=True)
    yield from (f"  {row.label:<10} {''.join(map(_plain, row.parts))}" for row in report.rows)
    for heading, text in report.excerpts:
        yield "\n" + click.style(heading, bold=True)
        yield from (f"  │ {escape_controls(line)}".rstrip() for line in split_lines(text))


def _plain(part: Part) -> str:
    return escape_controls(
        str(part.path) if isinstance(part, FileLink) else part.text if isinstance(part, Quoted) else part
    )
