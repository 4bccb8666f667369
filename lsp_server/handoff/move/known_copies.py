"""The chosen items that `duplicate-fact` finds in their destination, in other words.

One whose copy says all of it only leaves its file. One that says more stays, for the user to merge:
a move adds no second copy, and drops no word.
"""

import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Code, Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.facts.fact_index import cases_of
from lsp_server.handoff.facts.wording import MOST_CHARACTERS, Wording, wording_of
from lsp_server.handoff.model.item import read_item
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.model.state import State, marker_length
from lsp_server.handoff.move.comparison import TextBlock, comparable_text
from lsp_server.handoff.move.context.days import heading_day, leading_day
from lsp_server.handoff.move.context.heading_meaning import HeadingMeanings
from lsp_server.handoff.move.context.heading_path import path_to
from lsp_server.handoff.move.context.language import writes_for
from lsp_server.handoff.move.context.parents import context_at
from lsp_server.handoff.move.extract.moved_item import Choice, KnownCopy
from lsp_server.handoff.move.locate.existing_copy import CopyFinder
from lsp_server.handoff.move.locate.section import DestinationOutline, TargetSection
from lsp_server.handoff.move.preconditions import homes_of
from lsp_server.handoff.move.route import Route
from lsp_server.language.dates import date_in, dates_in
from lsp_server.language.tokens import stems
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.links import code_spans, targets_in
from lsp_server.markdown.ranges import items_around, items_touching, items_within, own_part

_Place = tuple[Path, int]
# Code means what the text around it says.
_PROSE = {Kind.LIST_ITEM, Kind.PARAGRAPH, Kind.ROW}


class KnownCopies(NamedTuple):
    """Each by the first line of its item in the source."""

    complete: Mapping[int, KnownCopy]
    """They say all that the item does."""
    partial: Mapping[int, KnownCopy]


def known_copies(workspace: Workspace, source: File, choices: Sequence[Choice]) -> KnownCopies:
    homes = homes_of(workspace, source.path)
    roles = {choice.home for choice in choices if choice.home and not choice.columns}
    # Two roles may share one file.
    files_of = {role: _files_of(homes, role) for role in roles}
    paths = (frozenset().union(*files_of.values()) & homes.paths_held) - {source.path}
    linked = _duplicates(workspace, homes, source.path, paths) if paths else {}
    meanings, title = HeadingMeanings(options_of(workspace, homes)), title_of(document_of(source))
    outline_of = cache(lambda path: DestinationOutline(workspace.file(path), meanings, writes_for(source)))
    complete, partial = {}, {}
    for choice in choices if linked else ():
        for section, item in items_within(source, choice.first, choice.last):
            copies: list[tuple[KnownCopy, Item]] = []
            for path, line in linked.get(item.first, ()):
                if choice.home and path in files_of[choice.home]:
                    route = Route(path, choice.home, "", path_to(section, title))
                    copies += _true_copy(outline_of(path), route, line, section, item)
            if not copies or any(_is_verbatim(source, item, *each) for each in copies if item.children):
                continue  # new children join a verbatim copy
            if full := [copy for copy, other in copies if _says_all(copy, other, item)]:
                complete[item.first] = full[0]
            else:
                partial[item.first] = copies[0][0]
    return KnownCopies(complete, partial)


def without_items(source: File, choices: Sequence[Choice], lines: Collection[int]) -> list[Choice]:
    """The choices, cut around the items that start on these lines and the lead-ins that they need."""
    cut = []
    for choice in choices:
        chosen = list(items_within(source, choice.first, choice.last)) if lines else []
        groups = {item.group for _, item in chosen if item.first in lines}
        staying = [item for section, item in chosen if item.first in lines or _leads(section, item) in groups]
        if len(staying) < len(chosen) or not staying:
            firsts = [choice.first, *(item.last + 1 for item in staying)]
            lasts = [*(item.first - 1 for item in staying), choice.last]
            pieces = zip(firsts, lasts, strict=True)
            cut += [choice._replace(first=first, last=last) for first, last in pieces if first <= last]
    return cut


@cached_on
def _files_of(homes: HomeSet, role: Role) -> frozenset[Path]:
    return frozenset({*homes.paths(role), homes.destinations[role].path})


