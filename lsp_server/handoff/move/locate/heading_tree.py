"""Sort the items for one destination into those that it has, and trees of headings for the rest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from lsp_server.handoff.move.comparison import TextBlock, blocks_by_text, columns_of, comparable_text
from lsp_server.handoff.move.context.days import leading_day
from lsp_server.handoff.move.context.heading_meaning import is_generic
from lsp_server.handoff.move.context.heading_path import PathHeading
from lsp_server.handoff.move.context.parents import context_at, words_of
from lsp_server.handoff.move.extract.moved_item import Choice, MovedItem, moved_item, split_from_children
from lsp_server.handoff.move.locate.existing_copy import CopyFinder
from lsp_server.handoff.move.locate.section import DestinationOutline
from lsp_server.handoff.move.route import Route
from lsp_server.language.dates import date_in
from lsp_server.markdown.document import Section
from lsp_server.markdown.items import PSEUDO, Item, Kind
from lsp_server.markdown.ranges import items_around, own_part, tags_opened_by
from lsp_server.markdown.references import LinkRewriter

_ONE_WORD = re.compile(r"[*_`]{0,2}[^\W\d][\w+#]*[*_`:]{0,3}")


class LocatedItem(NamedTuple):
    """An item that its destination lacks, with the context that its new place does not show."""

    moved: MovedItem
    columns: tuple[str, ...] = ()
    """For a row, those of its table."""
    day: date | None = None
    lost_headings: tuple[str, ...] = ()
    """With its lead-in, to be noted in a comment above it."""
    lost_parents: tuple[str, ...] = ()
    """To be noted inside it."""
    lost_context: tuple[str, ...] = ()
    """Noted inside it instead of both, if it joins a list, which a comment above it would end."""
    new_parent: str = ""
    """The words of a parent item to make for it."""


@dataclass
class Branch:
    """What goes under one heading."""

    items: list[LocatedItem] = field(default_factory=list)
    lost_headings: list[tuple[str, ...]] = field(default_factory=list)
    """The paths of moved headings that own nothing and are not made."""
    children: dict[PathHeading, "Branch"] = field(default_factory=dict)
    lead_ins: set[tuple[Section, str]] = field(default_factory=set)
    """Those among its items, each with its section in the source."""


@dataclass
class HeadingTree:
    outline: DestinationOutline
    links: LinkRewriter
    unrecorded: set[Section]
    """Headings that leave the source and are recorded nowhere yet. Even a generic one is then noted."""
    branches: dict[Section, Branch] = field(default_factory=dict)
    """By the destination's section that they go in."""
    children: dict[TextBlock, list[LocatedItem]] = field(default_factory=dict)
    """Nested items, by the destination's copy of their parent."""
    copies: dict[MovedItem, TextBlock] = field(default_factory=dict)
    """The items that the destination has already."""
    matched: dict[Section, Section] = field(default_factory=dict)
    """From headings of the source to the same ones in the destination."""
    source_lines: list[str] = field(default_factory=list)
    """All that arrives, as the source spells it."""
    _with_lead_in: set[Choice] = field(default_factory=set)

    def add(self, routed: Sequence[tuple[MovedItem, Route]]) -> None:
        placed = []
        for moved, route in routed:
            target = self.outline.section_for(route, moved, self._columns(moved))
            self.matched.update((ours.section, theirs) for ours, theirs in target.matched if ours.section)
            finder = CopyFinder(self.outline, route, target)
            placed += [(part, finder) for part in self._parts(moved, finder)]
        # A tag or a lead-in that the destination has is still needed by whatever is new beside it.
        arriving = {moved.choice for moved, _ in placed if moved.item and moved not in self.copies}
        self._with_lead_in = {moved.choice for moved, _ in placed if _introduces(moved.item)}
        for moved, finder in placed:
            if _introduces(moved.item) and moved.choice in arriving:
                self.copies.pop(moved, None)
            if moved not in self.copies and not self._is_known_bold_line(moved):
                self._attach(moved, finder)

    def _columns(self, moved: MovedItem) -> tuple[str, ...]:
        head = moved.table_head_with(self.links)
        return columns_of(head[0]) if head else ()

    def _parts(self, moved: MovedItem, finder: CopyFinder) -> Iterator[MovedItem]:
        """The item, or its parts if the destination has it but not all of its children. Records copies."""
        if copy := self._copy_of(moved, finder):
            self.copies[moved] = copy
        elif (parts := split_from_children(self.links.source, moved)) and self._listed_copy(parts[0], finder):
            for part in parts:
                yield from self._parts(part, finder)
            return
        yield moved

    def _copy_of(self, moved: MovedItem, finder: CopyFinder) -> TextBlock | None:
        if moved.copy:
            return moved.copy.block
        if not moved.item:
            return None
        text = comparable_text(moved.lines_with(self.links), moved.kind)
        if text not in blocks_by_text(self.outline.file):
            return None
        return finder.copy_of(text, moved.item, context_at(moved.section, moved.first))

    def _listed_copy(self, moved: MovedItem, finder: CopyFinder) -> TextBlock | None:
        """A copy that is a list item, and so can take children."""
        copy = self._copy_of(moved, finder)
        return copy if copy and copy.kind is Kind.LIST_ITEM else None

    def _copy_of_parent(self, moved: MovedItem, finder: CopyFinder) -> TextBlock | None:
        source = self.links.source
        for item in items_around(moved.section, moved.first)[-2:-1]:
            return self._listed_copy(
                moved_item(source, moved.section, own_part(source, item), moved.choice), finder
            )
        return None

    def _is_known_bold_line(self, moved: MovedItem) -> bool:
        """A bold line that owns nothing is no heading in the destination, so it is matched as text."""
        line = self.links.source.lines[moved.first]
        is_bold = not moved.item and moved.section.body.level == PSEUDO
        return is_bold and comparable_text([line], Kind.PARAGRAPH) in blocks_by_text(self.outline.file)

    def _attach(self, moved: MovedItem, finder: CopyFinder) -> None:
        item, target = moved.item, finder.target
        if item:
            self.source_lines += [*moved.lines, item.header]
        if item and (parent := self._copy_of_parent(moved, finder)):
            self.children.setdefault(parent, []).append(LocatedItem(moved))
            return
        branch = self.branches.setdefault(target.section, Branch())
        for heading in target.new:
            if heading not in branch.children:
                branch.children[heading] = Branch()
                self.source_lines.append(heading.title)
            branch = branch.children[heading]
        lost_headings = self._worth_noting(target.omitted)
        if item:
            day = leading_day(item, self.outline.today) or date_in(item.text)
            located = LocatedItem(moved, self._columns(moved), day, lost_headings)
            branch.items.append(self._with_context(located, finder, branch))
            if item.introduces:
                branch.lead_ins.add((moved.section, words_of(item)))
        elif lost_headings:
            branch.lost_headings.append(lost_headings)

    def _with_context(self, located: LocatedItem, finder: CopyFinder, branch: Branch) -> LocatedItem:
        """A parent of one word is made again. A longer one is only noted, or it would be a duplicate."""
        moved = located.moved
        context = context_at(moved.section, moved.first)
        is_introduced = (
            moved.choice in self._with_lead_in or (moved.section, context.lead_in) in branch.lead_ins
        )
        lead_in = finder.specific([] if is_introduced else [context.lead_in])
        located = located._replace(lost_headings=(*located.lost_headings, *lead_in))
        if moved.kind is not Kind.LIST_ITEM:
            return located
        parents = [step for step in finder.specific(context.parents) if step not in context.noted]
        new_parent = ""
        if len(parents) == 1 and not finder.route.day and _ONE_WORD.fullmatch(parents[0]):
            new_parent = parents.pop()
        titles = (each.title for each in finder.target.omitted)
        headings = [title for title in titles if not is_generic(title)]
        return located._replace(
            new_parent=new_parent, lost_parents=tuple(parents), lost_context=(*headings, *lead_in, *parents)
        )

    def _worth_noting(self, omitted: Sequence[PathHeading]) -> tuple[str, ...]:
        """The omitted titles that name a subject, or that would otherwise be in no file."""
        titles = tuple(
            each.title
            for each in omitted
            if each.title and (each.section in self.unrecorded or not is_generic(each.title))
        )
        self.unrecorded.difference_update(each.section for each in omitted)
        return titles


def _introduces(item: Item | None) -> bool:
    return item is not None and (item.introduces or bool(tags_opened_by(item)))
