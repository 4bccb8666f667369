"""Find where a section's text ends, so that new text goes above a footer."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.handoff.model.outline import updated_in
from lsp_server.handoff.move.context.heading_meaning import is_given_up
from lsp_server.handoff.move.context.parents import context_at
from lsp_server.markdown.document import Section, document_of, parse
from lsp_server.markdown.items import PSEUDO, Item, Kind
from lsp_server.markdown.shapes import shapes_of

_LONGEST_FOOTER = 4
_OPENING_COMMENT = re.compile(r"onehome\s*:\s*ignore(?!-file)|\b(?:begin|start)\b", re.IGNORECASE)


def end_of(file: File, sections: Sequence[Section]) -> int:
    """The line after the sections' text. Rules, definitions, opening comments and a footer stay below it."""
    limit = _footer_of(file) if sections[0].first <= _footer_of(file) else len(file.lines)
    for section in reversed(sections):
        parts = (*filter(_closes_section, section.trivia), *section.items)
        if ends := [part.last + 1 for part in parts if part.first < limit]:
            return max(ends)
        if section.body.heading_lines and section.first < limit:
            return section.first + section.body.heading_lines
    return sections[0].first


def end_of_own_text(file: File, section: Section) -> int:
    """Where new text goes: above `Dropped:` and its list, and above a last `**Done:**` line."""
    end = end_of(file, [section])
    for above, item in pairwise(section.items):
        if item.first == item.group and is_given_up(context_at(section, item.first).lead_in):
            return _after_text_above(file, above.first, section)
    last = section.items[-1] if section.items and section.items[-1].last < end else None
    is_one_line = last and last.group == last.first == last.last and last.kind is Kind.PARAGRAPH
    if last and is_one_line and parse(f"{last.text}\n\ntext\n").sections[-1].body.level == PSEUDO:
        return _after_text_above(file, last.first, section)
    return end


def _after_text_above(file: File, line: int, section: Section) -> int:
    lines = range(line, section.first, -1)
    return next((each for each in lines if file.lines[each - 1].strip()), section.first)


def _closes_section(part: Item) -> bool:
    return part.kind is Kind.TABLE_HEAD or (
        part.kind is Kind.COMMENT and not _OPENING_COMMENT.search(part.text)
    )


@cached_on
def _footer_of(file: File) -> int:
    """The footer's first line, or the file's end. A footer is brief prose below a rule, or a closing date."""
    shown = [
        (line, shape.kind)
        for line, shape in enumerate(shapes_of(file))
        if shape and shape.kind not in (Kind.COMMENT, Kind.DEFINITION)
    ]
    for line, kind in reversed(shown[-_LONGEST_FOOTER - 1 :]):
        if kind is Kind.RULE and line != shown[-1][0]:
            return line
        if kind not in (Kind.PARAGRAPH, Kind.QUOTE):
            break
    *above, last = document_of(file).items or [None]
    is_stamp = last and last.kind in (Kind.PARAGRAPH, Kind.QUOTE) and updated_in(last.text)
    has_entries = any(item and item.kind in (Kind.LIST_ITEM, Kind.ROW) for item in above)
    return last.first if last and is_stamp and has_entries else len(file.lines)
