"""Put another value into a slot, or a new field into a file, in the form that the file uses."""

import re
from collections.abc import Collection, Sequence
from json import dumps

from lsp_server.core.file import File
from lsp_server.handoff.loop.slots import Form, Slot
from lsp_server.handoff.loop.task import Task
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.move.render.list_style import bullet_of
from lsp_server.handoff.move.render.rendering import definition_lines
from lsp_server.markdown.document import document_of
from lsp_server.markdown.editing import Gap, InsertedLines, edit_lines
from lsp_server.markdown.inline import as_cell
from lsp_server.markdown.items import Kind
from lsp_server.markdown.ranges import items_around
from lsp_server.markdown.references import LinkRewriter, orphaned_definitions
from lsp_server.markdown.shapes import Shape, shapes_of

_PLAIN_SCALAR = re.compile(r"[^\W\d][\w .,/()-]*")


def with_value(file: File, slot: Slot, task: Task) -> File:
    """Replace the slot's value. One that has no room for the task's details becomes a list item."""
    task, definitions = _with_links_for(file, task)
    name, at, gap = task.lines[0], slot.lines.start, Gap.NONE
    shape = shapes_of(file)[at] if slot.lines else Shape(Kind.LIST_ITEM)
    if slot.form is Form.LIST_ITEM:
        new, gap = [_inserted(task.as_item(slot.prefix), shape)], Gap.NONE if slot.lines else Gap.BLANK
    elif len(task.lines) == 1:
        new = [_inserted([_line_with(file, slot, name)], shape)]
    elif slot.form is Form.HEADING:
        heading = slot.prefix[: slot.prefix.rindex(slot.label) + len(slot.label)]
        heading += "**" * (heading.count("**") % 2)
        item = _inserted(task.as_item(bullet_of(file)), Shape(Kind.LIST_ITEM))
        new = [_inserted([heading], shape), item._replace(gap=Gap.BLANK)]
    else:
        label = slot.prefix.lstrip() if slot.form is Form.PARAGRAPH else f"{slot.label}: "
        new = [_inserted(task.as_item(bullet_of(file) + label), Shape(Kind.LIST_ITEM))]
        at, gap = _after_block(file, slot.lines[-1]), Gap.BLANK
    new[0] = new[0]._replace(gap=gap)
    removed = {*slot.lines, *orphaned_definitions(file, set(slot.lines), "\n".join(task.lines))}
    if at != slot.lines.start and _opens_longer_quote(file, slot):
        # The next line comes to open the quote. That is a change of shape, which a kept line may not have.
        opening = _inserted([file.lines[slot.lines.stop]], shape)
        inserted = {slot.lines.start: [opening], at: new}
        inserted.setdefault(len(file.lines), []).extend(definitions)
        return edit_lines(file, {*removed, slot.lines.stop}, inserted, {at: gap}).file
    return _edited(file, removed, at, new, gap, definitions)


def with_new_field(file: File, label: str, task: Task, below: Slot | None = None) -> File:
    """Add a field: below that one and in its form, or else at the top of the file."""
    task, definitions = _with_links_for(file, task)
    if below and below.label and below.form in (Form.LIST_ITEM, Form.PARAGRAPH) and len(task.lines) == 1:
        line = below.prefix.replace(below.label, label) + task.lines[0]
        new = _inserted([line], shapes_of(file)[below.lines.start])
        if below.form is Form.PARAGRAPH:
            new = new._replace(shapes=[Shape(Kind.PARAGRAPH)], gap=Gap.BLANK)
        return _edited(file, (), below.lines.stop, [new], Gap.NONE, definitions)
    at, gap = _top_of(file)
    new = _inserted(task.as_item(f"{bullet_of(file)}{label}: "), Shape(Kind.LIST_ITEM))
    return _edited(file, (), at, [new._replace(gap=Gap.BLANK)], gap, definitions)


def _line_with(file: File, slot: Slot, value: str) -> str:
    if slot.form is Form.ROW:
        closed = file.lines[slot.lines.start].rstrip().endswith("|")
        return slot.prefix + as_cell(value) + " |" * closed
    if slot.form is Form.FRONT_MATTER and not _PLAIN_SCALAR.fullmatch(value):
        value = dumps(value, ensure_ascii=False)
    return slot.prefix + value


def _opens_longer_quote(file: File, slot: Slot) -> bool:
    first, following = (
        shapes_of(file)[slot.lines.start],
        shapes_of(file)[slot.lines.stop : slot.lines.stop + 1],
    )
    return first == Shape(Kind.QUOTE) and list(following) == [Shape(Kind.QUOTE, opens=False)]


def _after_block(file: File, line: int) -> int:
    """The line after the table, list, quote or paragraph that holds this one."""
    section = document_of(file).section_at(line)
    if not section:
        return _top_of(file)[0]
    group = items_around(section, line)[0].group
    return max(item.last for item in section.items if item.group == group) + 1


def _top_of(file: File) -> tuple[int, Gap]:
    """Where a first field goes, and the least space below it."""
    document = document_of(file)
    title = title_of(document)
    if title and title.items and title.items[0].kind is Kind.LIST_ITEM and title.items[0].text[0] in "-*+":
        return title.items[0].first, Gap.NONE
    return title.first + title.body.heading_lines if title else document.top, Gap.BLANK


def _with_links_for(file: File, task: Task) -> tuple[Task, list[InsertedLines]]:
    links = LinkRewriter(task.origin, file)
    lines = links.rewritten_lines(task.lines)
    return Task(lines, file), list(definition_lines(links, task.lines, is_tight=False))


def _inserted(lines: Sequence[str], shape: Shape | None) -> InsertedLines:
    return InsertedLines(lines, [shape, *[None] * (len(lines) - 1)], Gap.NONE)


def _edited(
    file: File,
    removed: Collection[int],
    at: int,
    new: Sequence[InsertedLines],
    gap_below: Gap,
    definitions: Sequence[InsertedLines],
) -> File:
    inserted = {at: list(new)}
    inserted.setdefault(len(file.lines), []).extend(definitions)
    return edit_lines(file, removed, inserted, {at: gap_below}).file