def _duplicates(
    workspace: Workspace, homes: HomeSet, source: Path, paths: Collection[Path]
) -> dict[int, list[_Place]]:
    """From lines of the source to their copies in these files, whichever of the two is reported."""
    linked: dict[int, list[_Place]] = {}
    for path, cases in cases_of(workspace, homes, Code.DUPLICATE_FACT):
        for case in cases if path == source or path in paths else ():
            entries = (case.here, *case.others)
            theirs = [(each.path, each.first) for each in entries if each.path in paths]
            for ours in (each for each in entries if each.path == source and theirs):
                linked.setdefault(ours.first, []).extend(theirs)
    return linked


def _true_copy(
    outline: DestinationOutline, route: Route, line: int, section: Section, item: Item
) -> Iterator[tuple[KnownCopy, Item]]:
    """The item at that line, unless its surroundings, marks, links or day make it another fact."""
    there = outline.document.section_at(line)
    other = next(reversed(items_around(there, line)), None) if there else None
    if not there or not other or other.first != line or item.introduces or {item.kind, other.kind} - _PROSE:
        return
    block = TextBlock(there, line, own_part(outline.file, other).last, other.kind)
    finder = CopyFinder(outline, route, TargetSection(there))
    is_history = route.role is Role.RUNS
    if (
        finder.is_in_context(block, context_at(section, item.first))
        and outline.suits(there, route)
        and (is_history or _marks_of(other) <= _marks_of(item))
        and not _links_differ(item, other)
        and not (is_history and _is_of_another_day(outline, there, other, section, item))
        and not _is_mostly_new(item, other)
    ):
        yield KnownCopy(outline.file, block._replace(last=other.last)), other


def _is_of_another_day(
    outline: DestinationOutline, there: Section, other: Item, section: Section, item: Item
) -> bool:
    """Each entry of a log tells of its own day, in whatever words."""
    today = outline.today
    ours = leading_day(item, today) or heading_day(section, today)
    theirs = leading_day(other, today) or heading_day(there, today) or date_in(outline.file.path.stem)
    return bool(ours and theirs) and ours != theirs


def _links_differ(item: Item, other: Item) -> bool:
    ours, theirs = ({PurePosixPath(link).name for link in targets_in(each.text)} for each in (item, other))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _is_mostly_new(item: Item, other: Item) -> bool:
    """Whether the two only overlap: each has words of its own, and most of the item's are."""
    ours, theirs = _wording(item).words, _wording(other).words
    return bool(theirs - ours) and 2 * len(ours - theirs) > len(ours)


def _wording(item: Item) -> Wording:
    return wording_of(item.text[marker_length(item.text) :])


def _marks_of(item: Item) -> set[str]:
    """What may say that it is no plain, open statement: its state, a symbol at its start, a question mark."""
    reading = read_item(item)
    line = reading.text.partition("\n")[0] or " "
    symbols = [line[0]] * (unicodedata.category(line[0]) == "So") + ["?"] * line.endswith("?")
    return {reading.marked or State.OPEN, *symbols} - {State.OPEN, State.ACTIVE, State.WAITING}


def _is_verbatim(source: File, item: Item, copy: KnownCopy, other: Item) -> bool:
    """Children aside."""
    texts = {
        comparable_text(file.lines[each.first : own_part(file, each).last + 1], each.kind)
        for file, each in ((source, item), (copy.file, other))
    }
    return len(texts) == 1


def _says_all(copy: KnownCopy, other: Item, item: Item) -> bool:
    """Whether the other has every telling word, date, link and code span of the item."""
    ours, theirs = _wording(item), _wording(other)
    dated = " ".join((copy.file.path.stem, *copy.block.section.titles, other.text))
    days = {each.day for each in dates_in(dated)}
    literals = [
        *(item.text[start:end] for start, end in code_spans(item.text)),
        *(target.lstrip("./") for target in targets_in(item.text)),
    ]
    return (
        len(item.text) <= MOST_CHARACTERS
        and ours.words - stems("doing") <= theirs.words
        and ours.negated == theirs.negated
        and all(each.day in days for each in dates_in(item.text))
        and all(each in other.text for each in literals)
    )


def _leads(section: Section, item: Item) -> int | None:
    """The group that the item introduces."""
    below = items_touching(section.items, item.last + 1, section.end) if item.introduces else ()
    return below[0].group if below else None
