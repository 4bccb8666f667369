"""The mission and the gate of a session file: the fields that state them, or the best that stand in."""

import re
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.brief.conditions import is_condition_label
from lsp_server.handoff.model.ages import Age
from lsp_server.handoff.model.heading import folded_title, heading_of, without_numbering
from lsp_server.handoff.model.item import Reading, read_text, readings_of
from lsp_server.handoff.model.labels import labelled_in, labelled_lines, one_line
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import Inherited, outline_of, title_index
from lsp_server.handoff.model.state import CLOSED, STILL_TO_DO
from lsp_server.handoff.model.topics import (
    LASTING_TOPICS,
    Topic,
    Topics,
    clear,
    topics_of_label,
    topics_of_title,
)
from lsp_server.handoff.placement.choice import Verdict
from lsp_server.handoff.placement.classify import classify
from lsp_server.language.lexicon import words
from lsp_server.language.mood import Mood
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.inline import plain
from lsp_server.markdown.items import Item, Kind, SectionBody


class Name(IntEnum):
    """What a field or a heading is called. Among those that answer one question, the best comes first."""

    MISSION = auto()
    GOAL = auto()
    POSITION = auto()
    GATE = auto()
    WAITING = auto()
    NEXT = auto()
    BLOCKER = auto()
    REMAINING = auto()


MISSION_NAMES = frozenset({Name.MISSION, Name.GOAL, Name.POSITION})
GATE_NAMES = frozenset({Name.GATE, Name.WAITING, Name.NEXT, Name.BLOCKER, Name.REMAINING})


MOST_ITEMS = 40
"""Of one section. What to do next does not stand further down, and a bound keeps a keystroke cheap."""


class Field(NamedTuple):
    name: Name
    label: str
    value: str
    line: int
    """Of its label or heading."""


_NAME_OF = {
    Topic.MISSION: Name.MISSION,
    Topic.WORK: Name.MISSION,
    Topic.GATE: Name.GATE,
    Topic.WAITING: Name.WAITING,
    Topic.NEXT: Name.NEXT,
    Topic.BLOCKER: Name.BLOCKER,
    Topic.REMAINING: Name.REMAINING,
}
_OTHER_WORK = LASTING_TOPICS | {Topic.LATER, Topic.TODO, Topic.ISSUE}
_NUMBER = re.compile(r"\d")
_MOST_JOINED = 4
_UNDER_WAY = (Mood.TASK, Mood.ONGOING, Mood.PLAN)


def fields_of(document: Document, options: Options, names: frozenset[Name]) -> Iterator[Field]:
    """The fields of a session file, in file order, except those of earlier hand-offs and finished work."""
    outline, title = outline_of(document, options.today), title_index(document)
    for section in document.sections:
        headed, labelled = _named(section.body)
        if headed and headed.name in names:
            above = outline[section.parent.index] if section.parent else Inherited()
            is_current = headed.name in _meant_today(above) and not is_earlier(outline[section.index])
            # Under the file's own title stands the whole file, and first a note on what it is for.
            owned = [section] if section.index == title else document.subtree(section)
            is_file_name = section.index == title and headed.name not in (Name.MISSION, Name.GOAL)
            if is_current and (
                not is_file_name or (headed.name is Name.NEXT and len(document.sections) == 1)
            ):
                value = headed.value or _value_under(document, owned, options, headed.name)
                yield from [headed._replace(value=value, line=section.first)] if value else []
        for field in labelled:
            if field.name in names and field.name in _meant_today(outline[section.index]):
                yield field._replace(line=section.first + field.line)
    matter = (_field(*pair) for pair in labelled_lines(document.front_matter.split("\n")))
    yield from (field for field in matter if field and field.name in names - {Name.POSITION})


def is_earlier(inherited: Inherited) -> bool:
    return inherited.age is Age.OLDER or Topic.PAST in inherited.topics


def is_under_way(reading: Reading) -> bool:
    """Whether the item is marked or worded as work that is still to do."""
    return reading.state in STILL_TO_DO or any(reading.moods.get(mood, 0) >= 1 for mood in _UNDER_WAY)


def is_finished(field: Field) -> bool:
    """After a label that announces work, only a mark says so: "Next: merged branches" is no report."""
    reading = read_text(field.value)
    if field.name in (Name.MISSION, Name.NEXT, Name.GATE, Name.WAITING):
        return reading.marked in CLOSED
    return reading.state in CLOSED


