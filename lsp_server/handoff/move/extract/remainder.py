"""Remove lines from the source, with the headings, table heads, rules and blank lines that they orphan."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise

from lsp_server.core.file import File
from lsp_server.handoff.model.item import read_item
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.placement.wholes import footer_of
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.editing import Gap, Spliced, edit_lines
from lsp_server.markdown.items import PSEUDO, Item, Kind
from lsp_server.markdown.lists import marker_of
from lsp_server.markdown.ranges import is_blank, items_touching
from lsp_server.markdown.shapes import Shape, shapes_of

_SUPPRESSION = re.compile(r"<!--\s*onehome\s*:\s*ignore(?!-file)")


def remove_lines(file: File, gone: Collection[int]) -> Spliced:
    """Remove these lines, the rules that then separate nothing, and surplus blank lines."""
    text_lines = [line for line, text in enumerate(file.lines) if line not in gone and not is_blank(text)]
    stray = _stray_rules(file, text_lines, gone)
    removed = {*gone, *stray}
    gaps = {}
    for above, below in pairwise([-1, *(line for line in text_lines if line not in stray), len(file.lines)]):
        between = range(above + 1, below)
        if cut := [line for line in between if line in removed]:
            before, after = range(above + 1, cut[0]), range(cut[-1] + 1, below)
            spared = after if below == len(file.lines) else before if before or above < 0 else after
            removed.update(line for line in between if line not in spared)
            if _would_count_on(file, above, below):
                gaps[below] = Gap.DIVIDER
    return edit_lines(file, removed, gaps=gaps)


def _stray_rules(file: File, text_lines: Sequence[int], gone: Collection[int]) -> set[int]:
    """The horizontal rules that the removal leaves doubled, or at the start or end of the text."""
    shapes = shapes_of(file)

    def kind(line: int) -> Kind | None:
        shape = shapes[line] if 0 <= line < len(shapes) else None
        return shape.kind if shape else None

    stray = set()
    shown = (line for line in text_lines if kind(line) not in (Kind.DEFINITION, Kind.COMMENT))
    runs = [(is_rule, list(run)) for is_rule, run in groupby(shown, lambda n: kind(n) is Kind.RULE)]
    for index, (is_rule, run) in enumerate(runs):
        if not is_rule:
            continue
        above = runs[index - 1][1][-1] if index else -1
        below = runs[index + 1][1][0] if index + 1 < len(runs) else len(shapes)
        # No kind above: the top of the file, its front matter or a heading.
        opens = kind(above) is None and _any_between(gone, above, run[0])
        closes = below == len(shapes) and _any_between(gone, run[0], below)
        if opens or closes:
            stray.update(run)
        elif _any_between(gone, run[0], run[-1]):
            stray.update(run[1:])
    return stray


def _any_between(lines: Collection[int], above: int, below: int) -> bool:
    return any(line in lines for line in range(above + 1, below))


def _would_count_on(file: File, above: int, below: int) -> bool:
    """Whether two numbered lists would run together, so that the second would show other numbers."""
    upper, lower = _numbered_item(file, above), _numbered_item(file, below)
    return upper is not None and lower is not None and upper.group != lower.group


def _numbered_item(file: File, line: int) -> Item | None:
    section = document_of(file).section_at(line)
    items = items_touching(section.items, line, line) if section else ()
    is_numbered = items and items[0].kind is Kind.LIST_ITEM and marker_of(items[0].text).number is not None
    return items[0] if is_numbered else None


def orphaned_lines(file: File, gone: Collection[int]) -> set[int]:
    """The lines of the headings, table heads and ignore comments that serve only removed lines."""
    idle: set[int] = set()
    for section in emptied_sections(file, gone):
        idle.update(range(section.first, section.first + section.body.heading_lines))
    for section in document_of(file).sections:
        if _is_spent_lead_in(section, gone):
            idle.add(section.first)
        rows = (item for item in section.items if item.kind is Kind.ROW)
        for head, table in groupby(rows, key=lambda row: row.group):
            if all(row.first in gone for row in table):
                idle.update((head, head + 1))
    return idle.union(*(suppressions_above(file, line) for line in (*gone, *idle) if _opens(file, line)))


def _is_spent_lead_in(section: Section, gone: Collection[int]) -> bool:
    """A bold line such as `**Features:**` whose list has left, above fields with labels of their own."""
    if section.body.level != PSEUDO or not section.body.heading_lines or not section.items:
        return False
    opening, staying = section.items[0], [item for item in section.items if item.first not in gone]
    return opening.kind is not Kind.PARAGRAPH and all(
        item.group != opening.group and item.kind is Kind.PARAGRAPH and read_item(item).label
        for item in staying
    )


def emptied_sections(file: File, gone: Collection[int]) -> list[Section]:
    """The sections left without text. One that never had any counts only if its heading goes."""
    document = document_of(file)
    title = title_of(document)
    holding: set[Section | None] = {title}
    touched: set[Section | None] = set()
    for section in reversed(document.sections):
        footer = footer_of(section.body) if section is document.sections[-1] else ()
        own = (item for index, item in enumerate(section.items) if index not in footer or item.first in gone)
        leaving = [item.first in gone for item in own]
        if any(leaving) or section.first in gone:
            touched.add(section)
        if not all(leaving) or (section not in touched and section.body.heading_lines):
            holding.add(section)
        for marked in (holding, touched):
            if section in marked:
                marked.add(section.parent)
    return [each for each in document.sections if each in touched and each not in holding]


def suppressions_above(file: File, line: int) -> list[int]:
    """The lines of the `onehome: ignore` comments that stand before the block at this line."""
    found = []
    for above in range(line - 1, -1, -1):
        text = file.lines[above].strip()
        if _SUPPRESSION.match(text) and text.endswith("-->") and _is_comment(file, above):
            found.append(above)
        elif text:
            break
    return found[::-1]


def _opens(file: File, line: int) -> bool:
    shape = shapes_of(file)[line]
    return shape is not None and shape.opens


def _is_comment(file: File, line: int) -> bool:
    return shapes_of(file)[line] == Shape(Kind.COMMENT)
