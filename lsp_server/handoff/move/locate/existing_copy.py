"""Whether a destination already says something. In doubt it does not: a duplicate is better than a loss."""

from collections.abc import Iterable
from dataclasses import dataclass

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.move.comparison import Content, is_telling, said_by
from lsp_server.handoff.move.context.days import heading_day
from lsp_server.handoff.move.context.heading_meaning import HeadingMeanings, is_dropped
from lsp_server.handoff.move.context.parents import Context, context_at, words_of
from lsp_server.handoff.move.locate.section import DestinationOutline, Place
from lsp_server.handoff.move.phrases import plain
from lsp_server.handoff.move.render.list_items import header_of
from lsp_server.handoff.move.route import Route, is_only_date
from lsp_server.handoff.placement.wording import is_placeholder
from lsp_server.language.dates import date_in
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.ranges import items_around


@dataclass
class Search:
    """For the copies of what is on its way to one place."""

    outline: DestinationOutline
    meanings: HeadingMeanings
    route: Route
    place: Place

    def copy_of(self, statement: str, item: Item, context: Context) -> Content | None:
        """Where the destination says this, about the same subject and day, and has not given it up."""
        outline, route, place = self.outline, self.route, self.place
        found = said_by(outline.file).get(statement, ())
        copies = [copy for copy in found if self._is_in_context(copy, context)]
        if not copies:
            return None
        wanted = [*outline.path(place.section), *(plain(each.title) for each in place.new if each.title)]
        is_loose = len(place.omitted) == len(route.headings)
        for copy in copies:
            if outline.path(copy.section) == wanted or (is_loose and copy.section is outline.root):
                return copy
        if not is_telling(statement, item):
            # A few words mean the same in two places only if no heading says what they are about.
            is_task = route.role is Role.BACKLOG and item.kind is Kind.LIST_ITEM
            if not is_task or is_placeholder(statement):
                return None
            copies = [copy for copy in copies if not any(outline.subjects(copy.section, route))]
        return next((copy for copy in copies if self._means_the_same(copy, statement)), None)

    def telling(self, steps: Iterable[str]) -> list[str]:
        """Without `Later:`, or the day that the text is filed under."""
        return [
            step
            for step in steps
            if not self.meanings.is_generic(step) and not is_only_date(step, self.route.day)
        ]

    def _is_in_context(self, copy: Content, ours: Context) -> bool:
        theirs = context_at(copy.section, copy.first)
        if header_of(ours.header) != header_of(theirs.header) or self._is_given_up(copy, theirs, ours):
            return False
        our_parents, their_parents, our_lead_in, their_lead_in = (
            list(map(plain, self.telling(steps)))
            for steps in (ours.parents, theirs.parents, [ours.lead_in], [theirs.lead_in])
        )
        if our_lead_in and their_lead_in and our_lead_in[0] not in (*their_lead_in, *their_parents):
            return False
        # What is a parent in one file may be a heading or a lead-in in the other.
        outer = {*our_lead_in, *their_lead_in, *self.outline.path(copy.section)}
        outer.update(plain(each.title) for each in self.route.headings)
        chains = [[step for step in chain if step not in outer] for chain in (our_parents, their_parents)]
        return chains[0] == chains[1]

    def _is_given_up(self, copy: Content, theirs: Context, ours: Context) -> bool:
        """By the words above it, or by a remark that it has gained."""
        shared = {*ours.parents, ours.lead_in, *(each.title for each in self.route.headings)}
        above = (each for each in (*theirs.parents, theirs.lead_in) if each not in shared)
        children = (child for item in items_around(copy.section, copy.first)[-1:] for child in item.children)
        return any(self.meanings.closes(each, self.route.role) for each in above) or any(
            is_dropped(words_of(child)) for child in children if child.first > copy.last
        )

    def _means_the_same(self, copy: Content, statement: str) -> bool:
        route = self.route
        is_same_day = (
            not route.day
            or route.in_folder
            or heading_day(copy.section, self.outline.today) in (None, route.day)
        )
        return (is_same_day or bool(date_in(statement))) and self.outline.suits(copy.section, route)
