"""The lines of a file that its tool owns or its project's rules rely on, and which of them can leave."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby
from pathlib import PurePosixPath
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.layout import Layout, Owned
from lsp_server.core.memo import cached_on
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Code, Role
from lsp_server.core.workspace import HomeSet
from lsp_server.handoff.homes.budgets import budget_for
from lsp_server.handoff.homes.mentions import mentions_in
from lsp_server.handoff.model.heading import folded_title, heading_of
from lsp_server.handoff.model.item import Reading, read_item, readings_of
from lsp_server.handoff.model.labels import labelled_in
from lsp_server.handoff.model.outline import enclosing, title_of
from lsp_server.handoff.model.state import CLOSED
from lsp_server.language.dates import WrittenDate
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.items import PSEUDO, Item, Kind, SectionBody
from lsp_server.markdown.ranges import lines_of
from lsp_server.markdown.suppression import is_ignored

_STRUCK = re.compile(r"\W*~~.+~~")


class Ownership(NamedTuple):
    owner: str = ""
    """Who looks for these lines: the name of the layout, as a rule."""
    lines: frozenset[int] = frozenset()
    """All that the tool owns, old entries included. No finding advises changing them."""
    frame: frozenset[int] = frozenset()
    """Of these, the headings and table heads that the tool looks for. They stay even when they are empty."""
    fields: frozenset[int] = frozenset()
    """Likewise the lines that it finds by their labels."""
    old: tuple[range, ...] = ()
    """The lines of each entry that can go to the tool's archive."""
    named: frozenset[int] = frozenset()
    """The lines of the sections that the rules file sends the agent to. Only history leaves them."""


class _OwnedEntry(NamedTuple):
    lines: range
    text: str
    date: WrittenDate | None


def owned_in(file: File, homes: HomeSet) -> Ownership:
    """The lines that a tool owns or the rules rely on. Most files have none."""
    if homes.members[file.path] is Role.RULES and not homes.layouts.get(file.path):
        return _signposts(file, homes)
    found = homes.layouts.get(file.path)
    if found is None or not found.layout.owned:
        is_spoken_of = file.path == homes.session and homes.said_of_session
        return _named_sections(document_of(file), homes.said_of_session) if is_spoken_of else Ownership()
    budget = budget_for(homes, file.path)
    is_over = bool(budget and budget.lines and len(file.lines) > budget.lines)
    return _ownership(document_of(file), found.layout, homes.members[file.path], is_over)


def ensure_stays(file: File, homes: HomeSet, leaving: Iterable[tuple[int, int]]) -> None:
    """Raise `Refusal` if one of these ranges of lines holds a heading or field that the tool looks for."""
    ownership = owned_in(file, homes)
    needed = ownership.frame | ownership.fields
    for first, last in leaving if needed else ():
        if taken := needed.intersection(range(first, last + 1)):
            raise Refusal(
                f"Line {min(taken) + 1} of {file.path.name} must stay: {ownership.owner} looks for it there. "
                "The entries under a heading can leave without it."
            )


@cached_on
def _ownership(document: Document, layout: Layout, role: Role, is_over: bool) -> Ownership:
    kinds = [owned for owned in layout.owned if owned.role is role]
    found: list[Section] = []
    whole: set[Section] = set()
    old: list[range] = []
    for section in (each for each in document.sections if each.body.title and each.body.level > 1):
        owned, is_frame = _claim_on(section.body, layout, role)
        if owned:
            old += () if section in whole else _old_entries(document, section, owned, is_over)
            whole.update(document.subtree(section))
            found.append(section)
        elif is_frame:
            whole.add(section)
            found.append(section)
    fields = _fields(document, whole, {fold(label) for each in kinds for label in each.fields})
    holders = {*found, *(section for section, _ in fields)}
    heads = (part for section in whole for part in section.trivia if part.kind is Kind.TABLE_HEAD)
    frame = {line for section in holders for line in _heading_lines(section)}
    frame.update(line for part in heads for line in lines_of(part))
    field_lines = frozenset(line for _, item in fields for line in lines_of(item))
    lines = {*frame, *field_lines, *(line for section in whole for line in range(section.first, section.end))}
    # A heading or field that the tool may find there keeps an old entry in place, as does a comment.
    fixed = {*field_lines, *(section.first for section in found)}
    old = [
        each
        for each in old
        if fixed.isdisjoint(each) and not is_ignored(document, each[0], Code.MISPLACED_ITEM)
    ]
    frame.difference_update(*old)
    return Ownership(layout.name, frozenset(lines), frozenset(frame), field_lines, tuple(old))


@cached_on
def _claim_on(body: SectionBody, layout: Layout, role: Role) -> tuple[Owned | None, bool]:
    """What the tool keeps under this heading, and whether it looks for the heading alone."""
    kinds = [owned for owned in layout.owned if owned.role is role]
    title = folded_title(heading_of(body).text)
    owned = next((each for each in kinds if _opens_with_any(title, each.headings)), None)
    return owned, any(title == fold(frame) for each in kinds for frame in each.frames)


