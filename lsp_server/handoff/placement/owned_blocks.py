"""Make blocks respect a layout: what its tool owns stays, and only old entries leave, for the archive."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet
from lsp_server.handoff.homes.owned import owned_in
from lsp_server.handoff.placement.runs import Block
from lsp_server.markdown.document import Document, document_of
from lsp_server.markdown.ranges import items_touching, sections_touching


def outside_layout(blocks: Iterable[Block], file: File, homes: HomeSet) -> Iterable[Block]:
    """The blocks without what the file's tool owns, or its project's rules rely on."""
    ownership, document = owned_in(file, homes), document_of(file)
    if not (ownership.lines or ownership.frame):
        return blocks
    for_history = ownership.lines | ownership.frame
    for_others = for_history | ownership.named
    return [
        part
        for block in blocks
        for part in _without(document, block, for_history if block.home is Role.RUNS else for_others)
    ]


def within_layout(blocks: Iterable[Block], file: File, homes: HomeSet) -> Iterable[Block]:
    """For a split, whose blocks hold every item: what must stay gets blocks of its own, in file order."""
    ownership = owned_in(file, homes)
    if not (ownership.lines or ownership.frame):
        return blocks
    old = (Block(each[0], each[-1], Role.RUNS, "an old entry", 1.0) for each in ownership.old)
    others = [*outside_layout(blocks, file, homes), *old]
    placed = {line for block in others for line in range(block.first, block.last + 1)}
    reason = f"{ownership.owner} looks for it here"
    kept = [
        Block(run[0].first, run[-1].last, homes.members[file.path], reason, 1.0)
        for section in document_of(file).sections
        for is_placed, items in groupby(section.items, key=lambda item: item.first in placed)
        if not is_placed and (run := list(items))
    ]
    return sorted([*others, *kept], key=lambda block: block.first)


def _without(document: Document, block: Block, owned: frozenset[int]) -> Iterator[Block]:
    if owned.isdisjoint(range(block.first, block.last + 1)):
        yield block
        return
    done = block.first - 1
    for section in sections_touching(document, block.first, block.last):
        last = document.last_line(section)
        is_inside = section.body.heading_lines and done < section.first and last <= block.last
        if is_inside and owned.isdisjoint(range(section.first, last + 1)):
            yield block._replace(first=section.first, last=last)
            done = last
        items = items_touching(section.items, done + 1, block.last) if done < block.last else ()
        for is_owned, group in groupby(items, key=lambda item: item.first in owned):
            if not is_owned and (run := list(group)):
                yield block._replace(first=run[0].first, last=run[-1].last)
