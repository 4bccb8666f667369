"""The items of a section that make sense only together."""

from bisect import bisect_right
from operator import attrgetter

from lsp_server.core.memo import cached_on
from lsp_server.handoff.model.topics import Topic
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.items import Item, Kind, SectionBody
from lsp_server.markdown.ranges import tags_opened_by

_LONGEST_FOOTER = 3


@cached_on
def wholes_of(body: SectionBody) -> tuple[range, ...]:
    """The indexes of its items, cut into wholes.

    A whole is a table, a numbered list, a lead-in with its list, a text with its code, a `<details>` up to
    its closing tag, or else a single item.
    """
    items, starts = body.items, list[int]()
    start, depth, is_introduced = 0, 0, False
    # A list or a table at a time, however long it is.
    while start < len(items):
        first = items[start]
        is_line = first.kind is Kind.PARAGRAPH  # of a paragraph of fields, whose last may be a lead-in
        stop = start + 1 if is_line else bisect_right(items, first.group, start, key=attrgetter("group"))
        if not start or not (is_introduced or depth or first.kind is Kind.CODE):
            starts.append(start)
        if not (is_introduced or depth or _is_ordered(first)):
            starts += range(start + 1, stop)
        has_sibling = stop < len(items) and items[stop].group == first.group
        is_introduced = first.introduces or (is_introduced and has_sibling)
        start, depth = stop, max(depth + tags_opened_by(first), 0)
    return tuple(map(range, starts, (*starts[1:], len(items))))


def _is_ordered(item: Item) -> bool:
    return item.kind is Kind.ROW or (item.kind is Kind.LIST_ITEM and item.text.lstrip()[:1].isdigit())


def is_medley(body: SectionBody, topic: Topic | None) -> bool:
    """The top of a file, or "Notes", where any other section is mostly about one thing."""
    return not topic and (body.level <= 1 or bool(words("notes").key_of(fold(body.title[:40]))))


def footer_of(body: SectionBody) -> list[int]:
    """The indexes of the few paragraphs after a closing rule. They belong to the file, not to the section."""
    rule = max((each.first for each in body.trivia if each.kind is Kind.RULE), default=body.length)
    last = range(len(body.items))[-_LONGEST_FOOTER:]
    return [
        index for index in last if body.items[index].first > rule and body.items[index].kind is Kind.PARAGRAPH
    ]
