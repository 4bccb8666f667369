"""Where a file states its mission, gate or status, and how to put another value there in the same form."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from itertools import dropwhile, takewhile
from json import dumps
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.handoff.brief.fields import Field, Name, fields_of
from lsp_server.handoff.brief.mission import mission_of
from lsp_server.handoff.brief.status import status_of
from lsp_server.handoff.loop.task import Task, task_on
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import is_placeholder, read_item, read_text
from lsp_server.handoff.model.labels import labelled_in
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.model.state import CLOSED, bullet_length, checkbox_in
from lsp_server.handoff.model.topics import Topic, clear, topics_of_label
from lsp_server.handoff.move.context.heading_path import without_numbering
from lsp_server.handoff.move.context.language import in_every_language
from lsp_server.handoff.move.render.list_style import style_of_file
from lsp_server.handoff.move.render.rendering import definition_lines
from lsp_server.language.lexicon import languages, words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.editing import Gap, InsertedLines, edit_lines
from lsp_server.markdown.inline import as_cell
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.lists import content_of
from lsp_server.markdown.ranges import items_around
from lsp_server.markdown.references import LinkRewriter, orphaned_definitions
from lsp_server.markdown.shapes import Shape, shapes_of

# What stands between a label and its value.
_SEPARATOR = re.compile(r"[*_\]]*(?: ?[:：]| [—–-](?= )|\s*\|)?[*_]*[ \t]*")
_PLAIN_SCALAR = re.compile(r"[^\W\d][\w .,/()-]*")
# Under the mission's heading, these fields are not a part of the mission.
_OTHER_FIELDS = {Topic.GATE, Topic.WAITING, Topic.NEXT, Topic.BLOCKER, Topic.STAMP}


class Form(Enum):
    LIST_ITEM = auto()
    """The one form with room for details."""
    PARAGRAPH = auto()
    HEADING = auto()
    ROW = auto()
    LINE = auto()
    """One line of a quote, or of a list item that is about something else."""
    FRONT_MATTER = auto()


class Slot(NamedTuple):
    lines: range
    """What a new value replaces. Empty below a heading that owns nothing."""
    form: Form
    label: str
    """As the line spells it. Empty if only the heading above names the field."""
    prefix: str
    """The first line up to the value."""
    value: Task

    @property
    def task(self) -> Task | None:
        """The value, unless it only holds the place: "none", or what `done` or a new file put there."""
        name = self.value.name
        templates = (each["templates"]["session"] for each in languages().values() if "templates" in each)
        is_ours = name in in_every_language("idle") or any(f": {name}\n" in each for each in templates)
        is_blank = not any(map(str.isalnum, "".join(self.value.lines[1:])))
        says_nothing = not fold(name) or words("placeholder").key_of(fold(name))
        return None if is_blank and (is_ours or says_nothing) else self.value

    @property
    def is_closed(self) -> bool:
        """Whether a tick or a symbol marks the value as done or dropped."""
        return bool(self.lines) and read_text(self.value.origin.lines[self.lines.start]).marked in CLOSED


def mission_slot(file: File, options: Options) -> Slot | None:
    """The mission that the brief gives. None if that is only a stand-in, or a list of several tasks."""
    document = document_of(file)
    fields = [
        field
        for field in fields_of(document, options, frozenset({Name.MISSION, Name.GOAL}))
        # A "Goal" that the brief passes over is that of the whole project.
        if field.name is Name.MISSION or (field == mission_of(document, options) and not _is_no_task(field))
    ]
    return _best_slot(file, fields, Topic.MISSION)


def gate_slot(file: File, options: Options) -> Slot | None:
    fields = fields_of(document_of(file), options, frozenset({Name.GATE, Name.WAITING}))
    return _best_slot(file, list(fields), Topic.GATE)


def status_slot(file: File) -> Slot | None:
    status = status_of(document_of(file))
    return status and _slot_at(file, status.line, status.label, None)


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
        item = _inserted(task.as_item(_bullet(file)), Shape(Kind.LIST_ITEM))
        new = [_inserted([heading], shape), item._replace(gap=Gap.BLANK)]
    else:
        label = slot.prefix.lstrip() if slot.form is Form.PARAGRAPH else f"{slot.label}: "
        new = [_inserted(task.as_item(_bullet(file) + label), Shape(Kind.LIST_ITEM))]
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
    new = _inserted(task.as_item(f"{_bullet(file)}{label}: "), Shape(Kind.LIST_ITEM))
    return _edited(file, (), at, [new._replace(gap=Gap.BLANK)], gap, definitions)


def _is_no_task(field: Field) -> bool:
    """A task cannot be the value of "Current phase", "Task 2" or "Current issues"."""
    label = without_numbering(field.label).partition("(")[0].lower()
    return any(map(str.isdigit, label)) or Topic.NOW in topics_of_label(label)


def _best_slot(file: File, fields: Sequence[Field], topic: Topic) -> Slot | None:
    for field in sorted(fields, key=lambda each: (is_placeholder(each.value), each.name))[:1]:
        return _slot_at(file, field.line, field.label, topic)
    return next(_blank_slots(file, topic), None)


def _blank_slots(file: File, topic: Topic) -> Iterator[Slot]:
    """A label or a heading with no value is no field to the brief, but it is where the value belongs."""
    document = document_of(file)
    for section in document.sections:
        heading = heading_of(section.body)
        blank = [
            (label, section.first + line) for label, value, line in labelled_in(section.body) if not value
        ]
        if section is not title_of(document) and not section.items and not heading.value:
            blank.append((heading.label, section.first))
        for label, line in blank:
            if topic in clear(topics_of_label(label)) and (slot := _slot_at(file, line, label, topic)):
                yield slot


def _slot_at(file: File, line: int, label: str, topic: Topic | None) -> Slot | None:
    """The slot whose label or heading is on this line. With no `topic`, no heading's items are taken."""
    section = document_of(file).section_at(line)
    if section and line < section.first + section.body.heading_lines:
        return _of_heading(file, section, topic)
    item = next(reversed(items_around(section, line)), None) if section else None
    spelt, prefix, value = _parted(file.lines[line], label)
    if not section:
        is_scalar = value and value[0] not in "|>[{"
        task = Task([value.strip("\"'")], file)
        return Slot(range(line, line + 1), Form.FRONT_MATTER, spelt, prefix, task) if is_scalar else None
    if not item or (label and not spelt):
        return None
    if item.kind is Kind.ROW:
        task = Task([value.removesuffix("|").rstrip().replace("\\|", "|")], file)
        return Slot(range(line, line + 1), Form.ROW, spelt, prefix, task)
    if item.kind is Kind.LIST_ITEM and line == item.first:
        inner = takewhile(
            lambda each: not _names(file.lines[each], {Topic.GATE}), range(line + 1, item.last + 1)
        )
        last = max((each for each in inner if file.lines[each].strip()), default=line)
        details = content_of(file.lines[line : last + 1], is_list_item=True).split("\n")[1:]
        if box := checkbox_in(prefix):
            prefix = f"{prefix[: box.start]} {prefix[box.end :]}"
        return Slot(range(line, last + 1), Form.LIST_ITEM, spelt, prefix, _task(file, value, details))
    return _of_lines(
        file, section, item, Slot(range(line, line + 1), Form.LINE, spelt, prefix, Task([value], file))
    )


