"""A diary or a to-do list that has grown inside a file that every run loads."""

from collections.abc import Mapping, Sequence

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.placement.blocks import misplaced_blocks
from lsp_server.handoff.placement.runs import Block
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import Kind
from lsp_server.markdown.ranges import items_touching, sections_touching

# An ordinary rules file has a short checklist, or a few lines on what changed last.
_FEWEST_LINES = 25


@cached_on
def growths_in(document: Document, options: Options) -> Mapping[Role, Sequence[Block]]:
    """The blocks of history and of future work in a rules file, for each kind that takes real room."""
    blocks = misplaced_blocks(document, Role.RULES, options)
    by_home = {home: [block for block in blocks if block.home is home] for home in (Role.RUNS, Role.BACKLOG)}
    return {home: own for home, own in by_home.items() if text_lines(document, own) >= _FEWEST_LINES}


def text_lines(document: Document, blocks: Sequence[Block]) -> int:
    """How many lines the items of these blocks have, without headings, code and blank lines."""
    return sum(
        item.last - item.first + 1
        for block in blocks
        for section in sections_touching(document, block.first, block.last)
        for item in items_touching(section.items, block.first, block.last)
        if item.kind is not Kind.CODE
    )
