"""The runs of like items within one section. Lines count from its heading."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, TypeVar

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Code, Role
from lsp_server.handoff.placement.choice import Verdict
from lsp_server.markdown.items import Item, Kind, SectionBody

Key = TypeVar("Key")


class Block(NamedTuple):
    first: int
    last: int
    """Inclusive."""
    home: Role | None
    reason: str
    confidence: float


KEPT = Verdict(None, 1.0, "kept here by an ignore comment")


def likely_runs(body: SectionBody, verdicts: Sequence[Verdict]) -> tuple[Block, ...]:
    """Every item, under its best guess."""
    keys = [KEPT if verdict is KEPT else verdict.home for verdict in verdicts]
    return tuple(_block(body, verdicts, indexes) for _, indexes in _groups(keys))


@cached_on
def sure_runs(body: SectionBody, verdicts: tuple[Verdict, ...], role: Role) -> tuple[Block, ...]:
    """The runs that surely belong elsewhere, and what ignore comments keep of them."""
    ignored = ignored_lines(body)
    runs: list[Block] = []
    homes = [
        each.home if each.home is not role and each.home and each.is_shown else None for each in verdicts
    ]
    for home, indexes in _groups(homes):
        if home:
            runs += _around_ignored(body, verdicts, indexes, ignored)
        elif ignored:
            items = (body.items[index] for index in indexes)
            runs += [kept(item.first, item.last) for item in items if _is_ignored(item, ignored)]
    return tuple(runs)


def kept(first: int, last: int) -> Block:
    return Block(first, last, None, KEPT.reason, KEPT.confidence)


def ignored_lines(body: SectionBody) -> frozenset[int]:
    return frozenset(
        line
        for line, whole_file, codes in body.directives
        if not whole_file and (not codes or Code.MISPLACED_ITEM in codes)
    )


def _around_ignored(
    body: SectionBody, verdicts: Sequence[Verdict], indexes: range, ignored: Collection[int]
) -> Iterator[Block]:
    """A comment before the first item keeps the whole run; one further down keeps just its item."""
    start = indexes.start
    for index in indexes if ignored else ():
        item = body.items[index]
        if index == start and item.first in ignored:
            yield kept(item.first, body.items[indexes[-1]].last)
            return
        if _is_ignored(item, ignored):
            if start < index:
                yield _block(body, verdicts, range(start, index))
            yield kept(item.first, item.last)
            start = index + 1
    if start < indexes.stop:
        yield _block(body, verdicts, range(start, indexes.stop))


def _is_ignored(item: Item, ignored: Collection[int]) -> bool:
    in_ignored_table = item.kind is Kind.ROW and item.group in ignored
    return in_ignored_table or any(line in ignored for line in range(item.first, item.last + 1))


def _block(body: SectionBody, verdicts: Sequence[Verdict], indexes: range) -> Block:
    own = verdicts[indexes.start : indexes.stop]
    surest, reasons = max(own, key=attrgetter("confidence")), Counter(map(attrgetter("reason"), own))
    first, last = body.items[indexes.start].first, body.items[indexes[-1]].last
    return Block(first, last, surest.home, max(reasons, key=reasons.__getitem__), surest.confidence)


def _groups(keys: Sequence[Key]) -> Iterator[tuple[Key, range]]:
    start = 0
    for key, alike in groupby(keys):
        stop = start + len(list(alike))
        yield key, range(start, stop)
        start = stop
