"""A backlog's entries at their places in the file, each with the words that name it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.text import shortened
from lsp_server.handoff.brief.backlog import DETAIL_LABELS, BacklogEntry, entries_by_section
from lsp_server.handoff.model.item import read_item
from lsp_server.handoff.model.options import Options
from lsp_server.language.ids import own_id
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.inline import cells_of, plain
from lsp_server.markdown.items import Item
from lsp_server.markdown.ranges import items_touching

_LONGEST_NAME = 180


class ListedEntry(NamedTuple):
    path: Path
    section: Section
    first: int
    last: int
    entry: BacklogEntry
    is_heading: bool

    @property
    def item(self) -> Item | None:
        """Its list item or row. None for a heading."""
        return None if self.is_heading else items_touching(self.section.items, self.first, self.first)[0]

    @property
    def name(self) -> str:
        """Its first line without markup, or the cell that says what the task is."""
        if not (item := self.item):
            return shortened(plain(self.section.body.title), _LONGEST_NAME)
        reading = read_item(item)
        if reading.cells:
            return shortened(reading.cells[name_column(cells_of(item.header), reading.cells)], _LONGEST_NAME)
        return shortened(reading.text.partition("\n")[0], _LONGEST_NAME)

    def as_json(self, root: Path) -> dict[str, Any]:
        path = self.path.relative_to(root) if self.path.is_relative_to(root) else self.path
        return {"id": self.entry.id, "text": self.name, "path": path.as_posix(), "line": self.first + 1}


def listed_entries(path: Path, document: Document, options: Options) -> Iterator[ListedEntry]:
    for section, found in zip(document.sections, entries_by_section(document, options), strict=True):
        for entry in found.entries:
            last = document.last_line(section) if found.is_heading else section.first + entry.last
            yield ListedEntry(path, section, section.first + entry.first, last, entry, found.is_heading)


def name_column(columns: Sequence[str], cells: Sequence[str]) -> int:
    """The index of the cell that says what the task is: the longest that is no ID, condition or remark."""

    def rank(index: int) -> tuple[bool, bool, int]:
        cell, title = cells[index], fold(columns[index]) if index < len(columns) else ""
        is_other = any(words(name).key_of(title) for name in DETAIL_LABELS)
        return any(map(str.isalpha, cell)) and own_id(cell) != cell, not is_other, len(cell)

    return max(range(len(cells)), key=rank)
