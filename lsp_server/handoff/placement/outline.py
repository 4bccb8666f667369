"""What the headings above each section, and its age, say about its items."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.placement.ages import NEWEST, OLDER_BY_DATE, Entry, Stamp, ages_of_headings, stamp_of
from lsp_server.handoff.placement.item_clues import readings_of
from lsp_server.handoff.placement.lexicon import OwnCues, fold, words
from lsp_server.handoff.placement.marks import state_of
from lsp_server.handoff.placement.signs import Clue, Sign, Topic
from lsp_server.handoff.placement.titles import (
    CURRENT_SIGNS,
    LASTING_SIGNS,
    OPEN_SIGNS,
    PLAIN_CASE,
    WEAK,
    Clues,
    nested,
    signs_in,
    title_clues,
    worn,
)
from lsp_server.handoff.placement.wording import wordings_of
from lsp_server.language.ids import own_id
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.items import PREAMBLE, SectionBody

_TIMELESS = OPEN_SIGNS | LASTING_SIGNS | {Sign.STATUS, Sign.REFERENCE}
"""Under these, a date tells when something was noted or is due. It does not make it history."""

APART = Clue(Sign.APART, 0, "apart from the next steps")

_FRESH_SECTIONS = 3
_OPENING = (Clue(Sign.OPENING, 1, "at the top of the file"),)
_STATED = {
    "done": Clue(Sign.DONE, 1, "its status is done"),
    "open": Clue(Sign.TODO, 1, "its status is open"),
    "parked": Clue(Sign.LATER, 1, "its status is put off"),
    "active": Clue(Sign.NOW, 0.6, "its status is under way"),
}
_ESTIMATED = Clue(Sign.TODO, 1, "it has a priority or an estimate")
_OPEN_ENTRY = Clue(Sign.OPEN_ENTRY, 1, "part of an open entry")
_BEFORE_STAMP = re.compile(r"[\d(]")
_MERE_SUBJECTS = frozenset({Sign.REFERENCE, Sign.RESULT, Sign.GOAL, Sign.ISSUE})
_ONLY_STATE = Clue(Topic.CURRENT, 1.5, "the only account of where things stand")
_LATEST_RECORD = Clue(Topic.HISTORY, 1.5, "a log entry, beside the account of where things stand")
_AFTER_NEXT = Clue(Topic.BACKLOG, 1.1, "beyond the next steps")


class _Heading(NamedTuple):
    clues: Clues
    stamp: Stamp | None
    subject: Sign | None
    says_now: bool
    says_next: bool
    is_timeless: bool
    is_lasting: bool


@cached_on
def contexts_of(document: Document, role: Role, options: Options) -> Sequence[Clues]:
    """One for each section."""
    sections, title, own = document.sections, title_index(document), options.cues
    headings = [_heading(section.body, role, own) for section in sections]
    ages = ages_of_headings(_entries(sections, headings, title), options.today)
    ages |= _ages_of_parts(sections, headings, ages)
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
def title_index(document: Document) -> int | None:
    """The heading that names the file. Whatever its words, they say nothing of one item."""
    headed = (section for section in document.sections if section.body.level != PREAMBLE)
    first = next(headed, None)
    if first is None:
        return None
    if any(section.body.level <= first.body.level for section in headed):
        is_name = first.body.level == 1 and not stamp_of(first.body.title)
        return first.index if is_name and not title_clues(first.body.title, ()) else None
    return first.index if first.body.level == 1 else None


@cached_on
def _worn_under(_parent: SectionBody, context: Clues) -> Clues:
    return worn(context, far=False)


def is_timeless(clues: Clues) -> bool:
    return any(clue.sign in _TIMELESS and clue.strength >= WEAK for clue in clues)


def _entries(sections: Sequence[Section], headings: Sequence[_Heading], title: int | None) -> Iterator[Entry]:
    for section, heading in zip(sections, headings, strict=True):
        if heading.stamp and section.index != title:
            parent = section.parent
            if not parent or parent.index == title or not headings[parent.index].is_timeless:
                yield Entry(section.index, heading.stamp, parent, heading.subject)


def _ages_of_parts(
    sections: Sequence[Section], headings: Sequence[_Heading], ages: Mapping[int, Clue]
) -> dict[int, Clue]:
    """In a log that keeps to one heading level, each entry's "Next steps" stands beside it, not under it."""
    if not ages:
        return {}
    undated = [section for section in sections if section.index not in ages]
    repeats = Counter((section.parent, section.body.title) for section in undated)
    latest: dict[Section | None, Clue] = {}
    parts = {}
    for section, heading in zip(sections, headings, strict=True):
        age = latest.get(section.parent, NEWEST)
        if section.index in ages:
            latest[section.parent] = ages[section.index]
        elif age is not NEWEST and repeats[section.parent, section.body.title] > 1 and not heading.is_lasting:
            parts[section.index] = age
    return parts


