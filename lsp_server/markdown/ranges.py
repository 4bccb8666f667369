"""Find the items, sections and whole blocks on a range of lines."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.items import Item, Kind

_CONTAINER = re.compile(r"<(/?)(?:details|div|table|center|section|blockquote)[\s>]", re.IGNORECASE)


def block_at(document: Document, line: int) -> tuple[int, int] | None:
    """The innermost item at the line, the section whose heading is there, or the table whose head is."""
    section = document.section_at(line)
    if not section:
        return None
    if line < section.first + section.body.heading_lines:
        return section.first, document.last_line(section)
    if items := document.items_at(line):
        own = items[-1].first, items[-1].last
        folds = folds_in(section) if items[-1].kind is Kind.HTML else ()
        return next((fold for fold in folds if fold[0] == own[0] or fold[1] == own[1]), own)
    rows = [item for item in section.items if item.kind is Kind.ROW and line - item.group in (0, 1)]
    return (rows[0].group, rows[-1].last) if rows else None


def folds_in(section: Section) -> list[tuple[int, int]]:
    """The lines from each outermost `<details>` or `<div>` to its closing tag, an item of its own."""
    folds, first, depth = [], 0, 0
    for item in section.items:
        if change := tags_opened_by(item):
            first, was_open = first if depth else item.first, depth > 0
            depth = max(depth + change, 0)
            if was_open and not depth:
                folds.append((first, item.last))
    return folds


def tags_opened_by(item: Item) -> int:
    """How many container tags such as `<details>` the item opens, less those that it closes."""
    return sum(-1 if slash else 1 for slash in _CONTAINER.findall(item.text)) if item.kind is Kind.HTML else 0


def items_within(file: File, first: int, last: int) -> Iterator[tuple[Section, Item]]:
    """The outermost items that lie wholly on these lines. Refuses lines that cut through an item."""
    for section in sections_touching(document_of(file), first, last):
        for item in _whole(file, section.items, first, last):
            yield section, item


def sections_touching(document: Document, first: int, last: int) -> Sequence[Section]:
    start = bisect_right(document.sections, first, key=lambda section: section.end)
    return document.sections[start : bisect_right(document.sections, last, key=lambda section: section.first)]


def items_touching(items: Sequence[Item], first: int, last: int) -> Sequence[Item]:
    start = bisect_left(items, first, key=lambda item: item.last)
    return items[start : bisect_right(items, last, key=lambda item: item.first)]


def items_around(section: Section, line: int) -> list[Item]:
    """The items that hold the line, outermost first."""
    around: list[Item] = []
    while found := items_touching(around[-1].children if around else section.items, line, line):
        around.append(found[0])
    return around


def own_part(file: File, item: Item) -> Item:
    """The item, ending on the last line before its children."""
    end = item.children[0].first if item.children else item.last + 1
    last = max((line for line in range(item.first, end) if not is_blank(file.lines[line])), default=item.last)
    return item._replace(last=last, children=())


def with_nested(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        yield from with_nested(item.children)


def lines_of(item: Item) -> range:
    return range(item.first, item.last + 1)


def is_bare(document: Document, section: Section) -> bool:
    """Whether the section is a heading that owns nothing."""
    return bool(section.body.heading_lines) and not section.body.items and len(document.subtree(section)) == 1


def is_blank(line: str) -> bool:
    return not line.strip(" \t")


def _whole(file: File, items: Sequence[Item], first: int, last: int) -> Iterator[Item]:
    for item in items_touching(items, first, last):
        if first <= item.first and item.last <= last:
            yield item
            continue
        nested = list(_whole(file, item.children, first, last))
        covered = {line for child in nested for line in lines_of(child)}
        asked = range(max(first, item.first), min(last, item.last) + 1)
        if any(line not in covered and not is_blank(file.lines[line]) for line in asked):
            raise Refusal(
                f"That is only a part of the item on lines {item.first + 1}-{item.last + 1} "
                f"of {file.path.name}. Choose the whole item."
            )
        yield from nested
