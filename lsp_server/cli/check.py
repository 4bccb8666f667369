"""`onehome check`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from lsp_server.cli.reports.machine import as_github, as_json, as_sarif
from lsp_server.cli.reports.text import as_text, roles_as_text
from lsp_server.cli.terminal import print_styled, warn
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Severity
from lsp_server.operations.check import check_paths

_FORMATS = {"json": as_json, "github": as_github, "sarif": as_sarif}
_FAILING = {
    "error": (Severity.ERROR,),
    "warning": (Severity.ERROR, Severity.WARNING),
    "info": (Severity.ERROR, Severity.WARNING, Severity.INFO),
    "never": (),
}


@click.command("check")
@click.argument("paths", nargs=-1, type=click.Path(readable=False, path_type=Path), metavar="[PATH]...")
@click.option("--output-format", type=click.Choice(["text", *_FORMATS]), default="text", show_default=True)
@click.option(
    "--since", metavar="REV", help="Only the findings that the files did not have at this git revision."
)
@click.option("--tracked", is_flag=True, help="Only the files that git tracks, as before a commit.")
@click.option(
    "--fail-on",
    type=click.Choice(list(_FAILING), case_sensitive=False),
    default="warning",
    show_default=True,
    help="The least severity that makes the exit status 1.",
)
@click.option("--verbose", "-v", is_flag=True, help="Also say which file has which role, and why.")
def command(
    paths: Sequence[Path], output_format: str, since: str | None, tracked: bool, fail_on: str, verbose: bool
) -> None:
    """Report what is misplaced, duplicated, stale or too large.

    Exits with 1 if there is a warning or an error. The default path is the working directory.
    """
    findings, files, has_files, failures, interruptions, old = check_paths(
        paths or [Path()], since=since, tracked=tracked
    )
    for report in interruptions:
        warn(report)
    if verbose and files:
        # A program that reads standard output gets nothing but its format there.
        click.echo(roles_as_text(files) + "\n", err=output_format != "text")
    if output_format == "text":
        print_styled(as_text(findings, has_files=has_files or tracked, old=old))
    elif output := _FORMATS[output_format](findings):
        click.echo(output)
    if failures:
        causes = "; ".join(f"{code} ({type(error).__name__}: {error})" for code, error in failures.items())
        raise Refusal(f"A fault in onehome stopped these rules, so findings may be missing: {causes}")
    sys.exit(int(any(finding.severity in _FAILING[fail_on] for finding in findings)))
