"""Where a set defines each backlog ID, and where it mentions it."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.text import Position, Span
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.model.item import id_defined_by, read_text
from lsp_server.handoff.model.topics import Topic, topics_of_label
from lsp_server.handoff.pointers.targets import LINES_REMEMBERED, prose_lines
from lsp_server.language.ids import mentions_in, own_id, plain_id
from lsp_server.language.lexicon import pattern
from lsp_server.language.tokens import terms_of
from lsp_server.markdown.document import Document, document_of
from lsp_server.markdown.items import SectionBody

# An ID in an address, or as the text of a link, is some tracker's.
_ELSEWHERE = re.compile(r"\[[^\[\]]{0,200}\]\(\w{2,8}://[^()]{0,500}\)|\b\w{2,8}://\S+|<!--.{0,500}?-->")
_MAY_HOLD_ID = re.compile(r"-\d")
_OPENING = 200
_BARE_ENTRY = 2
"""The most terms in a line that names a task and does not say what it is: the ID and a word for its state."""
_TAG = re.compile(r"[(\[][*`]{0,2}([A-Z][A-Z0-9-]{2,30})[*`]{0,2}[)\]][\s.|*]{0,6}$")


class Uses(NamedTuple):
    """For each ID of a section, as `plain_id` spells it, the first line that uses it in that way."""

    entries: Mapping[str, int]
    """The line opens with the ID, or ends with it in brackets."""
    described: frozenset[str]
    """Those entries that say what the task is, and do not merely point to it."""
    listed: frozenset[str]
    """Those that a line names for their own sake, and not as a condition or a place to look."""
    mentions: Mapping[str, int]
    """Any use."""


class Place(NamedTuple):
    file: File
    span: Span


_NO_USES = Uses({}, frozenset(), frozenset(), {})
_BEST_FIRST = (Role.BACKLOG, Role.STATUS, Role.SESSION, Role.RUNS, Role.INBOX, Role.RULES)


def id_at(file: File, position: Position) -> tuple[str, Span] | None:
    line = file.lines[position.line] if position.line < len(file.lines) else ""
    spans = ((found.id, _span(position.line, found.start, found.end)) for found in mentions_in(line))
    return next(((plain_id(name), span) for name, span in spans if span.holds(position)), None)


def definition_of(workspace: Workspace, homes: HomeSet, backlog_id: str) -> Place | None:
    """Find the ID's entry in the backlog, or else wherever it has been moved to."""
    for path in (path for role in _BEST_FIRST for path in homes.paths(role)):
        file = workspace.file(path)
        for section in document_of(file).sections:
            entries, described, _, _ = uses_in(section.body)
            if backlog_id in (entries if homes.members[path] is Role.BACKLOG else described):
                return next(places_on(file, section.first + entries[backlog_id], backlog_id), None)
    return None


def references_to(workspace: Workspace, homes: HomeSet, backlog_id: str) -> Iterator[Place]:
    for file in map(workspace.file, homes.members):
        for section in document_of(file).sections:
            if backlog_id in uses_in(section.body).mentions:
                for line in range(section.first, min(section.end, len(file.lines))):
                    yield from places_on(file, line, backlog_id)


def places_on(file: File, line: int, backlog_id: str) -> Iterator[Place]:
    for found in mentions_in(file.lines[line]):
        if plain_id(found.id) == backlog_id:
            yield Place(file, _span(line, found.start, found.end))


def id_of_line(line: str) -> str | None:
    """The ID that a task's first line gives it: at its start, after a label, or at its end in brackets."""
    tag = _TAG.search(line[-50:])
    return id_defined_by(line) or own_id(read_text(line).value) or (tag and own_id(tag[1]))


@cached_on
def known_ids(document: Document, role: Role) -> frozenset[str]:
    """The IDs that a file other than a log shows to exist."""
    uses = (uses_in(section.body) for section in document.sections)
    if role in (Role.BACKLOG, Role.STATUS, Role.RULES):
        return frozenset().union(*(each.listed.union(each.entries) for each in uses))
    return frozenset().union(*(each.described for each in uses))


@cached_on
def uses_in(body: SectionBody) -> Uses:
    # From the bottom, so that the first line to use an ID is the one that stays.
    lines = [(number, _uses_on(line)) for number, line in prose_lines(body, _MAY_HOLD_ID)][::-1]
    if not lines:
        return _NO_USES
    return Uses(
        {name: number for number, uses in lines for name in uses.entries},
        frozenset().union(*(uses.described for _, uses in lines)),
        frozenset().union(*(uses.listed for _, uses in lines)),
        {name: number for number, uses in lines for name in uses.mentions},
    )


@lru_cache(maxsize=LINES_REMEMBERED)
def _uses_on(line: str) -> Uses:
    text = _ELSEWHERE.sub(" ", line) if "://" in line or "<!--" in line else line
    found = mentions_in(text)
    if not found:
        return _NO_USES
    # A task that has been started has left the backlog for the mission's line.
    reading, tag = read_text(line), _TAG.search(line[-50:])
    is_mission = bool(reading.label) and Topic.MISSION in topics_of_label(reading.label)
    opening = id_defined_by(line) or (own_id(reading.value) if is_mission else None)
    entry = opening or (tag[1] if tag and tag[1] == found[-1].id else None)
    entries = {plain_id(entry): 0} if entry else {}
    is_pointer, referring = ".md" in line, pattern("dependence", "condition-label", "pointing")
    # A mission needs no word for its state.
    task, bare = (reading.value, 1) if is_mission else (line, _BARE_ENTRY)
    is_described = opening and not is_pointer and len(terms_of(task[:_OPENING])) > bare
    listed = (each for each in found if not referring.search(text[: each.start][-_OPENING:].lower()))
    return Uses(
        entries,
        frozenset(entries if is_described else ()),
        frozenset(() if is_pointer else (plain_id(each.id) for each in listed)),
        {plain_id(each.id): 0 for each in found},
    )


def _span(line: int, start: int, end: int) -> Span:
    return Span(Position(line, start), Position(line, end))
