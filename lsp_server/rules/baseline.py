"""Tell which findings are new since an earlier version of the files, by what they are about and not where."""

import difflib
import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.finding import Finding
from lsp_server.core.vocabulary import Code, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.markdown.document import document_of
from lsp_server.markdown.ranges import items_touching, sections_touching

# These are about the file as a whole, whichever line they mark.
_ABOUT_THE_FILE = frozenset(
    {Code.OVERSIZE_STATE, Code.RUNTIME_FILE, Code.UNREADABLE_FILE, Code.MEMORY_TRUNCATED}
)
_GRAVEST_FIRST = list(Severity)
_LIST_MARKER = re.compile(r"^(?:[-*+]|\d+[.)]) ")
_NUMBER = re.compile(r"\d+")
# A text of a few words that is this like an old one, and has the same numbers, is that one reworded.
_LEAST_WORDS = 4
_LEAST_LIKENESS = 0.9
_COMPARED_CHARACTERS = 400


class _Subject(NamedTuple):
    """One thing that a finding is about: an item of its block, the words that it marks, or the file."""

    finding: Finding
    text: str
    """Empty for the file."""
    line: str = ""
    """Tells apart two marks on the same words."""


def new_findings(
    findings: Iterable[Finding], now: Workspace, old: Iterable[Finding], then: Workspace
) -> list[Finding]:
    """Return those with a subject that no old finding of their rule, and at least as grave, had."""

    def anywhere(subject: _Subject) -> Hashable:
        """Text may have moved to any file. A file has moved only if one name has gone and another come."""
        path = subject.finding.path
        return subject.text or (path if now.disk.exists(path) and then.disk.exists(path) else None)

    fresh = [subject for finding in findings for subject in _subjects(finding, now)]
    unclaimed = [subject for finding in old for subject in _subjects(finding, then)]
    keys: Sequence[Callable[[_Subject], Hashable]] = (
        lambda subject: (subject.finding.path, subject.text, subject.line),
        lambda subject: (subject.finding.path, subject.text),
        anywhere,
    )
    for key in keys:
        fresh, unclaimed = _without_pairs(fresh, unclaimed, key, lambda _new, _old: True)
    fresh, _ = _without_pairs(fresh, unclaimed, lambda each: tuple(_NUMBER.findall(each.text)), _is_reworded)
    return list(dict.fromkeys(subject.finding for subject in fresh))


def fingerprints(findings: Mapping[Finding, Workspace], name_of: Callable[[Path], str]) -> list[str]:
    """Return a name for each finding that is unique, and stays the same when lines shift."""
    seen: Counter[str] = Counter()
    names = []
    for finding, workspace in findings.items():
        parts = (finding.code, name_of(finding.path), _subjects(finding, workspace)[0].text)
        digest = hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:16]
        seen[digest] += 1
        names.append(f"{digest}:{seen[digest]}")
    return names


def _subjects(finding: Finding, workspace: Workspace) -> list[_Subject]:
    if finding.code in _ABOUT_THE_FILE:
        return [_Subject(finding, "")]
    if finding.code is Code.MISSING_FIELD:  # it marks no text, and its message says which field
        return [_Subject(finding, _NUMBER.sub("", finding.message))]
    file, (start, end) = workspace.file(finding.path), finding.span
    lines = file.lines[start.line : end.line + 1] or [""]
    if (
        workspace.set_of(file.path)
        and file.lines[end.line :]
        and finding.span == file.span(start.line, end.line)
    ):
        sections = sections_touching(document_of(file), start.line, end.line)
        items = (item for each in sections for item in items_touching(each.items, start.line, end.line))
        if whole := [item for item in items if start.line <= item.first and item.last <= end.line]:
            return [_Subject(finding, _plain(item.text)) for item in whole]
    marked = "\n".join([*lines[:-1], lines[-1][: end.column]])[start.column :]
    return [_Subject(finding, _plain(marked), _plain(lines[0]))]


def _plain(text: str) -> str:
    """The text without what a formatter changes."""
    return _LIST_MARKER.sub("", " ".join(unicodedata.normalize("NFC", text).split()))


def _without_pairs(
    fresh: Sequence[_Subject],
    old: Sequence[_Subject],
    key: Callable[[_Subject], Hashable],
    is_same: Callable[[str, str], bool],
) -> tuple[list[_Subject], list[_Subject]]:
    """Pair subjects of one rule and key, each at most once. Return the rest of both sides."""
    waiting = defaultdict[Hashable, list[_Subject]](list)
    for subject in old:
        waiting[subject.finding.code, key(subject)].append(subject)
    unpaired = []
    for subject in fresh:
        gravity = _GRAVEST_FIRST.index(subject.finding.severity)
        candidates = waiting[subject.finding.code, key(subject)]
        for index, each in enumerate(candidates):
            if _GRAVEST_FIRST.index(each.finding.severity) <= gravity and is_same(subject.text, each.text):
                del candidates[index]
                break
        else:
            unpaired.append(subject)
    return unpaired, [subject for candidates in waiting.values() for subject in candidates]


def _is_reworded(new: str, old: str) -> bool:
    if new.count(" ") + 1 < _LEAST_WORDS:
        return False
    new, old = new[:_COMPARED_CHARACTERS], old[:_COMPARED_CHARACTERS]
    return bool(difflib.get_close_matches(new, [old], 1, _LEAST_LIKENESS))
