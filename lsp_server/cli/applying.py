"""Carry out a plan from the terminal."""

import sys

import click

from lsp_server.cli.terminal import escape_controls
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.workspace import Workspace
from lsp_server.disk.guards import git_warnings
from lsp_server.disk.journal import Entry
from lsp_server.disk.undo import interruptions
from lsp_server.disk.writer import carry_out

yes_option = click.option(
    "--yes", "-y", is_flag=True, help="Go ahead although text would pass between tracked and ignored files."
)


def apply_plan(plan: Plan, workspace: Workspace, *, yes: bool = False) -> Entry:
    """Warn, ask if need be, write, and print the plan's summary."""
    report_interruptions(workspace)
    for warning in git_warnings(plan, workspace):
        if not yes and not sys.stdin.isatty():
            raise Refusal(f"{warning} Nothing was changed; add --yes to go ahead.")
        click.echo(escape_controls(warning), err=True)
        if not yes and not click.confirm("Go ahead?", err=True):
            raise Refusal("Nothing was changed.")
    entry = carry_out(plan, workspace)
    click.echo(escape_controls(plan.summary.removesuffix(".")) + ".")
    return entry


def report_interruptions(workspace: Workspace) -> None:
    for report in interruptions(workspace.root):
        click.echo(f"onehome: {escape_controls(report)}", err=True)
