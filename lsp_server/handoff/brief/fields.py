"""The mission and the gate that a session file states."""

import re
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.brief.conditions import is_condition_label
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import Reading, is_placeholder, read_text, readings_of
from lsp_server.handoff.model.labels import labelled_in, labelled_lines, one_line
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import title_index
from lsp_server.handoff.model.state import CLOSED
from lsp_server.handoff.model.topics import CLEAR, LIKELY
from lsp_server.handoff.placement.classify import classify
from lsp_server.handoff.placement.outline import contexts_of
from lsp_server.handoff.placement.signs import Sign
from lsp_server.handoff.placement.titles import LASTING_SIGNS, Clues, label_signs, signs_in
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.inline import plain
from lsp_server.markdown.items import Item, SectionBody


class Name(IntEnum):
    """What a field or a heading is called. Among those that answer one question, the best comes first."""

    MISSION = 1
    GOAL = 2
    POSITION = 3
    GATE = 4
    WAITING = 5
    NEXT = 6
    BLOCKER = 7
    REMAINING = 8


MISSION_NAMES = frozenset({Name.MISSION, Name.GOAL, Name.POSITION})
GATE_NAMES = frozenset({Name.GATE, Name.WAITING, Name.NEXT, Name.BLOCKER, Name.REMAINING})


class Field(NamedTuple):
    name: Name
    label: str
    value: str
    line: int
    """Of its label or heading."""


_NAME_OF = {
    Sign.MISSION: Name.MISSION,
    Sign.WORK: Name.MISSION,
    Sign.GATE: Name.GATE,
    Sign.WAITING: Name.WAITING,
    Sign.NEXT: Name.NEXT,
    Sign.BLOCKER: Name.BLOCKER,
    Sign.REMAINING: Name.REMAINING,
}
_OTHER_WORK = LASTING_SIGNS | {Sign.LATER, Sign.TODO, Sign.ISSUE}
_NUMBERING = re.compile(r"^(?:\d+ )+|(?: \d+)+$")
_NUMBER = re.compile(r"\d")
_MOST_JOINED = 4


def best_field(document: Document, options: Options, names: frozenset[Name]) -> Field | None:
    """The best that says more than "none"."""
    stated = (field for field in fields_of(document, options, names) if not is_placeholder(field.value))
    return min(stated, key=lambda field: field.name, default=None)


def fields_of(document: Document, options: Options, names: frozenset[Name]) -> Iterator[Field]:
    """Those of a session file, in file order, but for earlier hand-offs and finished work."""
    contexts, title = contexts_of(document, Role.SESSION, options), title_index(document)
    for section in document.sections:
        headed, labelled = _named(section.body)
        if headed and headed.name in names:
            above = contexts[section.parent.index] if section.parent else ()
            is_current = headed.name in _meant_today(above) and not _is_earlier(contexts[section.index])
            # Under the file's own title stands the whole file.
            owned = [section] if section.index == title else document.subtree(section)
            if is_current and (section.index != title or headed.name is not Name.POSITION):
                value = headed.value or _value_under(document, owned, options, headed.name)
                yield from [headed._replace(value=value, line=section.first)] if value else []
        for field in labelled:
            if field.name in names and field.name in _meant_today(contexts[section.index]):
                yield field._replace(line=section.first + field.line)
    matter = (_field(*pair) for pair in labelled_lines(document.front_matter.split("\n")))
    yield from (field for field in matter if field and field.name in names - {Name.POSITION})


def _meant_today(context: Clues) -> Collection[Name]:
    """Under "Done" or "Later", a goal is that of some other task."""
    if _is_earlier(context):
        return ()
    signs = {clue.sign for clue in context if clue.strength >= LIKELY}
    if signs & {Sign.DONE, Sign.LOG}:
        return (Name.MISSION, Name.GATE, Name.NEXT)
    return (Name.MISSION, Name.GATE) if signs & _OTHER_WORK else tuple(Name)


def _is_earlier(context: Clues) -> bool:
    return any(clue.sign in (Sign.OLDER, Sign.PAST) and clue.strength >= CLEAR for clue in context)


@cached_on
def _named(body: SectionBody) -> tuple[Field | None, tuple[Field, ...]]:
    """The field that the heading is, with any value of its own line, and the fields under it."""
    label, inline = heading_of(body).label, heading_of(body).value
    name = _name_of(label, signs_in(label)) if label else None
    labelled = (_field(*pair) for pair in labelled_in(body))
    # After a vaguer word, as in "Status — 3 May", the rest of the title is a remark.
    value = (
        inline
        if name in (Name.MISSION, Name.GATE, Name.WAITING, Name.GOAL) and not inline[:1].isdigit()
        else ""
    )
    return Field(name, label, value, 0) if name else None, tuple(filter(None, labelled))


def _field(label: str, value: str, line: int) -> Field | None:
    # With a number, as in "P0" or "Step 2", a label ranks one task among others.
    name = None if _NUMBER.search(label.partition("(")[0]) else _name_of(label, label_signs(label))
    return Field(name, label, one_line(_own_lines(value)), line) if name and value.strip() else None


def _name_of(label: str, signs: dict[Sign, float]) -> Name | None:
    if not signs:
        return None
    bare = _NUMBERING.sub("", fold(label.partition("(")[0]))
    plain_signs = [sign for sign, strength in signs.items() if strength >= CLEAR]
    if named := [_NAME_OF[sign] for sign in plain_signs if sign in _NAME_OF]:
        return min(named)
    if words("goal-label").key_of(bare):
        return Name.GOAL
    return Name.POSITION if words("position-label").key_of(bare) else None


def _value_under(document: Document, owned: Sequence[Section], options: Options, name: Name) -> str:
    """What stands under a heading and is still current: all of a mission, the first of several steps."""
    verdicts = classify(document, Role.SESSION, options)
    homes = (None, Role.SESSION, *([Role.BACKLOG] if name is Name.REMAINING else []))
    for section in owned:
        body, inner = section.body, _named(section.body)[0]
        if section is not owned[0] and inner and inner.value:
            return inner.value
        current = [
            (item, wording.text)
            for item, wording, verdict in zip(
                body.items, readings_of(body), verdicts[section.index], strict=True
            )
            if wording.text and verdict.home in homes and not _is_aside(item, wording, name)
        ]
        if current:
            first = current[0][0]
            count = _MOST_JOINED if name in MISSION_NAMES else 1 + first.introduces
            texts = [text for item, text in current[:count] if first.introduces or item.group == first.group]
            if section is not owned[0] and not inner:
                texts.insert(0, f"{plain(body.title).lstrip('0123456789. ')}:")
            return one_line("\n- ".join(texts))
    return ""


def _is_aside(item: Item, wording: Reading, name: Name) -> bool:
    """A time stamp, a step that is ticked off, or a lead-in to subsections."""
    if wording.label and Sign.STAMP in label_signs(wording.label):
        return True
    if wording.text.endswith((":", "：")) and not item.introduces:
        return True
    return (bool(wording.checkbox) or name in GATE_NAMES) and wording.marked in CLOSED


def _own_lines(value: str) -> str:
    """Up to the next line that is a field of its own."""
    first, *rest = value.split("\n")
    for count, line in enumerate(rest):
        label = read_text(line).label
        if first and label and (is_condition_label(label) or label_signs(label)):
            return "\n".join([first, *rest[:count]])
    return value
