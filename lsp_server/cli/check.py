"""`onehome check`."""

import json
from pathlib import Path

import click

from lsp_server.cli.terminal import shown_path
from lsp_server.disk.loading import load_workspace
from lsp_server.rules.check import check


@click.command("check")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--output-format", type=click.Choice(["text", "json"]), default="text")
def command(paths: tuple[Path, ...], output_format: str) -> None:
    """Report the editor's findings."""
    report = check(load_workspace(paths[0] if paths else Path()))
    for error in report.failures.values():
        raise error
    rows = [
        {
            "code": f.code,
            "severity": f.severity,
            "message": f.message,
            "path": shown_path(f.path),
            "line": f.span.start.line + 1,
            "end_line": f.span.end.line + 1,
            "home": f.home,
            "related": [
                {"path": shown_path(r.path), "line": r.span.start.line + 1, "end_line": r.span.end.line + 1}
                for r in f.related
            ],
        }
        for f in report.findings
    ]
    click.echo(json.dumps({"findings": rows}, ensure_ascii=False))