@cached_on
def _heading(body: SectionBody, role: Role, own: OwnCues) -> _Heading:
    clues = title_clues(body.title, own) if body.title else ()
    plain = [clue.sign for clue in clues if clue.strength >= PLAIN_CASE]
    said = {*plain, *(clue.sign for reading in readings_of(body, own) for clue in reading.label)}
    stands = bool(plain) and (plain[0] in _TIMELESS or isinstance(plain[0], Topic))
    stamp = stamp_of(body.title)
    # "Session 2 (post-release)" is an entry whatever its remark says; "Lessons of session 2" is not.
    if stamp and stands and not (stamp.is_entry and _opens_as_entry(body.title)):
        stamp = None
    return _Heading(
        _with_fields(body, role, clues),
        stamp,
        subject=_subject(body.title) if stamp else None,
        says_now=not said.isdisjoint((Sign.MISSION, Sign.WORK, Sign.NOW)),
        says_next=not said.isdisjoint((Sign.NEXT, Sign.GATE, Sign.WAITING)),
        is_timeless=is_timeless(clues) or Sign.NEXT in plain,
        is_lasting=not body.title or any(sign in LASTING_SIGNS or isinstance(sign, Topic) for sign in plain),
    )


def _opens_as_entry(title: str) -> bool:
    opening = _BEFORE_STAMP.split(title[:200], maxsplit=1)[0]
    remark = title[len(opening) :].partition("(")[0]
    return words("entry").key_of(fold(opening)) is not None and not signs_in(remark)


def _subject(title: str) -> Sign | None:
    """ "Next steps (1 May)" opens with its subject, where "1 May: in progress" is a plain entry."""
    signs = signs_in(_BEFORE_STAMP.split(title[:200], maxsplit=1)[0])
    return next((sign for sign in signs if sign in CURRENT_SIGNS and signs[sign] >= PLAIN_CASE), None)


def _with_fields(body: SectionBody, role: Role, clues: Clues) -> Clues:
    """A heading that only names its subject takes its state from the fields under it."""
    plain = {clue.sign for clue in clues if clue.strength >= PLAIN_CASE}
    if role is not Role.STATUS and plain <= _MERE_SUBJECTS and (stated := next(_stated(body), None)):
        clues = (
            stated,
            *(clue for clue in clues if clue.sign is Sign.ISSUE and stated.sign is not Sign.DONE),
        )
    if role is Role.BACKLOG and own_id(body.title):
        done = tuple(clue for clue in clues if clue.sign is Sign.DONE and clue.strength >= PLAIN_CASE)
        return done or (_OPEN_ENTRY,)
    return clues


def _stated(body: SectionBody) -> Iterator[Clue]:
    """What the fields right under a heading say of the whole section."""
    fields = [(fold(wording.label), wording.value) for wording in wordings_of(body)[:8] if wording.label]
    for label, value in fields:
        if words("status-label").key_of(label) and (state := state_of(value)) in _STATED:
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
    signs = {clue.sign for clue in clues if clue.strength >= PLAIN_CASE}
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
    if says_next and not age and all(clue.strength < WEAK for clue in context):
        return (*context, APART)
    is_typed = any(clue.strength >= 1 and clue.sign not in (Sign.STATE, Sign.RESULT) for clue in clues)
    if age and not is_typed and all(clue.sign is not Sign.OLDER for clue in outer):
        return (*context, _LATEST_RECORD if says_now else age)
    return context