def _signposts(rules: File, homes: HomeSet) -> Ownership:
    """The items of a rules file that say where a home is. They stay, whatever stands around them."""
    roles = {each.path.name.casefold(): role for role, each in homes.destinations.items()}
    document = document_of(rules)
    lines: set[int] = set()
    for mention in mentions_in(rules):
        if roles.get(PurePosixPath(mention.path).name.casefold()) in mention.vague_roles:
            items = [item for item in document.items_at(mention.line)[:1] if not read_item(item).checkbox]
            lines.update(line for item in items for line in lines_of(item))
    return Ownership("the agent", frozenset(lines))


@cached_on
def _named_sections(document: Document, sentences: tuple[str, ...]) -> Ownership:
    """Those that a sentence such as "Work through the task queue in HANDOFF.md" names."""
    found: dict[str, Section] = {}
    for section in document.sections:
        name = _section_name(section.body)
        if (
            name
            and section is not title_of(document)
            and any(f" {name} " in f" {each} " for each in sentences)
        ):
            found.setdefault(name, section)  # a log may repeat a heading in each entry
    current = [section for section in found.values() if not _is_in_entry(section)]
    frame = frozenset(line for section in current for line in _heading_lines(section))
    named = frozenset(
        line for section in current for line in range(section.first, document.last_line(section) + 1)
    )
    return Ownership("the rules file", frame=frame, named=named)


@cached_on
def _section_name(body: SectionBody) -> str:
    """Its title without a number, and without a remark in brackets."""
    return folded_title(heading_of(body).text.partition("(")[0]) if body.level < PSEUDO else ""


def _is_in_entry(section: Section) -> bool:
    return any(each.parent and heading_of(each.body).is_entry for each in enclosing(section))


def _opens_with_any(title: str, headings: Sequence[str]) -> bool:
    return any(f"{title} ".startswith(f"{fold(heading)} ") for heading in headings)


def _heading_lines(section: Section) -> Iterator[int]:
    """Of the section and of each above it."""
    for each in enclosing(section):
        yield from range(each.first, each.first + each.body.heading_lines)


def _fields(document: Document, owned: set[Section], labels: set[str]) -> list[tuple[Section, Item]]:
    """The first item with each label, looked for first in the tool's own sections."""
    found: dict[str, tuple[Section, Item]] = {}
    for section in sorted(document.sections, key=lambda each: each not in owned) if labels else ():
        for label, line in _folded_labels(section.body):
            items = document.items_at(section.first + line) if label in labels else []
            if items and items[0].kind is not Kind.ROW:
                found.setdefault(label, (section, items[0]))
    return list(found.values())


@cached_on
def _folded_labels(body: SectionBody) -> list[tuple[str, int]]:
    return [(fold(label), line) for label, _, line in labelled_in(body)]


def _old_entries(document: Document, section: Section, owned: Owned, is_over: bool) -> Iterator[range]:
    parts = document.subtree(section)
    if owned.resolved:
        for part in parts:
            pairs = zip(part.items, readings_of(part.body), strict=True)
            yield from (lines_of(item) for item, reading in pairs if _is_resolved(item, reading))
    if owned.keep is not None and is_over:
        subsections = [
            _OwnedEntry(range(part.first, document.last_line(part) + 1), heading.text, heading.date)
            for part in parts
            if part.parent is section and part.body.level < PSEUDO and (heading := heading_of(part.body))
        ]
        own_parts = (
            part
            for part in parts
            if part is section or (part.parent is section and part.body.level == PSEUDO)
        )
        for entries in (subsections, *(each for part in own_parts for each in _series_in(part))):
            yield from (entry.lines for entry in _oldest_first(entries, owned)[: -owned.keep or None])


def _is_resolved(item: Item, reading: Reading) -> bool:
    is_entry = item.kind in (Kind.LIST_ITEM, Kind.ROW)
    return is_entry and (reading.marked in CLOSED or _STRUCK.match(item.text) is not None)


def _series_in(section: Section) -> Iterator[list[_OwnedEntry]]:
    """The entries of each list and table."""
    pairs = zip(section.items, readings_of(section.body), strict=True)
    for _, group in groupby(pairs, key=lambda pair: pair[0].group):
        yield [
            _OwnedEntry(lines_of(item), reading.text, reading.opening_date)
            for item, reading in group
            if item.kind in (Kind.LIST_ITEM, Kind.ROW)
        ]


def _oldest_first(entries: Sequence[_OwnedEntry], owned: Owned) -> list[_OwnedEntry]:
    """Only those whose age can be told: by a date, or by their place if they look as the tool writes them."""
    dated = [(entry.date.up_to(date.max), entry) for entry in entries if entry.date]
    if 2 * len(dated) > len(entries):
        in_order = dated[::-1] if dated[0][0] > dated[-1][0] else dated
        return [entry for _, entry in sorted(in_order, key=lambda pair: pair[0])]
    return [entry for entry in entries if owned.appended and re.match(owned.appended, entry.text)]
