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
    """The blocks without what the file's tool owns."""
    owned = owned_in(file, homes).lines
    if not owned:
        return blocks
    return [part for block in blocks for part in _without(document_of(file), block, owned)]


def within_layout(blocks: Iterable[Block], file: File, homes: HomeSet) -> Iterable[Block]:
    """For a split, whose blocks hold every item: what the tool owns gets blocks of its own, in file order."""
    ownership, document = owned_in(file, homes), document_of(file)
    if not ownership.lines:
        return blocks
    old = [Block(each[0], each[-1], Role.RUNS, "an old entry", 1.0) for each in ownership.old]
    staying = ownership.lines.difference(*ownership.old)
    reason = f"{ownership.owner} keeps it here"
    kept = [
        Block(run[0].first, run[-1].last, homes.members[file.path], reason, 1.0)
        for section in document.sections
        for stays, items in groupby(section.items, key=lambda item: item.first in staying)
        if stays and (run := list(items))
    ]
    return sorted([*outside_layout(blocks, file, homes), *old, *kept], key=lambda block: block.first)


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