def is_stamp(reading: Reading) -> bool:
    """Whether the item says when or by whom the file was written."""
    return bool(reading.label) and Topic.STAMP in topics_of_label(reading.label)


def _meant_today(inherited: Inherited) -> Collection[Name]:
    """Under "Done" or "Later", a goal is that of some other task."""
    if is_earlier(inherited):
        return ()
    if inherited.topic in (Topic.DONE, Topic.LOG):
        return (Name.MISSION, Name.GATE, Name.NEXT)
    return (Name.MISSION, Name.GATE) if inherited.topic in _OTHER_WORK else tuple(Name)


@cached_on
def _named(body: SectionBody) -> tuple[Field | None, tuple[Field, ...]]:
    """The field that the heading is, with any value of its own line, and the fields under it."""
    label, inline = heading_of(body).label, heading_of(body).value
    name = _name_of(label, topics_of_title(label)) if label else None
    labelled = (_field(*pair) for pair in labelled_in(body))
    # After a vaguer word, as in "Status — 3 May", the rest of the title is a remark.
    is_value = name in (Name.MISSION, Name.GATE, Name.WAITING, Name.GOAL) and not inline[:1].isdigit()
    return Field(name, label, inline if is_value else "", 0) if name else None, tuple(filter(None, labelled))


def _field(label: str, value: str, line: int) -> Field | None:
    # With a number, as in "P0" or "Step 2", a label ranks one task among others.
    name = None if _NUMBER.search(label.partition("(")[0]) else _name_of(label, topics_of_label(label))
    return Field(name, label, one_line(_own_lines(value)), line) if name and value.strip() else None


def _name_of(label: str, topics: Topics) -> Name | None:
    if not topics:
        return None
    if named := [_NAME_OF[topic] for topic in clear(topics) if topic in _NAME_OF]:
        return min(named)
    bare = folded_title(label.partition("(")[0]).rstrip("0123456789 ")
    if words("goal-label").key_of(bare):
        return Name.GOAL
    return Name.POSITION if words("position-label").key_of(bare) else None


def _value_under(document: Document, owned: Sequence[Section], options: Options, name: Name) -> str:
    """What stands under a heading and is still current: all of a mission, the first of several steps."""
    verdicts = classify(document, Role.SESSION, options)
    for section in owned:
        body, inner = section.body, _named(section.body)[0]
        if section is not owned[0] and inner and inner.value:
            return inner.value
        rows = zip(body.items[:MOST_ITEMS], readings_of(body), verdicts[section.index], strict=False)
        current = [
            (item, reading)
            for item, reading, verdict in rows
            if reading.text and not _has_left(verdict, name) and not _is_aside(item, reading, name)
        ]
        if name not in (Name.MISSION, Name.GOAL):
            # A paragraph that only sets the scene often comes before the steps.
            steps = (index for index, (item, reading) in enumerate(current) if _is_step(item, reading, name))
            current = current[next(steps, 0) :]
        if current:
            first = current[0][0]
            count = _MOST_JOINED if name in MISSION_NAMES else 1 + first.introduces
            texts = [
                each.text for item, each in current[:count] if first.introduces or item.group == first.group
            ]
            if section is not owned[0] and not inner:
                texts.insert(0, f"{without_numbering(plain(body.title))}:")
            return one_line("\n- ".join(texts))
    return ""


def _is_step(item: Item, reading: Reading, name: Name) -> bool:
    is_listed = name is not Name.POSITION and (item.kind is Kind.LIST_ITEM or item.introduces)
    return is_listed or is_under_way(reading)


def _has_left(verdict: Verdict, name: Name) -> bool:
    is_open_work = verdict.home is Role.BACKLOG and name in GATE_NAMES
    return verdict.home not in (None, Role.SESSION) and not is_open_work


def _is_aside(item: Item, reading: Reading, name: Name) -> bool:
    """A time stamp, a step that is ticked off, or a lead-in to subsections."""
    if is_stamp(reading) or (reading.text.endswith((":", "：")) and not item.introduces):
        return True
    return (bool(reading.checkbox) or name in GATE_NAMES) and reading.marked in CLOSED


def _own_lines(value: str) -> str:
    """Up to the next line that is a field of its own."""
    first, *rest = value.split("\n")
    for count, line in enumerate(rest):
        label = read_text(line).label
        if first and label and (is_condition_label(label) or topics_of_label(label)):
            return "\n".join([first, *rest[:count]])
    return value