def _of_lines(file: File, section: Section, item: Item, slot: Slot) -> Slot:
    """Extend a field of a paragraph or quote to the lines that continue it, and the list that it opens."""
    first = last = slot.lines.start
    details: list[str] = []
    for line in file.lines[first + 1 : item.last + 1]:
        text = line.lstrip("> \t")
        if not text or read_text(text).label or (item.kind is Kind.LIST_ITEM and bullet_length(text)):
            break
        details.append(text)
        last += 1
    if item.introduces and last == item.last:
        following = section.items[section.items.index(item) + 1 :]
        last = max(each.last for each in following if each.group == following[0].group)
        details += file.lines[item.last + 1 : last + 1]
    form = Form.PARAGRAPH if item.kind is Kind.PARAGRAPH else Form.LINE
    return slot._replace(
        lines=range(first, last + 1), form=form, value=_task(file, slot.value.lines[0], details)
    )


def _of_heading(file: File, section: Section, topic: Topic | None) -> Slot | None:
    """The value is the rest of the heading's line, and its own items up to the next field."""
    document, heading = document_of(file), heading_of(section.body)
    start = section.first + section.body.heading_lines
    items = dropwhile(lambda item: _is_field(item, {Topic.STAMP}), section.items)
    own = list(takewhile(lambda item: not _is_field(item, _OTHER_FIELDS), items)) if topic else []
    if heading.value and not heading.value[0].isdigit():
        spelt, prefix, value = _parted(file.lines[section.first], heading.label)
        is_whole = own[:1] == list(section.items[:1]) and section is not title_of(document)
        end = own[-1].last + 1 if own and is_whole else section.first + 1
        task = _task(file, value, file.lines[section.first + 1 : end])
        is_one_line = spelt and section.body.heading_lines == 1
        return Slot(range(section.first, end), Form.HEADING, spelt, prefix, task) if is_one_line else None
    if not own:
        is_empty = not section.items and len(document.subtree(section)) == 1
        return (
            Slot(range(start, start), Form.LIST_ITEM, "", _bullet(file), Task([""], file))
            if is_empty
            else None
        )
    first = own[0]
    is_list = first.kind is not Kind.PARAGRAPH and any(item.group == first.group for item in own[1:])
    if is_list and (topic not in clear(heading.topics) or first.text[0].isdigit()):
        return None  # "In progress" or "Open gates" lists several, and none of them is the one
    own = own[:1] if section is title_of(document) else own
    lines, task = range(first.first, own[-1].last + 1), task_on(file, first.first, own[-1].last)
    if first.kind is Kind.LIST_ITEM:
        prefix = first.text[: bullet_length(first.text)] + "[ ] " * bool(checkbox_in(first.text))
        return Slot(lines, Form.LIST_ITEM, "", prefix, task)
    return Slot(lines, Form.PARAGRAPH, "", "", task) if first.kind is Kind.PARAGRAPH else None


