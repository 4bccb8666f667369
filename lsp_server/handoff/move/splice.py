"""Stage 5, splice: edit the source and the destinations."""

from collections.abc import Collection, Sequence
from itertools import groupby, pairwise

from lsp_server.core.file import File
from lsp_server.markdown.document import document_of
from lsp_server.markdown.editing import Gap, Spliced, splice
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.lists import marker_of
from lsp_server.markdown.ranges import is_blank, items_touching
from lsp_server.markdown.shapes import shapes_of


def remove_lines(file: File, gone: Collection[int]) -> Spliced:
    """Remove these lines, the rules that then part nothing, and the blank lines that are then too many."""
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
    return splice(file, removed, gaps=gaps)


def _stray_rules(file: File, text_lines: Sequence[int], gone: Collection[int]) -> set[int]:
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
