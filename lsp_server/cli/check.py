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


@click.command("check")
@click.argument("paths", nargs=-1, type=click.Path(readable=False, path_type=Path), metavar="[PATH]...")
@click.option("--output-format", type=click.Choice(["text", *_FORMATS]), default="text", show_default=True)
@click.option("--verbose", "-v", is_flag=True, help="Also say which file has which role, and why.")
def command(paths: Sequence[Path], output_format: str, verbose: bool) -> None:
    """Report what is misplaced, duplicated, stale or too large.

    Exits with 1 if there is a warning or an error. The default path is the working directory.
    """
    findings, files, has_files, failures, interruptions = check_paths(paths or [Path()])
    for report in interruptions:
        warn(report)
    if verbose and files:
        # A program that reads standard output gets nothing but its format there.
        click.echo(roles_as_text(files) + "\n", err=output_format != "text")
    if output_format == "text":
        print_styled(as_text(findings, has_files=has_files))
    elif output := _FORMATS[output_format](findings):
        click.echo(output)
    if failures:
        causes = "; ".join(f"{code} ({type(error).__name__}: {error})" for code, error in failures.items())
        raise Refusal(f"A fault in onehome stopped these rules, so findings may be missing: {causes}")
    sys.exit(int(any(finding.severity in (Severity.ERROR, Severity.WARNING) for finding in findings)))
