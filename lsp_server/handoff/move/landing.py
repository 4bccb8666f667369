"""Put moved_items into one destination: under the right headings, in its order, and only once."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.text import newline_of
from lsp_server.handoff.move.comparison import Content, said_by, statement_of
from lsp_server.handoff.move.context.days import leading_day
from lsp_server.handoff.move.context.heading_meaning import HeadingMeanings
from lsp_server.handoff.move.context.heading_path import PathHeading
from lsp_server.handoff.move.context.parents import context_at, note_of
from lsp_server.handoff.move.extract import Choice, MovedItem, moved_item, taken_apart
from lsp_server.handoff.move.locate.existing_copy import Search
from lsp_server.handoff.move.locate.line import Branch, Insertions
from lsp_server.handoff.move.locate.section import DestinationOutline
from lsp_server.handoff.move.phrases import phrases_for
from lsp_server.handoff.move.render.list_items import Load, header_of
from lsp_server.handoff.move.route import Route
from lsp_server.language.dates import date_in
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.editing import Spliced, splice
from lsp_server.markdown.items import PSEUDO, Item, Kind
from lsp_server.markdown.lists import marker_of, with_marker
from lsp_server.markdown.ranges import items_around, own_part, tags_opened_by
from lsp_server.markdown.references import LinkRewriter

_ONE_WORD = re.compile(r"[*_`]{0,2}[^\W\d][\w+#]*[*_`:]{0,3}")


class Landing(NamedTuple):
    spliced: Spliced
    spans: Mapping[MovedItem, tuple[int, int]]
    """The first and last line of each item in the result. One that joined its copy is listed by parts."""
    were_there: Collection[MovedItem]
    """The destination said these already."""
    headings: Mapping[Section, int]
    """The line in the result of each source heading that was made or matched."""

    def then(self, edit: Spliced) -> "Landing":
        """The same landing after a further edit of its result."""
        lines = edit.kept
        return Landing(
            self.spliced.then(edit),
            {moved: (lines[first], lines[last]) for moved, (first, last) in self.spans.items()},
            self.were_there,
            {section: lines[line] for section, line in self.headings.items() if line in lines},
        )


def land(
    source: File,
    destination: File,
    routed: Sequence[tuple[MovedItem, Route]],
    meanings: HeadingMeanings,
    vanishing: Collection[Section],
) -> Landing:
    """The words of the `vanishing` headings are kept even where the headings themselves do not fit."""
    links = LinkRewriter(source, destination)
    base = with_title(destination, links.rewritten(routed[0][1].title), newline_of(source.text))
    sorter = _Sorter(DestinationOutline(base, meanings, phrases_for(source)), links, meanings, set(vanishing))
    sorter.sort(routed)
    insertions = Insertions(sorter.outline, links)
    for section, branch in sorter.branches.items():
        insertions.add(section, branch)
    for parent, loads in sorter.children.items():
        insertions.add_children(parent, loads)
    insertions.add_definitions(sorter.source_lines)
    spliced = splice(base, inserted=insertions.pieces(), gaps=insertions.gaps)
    spans = {
        moved: (spliced.kept[copy.first], spliced.kept[copy.last]) for moved, copy in sorter.copies.items()
    }
    for moved, line in spliced.placed.items():
        if isinstance(moved, MovedItem):
            spans[moved] = line, line + len(moved.lines) - 1
    headings = {ours: spliced.kept[theirs.first] for ours, theirs in sorter.matched.items()}
    headings |= {name: line for name, line in spliced.placed.items() if isinstance(name, Section)}
    return Landing(spliced, spans, sorter.copies, headings)


def with_title(destination: File, title: str, newline: str) -> File:
    """A file that is new, or has nothing in it, gets a title."""
    if any(
        section.body.heading_lines or section.items or section.trivia
        for section in document_of(destination).sections
    ):
        return destination
    ending = newline_of(destination.text + " " + newline)
    start = destination.text + ending * (destination.text[-1:] not in ("", "\n", "\r"))
    return File(destination.path, f"{start}# {title}{ending}")


@dataclass
class _Sorter:
    """Sorts moved_items into those that the destination has, and trees of those that it lacks."""

    outline: DestinationOutline
    links: LinkRewriter
    meanings: HeadingMeanings
    unsaid: set[Section]
    branches: dict[Section, Branch] = field(default_factory=dict)
    children: dict[Content, list[Load]] = field(default_factory=dict)
    copies: dict[MovedItem, Content] = field(default_factory=dict)
    matched: dict[Section, Section] = field(default_factory=dict)
    source_lines: list[str] = field(default_factory=list)
    _introduced: set[Choice] = field(default_factory=set)
    """The choices that take a lead-in along."""

    def sort(self, routed: Sequence[tuple[MovedItem, Route]]) -> None:
        tables: dict[tuple[str, ...], list[Section]] = {}
        for section in self.outline.document.sections:
            for head in (part for part in section.trivia if part.kind is Kind.TABLE_HEAD):
                tables.setdefault(header_of(head.text.partition("\n")[0]), []).append(section)
        placed = []
        for moved, route in routed:
            load = self._load(moved)
            table = tables.get(header_of(load.table_head[0]), []) if load.table_head else []
            place = self.outline.place_for(route, moved, table)
            self.matched.update((ours.section, theirs) for ours, theirs in place.matched if ours.section)
            search = Search(self.outline, self.meanings, route, place)
            placed += [(part, search) for part in self._parts(load, search)]
        # A tag or a lead-in that the destination has is still needed by whatever is new beside it.
        moved_items = [load.moved for load, _ in placed if load.moved.item]
        arriving = {moved.choice for moved in moved_items if moved not in self.copies}
        self._introduced = {each.choice for each in moved_items if each.item and _introduces(each.item)}
        for load, search in placed:
            item = load.moved.item
            if item and _introduces(item) and load.moved.choice in arriving:
                self.copies.pop(load.moved, None)
            if load.moved not in self.copies and not self._is_idle_line(load.moved):
                self._file(load, search)

    def _parts(self, load: Load, search: Search) -> Iterator[Load]:
        """The load, or its parts if the destination has the item but not all of its children."""
        moved = load.moved
        if copy := self._copy_of(load, search):
            self.copies[moved] = copy
        elif (parts := taken_apart(self.links.source, moved)) and self._entry_for(parts[0], search):
            for part in parts:
                yield from self._parts(self._load(part), search)
            return
        yield load

    def _copy_of(self, load: Load, search: Search) -> Content | None:
        moved = load.moved
        statement = statement_of(load.lines, moved.kind) if moved.item else ""
        if not moved.item or statement not in said_by(self.outline.file):
            return None
        return search.copy_of(statement, moved.item, context_at(moved.section, moved.first))

    def _entry_for(self, moved: MovedItem, search: Search) -> Content | None:
        """A copy that can take children."""
        copy = self._copy_of(self._load(moved), search)
        return copy if copy and copy.kind is Kind.LIST_ITEM else None

    def _parent_for(self, moved: MovedItem, search: Search) -> Content | None:
        """The destination's copy of the item that holds this one."""
        source = self.links.source
        for item in items_around(moved.section, moved.first)[-2:-1]:
            own = own_part(source, item)
            return self._entry_for(moved_item(source, moved.section, own, moved.choice), search)
        return None

    def _is_idle_line(self, moved: MovedItem) -> bool:
        """A bold line that owns nothing is no heading in the destination, so it is matched as text."""
        line = self.links.source.lines[moved.first]
        is_bold = not moved.item and moved.section.body.level == PSEUDO
        return is_bold and statement_of([line], Kind.PARAGRAPH) in said_by(self.outline.file)

    def _load(self, moved: MovedItem) -> Load:
        item, lines = moved.item, self.links.source.lines
        if not item:
            return Load(moved, ())
        own = list(moved.lines)
        if item.kind is Kind.LIST_ITEM:
            own = with_marker(own, marker_of(own[0])._replace(indent=""))
        head = self._adapted(lines[item.group : item.group + 2]) if item.kind is Kind.ROW else ()
        above = [(part.kind, lines[part.first : part.last + 1]) for part in moved.above]
        return Load(moved, self._adapted(own), head, above)

    def _adapted(self, lines: Sequence[str]) -> list[str]:
        return self.links.rewritten("\n".join(lines)).split("\n")

    def _file(self, load: Load, search: Search) -> None:
        item, place = load.moved.item, search.place
        if item:
            self.source_lines += [*load.moved.lines, item.header]
        if item and (parent := self._parent_for(load.moved, search)):
            self.children.setdefault(parent, []).append(load)
            return
        branch = self.branches.setdefault(place.section, Branch())
        for heading in place.new:
            if heading not in branch.children:
                branch.children[heading] = Branch()
                self.source_lines.append(heading.title)
            branch = branch.children[heading]
        if item:
            day = leading_day(item, self.outline.today) or date_in(item.text)
            branch.loads.append(self._with_context(load, search)._replace(day=day))
        elif origin := self._origin(place.omitted):
            branch.remarks.append(origin)

    def _with_context(self, load: Load, search: Search) -> Load:
        """A parent of one word is made again. A longer one is only noted, or it would be a duplicate."""
        moved, omitted = load.moved, search.place.omitted
        load = load._replace(origin=self._origin(omitted))
        if moved.kind is not Kind.LIST_ITEM:
            return load
        context = context_at(moved.section, moved.first)
        parents = [step for step in search.telling(context.parents) if step not in context.noted]
        lead_in = search.telling([] if moved.choice in self._introduced else [context.lead_in])
        label = ""
        if len(parents) == 1 and not search.route.day and _ONE_WORD.fullmatch(parents[0]):
            label = parents.pop()
        headings = [each.title for each in omitted if not self.meanings.is_generic(each.title)]
        note, inner_note = self._note([*lead_in, *parents]), self._note([*headings, *lead_in, *parents])
        return load._replace(label=label, note=note, inner_note=inner_note)

    def _origin(self, omitted: Sequence[PathHeading]) -> str:
        titles = [
            each.title
            for each in omitted
            if each.title and (each.section in self.unsaid or not self.meanings.is_generic(each.title))
        ]
        self.unsaid.difference_update(each.section for each in omitted)
        return self._note(titles)

    def _note(self, steps: Sequence[str]) -> str:
        return note_of(phrases_for(self.links.source)["from"], steps)


def _introduces(item: Item) -> bool:
    return item.introduces or bool(tags_opened_by(item))
