"""Publish findings for every file that has any, open or not, and only where something changed."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types

from lsp_server.core.finding import Finding
from lsp_server.core.text import Span, counted
from lsp_server.core.vocabulary import Code, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.editor.positions import first_line_of, plain_range
from lsp_server.editor.session import Session

MOST_SHOWN = 50
"""In one file. More would bury the text, and cost every keystroke."""
MOST_RELATED = 10

_LEVELS = {Severity.ERROR: 1, Severity.WARNING: 2, Severity.INFO: 3, Severity.HINT: 4}

Diagnostic = dict[str, Any]


class _Published(NamedTuple):
    version: int | None
    diagnostics: list[Diagnostic]
    findings: Sequence[Finding]


def register(server: Session) -> None:
    published: dict[Path, _Published] = {}

    def publish(_: Session) -> None:
        analysis, buffers = server.current_analysis(), server.projects.buffers
        findings, awaited = analysis.findings(), analysis.awaited()
        for path in buffers | findings | published:
            old, found = published.get(path), findings.get(path, ())
            version = buffers[path].version if path in buffers else None
            if path in awaited or (old and old.findings is found and old.version == version):
                continue
            new = published[path] = _Published(version, _diagnostics(server, found), found)
            if not old or old[:2] != new[:2]:
                _send(server, path, version, new.diagnostics)
            if version is None and not found:
                del published[path]

    server.after_analysis.append(publish)


def diagnostic_of(server: Session, workspace: Workspace, finding: Finding) -> Diagnostic:
    def range_in(path: Path, span: Span) -> Any:
        lines = workspace.file(path).lines
        return plain_range(lines, first_line_of(lines, span), server.encoding)

    diagnostic = {
        "range": range_in(finding.path, finding.span),
        "severity": _LEVELS[finding.severity],
        "code": finding.code.value,
        "source": "onehome",
        "message": finding.message,
    }
    if finding.related:
        diagnostic["relatedInformation"] = [
            {"location": {"uri": server.uri(path), "range": range_in(path, span)}, "message": message}
            for path, span, message in finding.related[:MOST_RELATED]
        ]
    return diagnostic


def _diagnostics(server: Session, findings: Sequence[Finding]) -> list[Diagnostic]:
    if not findings:
        return []
    workspace = server.projects.workspaces()[0]  # they all see the same disk
    shown, hidden = _bounded(findings)
    diagnostics = [diagnostic_of(server, workspace, finding) for finding in shown]
    for finding in shown:
        if finding.dimmed:
            faded = plain_range(workspace.file(finding.path).lines, finding.dimmed, server.encoding)
            diagnostics.append(
                {"range": faded, "severity": 4, "code": finding.code.value, "source": "onehome"}
                | {
                    "message": "The agent never sees this text.",
                    "tags": [types.DiagnosticTag.Unnecessary.value],
                }
            )
    if hidden:
        message = f"{counted(len(hidden), 'more finding')} in this file, shown as these are mended."
        where = diagnostic_of(server, workspace, hidden[0])["range"]
        diagnostics.append({"range": where, "severity": 3, "source": "onehome", "message": message})
    return diagnostics


def _bounded(findings: Sequence[Finding]) -> tuple[Sequence[Finding], Sequence[Finding]]:
    """The rules take turns, so that one which has much to say does not hide another."""
    if len(findings) <= MOST_SHOWN:
        return findings, ()
    seen: Counter[Code] = Counter()
    turns = []
    for finding in findings:
        turns.append(seen[finding.code])
        seen[finding.code] += 1
    order = sorted(range(len(findings)), key=turns.__getitem__)
    return [findings[n] for n in sorted(order[:MOST_SHOWN])], [
        findings[n] for n in sorted(order[MOST_SHOWN:])
    ]


def _send(server: Session, path: Path, version: int | None, diagnostics: list[Diagnostic]) -> None:
    params = {"uri": server.uri(path), "diagnostics": diagnostics} | (
        {} if version is None else {"version": version}
    )
    # As plain JSON: lsprotocol's converter would take longer than the analysis.
    server.protocol._send_data(
        {"jsonrpc": "2.0", "method": types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, "params": params}
    )
