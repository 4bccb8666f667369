"""Choose the section of the destination that a route leads to, and the headings to make below it."""

import unicodedata
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.move.comparison import columns_of
from lsp_server.handoff.move.context.days import heading_day, is_only_date, leading_day, title_day
from lsp_server.handoff.move.context.heading_meaning import (
    HeadingMeanings,
    general_titles,
    is_generic,
    is_log_title,
)
from lsp_server.handoff.move.context.heading_path import PathHeading, path_to, title_key
from lsp_server.handoff.move.extract.moved_item import MovedItem
from lsp_server.handoff.move.route import Route
from lsp_server.language.dates import date_in
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.items import PREAMBLE, PSEUDO, Kind, SectionBody

# How far into a file a remark such as "newest first" is looked for, in characters.
_OPENING_LENGTH = 1000


class TargetSection(NamedTuple):
    section: Section
    """Of the destination."""
    new: tuple[PathHeading, ...] = ()
    """The headings to make below it."""
    matched: tuple[tuple[PathHeading, Section], ...] = ()
    """Headings of the route, each with the same one in the destination."""
    omitted: tuple[PathHeading, ...] = ()
    """Those of the route that are not shown as headings."""


class DestinationOutline:
    """The headings of a destination, as places for new text."""

    def __init__(self, file: File, meanings: HeadingMeanings, writes: Mapping[str, Any]) -> None:
        self.file, self.document, self.today = file, document_of(file), meanings.options.today
        self.meanings, self._writes = meanings, writes
        self._title = title_of(self.document)
        self.root = self._title or _top_of(self.document)
        self._places: dict[tuple[Route, bool], TargetSection] = {}
        self._by_title: dict[str, list[Section]] = {}
        for section in self.document.sections:
            if section.body.title:
                self._by_title.setdefault(title_key(section.body.title), []).append(section)

    def section_for(self, route: Route, moved: MovedItem, columns: tuple[str, ...] = ()) -> TargetSection:
        """The section for an item. A row, which has `columns`, prefers the one table with the same."""
        item = moved.item
        is_dated = bool(route.day and item and (date_in(item.text) or leading_day(item, self.today)))
        if (route, is_dated) not in self._places:
            self._places[route, is_dated] = self._place(route, is_dated)
        place = self._places[route, is_dated]
        with_table = self._tables.get(columns, []) if columns else []
        suitable = [each for each in with_table if not heading_day(each) and self.suits(each, route)]
        is_settled = (place.matched and not place.new) or any(each.is_chosen for each in route.headings)
        if len(suitable) == 1 and not is_settled and (is_dated or not route.day):
            return TargetSection(suitable[0], omitted=route.headings)
        return place

    def suits(self, section: Section, route: Route) -> bool:
        """Whether the section is about the route's subject, and not for finished or dropped text."""
        ours, theirs = self.subjects(section, route)
        return (ours <= theirs or theirs <= ours) and not self._is_closed(section, route)

    def subjects(self, section: Section, route: Route) -> list[set[str]]:
        """The subjects that the route's headings name, and those that the section's do."""
        titles = ([each.title for each in path] for path in (route.headings, path_to(section, self._title)))
        return [
            {title_key(title) for title in path if not date_in(title) and not is_generic(title)}
            for path in titles
        ]

    def path(self, section: Section) -> list[str]:
        """The section's heading path, in a form to compare."""
        return [title_key(each.title) for each in path_to(section, self._title) if each.title]

    @cached_property
    def entries(self) -> list[Section]:
        """The outermost dated sections."""
        dated = (
            each
            for each in self.document.sections
            if each is not self._title and self.day_of(each.body.title)
        )
        return [
            each for each in dated if each.parent is self._title or not heading_day(each.parent, self.today)
        ]

    def day_of(self, title: str) -> date | None:
        return title_day(title, self.today)

    @cached_property
    def declares_newest_first(self) -> bool:
        opening = fold(unicodedata.normalize("NFC", self.file.text[:_OPENING_LENGTH]))
        return any(words("newest-first").within(opening))

    def children_of(self, section: Section) -> list[Section]:
        if section is self.root and not self._title:
            return [each for each in self.document.sections if not each.parent and each.body.level]
        return [each for each in self.document.subtree(section) if each.parent is section]

    def _place(self, route: Route, is_dated: bool) -> TargetSection:
        headings = route.headings
        is_entry = any(each.is_chosen and date_in(each.title) for each in headings)
        if route.day and route.in_folder:
            headings = tuple(each for each in headings if not is_only_date(each.title, route.day))
        elif is_dated and not is_entry and not self.entries and self._flat_log:
            return TargetSection(self._flat_log, omitted=headings)
        elif route.day:
            headings = self._as_entry(route)
        place = self._deepest_match(headings, route)
        new = tuple(
            each for each in place.new if each.is_chosen or not self.meanings.misleads(each.title, route.role)
        )
        place = place._replace(new=new if any(each.title for each in new) else ())
        if place.section is self.root and not place.new:
            place = self._general_place(route)._replace(matched=place.matched)
        if route.day and route.in_folder:
            dates = [(each, self.root) for each in route.headings if each not in headings]
            place = place._replace(matched=(*place.matched, *dates))
        shown = {*place.new, *(heading for heading, _ in place.matched)}
        return place._replace(omitted=tuple(each for each in route.headings if each not in shown))

    def _as_entry(self, route: Route) -> tuple[PathHeading, ...]:
        """The route's headings as a journal has them: the day first, and the rest below it."""
        assert route.day
        headings = [each for each in route.headings if not is_log_title(each.title)]
        # `Dec 8` heads an entry only in a journal that does without years.
        is_yearless = not all(date_in(each.body.title) for each in self.entries)
        dated = (each for each in headings if is_yearless or date_in(each.title))
        own = next((each for each in dated if title_day(each.title, route.day) == route.day), None)
        headings = [each for each in headings if each is not own]
        # Only a real heading can hold real ones.
        if own and own.is_pseudo and headings:
            headings.append(own)
            own = None
        return (own or PathHeading(route.day.isoformat()), *headings)

    def _deepest_match(self, headings: tuple[PathHeading, ...], route: Route) -> TargetSection:
        """The destination's section for the innermost of these headings that it has."""
        for index in reversed(range(len(headings))):
            heading, new = headings[index], headings[index + 1 :]
            named = self._named(heading)
            for section in named:
                can_hold = not new or section.body.level < PSEUDO
                if can_hold and self._fits(section, headings[:index], route, is_only=len(named) == 1):
                    above = path_to(section, None)[:-1]
                    matched = [
                        (each, other.section)
                        for each in headings[:index]
                        for other in above
                        if other.section and other.section in self._named(each)
                    ]
                    return TargetSection(section, new, (*matched, (heading, section)))
        return TargetSection(self.root, headings)

    def _named(self, heading: PathHeading) -> list[Section]:
        """The destination's sections with this title or date, exact spellings first."""
        named = self._by_title.get(title_key(heading.title), []) if heading.title else []
        day = date_in(heading.title)
        if not named and is_only_date(heading.title, day):
            same_day = [each for each in self.entries if self.day_of(each.body.title) == day]
            bare = [each for each in same_day if is_only_date(each.body.title, day)]
            return bare or (same_day if len(same_day) == 1 and not heading.section else [])
        return sorted(named, key=lambda section: section.body.title != heading.title)

    def _fits(self, section: Section, above: Sequence[PathHeading], route: Route, is_only: bool) -> bool:
        """Whether a section of the right title also stands under the right headings.

        `Bugs` under `Billing` is not `Bugs` under `Search`, nor is one day's `Done` another's.
        """
        if section is self._title:
            return not route.day or not any(date_in(each.title) for each in above)
        theirs = [each.section for each in path_to(section, self._title)[:-1] if each.section]
        shared = {other for each in above for other in self._named(each)}
        unshared = [each.body.title for each in theirs if each not in shared]
        skipped = [each.title for each in above if set(self._named(each)).isdisjoint(theirs)]
        if route.day and any(map(self.day_of, skipped)):
            return False
        if any(map(self.day_of, unshared)) and not date_in(section.body.title):
            return False
        if unshared and section.parent and self._is_closed(section.parent, route):
            return False
        subjects = [[t for t in titles if not is_generic(t)] for titles in (unshared, skipped)]
        if section.body.level == PSEUDO:
            return not any(subjects)
        return not subjects[0] or (is_only and not subjects[1])

    def _general_place(self, route: Route) -> TargetSection:
        """A section such as `To do` for text with no heading, which must not fall under the last one."""
        sections = [each for each in self.children_of(self.root) if each.body.level < PSEUDO]
        if not sections or route.in_folder or route.role is Role.STATUS:
            return TargetSection(self.root)
        for name in general_titles(route.role):
            if found := [each for each in sections if title_key(each.body.title) == name]:
                return TargetSection(found[0])
        has_list = any(item.kind is Kind.LIST_ITEM for item in self.root.items)
        if has_list and route.role is not Role.RULES:
            return TargetSection(self.root)
        return TargetSection(self.root, (PathHeading(self._writes["headings"][route.role][0]),))

    def _is_closed(self, section: Section, route: Route) -> bool:
        return any(self.meanings.closes(each.title, route.role) for each in path_to(section, self._title))

    @cached_property
    def _tables(self) -> dict[tuple[str, ...], list[Section]]:
        """The section of each table, by the table's columns."""
        tables: dict[tuple[str, ...], list[Section]] = {}
        for section in self.document.sections:
            for head in (part for part in section.trivia if part.kind is Kind.TABLE_HEAD):
                tables.setdefault(columns_of(head.text.partition("\n")[0]), []).append(section)
        return tables

    @cached_property
    def _flat_log(self) -> Section | None:
        """The section of a journal whose entries are dated items."""
        counts = {
            each: sum(bool(leading_day(item, self.today)) for item in each.items)
            for each in self.document.sections
        }
        best = max(counts, key=counts.__getitem__)
        return best if 2 * counts[best] > len(best.items) else None


def _top_of(document: Document) -> Section:
    """The section before the first heading, even if that is empty."""
    first = document.sections[0]
    return (
        first
        if first.body.level == PREAMBLE
        else Section(SectionBody(PREAMBLE, "", 0, 0, (), ()), first.first, -1, None)
    )
