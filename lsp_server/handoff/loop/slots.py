"""Where a file states its mission, gate or status, and in which form."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from itertools import dropwhile, takewhile
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.handoff.brief.fields import Field, Name, fields_of
from lsp_server.handoff.brief.mission import mission_of, stated_missions
from lsp_server.handoff.brief.status import status_of
from lsp_server.handoff.loop.task import Task, task_on
from lsp_server.handoff.model.heading import heading_of, without_numbering
from lsp_server.handoff.model.item import is_placeholder, read_item, read_text
from lsp_server.handoff.model.labels import labelled_in
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.model.state import CLOSED, bullet_length, checkbox_in
from lsp_server.handoff.model.topics import Topic, clear, topics_of_label
from lsp_server.handoff.move.context.language import in_every_language
from lsp_server.handoff.move.render.list_style import bullet_of
from lsp_server.language.lexicon import languages, words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.inline import is_fence
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.lists import content_of
from lsp_server.markdown.ranges import items_around

# What stands between a label and its value.
_SEPARATOR = re.compile(r"[*_\]]*(?: ?[:：]| [—–-](?= )|\s*\|)?[*_]*[ \t]*")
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
    fields, given = stated_missions(document, options), mission_of(document, options)
    # A "Goal" that the brief passes over is that of the whole project.
    if given and given.name is Name.GOAL and not _is_no_task(given):
        fields.append(given)
    return _best_slot(file, fields, Topic.MISSION)


def gate_slot(file: File, options: Options) -> Slot | None:
    fields = fields_of(document_of(file), options, frozenset({Name.GATE, Name.WAITING}))
    return _best_slot(file, list(fields), Topic.GATE)


def status_slot(file: File) -> Slot | None:
    status = status_of(document_of(file))
    return status and _slot_at(file, status.line, status.label, None)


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
    spelt, prefix, value = _split_at_value(file.lines[line], label)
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
            lambda each: not _opens_field(file.lines[each], {Topic.GATE}), range(line + 1, item.last + 1)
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
        spelt, prefix, value = _split_at_value(file.lines[section.first], heading.label)
        is_whole = own[:1] == list(section.items[:1]) and section is not title_of(document)
        end = own[-1].last + 1 if own and is_whole else section.first + 1
        task = _task(file, value, file.lines[section.first + 1 : end])
        is_one_line = spelt and section.body.heading_lines == 1
        return Slot(range(section.first, end), Form.HEADING, spelt, prefix, task) if is_one_line else None
    if not own:
        is_empty = not section.items and len(document.subtree(section)) == 1
        return (
            Slot(range(start, start), Form.LIST_ITEM, "", bullet_of(file), Task([""], file))
            if is_empty
            else None
        )
    first = own[0]
    is_list = first.kind is not Kind.PARAGRAPH and any(item.group == first.group for item in own[1:])
    if is_list and (topic not in heading.clear_topics or first.text[0].isdigit()):
        return None  # "In progress" or "Open gates" lists several, and none of them is the one
    own = own[:1] if section is title_of(document) else own
    lines, task = range(first.first, own[-1].last + 1), task_on(file, first.first, own[-1].last)
    if first.kind is Kind.LIST_ITEM:
        prefix = first.text[: bullet_length(first.text)] + "[ ] " * bool(checkbox_in(first.text))
        return Slot(lines, Form.LIST_ITEM, "", prefix, task)
    return Slot(lines, Form.PARAGRAPH, "", "", task) if first.kind is Kind.PARAGRAPH else None


def _split_at_value(line: str, label: str) -> tuple[str, str, str]:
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
    is_text = not is_fence(first) and not first.lstrip().startswith("|")
    return Task([first[bullet_length(first) :], *rest] if is_text else ["…", "", first, *rest], file)


def _is_field(item: Item, topics: Collection[Topic]) -> bool:
    return not topics_of_label(read_item(item).label).keys().isdisjoint(topics)


def _opens_field(line: str, topics: Collection[Topic]) -> bool:
    return not clear(topics_of_label(read_text(line).label)).isdisjoint(topics)
