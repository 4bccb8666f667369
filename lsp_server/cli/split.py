"""`onehome split`."""

import shlex
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from lsp_server.cli.reports.audits import split_audit_lines
from lsp_server.cli.terminal import output_option, print_json, print_line, print_lines
from lsp_server.cli.writing import print_outcome, terminal_frontend, yes_option
from lsp_server.core.text import counted, escape_controls, quoted
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.homes.sets import destination_name
from lsp_server.handoff.split.proposal import KEEP
from lsp_server.operations.advice import command_line, path_argument
from lsp_server.operations.audit import audit_split
from lsp_server.operations.change import Outcome
from lsp_server.operations.paths import shown_path
from lsp_server.operations.split import (
    OverBudget,
    ProposedSplit,
    apply_split,
    over_budget,
    plan_rows,
    propose,
    read_plan_file,
    write_plan_file,
)

_MOST_SECTIONS = 5


@click.command("split")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--plan",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the proposal there for you to edit; with --apply, read it from there.",
)
@click.option("--apply", is_flag=True, help="Carry it out, all or nothing, and audit the result.")
@yes_option
@output_option
def command(file: Path, plan: Path | None, apply: bool, yes: bool, output_format: str) -> None:
    """Propose a home for every block of a file. Nothing changes without --apply."""
    frontend = terminal_frontend(yes=yes)
    split = propose(file, frontend)
    proposal = split.proposal
    if apply:
        choices = read_plan_file(plan, proposal) if plan else proposal.choices
        outcome = apply_split(proposal.file.path, proposal.sha256, choices, frontend)
        sys.exit(_report(outcome, over_budget(proposal.file.path, frontend), output_format))
    if plan:
        write_plan_file(plan, split)
    if output_format == "json":
        print_json(split.as_json())
        return
    click.echo("\n".join([*plan_rows(proposal, with_places=True), "", *_totals(split), ""]).lstrip("\n"))
    if over := split.over_budget():
        print_lines([*_budget_lines(over, "would keep about"), ""])
    again = f"onehome split {_quoted(file)}"
    if plan:
        advice = f"Wrote {shown_path(plan)}. Edit it, then run: {again} --plan {_quoted(plan)} --apply"
    elif set(proposal.choices.values()) <= {KEEP}:
        advice = f"Nothing needs to move. To choose for yourself, run: {again} --plan PLAN"
    else:
        advice = "Nothing was changed. Add --apply to carry this out, or --plan PLAN to edit it first."
    print_line(advice)


def _report(outcome: Outcome, over: OverBudget | None, output_format: str) -> int:
    """Print what a split did and its audit, and return the exit status."""
    audit = audit_split(outcome.plan) if outcome.change_id else None
    print_outcome(
        outcome, output_format, audit=audit and audit.as_json(), over_budget=over and over.as_json()
    )
    if audit and output_format == "text":
        print_lines(split_audit_lines(audit))
    if over and output_format == "text":
        print_lines(["", *_budget_lines(over, "still has")])
    return int(audit is not None and not audit.passed)


def _totals(split: ProposedSplit) -> Iterator[str]:
    proposal, file = split.proposal, split.proposal.file
    # A block that has a home elsewhere may have to stay.
    blocks = Counter(
        block.home and (proposal.role if block.choice == KEEP else block.home) for block in proposal.blocks
    )
    destinations = split.homes.destinations
    name = escape_controls(shown_path(file.path))
    yield f"{counted(len(proposal.blocks), 'block')} in {name} ({counted(len(file.lines), 'line')})"
    for role in Role:
        if blocks[role]:
            place = escape_controls(destination_name(destinations[role], Path.cwd()))
            stays = role is proposal.role
            yield f"  {role:<12} {blocks[role]:>5,}  {'stay' if stays else 'to ' + place}"
    yield f"  {'unclassified':<12} {blocks[None]:>5,}  stay"


def _budget_lines(over: OverBudget, verb: str) -> Iterator[str]:
    """Yield the largest sections, and the commands that would bring the file within its budget."""
    unit, used, limit = over.use
    yield f"{shown_path(over.file.path)} {verb} {counted(used, unit)}, over its budget of {limit:,}."
    for number, section in enumerate(over.sections):
        arguments = over.command_for(section)
        if arguments or number < _MOST_SECTIONS:
            advice = f"  could go next: {command_line(arguments)}" if arguments else ""
            yield f"  {counted(section.size, unit):>10}  {quoted(section.title, 50)}{advice}"
    if used - sum(section.size for section in over.sections if section.next_home) > limit:
        yield "The rest reads as current. Move what can wait, or raise the budget in onehome.toml."


def _quoted(path: Path) -> str:
    return shlex.quote(path_argument(path))
