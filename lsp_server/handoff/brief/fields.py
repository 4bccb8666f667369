"""The mission and the gate that a session file states, and the state that a status file does."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from lsp_server.core.memo import kept_with_owner
from lsp_server.core.settings import Settings
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.document import Document, Section
from lsp_server.handoff.items import Body, Kind
from lsp_server.handoff.placement.classify import classify
from lsp_server.handoff.placement.lexicon import fold, phrases, words
from lsp_server.handoff.placement.outline import contexts_of, title_index
from lsp_server.handoff.placement.signs import Sign
from lsp_server.handoff.placement.titles import LASTING_SIGNS, PLAIN_CASE, label_signs, signs_in
from lsp_server.handoff.placement.wording import is_placeholder, line_wording, plain, wordings_of


class Name(IntEnum):
    """What a field or a heading is called. Among those that answer one question, the best comes first."""

    MISSION = 1
    GOAL = 2
    POSITION = 3
    GATE = 4
    NEXT = 5
    BLOCKER = 6
    REMAINING = 7


MISSION_NAMES = frozenset({Name.MISSION, Name.GOAL, Name.POSITION})
GATE_NAMES = frozenset({Name.GATE, Name.NEXT, Name.BLOCKER, Name.REMAINING})


class Field(NamedTuple):
    name: Name
    label: str
    value: str


class Status(NamedTuple):
    state: str | None
    """`active`, `paused` or `done`."""
    text: str


_NAME_OF = {
    Sign.MISSION: Name.MISSION,
    Sign.GATE: Name.GATE,
    Sign.NEXT: Name.NEXT,
    Sign.BLOCKER: Name.BLOCKER,
    Sign.REMAINING: Name.REMAINING,
}
_NOT_TODAY = LASTING_SIGNS | {Sign.OLDER, Sign.PAST, Sign.DONE, Sign.LOG, Sign.LATER, Sign.TODO, Sign.ISSUE}
_INLINE = re.compile(r"[:：—–]| - ")
_NUMBERING = re.compile(r"^(?:\d+ )+|(?: \d+)+$")
_CHILD = re.compile(r"(:?)\s*\n\s*(?:[-*+]|\d+[.)]) +(?:\[.\] )?")
_MOST_LINES = 60
_MOST_JOINED = 4


def best_field(document: Document, settings: Settings, names: frozenset[Name]) -> Field | None:
    """The best that says more than "none"."""
    stated = (field for field in fields_of(document, settings, names) if not is_placeholder(field.value))
    return min(stated, key=lambda field: field.name, default=None)


def fields_of(document: Document, settings: Settings, names: frozenset[Name]) -> Iterator[Field]:
    """Those of a session file, in file order, but for earlier hand-offs and finished work."""
    contexts = contexts_of(document, Role.SESSION, settings.cues)
    for section in document.sections:
        headed, labelled = _named(section.body)
        if not headed and not labelled:
            continue
        if any(clue.sign in _NOT_TODAY and clue.strength >= PLAIN_CASE for clue in contexts[section.index]):
            # "Next: …" at the foot of a list of finished work is still meant for today.
            is_earlier = any(clue.sign in (Sign.OLDER, Sign.PAST) for clue in contexts[section.index])
            is_log = any(clue.sign in (Sign.DONE, Sign.LOG) for clue in contexts[section.index])
            today = (Name.MISSION, Name.GATE, *([Name.NEXT] if is_log else []))
            labelled = tuple(field for field in labelled if field.name in today and not is_earlier)
            headed = None if is_earlier else headed
        yield from (field for field in labelled if field.name in names)
        if headed and headed.name in names:
            names_file = section.index == title_index(document) and headed.name is Name.POSITION
            if value := headed.value or (
                "" if names_file else _value_under(document, section, settings, headed)
            ):
                yield headed._replace(value=value)
    matter = (_field(*pair) for pair in _labelled_lines(document.front_matter.split("\n")))
    yield from (field for field in matter if field and field.name in names - {Name.POSITION})


@kept_with_owner
def status_of(document: Document) -> Status | None:
    """What a status file says of the workspace as a whole."""
    said = [Status(_state_in(text), _one_line(text).strip("\"'")) for text in _status_texts(document)]
    return next((status for status in said if status.state), said[0] if said else None)


def _status_texts(document: Document) -> Iterator[str]:
    is_label = words("status-label").key_of
    title = title_index(document)
    lines = document.front_matter.split("\n")
    yield from (value for label, value in _labelled_lines(lines) if is_label(fold(label)))
    for section in document.sections:
        label, inline = _split_title(section.body.title)
        is_top = section.index == title or not section.body.title
        # Under any other heading, "Status: done" speaks of one feature.
        if not is_top and not signs_in(label).keys() & {Sign.NOW, Sign.STATE, Sign.STATUS}:
            continue
        if inline and (is_label(fold(label)) or phrases("workspace").key_of(fold(inline))):
            yield inline
        yield from (value for name, value in _labelled(section.body) if is_label(fold(name)))
        for wording in wordings_of(section.body)[:3]:
            if wording.cells or (wording.label and not phrases("workspace").key_of(fold(wording.label))):
                continue
            if _state_in(wording.text) or (not is_top and is_label(fold(label))):
                yield wording.text


def _state_in(text: str) -> str | None:
    """The state that the first sentence opens or ends with, or that follows "is"."""
    sentence = fold(re.split(r"[.,;(—–\n]| - ", text[:120].lstrip("( "), maxsplit=1)[0])
    states = phrases("workspace")
    found = states.opening(sentence) or (
        next(states.within(sentence), None) if _is_about_all(sentence) else None
    )
    return found.cue.key if found else None


def _is_about_all(sentence: str) -> bool:
    return sentence.count(" ") < 2 or any(words("workspace").within(sentence))


@kept_with_owner
def _named(body: Body) -> tuple[Field | None, tuple[Field, ...]]:
    """The field that the heading is, with any value of its own line, and the fields under it."""
    label, inline = _split_title(body.title)
    name = _name_of(label, signs_in(label)) if label else None
    labelled = (_field(*pair) for pair in _labelled(body))
    # After a vaguer word, as in "Status — 3 May", the rest of the title is a remark.
    value = inline if name in (Name.MISSION, Name.GATE, Name.GOAL) and not inline[:1].isdigit() else ""
    return Field(name, label, value) if name else None, tuple(filter(None, labelled))


def _labelled(body: Body) -> Iterator[tuple[str, str]]:
    wordings = wordings_of(body)
    for index, (item, wording) in enumerate(zip(body.items, wordings, strict=True)):
        if len(wording.cells) == 2:
            yield wording.cells[0], wording.cells[1]
        elif item.introduces and index + 1 < len(wordings):
            yield wording.text.rpartition("\n")[2].rstrip(":："), wordings[index + 1].text
        elif wording.label:
            yield wording.label, wording.value
        if item.last > item.first and item.kind is not Kind.CODE and not wording.box.strip():
            yield from _labelled_lines(item.text.split("\n", _MOST_LINES)[1:_MOST_LINES])


def _labelled_lines(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    wordings = (line_wording(line[:400]) for line in lines if ":" in line or "：" in line)
    return ((wording.label, wording.value) for wording in wordings if wording.label)


def _field(label: str, value: str) -> Field | None:
    name = _name_of(label, label_signs(label))
    return Field(name, label, _one_line(_own_lines(value))) if name and value.strip() else None


def _name_of(label: str, signs: dict[Sign, float]) -> Name | None:
    if not signs:
        return None
    bare = _NUMBERING.sub("", fold(label.partition("(")[0]))
    plain_signs = [sign for sign, strength in signs.items() if strength >= PLAIN_CASE]
    if named := [_NAME_OF[sign] for sign in plain_signs if sign in _NAME_OF]:
        return min(named)
    if words("goal-label").key_of(bare):
        return Name.GOAL
    return Name.POSITION if words("position-label").key_of(bare) else None


def _value_under(document: Document, section: Section, settings: Settings, headed: Field) -> str:
    """What stands under a heading and is still current: all of a mission, the first of several steps."""
    verdicts = classify(document, Role.SESSION, settings)
    for below in document.subtree(section):
        body = below.body
        current = [
            (item, wording.text)
            for item, wording, verdict in zip(
                body.items, wordings_of(body), verdicts[below.index], strict=True
            )
            if wording.text and not _is_stamp(wording.label)
            if verdict.home in (None, Role.SESSION)
            or (headed.name is Name.REMAINING and verdict.home is Role.BACKLOG)
        ]
        if current:
            first = current[0][0]
            count = _MOST_JOINED if headed.name in MISSION_NAMES else 1 + first.introduces
            texts = [text for item, text in current[:count] if first.introduces or item.group == first.group]
            subject = plain(body.title) if below is not section and not signs_in(body.title) else ""
            return _one_line("\n- ".join([f"{subject}:", *texts] if subject else texts))
    return ""


def _is_stamp(label: str) -> bool:
    return bool(label) and Sign.STAMP in label_signs(label)


def _split_title(title: str) -> tuple[str, str]:
    label, *inline = _INLINE.split(plain(title[:300]), maxsplit=1)
    return label.strip(), "".join(inline).strip()


def _own_lines(value: str) -> str:
    """Up to the next line that is a field of its own."""
    first, *rest = value.split("\n")
    for count, line in enumerate(rest):
        if first and (label := line_wording(line).label) and label_signs(label):
            return "\n".join([first, *rest[:count]])
    return value


def _one_line(text: str) -> str:
    joined = _CHILD.sub(lambda found: ": " if found[1] else "; ", text.replace("\n>", "\n"))
    return " ".join(joined.replace(".;", ".").split()).removeprefix("- ")
