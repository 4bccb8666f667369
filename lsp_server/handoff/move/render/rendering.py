"""Turn each insertion into lines of Markdown."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.handoff.move.context.heading_path import DEEPEST, PathHeading
from lsp_server.handoff.move.extract.moved_item import MovedItem
from lsp_server.handoff.move.extract.remainder import suppressions_above
from lsp_server.handoff.move.locate.heading_tree import Branch
from lsp_server.handoff.move.locate.line import (
    Comments,
    Definitions,
    Insertion,
    JoiningItems,
    NewChildren,
    NewItems,
    NewSection,
)
from lsp_server.handoff.move.locate.location import Location
from lsp_server.handoff.move.render.item_lines import ItemWriter
from lsp_server.handoff.move.render.list_style import ListStyle, style_of_file, style_of_list
from lsp_server.markdown.document import document_of
from lsp_server.markdown.editing import Gap, InsertedLines
from lsp_server.markdown.items import Kind
from lsp_server.markdown.references import LinkRewriter
from lsp_server.markdown.shapes import Shape, block_shapes, closer_of, shapes_of

_ATX = re.compile(r" {0,3}#{1,6}(?=[ \t]|$)")

_RULE = InsertedLines(["---"], [Shape(Kind.RULE)])


class Rendering(NamedTuple):
    inserted: Mapping[int, Sequence[InsertedLines]]
    """By the line of the destination that they go above."""
    gaps: Mapping[int, Gap]
    """The least space between them and that line."""


def render(location: Location) -> Rendering:
    file, writer = location.file, ItemWriter(location.links, style_of_file(location.file))
    rendered = [(each, *_rendered(file, writer, each)) for each in location.insertions]
    inserted: dict[int, list[InsertedLines]] = {}
    gaps: dict[int, Gap] = {}
    for (line, _, _), parts, gap_below in sorted(rendered, key=lambda each: (each[0].line, each[0].rank)):
        if parts:
            inserted.setdefault(line, []).extend(parts)
            gaps[line] = max(gap_below, gaps.get(line, Gap.NONE))
    # A fence that the destination leaves open would swallow the new text.
    for last in document_of(file).items[-1:]:
        closer = closer_of(file.lines[last.first : last.last + 1], last.kind)
        if closer and last.last + 1 in inserted:
            inserted[last.last + 1].insert(0, InsertedLines(closer, [None], Gap.NONE))
    return Rendering(inserted, gaps)


def _rendered(file: File, writer: ItemWriter, insertion: Insertion) -> tuple[list[InsertedLines], Gap]:
    """The insertion's lines, and the least space below them."""
    match insertion.content:
        case NewItems(items):
            return list(writer.items(items)), Gap.BLANK
        case JoiningItems(items, group, before):
            style = style_of_list(file, group, before) if group[0].kind is Kind.LIST_ITEM else ListStyle()
            first, *rest = writer.items(items, style)
            if before < len(group):
                return [first._replace(gap=Gap.NONE), *rest], Gap.BLANK if style.is_loose else Gap.NONE
            is_alike = all(each.moved.kind is group[0].kind for each in items)
            return [first, *rest], Gap.NONE if is_alike else Gap.BLANK
        case NewChildren(items, parent, depth):
            siblings = style_of_list(file, parent.children, len(parent.children)) if parent.children else None
            return list(writer.children(items, file.lines[parent.first], depth, siblings)), Gap.NONE
        case NewSection(heading, branch, level, follows_bold_line, rule_above, rule_below):
            section = _section(writer, heading, branch, level, follows_bold_line)
            return [*[_RULE] * rule_above, *section, *[_RULE] * rule_below], Gap.BLANK
        case Comments(lost_headings, of_source):
            return [*map(writer.note, lost_headings), *map(writer.copied, of_source)], Gap.BLANK
        case Definitions(source_lines, follows_new_text):
            is_tight = not follows_new_text and shapes_of(file)[insertion.line - 1] == Shape(Kind.DEFINITION)
            return list(definition_lines(writer.links, source_lines, is_tight)), Gap.NONE


def definition_lines(
    links: LinkRewriter, source_lines: Sequence[str], is_tight: bool
) -> Iterator[InsertedLines]:
    """The definitions that these lines need. `is_tight` puts the first right below the line above it."""
    for _, text in links.definitions_for(source_lines):
        lines = text.split("\n")
        yield InsertedLines(
            lines, block_shapes(Shape(Kind.DEFINITION), len(lines)), Gap.NONE if is_tight else Gap.BLANK
        )
        is_tight = len(lines) == 1


def _section(
    writer: ItemWriter, heading: PathHeading, branch: Branch, level: int, follows_bold_line: bool
) -> Iterator[InsertedLines]:
    if heading.title:
        yield from _heading(writer.links, heading, level)
    elif follows_bold_line:
        yield _RULE  # it ends what the bold line owns, as it did in the source
    for index, part in enumerate(writer.items(branch.items)):
        yield part._replace(gap=Gap.NONE) if not index and _touched_its_bold_line(heading, part) else part
    yield from map(writer.note, branch.lost_headings)
    # A bold line that came after a real heading would belong to it.
    children = sorted(branch.children.items(), key=lambda pair: not pair[0].is_pseudo)
    inner = [each.section for each, _ in children if each.section and not each.is_pseudo]
    keeps_steps = all(each.parent is heading.section for each in inner)
    for index, (child, its_branch) in enumerate(children):
        old, older = child.section, heading.section
        step = old.body.level - older.body.level if old and older and keeps_steps else 1
        yield from _section(
            writer, child, its_branch, min(level + step, DEEPEST), follows_bold_line=index > 0
        )


def _heading(links: LinkRewriter, heading: PathHeading, level: int) -> Iterator[InsertedLines]:
    section, source = heading.section, links.source
    if not section:
        yield InsertedLines([f"{'#' * level} {heading.title}"], [Shape(None, level)])
        return
    comments = [source.lines[line] for line in suppressions_above(source, section.first)]
    if comments:
        yield InsertedLines(comments, [Shape(Kind.COMMENT)] * len(comments))
    lines = links.rewritten_lines(source.lines[section.first : section.first + section.body.heading_lines])
    if heading.is_pseudo:
        yield InsertedLines(lines, [Shape(Kind.PARAGRAPH)], name=section)
    else:
        lines = _at_level(lines, section.body.level, level)
        gap = Gap.NONE if comments else Gap.BLANK
        yield InsertedLines(lines, block_shapes(Shape(None, level), len(lines)), gap, section)


def _touched_its_bold_line(heading: PathHeading, part: InsertedLines) -> bool:
    """Whether this is a list item that stood right below its bold line in the source."""
    moved, section = part.name, heading.section
    is_item = isinstance(moved, MovedItem) and moved.kind is Kind.LIST_ITEM
    return bool(
        is_item and section and heading.is_pseudo and heading.title and section.body.items[0].first == 1
    )


def _at_level(lines: Sequence[str], old_level: int, level: int) -> list[str]:
    if level == old_level:
        return list(lines)
    if hashes := _ATX.match(lines[0]):
        return ["#" * level + lines[0][hashes.end() :]]
    return ["#" * level + " " + " ".join(line.strip() for line in lines[:-1])]
