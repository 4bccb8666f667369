"""Find an item's copy in the destination. In doubt there is none: a duplicate is better than a loss."""

from collections.abc import Iterable
from dataclasses import dataclass

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.item import is_placeholder
from lsp_server.handoff.move.comparison import TextBlock, blocks_by_text, columns_of, is_distinctive
from lsp_server.handoff.move.context.days import heading_day, is_only_date
from lsp_server.handoff.move.context.heading_meaning import is_generic, is_given_up
from lsp_server.handoff.move.context.heading_path import title_key
from lsp_server.handoff.move.context.parents import ParentContext, context_at, words_of
from lsp_server.handoff.move.locate.section import DestinationOutline, TargetSection
from lsp_server.handoff.move.route import Route
from lsp_server.language.dates import date_in
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.ranges import items_around


@dataclass
class CopyFinder:
    """Finds copies of the items that one route takes to one section."""

    outline: DestinationOutline
    route: Route
    target: TargetSection

    def copy_of(self, text: str, item: Item, context: ParentContext) -> TextBlock | None:
        """The destination's block with this text, if it is about the same subject and day and not dropped."""
        outline, route, target = self.outline, self.route, self.target
        found = blocks_by_text(outline.file).get(text, ())
        copies = [copy for copy in found if self.is_in_context(copy, context)]
        if not copies:
            return None
        wanted = [
            *outline.path(target.section),
            *(title_key(each.title) for each in target.new if each.title),
        ]
        is_loose = len(target.omitted) == len(route.headings)
        for copy in copies:
            if outline.path(copy.section) == wanted or (is_loose and copy.section is outline.root):
                return copy
        if not is_distinctive(text, item):
            # A few words mean the same in two places only if no heading says what they are about.
            is_task = route.role is Role.BACKLOG and item.kind is Kind.LIST_ITEM
            if not is_task or is_placeholder(text):
                return None
            copies = [copy for copy in copies if not any(outline.subjects(copy.section, route))]
        return next((copy for copy in copies if self._means_the_same(copy, text)), None)

    def specific(self, steps: Iterable[str]) -> list[str]:
        """The parents or lead-ins that name a subject: not `Later:`, nor the route's own day."""
        return [step for step in steps if not is_generic(step) and not is_only_date(step, self.route.day)]

    def is_in_context(self, copy: TextBlock, ours: ParentContext) -> bool:
        """Whether the copy has the same table header, lead-in and parents as the moved item."""
        theirs = context_at(copy.section, copy.first)
        if columns_of(ours.header) != columns_of(theirs.header) or self._is_closed(copy, theirs, ours):
            return False
        our_parents, their_parents, our_lead_in, their_lead_in = (
            list(map(title_key, self.specific(steps)))
            for steps in (ours.parents, theirs.parents, [ours.lead_in], [theirs.lead_in])
        )
        if our_lead_in and their_lead_in and our_lead_in[0] not in (*their_lead_in, *their_parents):
            return False
        # What is a parent in one file may be a heading or a lead-in in the other.
        outer = {*our_lead_in, *their_lead_in, *self.outline.path(copy.section)}
        outer.update(title_key(each.title) for each in self.route.headings)
        chains = [[step for step in chain if step not in outer] for chain in (our_parents, their_parents)]
        return chains[0] == chains[1]

    def _is_closed(self, copy: TextBlock, theirs: ParentContext, ours: ParentContext) -> bool:
        """Whether the words above the copy, or a child that it has gained, mark it as closed."""
        shared = {*ours.parents, ours.lead_in, *(each.title for each in self.route.headings)}
        above = (each for each in (*theirs.parents, theirs.lead_in) if each not in shared)
        children = (child for item in items_around(copy.section, copy.first)[-1:] for child in item.children)
        return any(self.outline.meanings.closes(each, self.route.role) for each in above) or any(
            is_given_up(words_of(child)) for child in children if child.first > copy.last
        )

    def _means_the_same(self, copy: TextBlock, text: str) -> bool:
        route = self.route
        is_same_day = (
            not route.day
            or route.in_folder
            or heading_day(copy.section, self.outline.today) in (None, route.day)
        )
        return (is_same_day or bool(date_in(text))) and self.outline.suits(copy.section, route)
