"""Findings for programs: JSON, GitHub's workflow commands, and SARIF 2.1.0."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lsp_server import __version__
from lsp_server.cli.terminal import json_text
from lsp_server.core.finding import Finding
from lsp_server.core.text import Span, escape_controls
from lsp_server.core.vocabulary import Severity
from lsp_server.core.workspace import Workspace
from lsp_server.operations.check import finding_as_json
from lsp_server.operations.paths import repository_path
from lsp_server.rules.baseline import fingerprints
from lsp_server.rules.manual import description, explanation, summary

_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def as_json(findings: Mapping[Finding, Workspace]) -> str:
    rows = [finding_as_json(finding, workspace) for finding, workspace in findings.items()]
    return json_text({"findings": rows})


def as_github(findings: Collection[Finding]) -> str:
    return "\n".join(map(_annotation, findings))


def as_sarif(findings: Mapping[Finding, Workspace]) -> str:
    codes = sorted({finding.code for finding in findings})
    rules = [
        {
            "id": code,
            "shortDescription": {"text": summary(code)},
            "fullDescription": {"text": description(code)},
            "help": {"text": explanation(code), "markdown": explanation(code)},
        }
        for code in codes
    ]
    results = [
        {
            "ruleId": finding.code,
            "ruleIndex": codes.index(finding.code),
            "level": _level(finding, otherwise="note"),
            "message": _sarif_message(finding.message),
            "locations": [_location(finding.path, finding.span)],
            "relatedLocations": [
                {"id": number, "message": _sarif_message(message), **_location(path, span)}
                for number, (path, span, message) in enumerate(finding.related)
            ],
            "partialFingerprints": {"onehome/v1": fingerprint},
        }
        for finding, fingerprint in zip(findings, fingerprints(findings, repository_path), strict=True)
    ]
    tool = {"driver": {"name": "onehome", "version": __version__, "rules": rules}}
    run = {"tool": tool, "columnKind": "unicodeCodePoints", "results": results}
    return json_text({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})


def _level(finding: Finding, *, otherwise: str) -> str:
    return finding.severity if finding.severity in (Severity.ERROR, Severity.WARNING) else otherwise


def _annotation(finding: Finding) -> str:
    def escaped(text: str) -> str:
        return escape_controls(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))

    start, end = finding.span
    name = repository_path(finding.path)
    path = escaped(name).replace(":", "%3A").replace(",", "%2C")
    place = f"file={path},line={start.line + 1},endLine={end.line + 1}"
    if start.line == end.line:  # GitHub takes columns only within one line
        place += f",col={start.column + 1},endColumn={end.column + 1}"
    level = _level(finding, otherwise="notice")
    # GitHub annotates ten findings of a level. Of the others, its log shows the message alone.
    message = f"{name}:{start.line + 1}:{start.column + 1}: {finding.code}: {finding.message}"
    return f"::{level} title=onehome ({finding.code}),{place}::{escaped(message)}"


def _sarif_message(text: str) -> dict[str, str]:
    # Viewers read `[label](target)` in a message as a link.
    return {"text": escape_controls(text).replace("](", "] (")}


def _location(path: Path, span: Span) -> dict[str, Any]:
    start, end = span
    region = {
        "startLine": start.line + 1,
        "startColumn": start.column + 1,
        "endLine": end.line + 1,
        "endColumn": end.column + 1,
    }
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(os.fsencode(repository_path(path)))},
            "region": region,
        }
    }
