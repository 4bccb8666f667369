"""What the headings above each section, and its age, say about its items."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsp_server.core.memo import kept_with_owner
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.document import Document
from lsp_server.handoff.facts.ids import own_id
from lsp_server.handoff.items import PREAMBLE, Body
from lsp_server.handoff.placement.ages import NEWEST, Entry, Stamp, ages_of_headings, stamp_of
from lsp_server.handoff.placement.item_clues import readings_of
from lsp_server.handoff.placement.lexicon import OwnCues, fold, words
from lsp_server.handoff.placement.signs import Clue, Sign, Topic
from lsp_server.handoff.placement.titles import (
    CURRENT_SIGNS,
    LASTING_SIGNS,
    OPEN_SIGNS,
    PLAIN_CASE,
    Clues,
    nested,
    title_clues,
)
from lsp_server.handoff.placement.wording import state_of, wordings_of

TIMELESS_SIGNS = OPEN_SIGNS | LASTING_SIGNS | {Sign.STATUS, Sign.REFERENCE}
"""Under these, a date tells when something was noted or is due. It does not make it history."""

_OPENING = (Clue(Sign.OPENING, 1, "at the top of the file"),)
_STATED = {
    "done": Clue(Sign.DONE, 1, "its status is done"),
    "open": Clue(Sign.TODO, 1, "its status is open"),
    "parked": Clue(Sign.LATER, 1, "its status is put off"),
    "active": Clue(Sign.NOW, 0.6, "its status is under way"),
}
_ESTIMATED = Clue(Sign.TODO, 1, "it has a priority or an estimate")
_OPEN_ENTRY = Clue(Sign.OPEN_ENTRY, 1, "part of an open entry")
_AFTER_NEXT = Clue(Topic.BACKLOG, 0.7, "beyond the next steps")


class _Heading(NamedTuple):
    clues: Clues
    stamp: Stamp | None
    subject: Sign | None
    names_next_step: bool


@kept_with_owner
def contexts_of(document: Document, role: Role, own: OwnCues) -> Sequence[Clues]:
    """One for each section."""
    sections = document.sections
    headings = [_heading(section.body, role, own) for section in sections]
    title = title_index(document)
    entries = [
        Entry(section.index, heading.stamp, section.parent, heading.subject)
        for section, heading in zip(sections, headings, strict=True)
        if heading.stamp and section.index != title
    ]
    ages = ages_of_headings(
        [entry for entry in entries if not _is_timeless(sections[entry.index].parent, headings, title)]
    )
    has_next = role is Role.SESSION and any(heading.names_next_step for heading in headings)
    contexts: list[Clues] = []
    for section in sections:
        parent = section.parent
        if section.body.level == PREAMBLE or section.index == title:
            contexts.append(_OPENING)
        else:
            outer = contexts[parent.index] if parent and parent.index != title else ()
            contexts.append(_context(section.body, role, own, outer, ages.get(section.index), has_next))
    return contexts


def title_index(document: Document) -> int | None:
    """The heading that names the file. Whatever its words, they say nothing of one item."""
    headed = (section for section in document.sections if section.body.level != PREAMBLE)
    first = next(headed, None)
    if first is None:
        return None
    if any(section.body.level <= first.body.level for section in headed):
        is_name = first.body.level == 1 and not stamp_of(first.body.title[:200])
        return first.index if is_name and not title_clues(first.body.title, ()) else None
    return first.index if first.body.level == 1 else None


def _is_timeless(parent, headings: Sequence[_Heading], title: int | None) -> bool:
    if parent is None or parent.index == title:
        return False
    signs = (clue.sign for clue in headings[parent.index].clues if clue.strength > 0.5)
    return any(sign in TIMELESS_SIGNS or sign is Sign.NEXT for sign in signs)


@kept_with_owner
def _heading(body: Body, role: Role, own: OwnCues) -> _Heading:
    clues = title_clues(body.title, own) if body.title else ()
    plain = [clue.sign for clue in clues if clue.strength >= PLAIN_CASE]
    labels = {clue.sign for reading in readings_of(body, own) for clue in reading.label}
    is_timeless = bool(plain) and (plain[0] in TIMELESS_SIGNS or isinstance(plain[0], Topic))
    # "Next steps (1 May)" opens with its subject; "1 May: in progress" is a plain entry.
    opens = {clue.sign for clue in title_clues(body.title[:200].partition("(")[0].partition("20")[0], ())}
    subject = next((sign for sign in CURRENT_SIGNS & opens if sign in plain[:1]), None)
    if set(plain) <= {Sign.REFERENCE, Sign.RESULT, Sign.GOAL, Sign.ISSUE} and role is not Role.STATUS:
        stated = tuple(_stated(body))[:1]
        clues = (*stated, *(clue for clue in clues if clue.sign is Sign.ISSUE)) if stated else clues
    if role is Role.BACKLOG and own_id(body.title):
        done = tuple(clue for clue in clues if clue.sign is Sign.DONE and clue.strength >= PLAIN_CASE)
        clues = done or (_OPEN_ENTRY._replace(strength=0.5),)
    return _Heading(
        clues,
        stamp=None if is_timeless else stamp_of(body.title[:200]),
        subject=subject,
        names_next_step=not {Sign.NEXT, Sign.GATE}.isdisjoint((*plain, *labels)),
    )


def _stated(body: Body) -> Iterator[Clue]:
    """What the fields right under a heading say of the whole section."""
    fields = [(fold(wording.label), wording.value) for wording in wordings_of(body)[:8] if wording.label]
    for label, value in fields:
        if words("status-label").key_of(label) and (state := state_of(value)) in _STATED:
            yield _STATED[state]
    if any(words("estimate-label").key_of(label) for label, _ in fields):
        yield _ESTIMATED


@kept_with_owner
def _context(body: Body, role: Role, own: OwnCues, outer: Clues, age: Clue | None, has_next: bool) -> Clues:
    clues = _heading(body, role, own).clues
    signs = {clue.sign for clue in clues if clue.strength >= PLAIN_CASE}
    if has_next and signs & {Sign.TODO, Sign.REMAINING} and not signs & CURRENT_SIGNS:
        clues = (*clues, _AFTER_NEXT)
    if age is NEWEST:
        outer = tuple(clue for clue in outer if clue.sign is not Sign.OLDER)
        return nested(outer, clues) if signs - {Sign.STATE, Sign.RESULT} else (*nested(outer, clues), age)
    return (age,) if age else nested(outer, clues)
