"""What a split did to each block, as plain JSON that the journal keeps for the audit."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from lsp_server.core.digests import sha256
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.move.context.heading_path import path_to
from lsp_server.handoff.move.extract.moved_item import Choice, MovedItem
from lsp_server.handoff.move.pipeline import MoveResult
from lsp_server.handoff.move.preconditions import homes_of
from lsp_server.handoff.move.verify import Rewrite, link_rewrites
from lsp_server.handoff.split.fingerprints import Fingerprint, by_digest, fingerprints_of
from lsp_server.handoff.split.proposal import DISCARD, KEEP, label_of
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.items import PSEUDO, Item, Kind
from lsp_server.markdown.lists import content_of
from lsp_server.markdown.ranges import items_within

RECEIPT_VERSION = 1

Json = dict[str, Any]


def receipt_for(
    workspace: Workspace,
    result: MoveResult,
    kept: Sequence[tuple[int, int]],
) -> Json:
    """The receipt of a split. `kept` are blocks that stay; any other item that stays is its own block."""
    source, moved_items = result.source, result.extraction.items
    writer = _ReceiptWriter(workspace, result)
    blocks = [
        writer.moved(choice, list(group)) for choice, group in groupby(moved_items, lambda each: each.choice)
    ]
    staying = [[item for _, item in items_within(source, *block)] for block in kept]
    listed = {item.first for items in staying for item in items} | {moved.first for moved in moved_items}
    blocks += [writer.kept(block, items) for block, items in zip(kept, staying, strict=True)]
    others = (item for item in document_of(source).items if item.first not in listed)
    blocks += [writer.kept((item.first, item.last), [item]) for item in others]
    return {
        "version": RECEIPT_VERSION,
        "source": workspace.name_of(source.path),
        "blocks": sorted(blocks, key=lambda block: block["lines"]),
    }


@dataclass
class _ReceiptWriter:
    workspace: Workspace
    result: MoveResult
    _landed: dict[Choice, list[tuple[MovedItem, Path]]] = field(default_factory=dict)
    _headings: dict[Section, list[tuple[Path, int]]] = field(default_factory=dict)
    _everywhere: Counter[str] = field(default_factory=Counter)
    _names: dict[Path, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for path, edit in self.result.edits.items():
            for moved in edit.spans:
                self._landed.setdefault(moved.choice, []).append((moved, path))
            for section, line in edit.headings.items():
                self._headings.setdefault(section, []).append((path, line))
        files = self.result.files
        self._names = {path: self.workspace.name_of(path) for path in files}
        for path in {*homes_of(self.workspace, self.result.source.path).members, *files}:
            file = files.get(path) or self.workspace.file(path)
            self._everywhere.update(each.sha256 for each in fingerprints_of(file))

    def moved(self, choice: Choice, moved_items: Sequence[MovedItem]) -> Json:
        block = self._block(
            choice[:2], choice.home or DISCARD, [each.item for each in moved_items if each.item]
        )
        if not choice.home:
            text = "\n".join(self.result.source.lines[choice.first : choice.last + 1])
            return block | {"parts": [{"discarded": sha256(text)}]}
        rewrites: list[Rewrite] = []
        for moved in moved_items:
            for part, its_rewrites in self._headings_of(moved):
                block["parts"].append(part)
                rewrites += its_rewrites
        for moved, path in sorted(self._landed.get(choice, ()), key=lambda pair: pair[0].first):
            block["parts"] += self._parts(path, *self.result.edits[path].spans[moved])
            rewrites += self.result.rewrites[moved]
        return block | {"rewrites": [list(each) for each in dict.fromkeys(rewrites)]}

    def kept(self, lines: tuple[int, int], items: Sequence[Item]) -> Json:
        source, numbers = self.result.source, self.result.extraction.remainder.kept
        block = self._block(lines, KEEP, items)
        for item in (item for item in items if item.first in numbers):  # the index is written anew
            first, last = numbers[item.first], numbers[item.last]
            block["parts"] += self._parts(source.path, first, last)
            before = source.lines[item.first : item.last + 1]
            after = self.result.files[source.path].lines[first : last + 1]
            if before != after:
                block["rewrites"] += map(list, link_rewrites("\n".join(before), "\n".join(after)))
        return block

    def _block(self, lines: tuple[int, int], home: str, items: Sequence[Item]) -> Json:
        source = self.result.source
        contents = (
            content_of(source.lines[each.first : each.last + 1], each.kind is Kind.LIST_ITEM)
            for each in items
        )
        text = label_of(source, lines[0])[0]
        return {
            "lines": list(lines),
            "text": text,
            "home": str(home),
            "sha256": sha256("\n".join(contents) or text),
            "parts": [],
            "rewrites": [],
        }

    def _parts(self, path: Path, first: int, last: int) -> Iterator[Json]:
        file = self.result.files[path]
        for found in _covering(fingerprints_of(file), first, last):
            copies = len(by_digest(file)[found.sha256])
            elsewhere = self._everywhere[found.sha256] - copies
            yield {
                "path": self._names[path],
                "sha256": found.sha256,
                "length": found.last - found.first + 1,
                "copies": copies,
                "elsewhere": elsewhere,
            }

    def _headings_of(self, moved: MovedItem) -> Iterator[tuple[Json, list[Rewrite]]]:
        """Each heading goes on the record of the first block that it came along with."""
        for heading in path_to(moved.section, None):
            old = heading.section
            for path, line in self._headings.pop(old, ()) if old else ():
                if old and (new := document_of(self.result.files[path]).section_at(line)):
                    part = {"path": self._names[path], "heading": sha256(new.body.title)}
                    if new.first == line:
                        yield part, list(_heading_rewrites(old, new))


def _covering(fingerprints: Sequence[Fingerprint], first: int, last: int) -> Iterator[Fingerprint]:
    """The outermost items on these lines: one, unless a paragraph regrouped beside new neighbours."""
    index = bisect_left(fingerprints, first, key=lambda each: each.first)
    if index == len(fingerprints) or fingerprints[index].first > first:
        index -= 1
    while index < len(fingerprints) and fingerprints[index].first <= last:
        if fingerprints[index].last >= first:
            yield fingerprints[index]
            first = fingerprints[index].last + 1
        index += 1


def _heading_rewrites(old: Section, new: Section) -> Iterator[Rewrite]:
    if old.body.level != new.body.level:
        yield Rewrite("heading level", _level(old), _level(new))
    if old.body.title != new.body.title:
        yield Rewrite("heading", old.body.title, new.body.title)


def _level(section: Section) -> str:
    return "**" if section.body.level == PSEUDO else "#" * section.body.level
