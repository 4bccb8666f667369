"""A task between two files: the same Markdown, whether it was a list item, a row, a heading or a field."""

from collections.abc import Sequence
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.handoff.brief.listed_entries import name_column
from lsp_server.handoff.model.state import STILL_TO_DO, checkbox_in, marker_length, named_state
from lsp_server.handoff.move.context.parents import note_of, steps_of
from lsp_server.handoff.pointers.backlog_ids import id_of_line
from lsp_server.language.ids import own_id
from lsp_server.markdown.document import document_of
from lsp_server.markdown.inline import cells_of, plain, written_cells
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.lists import content_of, marker_of
from lsp_server.markdown.ranges import items_around


class Task(NamedTuple):
    lines: Sequence[str]
    """The content of a list item: its name, then its details. No bullet, checkbox or indentation."""
    origin: File
    """Its links and footnotes mean what they do in this file."""

    @property
    def name(self) -> str:
        return plain(self.lines[0])

    @property
    def id(self) -> str | None:
        return id_of_line(self.name)

    def opening_with(self, words: str) -> "Task":
        return self._replace(lines=[words + self.lines[0], *self.lines[1:]])

    def with_details(self, lines: Sequence[str]) -> "Task":
        return self._replace(lines=[*self.lines, *lines])

    def as_item(self, prefix: str = "- ") -> list[str]:
        """As a list item. `prefix` is what precedes the name: the bullet, and any checkbox or label."""
        indent = " " * marker_of(f"{prefix}x").column
        return [prefix + self.lines[0], *(indent + line if line else "" for line in self.lines[1:])]

    def noting(self, word: str, headings: Sequence[str]) -> "Task":
        """The task, with a comment after its name that records the headings which it stood under."""
        return self._replace(lines=[f"{self.lines[0]} {note_of(word, headings)}".rstrip(), *self.lines[1:]])

    def without_note(self) -> tuple["Task", list[str]]:
        """The reverse of `noting`."""
        name, mark, note = self.lines[0].rpartition(" <!--")
        headings = steps_of(mark + note)
        return self._replace(lines=[name, *self.lines[1:]]) if headings else self, headings


def task_on(file: File, first: int, last: int) -> Task:
    """The task on these lines, which open with a heading, a row or another item."""
    section = document_of(file).section_at(first)
    assert section
    if first < section.first + section.body.heading_lines:
        below = file.lines[first + section.body.heading_lines : last + 1]
        return Task([_without_checkbox(section.body.title), *below], file)
    around = items_around(section, first)
    item = around[-1] if around else None
    if item and item.kind is Kind.ROW and first == last:
        return Task(_of_row(file, item), file)
    if not item or item.kind not in (Kind.LIST_ITEM, Kind.PARAGRAPH):
        return Task([section.body.title, "", *file.lines[first : last + 1]], file)
    end = min(item.last, last)
    own = _without_checkbox(content_of(file.lines[first : end + 1], item.kind is Kind.LIST_ITEM))
    indent = marker_of(file.lines[first]).indent if item.kind is Kind.LIST_ITEM else ""
    return Task(
        [*own.split("\n"), *(line.removeprefix(indent) for line in file.lines[end + 1 : last + 1])], file
    )


def _of_row(file: File, row: Item) -> list[str]:
    """The ID and the name, then a field for each other cell. "To do" is left out, as an empty box is."""
    columns, cells = cells_of(row.header), written_cells(file.lines[row.first])
    named = name_column(columns, cells_of(file.lines[row.first]))
    name, details = cells[named], []
    for index, cell in enumerate(cells):
        if index == named or not cell.strip("-—– ") or is_open_mark(cell):
            continue
        if index < named and own_id(plain(cell)) == plain(cell) and not own_id(name):
            name = f"{cell} {name}"
        else:
            details.append(f"- {columns[index]}: {cell}" if any(columns[index : index + 1]) else f"- {cell}")
    return [line.replace("\\|", "|") for line in (name, *details)]


def is_open_mark(cell: str) -> bool:
    """Whether the cell says "to do" or the like, and nothing more."""
    return named_state(cell) in STILL_TO_DO and len(cell.split()) <= 2 and not any(map(str.isdigit, cell))


def _without_checkbox(text: str) -> str:
    return text[marker_length(text) :] if checkbox_in(text) else text
