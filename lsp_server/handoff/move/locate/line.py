"""Choose the lines of a destination at which new items, headings and definitions go in."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.handoff.move.comparison import TextBlock, columns_of
from lsp_server.handoff.move.context.days import is_newest_first, leading_day, place_among
from lsp_server.handoff.move.context.heading_path import DEEPEST, PathHeading
from lsp_server.handoff.move.extract.remainder import suppressions_above
from lsp_server.handoff.move.locate.heading_tree import Branch, HeadingTree, LocatedItem
from lsp_server.handoff.move.locate.section import DestinationOutline
from lsp_server.handoff.move.locate.section_end import end_of, end_of_own_text
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.items import PSEUDO, Item, Kind
from lsp_server.markdown.ranges import items_around


class NewItems(NamedTuple):
    """Items that stand by themselves."""

    items: Sequence[LocatedItem]


class JoiningItems(NamedTuple):
    """Items that join a list or table, before its item with that index or at its end."""

    items: Sequence[LocatedItem]
    group: Sequence[Item]
    before: int


class NewChildren(NamedTuple):
    items: Sequence[LocatedItem]
    parent: Item
    depth: int


class NewSection(NamedTuple):
    heading: PathHeading
    branch: Branch
    level: int
    follows_bold_line: bool
    rule_above: bool
    rule_below: bool


class Comments(NamedTuple):
    lost_headings: Sequence[tuple[str, ...]]
    """Heading paths, to be noted."""
    of_source: Sequence[Item] = ()


class Definitions(NamedTuple):
    """The link and footnote definitions that these lines of the source need."""

    source_lines: Sequence[str]
    follows_new_text: bool


class Insertion(NamedTuple):
    line: int
    """The content goes in above it."""
    rank: int
    """Orders the insertions at one line: the innermost first, as it ends before what holds it."""
    content: NewItems | JoiningItems | NewChildren | NewSection | Comments | Definitions


def insertions_for(tree: HeadingTree) -> list[Insertion]:
    """Everything that the tree adds to its destination, each part at its line."""
    outline = tree.outline
    found = [
        each for section, branch in tree.branches.items() for each in _in_section(outline, section, branch)
    ]
    found += [_under_parent(outline.document, parent, items) for parent, items in tree.children.items()]
    end = max(line for line, text in enumerate(outline.file.lines) if text.strip()) + 1
    return [
        *found,
        Insertion(end, 1, Definitions(tree.source_lines, any(each.line >= end for each in found))),
    ]


def _in_section(outline: DestinationOutline, section: Section, branch: Branch) -> Iterator[Insertion]:
    file = outline.file
    yield from _items(outline, section, branch.items)
    if branch.lost_headings:
        yield Insertion(end_of(file, [section]), -section.index, Comments(branch.lost_headings))
    inner = outline.children_of(section)
    bold = [(heading, child) for heading, child in branch.children.items() if heading.is_pseudo]
    real = [(heading, child) for heading, child in branch.children.items() if not heading.is_pseudo]
    own = [section, *(each for each in inner if each.body.level == PSEUDO)]
    yield from _new_sections(outline, section, bold, own[1:], end_of(file, own))
    siblings = [each for each in inner if each.body.level < PSEUDO]
    if section is outline.root and all(outline.day_of(heading.title) for heading, _ in real):
        siblings = [each for each in outline.entries if each.body.level < PSEUDO] or siblings
    whole = [*own, *(outline.document.subtree(siblings[-1]) if siblings else ())]
    yield from _new_sections(outline, section, real, siblings, end_of(file, whole))


def _under_parent(document: Document, parent: TextBlock, items: Sequence[LocatedItem]) -> Insertion:
    around = items_around(parent.section, parent.first)
    item, depth = around[-1], len(around)
    line = (item.children[-1] if item.children else item).last + 1
    return Insertion(line, -len(document.sections) - depth, NewChildren(items, item, depth))


def _items(
    outline: DestinationOutline, section: Section, items: Sequence[LocatedItem]
) -> Iterator[Insertion]:
    """Rows join a table with their columns, list items the last list, and the rest goes at the end."""
    groups = [list(group) for _, group in groupby(section.items, key=lambda item: item.group)]
    tables = {columns_of(group[0].header): group for group in groups if group[0].kind is Kind.ROW}
    end = end_of_own_text(outline.file, section)
    lists = [group for group in groups if group[0].kind is Kind.LIST_ITEM and group[0].first < end]
    rest: list[LocatedItem] = []
    for columns, run in groupby(items, key=lambda each: each.columns):
        if columns not in tables:
            rest += run
            continue
        rows = list(run)
        yield from _joining(outline, section, tables[columns], rows)
        # A comment would end the table, so any that come along stand below it.
        lost = [row.lost_headings for row in rows if row.lost_headings and not row.moved.choice.by_hand]
        comments = [part for row in rows for part in row.moved.above if part.kind is Kind.COMMENT]
        if lost or comments:
            yield Insertion(end, -section.index, Comments(list(dict.fromkeys(lost)), comments))
    rest = _lists_first(rest) if lists else rest
    if rest and lists and _continues_list(section, groups, lists[-1], rest, end):
        yield from _joining(outline, section, lists[-1], rest)
    elif rest:
        yield Insertion(end, -section.index, NewItems(rest))


def _joining(
    outline: DestinationOutline, section: Section, group: Sequence[Item], items: Sequence[LocatedItem]
) -> Iterator[Insertion]:
    """Add items to a list or table: by date if most of it is dated, else at its end."""
    days = [leading_day(item, outline.today) for item in group]
    newest_first = is_newest_first(days, outline.declares_newest_first)
    by_index: dict[int, list[LocatedItem]] = {}
    if all(each.moved.kind is group[0].kind for each in items) and 2 * sum(map(bool, days)) > len(days):
        for day, of_day in groupby(sorted(items, key=_day_of, reverse=newest_first), key=_day_of):
            by_index.setdefault(place_among(days, day, newest_first), []).extend(of_day)
    else:
        by_index[len(group)] = list(items)
    for index, together in by_index.items():
        line = group[-1].last + 1 if index == len(group) else _start_of(outline.file, group[index].first)
        yield Insertion(line, -section.index, JoiningItems(together, group, index))


def _new_sections(
    outline: DestinationOutline,
    parent: Section,
    new: Sequence[tuple[PathHeading, Branch]],
    siblings: Sequence[Section],
    end: int,
) -> Iterator[Insertion]:
    """Add headings among their siblings: by date if they have one, else at line `end`."""
    day_of = outline.day_of
    days = [day_of(each.body.title) for each in siblings]
    newest_first = is_newest_first(days, outline.declares_newest_first)
    # Entries that come with their headings into a file with no order keep the order that they had.
    needs_order = any(days) or newest_first or any(not heading.section for heading, _ in new)
    if needs_order and all(day_of(heading.title) for heading, _ in new):
        new = sorted(new, key=lambda pair: day_of(pair[0].title) or date.max, reverse=newest_first)
    last_dated = max((index for index, day in enumerate(days) if day), default=len(days) - 1)
    is_ruled = len(siblings) > 1 and _ends_with_rule(outline.document, siblings[-2])
    follows_bold_line = any(each.body.level == PSEUDO for each in siblings)
    for heading, branch in new:
        day = day_of(heading.title)
        index = min(place_among(days, day, newest_first), last_dated + 1) if day else len(siblings)
        is_last = index == len(siblings)
        level = siblings[-1 if is_last else index].body.level if siblings else _level_below(parent)
        section = NewSection(
            heading,
            branch,
            level,
            follows_bold_line,
            rule_above=is_ruled and is_last,
            rule_below=is_ruled and not is_last,
        )
        yield Insertion(
            end if is_last else _start_of(outline.file, siblings[index].first), -parent.index, section
        )
        follows_bold_line = heading.is_pseudo


def _continues_list(
    section: Section,
    groups: Sequence[Sequence[Item]],
    group: Sequence[Item],
    items: Sequence[LocatedItem],
    end: int,
) -> bool:
    """Whether the items continue the section's last list, rather than stand at the section's end."""
    are_listed = [each.moved.kind is Kind.LIST_ITEM for each in items]
    if group[-1].last + 1 == end:
        return are_listed[0]
    # Not the list of a lead-in, nor one that is folded away or that a tool writes between its comments.
    index = groups.index(group)
    below = (part for part in (*section.items, *section.trivia) if part.first > group[-1].last)
    is_enclosed = any(part.kind in (Kind.COMMENT, Kind.HTML) for part in below)
    return all(are_listed) and not is_enclosed and not (index and groups[index - 1][-1].introduces)


def _lists_first(items: Sequence[LocatedItem]) -> list[LocatedItem]:
    """Order the source's sections so that prose from one does not part a list from another's items."""
    runs = [list(run) for _, run in groupby(items, key=lambda each: each.moved.section)]
    runs.sort(key=lambda run: [run[end].moved.kind is not Kind.LIST_ITEM for end in (0, -1)])
    return [each for run in runs for each in run]


def _level_below(parent: Section) -> int:
    return min(parent.body.level + 1, DEEPEST) if 0 < parent.body.level < PSEUDO else 2


def _start_of(file: File, line: int) -> int:
    """The first line of the block at this line, counting its ignore comments."""
    return min(suppressions_above(file, line), default=line)


def _ends_with_rule(document: Document, section: Section) -> bool:
    rules = [part for part in document.subtree(section)[-1].trivia if part.kind is Kind.RULE]
    return section.body.level < PSEUDO and bool(rules) and rules[-1].first > document.last_line(section)


def _day_of(located: LocatedItem) -> date:
    """The day to sort by. An undated item counts as the newest."""
    return located.day or date.max
