"""The items of a section that make sense only together."""

from itertools import pairwise

from lsp_server.core.memo import cached_on
from lsp_server.handoff.model.topics import Topic
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.items import Item, Kind, SectionBody
from lsp_server.markdown.ranges import tags_opened_by


@cached_on
def wholes_of(body: SectionBody) -> tuple[range, ...]:
    """The indexes of its items, cut into wholes.

    A whole is a table, a numbered list, a lead-in with its list, a text with its code, a `<details>` up to
    its closing tag, or else a single item.
    """
    starts, is_introduced, depth = [0], False, 0
    for index, (before, item) in enumerate(pairwise(body.items), 1):
        is_sibling = before.group == item.group
        is_introduced = before.introduces or (is_introduced and is_sibling)
        depth = max(depth + tags_opened_by(before), 0)
        if not (is_introduced or depth or item.kind is Kind.CODE or (is_sibling and _is_ordered(item))):
            starts.append(index)
    return tuple(range(*ends) for ends in pairwise((*starts, len(body.items))) if body.items)


def _is_ordered(item: Item) -> bool:
    return item.kind is Kind.ROW or (item.kind is Kind.LIST_ITEM and item.text.lstrip()[:1].isdigit())


def is_medley(body: SectionBody, topic: Topic | None) -> bool:
    """The top of a file, or "Notes", where any other section is mostly about one thing."""
    return not topic and (body.level <= 1 or bool(words("notes").key_of(fold(body.title[:40]))))