def _parted(line: str, label: str) -> tuple[str, str, str]:
    """The label as the line spells it, the line up to its value, and the value."""
    line = unicodedata.normalize("NFC", line)
    escaped = map(re.escape, re.findall(r"[^\W_]+", without_numbering(label)))
    found = re.search(r"[\W_]+".join(escaped) + r"\)?", line) if label else None
    if not found:
        return "", line[: bullet_length(line)], line[bullet_length(line) :].strip()
    separator = _SEPARATOR.match(line, found.end())
    assert separator, "every part of the pattern is optional"
    prefix, value = line[: separator.end()].rstrip(), line[separator.end() :].strip()
    if prefix.count("**") % 2:  # the emphasis opens before the label, and closes within the value
        prefix, value = f"{prefix}**", value.replace("**", "", 1).strip()
    return found.group(), f"{prefix} ", value


def _task(file: File, value: str, details: Sequence[str]) -> Task:
    """A value that begins below its label takes its name from there."""
    if value or not any(details):
        return Task([value, *details], file)
    first, *rest = dropwhile(lambda line: not line.strip(), details)
    is_text = not first.lstrip().startswith(("|", "```", "~~~"))
    return Task([first[bullet_length(first) :], *rest] if is_text else ["…", "", first, *rest], file)


def _is_field(item: Item, topics: Collection[Topic]) -> bool:
    return not set(topics_of_label(read_item(item).label)).isdisjoint(topics)


def _names(line: str, topics: Collection[Topic]) -> bool:
    return not clear(topics_of_label(read_text(line).label)).isdisjoint(topics)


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


def _bullet(file: File) -> str:
    marker = style_of_file(file).marker
    return marker.text if marker else "- "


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
