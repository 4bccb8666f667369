"""Runs of items that share a home, across a whole file."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, repeat
from operator import attrgetter, is_, sub

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import title_index
from lsp_server.handoff.placement.choice import CERTAIN, Verdict, Verdicts
from lsp_server.handoff.placement.classify import classify
from lsp_server.handoff.placement.runs import KEPT, Block, ignored_lines, kept, likely_runs, sure_runs
from lsp_server.handoff.placement.split_verdicts import split_verdicts
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.items import SectionBody

Runs = tuple[Block, ...]


@cached_on
def misplaced_blocks(document: Document, role: Role, options: Options) -> Sequence[Block]:
    """The runs that surely belong elsewhere. A block that takes all that a heading owns starts there."""
    return [block for block in _sure_or_kept(document, role, options) if block.home]


def proposed_blocks(document: Document, role: Role, options: Options) -> Sequence[Block]:
    """A best guess for every item, each in exactly one block. What a comment keeps has no home."""
    keeps = [block for block in _sure_or_kept(document, role, options) if not block.home]
    runs = []
    for section, verdicts in zip(document.sections, split_verdicts(document, role, options), strict=True):
        if keeps:
            pairs = zip(section.items, verdicts, strict=True)
            verdicts = Verdicts(KEPT if _holds(keeps, item.first) else verdict for item, verdict in pairs)
        runs.append(likely_runs(section.body, verdicts))
    blocks: list[Block] = []
    for block, follows_sibling in _with_headings(document, runs, role, ignored=frozenset()):
        # A plan keeps unlike sections apart, so that each can be sent elsewhere.
        if follows_sibling and (block.home, block.reason) == (blocks[-1].home, blocks[-1].reason):
            blocks[-1] = blocks[-1]._replace(last=block.last)
        else:
            blocks.append(block)
    return blocks


@cached_on
def line_counts(document: Document, role: Role, options: Options) -> Mapping[Role | None, int]:
    """How many lines, blank ones and headings included, a split would send to each home."""
    counts: dict[Role | None, int] = {}
    for section, verdicts in zip(document.sections, split_verdicts(document, role, options), strict=True):
        for home, lines in _line_counts(section.body, verdicts):
            counts[home] = counts.get(home, 0) + lines
    return counts


@cached_on
def _line_counts(body: SectionBody, verdicts: tuple[Verdict, ...]) -> tuple[tuple[Role | None, int], ...]:
    homes = list(map(attrgetter("home"), verdicts))
    if len(set(homes)) < 2:
        return ((homes[0] if homes else None, body.length),)
    starts = [*map(attrgetter("first"), body.items), body.length]
    sizes = list(map(sub, starts[1:], starts))
    own = ((home, sum(compress(sizes, map(is_, homes, repeat(home))))) for home in dict.fromkeys(homes))
    return ((None, starts[0]), *own)


def _sure_or_kept(document: Document, role: Role, options: Options) -> list[Block]:
    pairs = zip(document.sections, classify(document, role, options), strict=True)
    runs = [sure_runs(section.body, verdicts, role) for section, verdicts in pairs]
    ignored = frozenset(
        section.first + line
        for section in document.sections
        if section.body.directives
        for line in ignored_lines(section.body)
    )
    blocks: list[Block] = []
    was_certain = False
    open_home = None  # of the latest block, while the next section may still join it
    for block, follows_sibling in _with_headings(document, runs, role, ignored):
        # What is certain stays apart from what is estimated: the hook tells an agent only of the former.
        joins = follows_sibling and block.home is open_home and _is_certain(block) == was_certain
        was_certain = _is_certain(block)
        if block.first in ignored:
            blocks.append(kept(block.first, block.last))
            open_home = None if joins else block.home
        elif joins:
            blocks[-1] = blocks[-1]._replace(last=block.last)
        else:
            blocks.append(block)
            open_home = block.home
    return blocks


def _with_headings(
    document: Document, runs: Sequence[Runs], role: Role, ignored: frozenset[int]
) -> Iterator[tuple[Block, bool]]:
    """Each block, and whether both it and the one before are whole sections side by side."""
    wholes = _wholes(document, runs, role, ignored)
    done_until = -1
    sibling: Section | None = None
    for section, own, whole in zip(document.sections, runs, wholes, strict=True):
        if section.first <= done_until:
            continue
        if whole:
            leaves = whole.home not in (None, role)
            yield whole, bool(leaves and sibling and sibling.body.level == section.body.level)
            done_until, sibling = whole.last, section if leaves else None
            continue
        sibling = None
        if section.first in ignored and section.body.heading_lines:
            done_until = document.last_line(section)
            yield kept(section.first, done_until), False
        else:
            for first, last, home, reason, confidence in own:
                yield Block(section.first + first, section.first + last, home, reason, confidence), False


def _wholes(
    document: Document, runs: Sequence[Runs], role: Role, ignored: frozenset[int]
) -> list[Block | None]:
    """For each section, the block that takes its heading and all that it owns, if there is one."""
    sections = document.sections
    wholes: list[Block | None] = [None] * len(sections)
    below: list[Block | None] = [None] * len(sections)
    mixed = {title_index(document)}
    for section in reversed(sections):
        index, body, parent = section.index, section.body, section.parent
        own, whole = runs[index], below[index]
        if not body.items and not whole and index not in mixed:
            continue  # an empty section goes wherever its parent goes
        if body.items:
            takes_all = len(own) == 1 and own[0][:2] == (body.items[0].first, body.items[-1].last)
            whole = own[0] if takes_all and (not whole or whole.home is own[0].home) else None
        if index in mixed:
            whole = None
        elif whole and body.heading_lines:
            wholes[index] = Block(section.first, document.last_line(section), *whole[2:])
        if parent:
            later = below[parent.index]
            stays = not whole or whole.home in (None, role) or section.first in ignored
            if stays or (whole and later and later.home is not whole.home):
                mixed.add(parent.index)
            below[parent.index] = whole
    return wholes


def _is_certain(block: Block) -> bool:
    return block.confidence >= CERTAIN


def _holds(blocks: Sequence[Block], line: int) -> bool:
    index = bisect_right(blocks, line, key=lambda block: block.first)
    return index > 0 and line <= blocks[index - 1].last
