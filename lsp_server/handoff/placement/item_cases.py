"""The plain cases that an item settles by its own mark, date, label or wording."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress
from operator import not_

from lsp_server.core.memo import cached_on, recall_all
from lsp_server.core.text import shortened
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.ages import Age, ages_of_items
from lsp_server.handoff.model.heading import TIMELESS_TOPICS, heading_of
from lsp_server.handoff.model.item import Reading, reading_of, readings_of
from lsp_server.handoff.model.labels import lead_ins_of
from lsp_server.handoff.model.options import Options, OwnCues, own_cue_in
from lsp_server.handoff.model.state import CLOSED, STILL_TO_DO, State
from lsp_server.handoff.model.topics import (
    CURRENT_TOPICS,
    Topic,
    clear,
    topics_of_label,
    topics_of_title,
)
from lsp_server.handoff.placement.categories import CATEGORY_OF, Category
from lsp_server.handoff.placement.plain_cases import (
    LONGEST_PLAIN_SENTENCE,
    TITLE_WIDTH,
    UNCOMMITTED,
    PlainCase,
    is_uncommitted,
    settled_by,
)
from lsp_server.handoff.placement.wholes import is_medley, wholes_of
from lsp_server.language.mood import Mood
from lsp_server.markdown.items import InternedItem, Kind, SectionBody, interned_items

_OLDER_ITEM = PlainCase(Category.HISTORY, "dated before the newest entry", is_final=True)
_STAMP = PlainCase(Category.CURRENT, "it says when or where the work was left")
_TO_DO_LIST = PlainCase(Category.BACKLOG, "a list of open tasks")
# The first that a sentence plainly shows counts.
_PLAIN_MOODS = {
    Mood.SOMEDAY: PlainCase(Category.BACKLOG, "put off until later"),
    Mood.ONGOING: PlainCase(Category.CURRENT, "still going on"),
    Mood.COMMAND: PlainCase(Category.RULE, "worded as always or never"),
    Mood.INSIGHT: PlainCase(Category.LESSON, "worded as a lesson"),
    Mood.STATUS: PlainCase(Category.STATUS, "about the workspace as a whole"),
    Mood.DID: PlainCase(Category.HISTORY, "in the past tense"),
}
_STILL_OPEN = frozenset({Mood.ONGOING, Mood.TASK, Mood.PLAN, Mood.MUST})
_LIVE = {Topic.NOW, Topic.NEXT, Topic.BLOCKER, Topic.WAITING, Topic.REMAINING}
_OPEN_CHILD = re.compile(r"\n[ \t]*(?:[-*+]|\d+[.)])[ \t]+\[ \]")


def item_cases(
    body: SectionBody, role: Role, options: Options, outer: PlainCase | None, topic: Topic | None
) -> list[PlainCase | None]:
    """Each item's plain case, or None. `outer` is its section's case, and `topic` the nearest above it."""
    interned, readings = interned_items(body), readings_of(body)
    is_log = role is not Role.BACKLOG and topic not in TIMELESS_TOPICS
    ages = ages_of_items(readings, options.today) if is_log else {}
    if role is Role.STATUS and not topic and len(readings) > 1 and all(map(_is_open_box, readings)):
        outer = outer or _TO_DO_LIST
    moods = _moods_that_settle(body, role, topic)
    cases: list[PlainCase | None] = []
    lead_ins = lead_ins_of(body)
    for whole in wholes_of(body):
        if len(whole) == 1 and whole.start not in ages and not lead_ins[whole.start]:
            continue  # as most are. They are taken together.
        cases += recall_all(_lone_case, interned[len(cases) : whole.start], role, options.cues, outer, moods)
        shared = outer if outer and outer.is_final else _whole_case(body, whole, role, moods) or outer
        members = interned[whole.start : whole.stop]
        own = recall_all(_member_case, members, role, options.cues, shared, None)
        for index in filter(ages.__contains__, whole) if ages else ():
            own[index - whole.start] = _member_case(interned[index], role, options.cues, shared, ages[index])
        frames = recall_all(_is_frame, members)
        cases += _with_frames(own, frames, shared) if any(frames) else own
    return cases + recall_all(_lone_case, interned[len(cases) :], role, options.cues, outer, moods)


def _with_frames(
    cases: Sequence[PlainCase | None], frames: Sequence[bool], shared: PlainCase | None
) -> list[PlainCase | None]:
    """A lead-in, code and tags go with the rest of their whole, if that is of one kind."""
    rest = list(compress(cases, map(not_, frames)))
    of_frames = rest[0] if len({case and case.category for case in rest}) == 1 else shared
    return [of_frames if is_frame else case for case, is_frame in zip(cases, frames, strict=True)]


@cached_on
def _lone_case(
    interned: InternedItem, role: Role, cues: OwnCues, outer: PlainCase | None, moods: tuple[Mood, ...]
) -> PlainCase | None:
    """For an item that is a whole by itself, and no entry of a log."""
    shared = outer if outer and outer.is_final else _spoken_case(interned, role, moods) or outer
    return shared if _is_frame(interned) else _item_case(interned, role, cues, shared, None)


@cached_on
def _is_frame(interned: InternedItem) -> bool:
    return interned.item.introduces or interned.item.kind is Kind.HTML or not reading_of(interned).text


def _is_open_box(reading: Reading) -> bool:
    return bool(reading.checkbox) and reading.marked is State.OPEN


def _whole_case(body: SectionBody, whole: range, role: Role, moods: tuple[Mood, ...]) -> PlainCase | None:
    """What its lead-in settles or, for a single item, its own words. Those of a row or a step do not."""
    if lead_in := lead_ins_of(body)[whole.start]:
        return _labelled_case(lead_in, topics_of_title(lead_in), role)
    if len(whole) > 1 and body.items[whole.start + 1].kind is not Kind.CODE:
        return None
    return _spoken_case(interned_items(body)[whole.start], role, moods)


def _spoken_case(interned: InternedItem, role: Role, moods: tuple[Mood, ...]) -> PlainCase | None:
    case = _worded_case(interned, role, moods)
    # In a section about one thing, "Lesson: …" or "Log: …" is a part of that thing.
    is_part = role is Role.SESSION and not moods and case and case.category is not Category.CURRENT
    return None if is_part else case


def _moods_that_settle(body: SectionBody, role: Role, topic: Topic | None) -> tuple[Mood, ...]:
    """A sentence speaks for itself only in a medley. In a section about one thing it is part of that."""
    heading = heading_of(body)
    if role is not Role.SESSION:
        return (Mood.DID,) if role is Role.STATUS and heading.is_entry else ()
    if topic:
        return (Mood.SOMEDAY,) if topic in CURRENT_TOPICS else ()
    return tuple(_PLAIN_MOODS) if is_medley(body, topic) or len(body.items) == 1 else ()


def _worded_case(interned: InternedItem, role: Role, moods: tuple[Mood, ...]) -> PlainCase | None:
    reading = reading_of(interned)
    if role is Role.SESSION and reading.marked is State.PARKED:
        return _PLAIN_MOODS[Mood.SOMEDAY]
    if reading.label:
        topics = topics_of_label(reading.label)
        if Topic.STAMP in topics and Mood.ONGOING in moods:
            return _STAMP
        return _labelled_case(reading.label, topics, role)
    if reading.cells or len(reading.text) > LONGEST_PLAIN_SENTENCE:
        return None
    mood = next((mood for mood in moods if reading.moods.get(mood, 0) >= 1), None)
    is_mixed = mood is Mood.DID and not _STILL_OPEN.isdisjoint(reading.moods)
    return _PLAIN_MOODS[mood] if mood and not is_mixed else None


def _item_case(
    interned: InternedItem, role: Role, cues: OwnCues, shared: PlainCase | None, age: Age | None
) -> PlainCase | None:
    """Only its own mark or date takes an item out of its whole, whose case is `shared`."""
    item, reading = interned.item, reading_of(interned)
    if cue := own_cue_in(reading.text, cues):
        return PlainCase(
            CATEGORY_OF[cue[0]], f'it holds your cue "{shortened(cue[1], TITLE_WIDTH)}"', is_final=True
        )
    if shared and shared.is_final:
        return shared
    if role is Role.SESSION and not reading.checkbox and is_uncommitted(reading.text):
        return UNCOMMITTED
    is_ongoing = not reading.marked and reading.moods.get(Mood.ONGOING, 0) > 1
    if is_ongoing or reading.marked in STILL_TO_DO or (item.children and _OPEN_CHILD.search(item.text)):
        return None if shared and shared.category is Category.HISTORY else shared
    # Outside a backlog, a ✅ or a "done" may as well say what works.
    is_ticked = reading.checkbox or reading.text.startswith("~~") or role is Role.BACKLOG
    if reading.marked in CLOSED and is_ticked and role is not Role.STATUS:
        return PlainCase(
            Category.HISTORY, "marked done" if reading.marked is State.DONE else "marked as dropped"
        )
    return _OLDER_ITEM if age is Age.OLDER else shared


# A lone item keeps its case once, with `_lone_case`.
_member_case = cached_on(_item_case)


def _labelled_case(label: str, topics: Mapping[Topic, float], role: Role) -> PlainCase | None:
    if role is Role.SESSION and clear(topics) & _LIVE:
        return PlainCase(Category.CURRENT, f'labelled "{shortened(label, TITLE_WIDTH)}"')
    # "Last session: 3 May" is a stamp.
    category = None if Topic.PAST in topics else settled_by(label, topics, role)
    return PlainCase(category, f'labelled "{shortened(label, TITLE_WIDTH)}"') if category else None
