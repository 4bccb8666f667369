"""Runs of items that share a home."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from lsp_server.core.settings import Settings
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.document import Document
from lsp_server.handoff.placement.classify import classify


class Block(NamedTuple):
    first: int
    last: int
    """Inclusive."""
    home: Role | None
    reason: str
    confidence: float


def misplaced_blocks(document: Document, role: Role, settings: Settings) -> Sequence[Block]:
    """The runs that surely belong elsewhere."""
    blocks = proposed_blocks(document, role, settings)
    return [block for block in blocks if block.home not in (None, role, Role.SESSION)]


def proposed_blocks(document: Document, role: Role, settings: Settings) -> Sequence[Block]:
    """A best guess for every item, each in exactly one block."""
    blocks = []
    for section, verdicts in zip(document.sections, classify(document, role, settings), strict=True):
        for verdict, pairs in groupby(zip(verdicts, section.items, strict=True), key=lambda pair: pair[0]):
            items = [item for _, item in pairs]
            whole = len(items) == len(verdicts) and len(document.subtree(section)) == 1
            first = section.first if whole and section.body.heading_lines else items[0].first
            blocks.append(Block(first, items[-1].last, verdict.home, verdict.reason, verdict.confidence))
    return blocks


def line_counts(document: Document, role: Role, settings: Settings) -> Mapping[Role | None, int]:
    """How many lines would go to each home."""
    counts: Counter[Role | None] = Counter()
    for block in proposed_blocks(document, role, settings):
        counts[block.home] += block.last - block.first + 1
    return counts
