"""Findings for a person at a terminal."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from click import style

from lsp_server.core.finding import Finding
from lsp_server.core.text import counted, escape_controls
from lsp_server.core.vocabulary import Code, Role, Severity
from lsp_server.core.width import display_width, padded, truncated
from lsp_server.core.workspace import Workspace
from lsp_server.operations.advice import arguments_for, command_line
from lsp_server.operations.check import CheckedFile
from lsp_server.operations.paths import shown_path

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "blue", Severity.HINT: "cyan"}
_WIDTH = 100
_MOST_RELATED = 5
_MOST_NAMED_IN_A_FOLDER = 5


def as_text(findings: Mapping[Finding, Workspace], *, has_files: bool, old: int = 0) -> str:
    secrets = {(each.path, each.span.start.line) for each in findings if each.code is Code.SECRET_IN_APC}
    paragraphs = [
        "\n".join(
            _lines(
                finding,
                workspace,
                quote=_may_quote(finding) and (finding.path, finding.span.start.line) not in secrets,
            )
        )
        for finding, workspace in findings.items()
    ]
    return "\n\n".join([*paragraphs, _summary(findings, has_files, old)])


def roles_as_text(files: Sequence[CheckedFile]) -> str:
    """A line for each file, or for the many files of a folder such as `runs/`."""
    groups: dict[tuple[Role, Path, str], list[Path]] = {}
    for path, role, reason in files:
        groups.setdefault((role, path.parent, reason), []).append(path)
    rows = [
        (role, name, reason)
        for (role, folder, reason), paths in groups.items()
        for name in (
            map(shown_path, paths)
            if len(paths) <= _MOST_NAMED_IN_A_FOLDER
            else [f"{shown_path(folder)}/ ({len(paths):,} files)"]
        )
    ]
    width = max(display_width(name) for _, name, _ in rows)
    return "\n".join(
        escape_controls(f"{role:<7}  {padded(name, width)}  because {why}") for role, name, why in rows
    )


def _may_quote(finding: Finding) -> bool:
    """A file that should not be in the repository at all must not reach a CI log either."""
    return finding.code not in (Code.RUNTIME_FILE, Code.UNREADABLE_FILE)


def _lines(finding: Finding, workspace: Workspace, *, quote: bool) -> Iterator[str]:
    start, end = finding.span
    place = f"{escape_controls(shown_path(finding.path))}:{start.line + 1}:{start.column + 1}"
    label = style(f"{finding.severity}[{finding.code}]", fg=_COLOURS[finding.severity], bold=True)
    yield f"{style(place, bold=True)}: {label} {escape_controls(finding.message)}"
    number = str(start.line + 1).rjust(4)
    margin = " " * len(number)
    lines = workspace.file(finding.path).lines if quote else []
    if start.line < len(lines):
        line = lines[start.line]
        excerpt, marks = _excerpt(line, start.column, end.column if end.line == start.line else len(line))
        more = (
            style(f" and {counted(end.line - start.line, 'more line')}", dim=True)
            if end.line > start.line
            else ""
        )
        yield f"{style(f'{number} |', dim=True)} {excerpt}"
        yield f"{style(f'{margin} |', dim=True)} {style(marks, fg=_COLOURS[finding.severity])}{more}"
    for path, span, message in finding.related[:_MOST_RELATED]:
        yield escape_controls(f"{margin} = see {shown_path(path)}:{span.start.line + 1}: {message}")
    if unlisted := finding.related[_MOST_RELATED:]:
        yield f"{margin} = and {counted(len(unlisted), 'other place')}"
    if fix := next(iter(finding.fixes()), None):
        arguments = arguments_for(fix, workspace)
        advice = (
            style(escape_controls(command_line(arguments)), fg="green")
            if arguments
            else f"{escape_controls(fix.title)} (in an editor)"
        )
        yield f"{margin} = fix: {advice}"


def _excerpt(line: str, start: int, end: int) -> tuple[str, str]:
    """As much of the line as fits, and the marks to put under it."""
    skipped = max(0, start - _WIDTH // 4) if len(line) > _WIDTH else 0
    parts = (line[skipped:start], line[start:end], line[end:])
    before, marked, after = (escape_controls(part[: 2 * _WIDTH]).replace("\t", "    ") for part in parts)
    before = "…" + before if skipped else before
    whole = truncated(before + marked + after, _WIDTH)
    return whole, " " * display_width(before) + "^" * max(
        1, min(display_width(marked), display_width(whole) - display_width(before))
    )


def _summary(findings: Collection[Finding], has_files: bool, old: int) -> str:
    left_out = f" Not shown: {counted(old, 'older finding')}." if old else ""
    if old and not findings:
        return f"No new findings.{left_out}"
    if not findings:
        return "No findings." if has_files else "No hand-off files here. `onehome init` creates them."
    counts = Counter(finding.severity for finding in findings)
    nouns = {Severity.INFO: "note"}
    parts = [
        counted(counts[severity], nouns.get(severity, severity)) for severity in Severity if counts[severity]
    ]
    files = counted(len({finding.path for finding in findings}), "file")
    return (
        style(f"{', '.join(parts)} in {files}.", bold=True)
        + f"{left_out} `onehome rule CODE` explains a rule."
    )
