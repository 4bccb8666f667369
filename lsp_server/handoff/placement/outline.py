"""What the headings above each section, and its age, say about its items."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.ages import Age
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import readings_of
from lsp_server.handoff.model.options import Options, OwnCues
from lsp_server.handoff.model.outline import own_ages, title_index
from lsp_server.handoff.model.state import named_state
from lsp_server.handoff.model.topics import CLEAR, LIKELY
from lsp_server.handoff.placement.item_clues import item_clues_of
from lsp_server.handoff.placement.signs import NEWEST, OLDER_BY_DATE, OLDER_BY_NUMBER, Category, Clue, Sign
from lsp_server.handoff.placement.titles import (
    LASTING_SIGNS,
    OPEN_SIGNS,
    Clues,
    nested,
    title_clues,
    worn,
)
from lsp_server.language.lexicon import words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import PREAMBLE, SectionBody

_TIMELESS = OPEN_SIGNS | LASTING_SIGNS | {Sign.STATUS, Sign.REFERENCE}
"""Under these, a date tells when something was noted or is due. It does not make it history."""

APART = Clue(Sign.APART, 0, "apart from the next steps")

_FRESH_SECTIONS = 3
_OPENING = (Clue(Sign.OPENING, 1, "at the top of the file"),)
_STATED = {
    "done": Clue(Sign.DONE, 1, "its status is done"),
    "dropped": Clue(Sign.DONE, 1, "its status is dropped"),
    "partial": Clue(Sign.NOW, 0.6, "its status is under way"),
    "open": Clue(Sign.TODO, 1, "its status is open"),
    "parked": Clue(Sign.LATER, 1, "its status is put off"),
    "active": Clue(Sign.NOW, 0.6, "its status is under way"),
}
_ESTIMATED = Clue(Sign.TODO, 1, "it has a priority or an estimate")
_OPEN_ENTRY = Clue(Sign.OPEN_ENTRY, 1, "part of an open entry")
_MERE_SUBJECTS = frozenset({Sign.REFERENCE, Sign.RESULT, Sign.GOAL, Sign.ISSUE})
_ONLY_STATE = Clue(Category.CURRENT, 1.5, "the only account of where things stand")
_LATEST_RECORD = Clue(Category.HISTORY, 1.5, "a log entry, beside the account of where things stand")
_AFTER_NEXT = Clue(Category.BACKLOG, 1.1, "beyond the next steps")


@cached_on
def contexts_of(document: Document, role: Role, options: Options) -> Sequence[Clues]:
    """One for each section."""
    sections, title, own = document.sections, title_index(document), options.cues
    headings = [_heading(section.body, role, own) for section in sections]
    ages = {
        index: _clue_of(age, sections[index].body) for index, age in own_ages(document, options.today).items()
    }
    says_now = role is Role.SESSION and any(heading.says_now for heading in headings)
    says_next = role is Role.SESSION and any(heading.says_next for heading in headings)
    contexts: list[Clues] = []
    children = [0] * len(sections)
    for section in sections:
        body, parent = section.body, section.parent
        if body.level == PREAMBLE or section.index == title:
            contexts.append(_OPENING)
        else:
            outer = contexts[parent.index] if parent and parent.index != title else ()
            if parent and outer and role is Role.SESSION:
                children[parent.index] += 1
                if children[parent.index] > _FRESH_SECTIONS:
                    outer = _worn_under(parent.body, outer)
            contexts.append(_context(body, role, own, outer, ages.get(section.index), says_now, says_next))
    return contexts


@cached_on
def _worn_under(_parent: SectionBody, context: Clues) -> Clues:
    return worn(context, far=False)


def is_timeless(clues: Clues) -> bool:
    return any(clue.sign in _TIMELESS and clue.strength >= LIKELY for clue in clues)


class _Heading(NamedTuple):
    clues: Clues
    says_now: bool
    says_next: bool


def _clue_of(age: Age, body: SectionBody) -> Clue:
    heading = heading_of(body)
    is_numbered = heading.serial and not heading.date
    return NEWEST if age is Age.NEWEST else OLDER_BY_NUMBER if is_numbered else OLDER_BY_DATE


@cached_on
def _heading(body: SectionBody, role: Role, own: OwnCues) -> _Heading:
    clues = title_clues(heading_of(body), own)
    plain = [clue.sign for clue in clues if clue.strength >= CLEAR]
    said = {*plain, *(clue.sign for reading in item_clues_of(body, own) for clue in reading.label)}
    return _Heading(
        _with_fields(body, role, clues),
        says_now=not said.isdisjoint((Sign.MISSION, Sign.WORK, Sign.NOW)),
        says_next=not said.isdisjoint((Sign.NEXT, Sign.GATE, Sign.WAITING)),
    )


def _with_fields(body: SectionBody, role: Role, clues: Clues) -> Clues:
    """A heading that only names its subject takes its state from the fields under it."""
    plain = {clue.sign for clue in clues if clue.strength >= CLEAR}
    if role is not Role.STATUS and plain <= _MERE_SUBJECTS and (stated := next(_stated(body), None)):
        clues = (
            stated,
            *(clue for clue in clues if clue.sign is Sign.ISSUE and stated.sign is not Sign.DONE),
        )
    if role is Role.BACKLOG and heading_of(body).id:
        done = tuple(clue for clue in clues if clue.sign is Sign.DONE and clue.strength >= CLEAR)
        return done or (_OPEN_ENTRY,)
    return clues


def _stated(body: SectionBody) -> Iterator[Clue]:
    """What the fields right under a heading say of the whole section."""
    fields = [(fold(wording.label), wording.value) for wording in readings_of(body)[:8] if wording.label]
    for label, value in fields:
        if words("status-label").key_of(label) and (state := named_state(value)) and state in _STATED:
            yield _STATED[state]
    if any(words("estimate-label").key_of(label) for label, _ in fields):
        yield _ESTIMATED


@cached_on
def _context(
    body: SectionBody,
    role: Role,
    own: OwnCues,
    outer: Clues,
    age: Clue | None,
    says_now: bool,
    says_next: bool,
) -> Clues:
    """`says_now` and `says_next`: the file has a place for the mission, and one for the next steps."""
    if age and age is not NEWEST:
        return (age,)
    clues = _heading(body, role, own).clues
    signs = {clue.sign for clue in clues if clue.strength >= CLEAR}
    if says_next and signs & {Sign.TODO, Sign.REMAINING}:
        clues = (*clues, _AFTER_NEXT)
    elif role is Role.SESSION and Sign.REMAINING in signs and Sign.LATER not in signs:
        clues = tuple(
            clue._replace(sign=Sign.NEXT) if clue.sign is Sign.REMAINING else clue for clue in clues
        )
    if role is Role.SESSION and not says_now and Sign.STATUS in signs:
        clues = (*clues, _ONLY_STATE)
    if age:
        outer = tuple(clue for clue in outer if clue != OLDER_BY_DATE)
    context = nested(outer, clues)
    if says_next and not age and all(clue.strength < LIKELY for clue in context):
        return (*context, APART)
    is_typed = any(clue.strength >= 1 and clue.sign not in (Sign.STATE, Sign.RESULT) for clue in clues)
    if age and not is_typed and all(clue.sign is not Sign.OLDER for clue in outer):
        return (*context, _LATEST_RECORD if says_now else age)
    return context
