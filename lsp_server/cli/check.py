"""`onehome check`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from lsp_server.cli.applying import report_interruptions
from lsp_server.cli.reports.machine import as_github, as_json, as_sarif
from lsp_server.cli.reports.text import Reported, as_text
from lsp_server.cli.terminal import print_styled
from lsp_server.core.finding import Finding
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Code, Severity
from lsp_server.disk.loading import absolute, load_workspaces
from lsp_server.rules.check import check

_FORMATS = {"json": as_json, "github": as_github, "sarif": as_sarif}


@click.command("check")
@click.argument("paths", nargs=-1, type=click.Path(readable=False, path_type=Path), metavar="[PATH]...")
@click.option("--output-format", type=click.Choice(["text", *_FORMATS]), default="text", show_default=True)
def command(paths: Sequence[Path], output_format: str) -> None:
    """Report what is misplaced, duplicated, stale or too large.

    Exits with 1 if there is a warning or an error. The default path is the working directory.
    """
    for path in paths:
        if not path.exists() and not path.is_symlink():
            raise Refusal(f"{path} does not exist.")
    wanted = {absolute(path) for path in paths or [Path()]}
    reported: dict[Finding, Reported] = {}
    failures: dict[Code, Exception] = {}
    checked: set[Path] = set()
    for workspace in load_workspaces(sorted(wanted)):
        report_interruptions(workspace)
        report = check(workspace)
        failures |= report.failures
        checked.update(
            path
            for path in (*(file.path for file, _, _ in workspace.members()), *workspace.apc_folders)
            if _within(path, wanted)
        )
        for finding in report.findings:
            # A broken configuration, or a memory in APX's storage, concerns the project wherever it lies.
            elsewhere = not finding.path.is_relative_to(workspace.root) and _within(workspace.root, wanted)
            governs = finding.code is Code.INVALID_CONFIG and any(
                finding.path.parent in path.parents for path in wanted
            )
            if _within(finding.path, wanted) or elsewhere or governs:
                reported[finding] = Reported(finding, workspace)
    if output_format == "text":
        print_styled(as_text(list(reported.values()), found_files=bool(checked)))
    elif output := _FORMATS[output_format](list(reported)):
        click.echo(output)
    if failures:
        causes = "; ".join(f"{code} ({type(error).__name__}: {error})" for code, error in failures.items())
        raise Refusal(f"A fault in onehome stopped these rules, so findings may be missing: {causes}")
    sys.exit(int(any(finding.severity in (Severity.ERROR, Severity.WARNING) for finding in reported)))


def _within(path: Path, wanted: set[Path]) -> bool:
    return path in wanted or not wanted.isdisjoint(path.parents)
