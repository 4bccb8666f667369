"""`onehome split`."""

import shlex
import shutil
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import click

from lsp_server.cli.applying import apply_plan, yes_option
from lsp_server.cli.audit import report_audit
from lsp_server.cli.terminal import escape_controls, shown_path
from lsp_server.core.plan import Refusal
from lsp_server.core.text import counted
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Workspace
from lsp_server.disk.atomic import replace_file
from lsp_server.disk.encoding import encode
from lsp_server.disk.loading import absolute, load_workspace
from lsp_server.disk.reading import read_file
from lsp_server.handoff.homes.sets import destination_name
from lsp_server.handoff.move.preconditions import homes_of
from lsp_server.handoff.split.plan_file import is_for, is_plan, plan_text, read_plan
from lsp_server.handoff.split.planner import plan_split
from lsp_server.handoff.split.proposal import KEEP, Proposal, propose_split

_TEXT_COLUMNS = 60


@click.command("split")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--plan",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the proposal there for you to edit; with --apply, read it from there.",
)
@click.option("--apply", is_flag=True, help="Carry it out, all or nothing, and audit the result.")
@yes_option
def command(file: Path, plan: Path | None, apply: bool, yes: bool) -> None:
    """Propose a home for every block of a file. Nothing changes without --apply."""
    workspace = load_workspace(file)
    _show_step(f"Reading {file.name}")
    try:
        proposal = propose_split(workspace, absolute(file))
    finally:
        _show_step("")
    if apply:
        sys.exit(_apply(workspace, proposal, plan, yes))
    if plan:
        _write_plan(workspace, proposal, plan)
    click.echo("\n".join([*_rows(proposal), "", *_totals(workspace, proposal), ""]).lstrip("\n"))
    again = f"onehome split {_quoted(file)}"
    if plan:
        advice = f"Wrote {shown_path(plan)}. Edit it, then run: {again} --plan {_quoted(plan)} --apply"
    elif set(proposal.choices.values()) <= {KEEP}:
        advice = f"Nothing needs to move. To choose for yourself, run: {again} --plan PLAN"
    else:
        advice = "Nothing was changed. Add --apply to carry this out, or --plan PLAN to edit it first."
    click.echo(escape_controls(advice))


def _apply(workspace: Workspace, proposal: Proposal, plan_path: Path | None, yes: bool) -> int:
    source, choices = proposal.file, proposal.choices
    if plan_path:
        written = read_file(plan_path)
        if written is None:
            raise Refusal(f"{shown_path(plan_path)} does not exist. Leave out --apply to write it.")
        choices = read_plan(written, source, shown_path(plan_path))
    if set(choices.values()) <= {KEEP, proposal.role}:
        click.echo(escape_controls(f"Every block stays in {shown_path(source.path)}. Nothing was changed."))
        return 0
    try:
        plan = plan_split(workspace, source.path, proposal.sha256, choices, _show_step)
    finally:
        _show_step("")
    apply_plan(plan, workspace, yes=yes)
    return report_audit(load_workspace(source.path), plan)


def _write_plan(workspace: Workspace, proposal: Proposal, path: Path) -> None:
    text = plan_text(
        proposal.file, escape_controls(workspace.name_of(proposal.file.path)), list(_rows(proposal))
    )
    old = read_file(path)
    if old and (old.problem or (old.text.strip() and not is_plan(old))):
        raise Refusal(f"{shown_path(path)} exists and is not a plan. Choose another name.")
    if old and is_for(old, proposal.file) and old.text != text:
        raise Refusal(
            f"{shown_path(path)} holds a plan that you have edited. "
            "Add --apply to carry it out, or delete it to start again."
        )
    replace_file(absolute(path), encode(old.text, old) if old else None, text.encode())


def _rows(proposal: Proposal) -> Iterator[str]:
    """A line for each block, under its headings. The terminal and the plan file show the same."""
    id_width = max((len(block.id) for block in proposal.blocks), default=0)
    headings: tuple[str, ...] | None = None
    for block in proposal.blocks:
        if block.headings != headings:
            yield from [""] * (headings is not None)
            yield from [escape_controls("# " + " › ".join(block.headings))] * bool(block.headings)
            headings = block.headings
        reason = block.reason if block.home else f"unclassified: {block.reason}"
        text = _fitted(escape_controls(block.text), _TEXT_COLUMNS)
        yield f"{block.choice:<7}  {block.id:<{id_width}}  {text}  # {escape_controls(reason)}"


def _totals(workspace: Workspace, proposal: Proposal) -> Iterator[str]:
    file = proposal.file
    blocks = Counter(block.home for block in proposal.blocks)
    destinations = homes_of(workspace, file.path).destinations
    name = escape_controls(shown_path(file.path))
    yield f"{counted(len(proposal.blocks), 'block')} in {name} ({counted(len(file.lines), 'line')})"
    for role in Role:
        if blocks[role]:
            place = escape_controls(destination_name(destinations[role], Path.cwd()))
            stays = role is proposal.role or destinations[role].path == file.path
            yield f"  {role:<12} {blocks[role]:>5,}  {'stay' if stays else 'to ' + place}"
    yield f"  {'unclassified':<12} {blocks[None]:>5,}  stay"


def _fitted(text: str, columns: int) -> str:
    """Cut or padded to so many columns of a terminal, where Hangul takes two."""
    widths = [1 + (unicodedata.east_asian_width(each) in "WF") for each in text]
    if sum(widths) > columns:
        count = sum(width < columns for width in accumulate(widths))
        text, widths = text[:count] + "…", [*widths[:count], 1]
    return text + " " * (columns - sum(widths))


def _quoted(path: Path) -> str:
    return shlex.quote(shown_path(path))


def _show_step(step: str) -> None:
    """On one line of a terminal, which the next step overwrites. An empty step clears it."""
    if sys.stderr.isatty():
        text = _fitted(escape_controls(f"{step}…" if step else ""), shutil.get_terminal_size().columns - 1)
        click.echo(f"\r{text}\r", nl=False, err=True)
