"""Choose the lines of a destination at which new items, headings and definitions go in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby

from lsp_server.handoff.move.comparison import Content
from lsp_server.handoff.move.context.days import is_newest_first, leading_day, place_among
from lsp_server.handoff.move.context.heading_path import DEEPEST, PathHeading, at_level
from lsp_server.handoff.move.extract import MovedItem, suppressions_above
from lsp_server.handoff.move.locate.section import DestinationOutline
from lsp_server.handoff.move.locate.section_end import end_of, end_of_own_text
from lsp_server.handoff.move.render.list_items import (
    ListStyle,
    Load,
    header_of,
    nested_pieces,
    pieces_of,
    style_of_file,
    style_of_list,
)
from lsp_server.markdown.document import Section
from lsp_server.markdown.editing import Gap, InsertedLines
from lsp_server.markdown.items import PSEUDO, Item, Kind
from lsp_server.markdown.ranges import items_around
from lsp_server.markdown.references import LinkRewriter
from lsp_server.markdown.shapes import Shape, block_shapes, closer_of, shapes_of

_RULE = InsertedLines(["---"], [Shape(Kind.RULE)])


@dataclass
class Branch:
    """What goes under one heading."""

    loads: list[Load] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    children: dict[PathHeading, "Branch"] = field(default_factory=dict)


class Insertions:
    def __init__(self, outline: DestinationOutline, links: LinkRewriter) -> None:
        self._outline, self._links = outline, links
        self._file, self._document = outline.file, outline.document
        self._style = style_of_file(outline.file)
        self._found: list[tuple[tuple[int, int], Sequence[InsertedLines]]] = []
        self.gaps: dict[int, Gap] = {}

    def add(self, section: Section, branch: Branch) -> None:
        self._add_loads(section, branch.loads)
        self._put(end_of(self._file, [section]), section, _remarks(branch))
        inner = self._outline.children_of(section)
        bold = [(heading, child) for heading, child in branch.children.items() if heading.is_pseudo]
        real = [(heading, child) for heading, child in branch.children.items() if not heading.is_pseudo]
        own = [section, *(each for each in inner if each.body.level == PSEUDO)]
        self._add_headings(section, bold, own[1:], end_of(self._file, own))
        siblings = [each for each in inner if each.body.level < PSEUDO]
        if section is self._outline.root and all(self._outline.day_of(heading.title) for heading, _ in real):
            siblings = [each for each in self._outline.entries if each.body.level < PSEUDO] or siblings
        whole = [*own, *(self._document.subtree(siblings[-1]) if siblings else ())]
        self._add_headings(section, real, siblings, end_of(self._file, whole))

    def add_children(self, parent: Content, loads: Sequence[Load]) -> None:
        around = items_around(parent.section, parent.first)
        item, depth = around[-1], len(around)
        siblings = item.children
        style = style_of_list(self._file, siblings, len(siblings)) if siblings else None
        pieces = list(nested_pieces(loads, self._file.lines[item.first], depth, style))
        line = (siblings[-1] if siblings else item).last + 1
        self._found.append(((line, -len(self._document.sections) - depth), pieces))

    def add_definitions(self, source_lines: Iterable[str]) -> None:
        texts = [text.split("\n") for _, text in self._links.definitions_for(source_lines)]
        end = max(line for line, text in enumerate(self._file.lines) if text.strip()) + 1
        last = shapes_of(self._file)[end - 1]
        is_tight = last == Shape(Kind.DEFINITION) and all(line < end for (line, _), _ in self._found)
        for lines in texts:
            shapes = block_shapes(Shape(Kind.DEFINITION), len(lines))
            self._found.append(
                ((end, 1), [InsertedLines(lines, shapes, Gap.NONE if is_tight else Gap.BLANK)])
            )
            is_tight = len(lines) == 1

    def pieces(self) -> Mapping[int, Sequence[InsertedLines]]:
        by_line: dict[int, list[InsertedLines]] = {}
        for (line, _), pieces in sorted(self._found, key=lambda found: found[0]):
            by_line.setdefault(line, []).extend(pieces)
        for last in self._document.items[-1:]:
            closer = closer_of(self._file.lines[last.first : last.last + 1], last.kind)
            if closer and last.last + 1 in by_line:
                by_line[last.last + 1].insert(0, InsertedLines(closer, [None], Gap.NONE))
        return by_line

    def _put(
        self, line: int, section: Section, pieces: Iterable[InsertedLines], below: Gap = Gap.BLANK
    ) -> None:
        # Where a section ends together with its parent, the section's own text comes first.
        if found := list(pieces):
            self._found.append(((line, -section.index), found))
            self.gaps[line] = max(below, self.gaps.get(line, Gap.NONE))

    def _add_loads(self, section: Section, loads: Sequence[Load]) -> None:
        groups = [list(group) for _, group in groupby(section.items, key=lambda item: item.group)]
        tables = {header_of(group[0].header): group for group in groups if group[0].kind is Kind.ROW}
        end = end_of_own_text(self._file, section)
        lists = [group for group in groups if group[0].kind is Kind.LIST_ITEM and group[0].first < end]
        rest: list[Load] = []
        for header, run in groupby(loads, key=_header):
            if header not in tables:
                rest += run
                continue
            # A comment would end the table, so any that come along stand below it.
            rows = list(run)
            self._join(section, tables[header], [row._replace(origin="", above=()) for row in rows])
            origins = dict.fromkeys(row.origin for row in rows if row.origin and not row.moved.choice.by_hand)
            comments = [lines for row in rows for kind, lines in row.above if kind is Kind.COMMENT]
            self._put(end, section, map(_comment, [*([each] for each in origins), *comments]))
        rest = _lists_first(rest) if lists else rest
        if rest and lists and _joins(section, groups, lists[-1], rest, end):
            self._join(section, lists[-1], rest)
        else:
            self._put(end, section, pieces_of(rest, self._style))

    def _join(self, section: Section, group: Sequence[Item], loads: Sequence[Load]) -> None:
        """Add to a list or table, by date if it is in order of date."""
        days = [leading_day(item, self._outline.today) for item in group]
        newest_first = is_newest_first(days, self._outline.declares_newest_first)
        fits = all(load.moved.kind is group[0].kind for load in loads)
        spots: dict[int, list[Load]] = {}
        if fits and 2 * sum(map(bool, days)) > len(days):
            for day, of_day in groupby(sorted(loads, key=_day_of, reverse=newest_first), key=_day_of):
                spots.setdefault(place_among(days, day, newest_first), []).extend(of_day)
        else:
            spots[len(group)] = list(loads)
        for index, together in spots.items():
            style = (
                style_of_list(self._file, group, index) if group[0].kind is Kind.LIST_ITEM else ListStyle()
            )
            pieces = list(pieces_of(together, self._style, style))
            if index == len(group):
                self._put(group[-1].last + 1, section, pieces, Gap.NONE if fits else Gap.BLANK)
            else:
                pieces[0] = pieces[0]._replace(gap=Gap.NONE)
                line = self._start_of(group[index].first)
                self._put(line, section, pieces, Gap.BLANK if style.is_loose else Gap.NONE)

    def _add_headings(
        self,
        parent: Section,
        new: Sequence[tuple[PathHeading, Branch]],
        siblings: Sequence[Section],
        end: int,
    ) -> None:
        day_of = self._outline.day_of
        days = [day_of(each.body.title) for each in siblings]
        newest_first = is_newest_first(days, self._outline.declares_newest_first)
        # Entries that come with their headings into a file with no order keep the order that they had.
        needs_order = any(days) or newest_first or any(not heading.section for heading, _ in new)
        if needs_order and all(day_of(heading.title) for heading, _ in new):
            new = sorted(new, key=lambda pair: day_of(pair[0].title) or date.max, reverse=newest_first)
        last_dated = max((index for index, day in enumerate(days) if day), default=len(days) - 1)
        is_ruled = len(siblings) > 1 and self._ends_with_rule(siblings[-2])
        has_bold_above = any(each.body.level == PSEUDO for each in siblings)
        for heading, branch in new:
            day = day_of(heading.title)
            index = min(place_among(days, day, newest_first), last_dated + 1) if day else len(siblings)
            neighbour = siblings[min(index, len(siblings) - 1)] if siblings else None
            level = neighbour.body.level if neighbour else self._level_below(parent)
            pieces = list(self._section(heading, branch, level, has_bold_above))
            has_bold_above = heading.is_pseudo
            if index < len(siblings):
                line = self._start_of(siblings[index].first)
                self._put(line, parent, [*pieces, *[_RULE] * is_ruled])
            else:
                self._put(end, parent, [*[_RULE] * is_ruled, *pieces])

    def _section(
        self, heading: PathHeading, branch: Branch, level: int, below_bold: bool
    ) -> Iterator[InsertedLines]:
        if heading.title:
            yield from self._heading(heading, level)
        elif below_bold:
            yield _RULE  # it ends what the bold line owns, as it did in the source
        for index, piece in enumerate(pieces_of(branch.loads, self._style)):
            yield piece._replace(gap=Gap.NONE) if not index and _hugs(heading, piece) else piece
        yield from _remarks(branch)
        # A bold line that came after a real heading would belong to it.
        children = sorted(branch.children.items(), key=lambda pair: not pair[0].is_pseudo)
        inner = [each.section for each, _ in children if each.section and not each.is_pseudo]
        is_even = all(each.parent is heading.section for each in inner)
        for index, (child, its_branch) in enumerate(children):
            old, older = child.section, heading.section
            step = old.body.level - older.body.level if old and older and is_even else 1
            yield from self._section(child, its_branch, min(level + step, DEEPEST), below_bold=index > 0)

    def _heading(self, heading: PathHeading, level: int) -> Iterator[InsertedLines]:
        section, source = heading.section, self._links.source
        if not section:
            yield InsertedLines([f"{'#' * level} {heading.title}"], [Shape(None, level)])
            return
        comments = [source.lines[line] for line in suppressions_above(source, section.first)]
        if comments:
            yield InsertedLines(comments, [Shape(Kind.COMMENT)] * len(comments))
        old = source.lines[section.first : section.first + section.body.heading_lines]
        lines = self._links.rewritten("\n".join(old)).split("\n")
        if heading.is_pseudo:
            yield InsertedLines(lines, [Shape(Kind.PARAGRAPH)], name=section)
        else:
            lines = at_level(lines, section.body.level, level)
            gap = Gap.NONE if comments else Gap.BLANK
            yield InsertedLines(lines, block_shapes(Shape(None, level), len(lines)), gap, section)

    def _level_below(self, parent: Section) -> int:
        return min(parent.body.level + 1, DEEPEST) if 0 < parent.body.level < PSEUDO else 2

    def _start_of(self, line: int) -> int:
        return min(suppressions_above(self._file, line), default=line)

    def _ends_with_rule(self, section: Section) -> bool:
        last = self._document.subtree(section)[-1]
        rules = [part for part in last.trivia if part.kind is Kind.RULE]
        return (
            section.body.level < PSEUDO
            and bool(rules)
            and rules[-1].first > self._document.last_line(section)
        )


def _joins(
    section: Section, groups: Sequence[Sequence[Item]], group: Sequence[Item], loads: Sequence[Load], end: int
) -> bool:
    """Whether the loads continue the section's last list, rather than stand at the section's end."""
    are_items = [load.moved.kind is Kind.LIST_ITEM for load in loads]
    if group[-1].last + 1 == end:
        return are_items[0]
    # Not the list of a lead-in, nor one that is folded away or that a tool writes between its comments.
    index = groups.index(group)
    below = (part for part in (*section.items, *section.trivia) if part.first > group[-1].last)
    is_enclosed = any(part.kind in (Kind.COMMENT, Kind.HTML) for part in below)
    return all(are_items) and not is_enclosed and not (index and groups[index - 1][-1].introduces)


def _lists_first(loads: Sequence[Load]) -> list[Load]:
    """So that prose from one section does not part a list from the items that another adds to it."""
    runs = [list(run) for _, run in groupby(loads, key=lambda load: load.moved.section)]
    runs.sort(key=lambda run: [run[end].moved.kind is not Kind.LIST_ITEM for end in (0, -1)])
    return [load for run in runs for load in run]


def _hugs(heading: PathHeading, piece: InsertedLines) -> bool:
    """A list that stood right below its bold line does so again."""
    moved, section = piece.name, heading.section
    is_item = isinstance(moved, MovedItem) and moved.kind is Kind.LIST_ITEM
    return bool(
        is_item and section and heading.is_pseudo and heading.title and section.body.items[0].first == 1
    )


def _header(load: Load) -> tuple[str, ...]:
    return header_of(load.table_head[0]) if load.table_head else ()


def _remarks(branch: Branch) -> list[InsertedLines]:
    return [_comment([remark]) for remark in branch.remarks]


def _comment(lines: Sequence[str]) -> InsertedLines:
    return InsertedLines(lines, block_shapes(Shape(Kind.COMMENT), len(lines)))


def _day_of(load: Load) -> date:
    """What has no date is taken to be new."""
    return load.day or date.max
