"""The kinds of evidence, and how much each says about an item's home."""

from collections.abc import Iterable, Mapping
from enum import StrEnum, auto
from typing import NamedTuple

from lsp_server.core.vocabulary import Role


class Category(StrEnum):
    """What an item is about. The value opens a verdict's reason."""

    CURRENT = "current state"
    HISTORY = "finished"
    BACKLOG = "future work"
    LESSON = "reusable knowledge"
    REFERENCE = "reference"
    STATUS = "long-term status"
    RULE = "a standing rule"


HOME_OF = {
    Category.CURRENT: Role.SESSION,
    Category.HISTORY: Role.RUNS,
    Category.BACKLOG: Role.BACKLOG,
    Category.REFERENCE: Role.INBOX,
    Category.LESSON: Role.INBOX,
    Category.STATUS: Role.STATUS,
    Category.RULE: Role.RULES,
}
CATEGORY_OF = {home: topic for topic, home in HOME_OF.items()}


class Sign(StrEnum):
    """The values are the keys of the cue files."""

    # What a heading or a label announces.
    MISSION = auto()
    WORK = auto()
    """The mission in a session file, but in a backlog perhaps just its "doing" column."""
    GATE = auto()
    WAITING = auto()
    """The gate in a session file, but in a backlog a start condition."""
    NOW = auto()
    BLOCKER = auto()
    NEXT = auto()
    GOAL = auto()
    """A goal, but not necessarily today's: a finished task has one too."""
    STATE = auto()
    """Likewise a state or a summary."""
    STAMP = auto()
    """When and by whom the file was last touched."""
    REMAINING = auto()
    """Open work, which may well be the rest of the current mission."""
    TODO = auto()
    LATER = auto()
    ISSUE = auto()
    DONE = auto()
    LOG = auto()
    PAST = auto()
    """An earlier hand-off: its "next steps" and "blockers" are history too."""
    RESULT = auto()
    LESSON = auto()
    DECISION = auto()
    RULE = auto()
    STATUS = auto()
    REFERENCE = auto()
    # The tense and mood of an item.
    DID = auto()
    DEED = auto()
    """A bare "fix" or "추가", which a heading has to show to be past."""
    TASK = auto()
    PLAN = auto()
    SOMEDAY = auto()
    ONGOING = auto()
    COMMAND = auto()
    MUST = auto()
    INSIGHT = auto()
    POINTER = auto()
    # Its marks and its shape, in any language.
    TICKED = auto()
    MARKED_DONE = auto()
    MARKED_OPEN = auto()
    MARKED_PARKED = auto()
    MARKED_ACTIVE = auto()
    MILESTONE = auto()
    """It gives the state of a phase or a milestone."""
    OLDER = auto()
    NEWEST = auto()
    RECORD = auto()
    """It carries a date or a commit."""
    LISTING = auto()
    """Code, a table or a path, with no verb."""
    OPENING = auto()
    """It stands above the first section."""
    APART = auto()
    """Its heading says nothing, in a file that keeps its next steps elsewhere."""
    OPEN_ENTRY = auto()
    """It is a detail of a backlog entry that is not done."""


class Clue(NamedTuple):
    sign: Sign | Category
    """A topic when the clue points straight at it: a user's own cue, or the neighbours."""
    strength: float
    """1 for a plain case."""
    why: str


OLDER_BY_DATE = Clue(Sign.OLDER, 1, "under a heading dated before the newest")
OLDER_BY_NUMBER = Clue(Sign.OLDER, 1, "under a heading numbered before the newest")
OLDER_ITEM = Clue(Sign.OLDER, 1, "dated before the newest entry")
NEWEST = Clue(Sign.NEWEST, 1, "in the newest entry")

Weights = Mapping[Sign | Category, Mapping[Category, float]]


def _each(signs: Iterable[Sign], weights: Mapping[Category, float]) -> Weights:
    return dict.fromkeys(signs, weights)


# A lead of 2 over every other home is what it takes to be shown.
_IN_SESSION: Weights = {
    **{topic: {topic: 1.0} for topic in Category},
    **_each((Sign.MISSION, Sign.WORK, Sign.GATE, Sign.WAITING), {Category.CURRENT: 3}),
    Sign.NOW: {Category.CURRENT: 2.6},
    Sign.BLOCKER: {Category.CURRENT: 2.4},
    Sign.NEXT: {Category.CURRENT: 2},
    Sign.GOAL: {Category.CURRENT: 1.6},
    Sign.STATE: {Category.CURRENT: 1.4},
    Sign.STAMP: {Category.CURRENT: 2},
    Sign.REMAINING: {Category.BACKLOG: 1.4, Category.CURRENT: 1},
    Sign.TODO: {Category.BACKLOG: 2.2, Category.CURRENT: 0.6},
    Sign.LATER: {Category.BACKLOG: 3.6},
    Sign.ISSUE: {Category.BACKLOG: 2.2},
    Sign.DONE: {Category.HISTORY: 3.4},
    Sign.LOG: {Category.HISTORY: 3.4},
    Sign.PAST: {Category.HISTORY: 4.5},
    Sign.RESULT: {Category.HISTORY: 1.6},
    Sign.LESSON: {Category.LESSON: 3.4},
    Sign.DECISION: {Category.LESSON: 2.8},
    Sign.RULE: {Category.RULE: 3},
    Sign.STATUS: {Category.STATUS: 2.4},
    Sign.REFERENCE: {Category.REFERENCE: 2.6},
    Sign.DID: {Category.HISTORY: 2},
    Sign.DEED: {Category.HISTORY: 0.4},
    Sign.TASK: {Category.BACKLOG: 0.25, Category.CURRENT: 0.2, Category.HISTORY: -0.6},
    Sign.PLAN: {Category.BACKLOG: 2, Category.HISTORY: -1},
    Sign.SOMEDAY: {Category.BACKLOG: 4},
    Sign.ONGOING: {Category.CURRENT: 1.8},
    Sign.COMMAND: {Category.RULE: 2.8},
    Sign.MUST: {Category.RULE: 1.2},
    Sign.INSIGHT: {Category.LESSON: 2.6},
    Sign.TICKED: {Category.HISTORY: 5.2},
    Sign.MARKED_DONE: {Category.HISTORY: 2.8},
    Sign.MARKED_OPEN: {Category.BACKLOG: 0.7, Category.HISTORY: -3},
    Sign.MARKED_PARKED: {Category.BACKLOG: 4, Category.HISTORY: -3},
    Sign.MARKED_ACTIVE: {Category.CURRENT: 2.5, Category.HISTORY: -2},
    Sign.MILESTONE: {Category.STATUS: 2.4, Category.HISTORY: -2.4},
    Sign.OLDER: {Category.HISTORY: 4.8},
    Sign.NEWEST: {Category.CURRENT: 1.8},
    Sign.RECORD: {Category.HISTORY: 0.8},
    Sign.LISTING: {Category.REFERENCE: 0.7},
    Sign.OPENING: {Category.CURRENT: 1},
}
# A backlog has its own "now" and "next", and its entries tell of goals, causes and what was tried.
_IN_BACKLOG: Weights = {
    **{sign: _IN_SESSION[sign] for sign in (*Category, Sign.TICKED, Sign.PAST, Sign.LESSON, Sign.RECORD)},
    **_each(
        (Sign.NOW, Sign.WORK, Sign.NEXT, Sign.WAITING, Sign.BLOCKER, Sign.GOAL, Sign.TASK),
        {Category.BACKLOG: 0.5},
    ),
    **_each((Sign.REMAINING, Sign.TODO, Sign.LATER, Sign.ISSUE, Sign.PLAN), {Category.BACKLOG: 1}),
    **_each(
        (Sign.MARKED_OPEN, Sign.MARKED_PARKED, Sign.MARKED_ACTIVE, Sign.OPEN_ENTRY),
        {Category.BACKLOG: 4, Category.HISTORY: -3},
    ),
    Sign.MISSION: {Category.CURRENT: 3.4},
    Sign.GATE: {Category.CURRENT: 3.4},
    Sign.DONE: {Category.HISTORY: 3.4},
    Sign.LOG: {Category.HISTORY: 3.2},
    Sign.DECISION: {Category.LESSON: 1.5},
    Sign.RULE: {Category.RULE: 2.6},
    Sign.STATUS: {Category.STATUS: 2.4},
    Sign.REFERENCE: {Category.REFERENCE: 1},
    Sign.DID: {Category.HISTORY: 2.2},
    Sign.SOMEDAY: {Category.BACKLOG: 2},
    Sign.ONGOING: {Category.BACKLOG: 1},
    Sign.MARKED_DONE: {Category.HISTORY: 4},
    Sign.OLDER: {Category.HISTORY: 1},
}
# A status file rightly says which milestones are reached and which are not.
_IN_STATUS: Weights = {
    **{sign: _IN_SESSION[sign] for sign in (*Category, Sign.LESSON, Sign.PAST, Sign.LOG, Sign.RECORD)},
    **_each((Sign.NOW, Sign.STATE, Sign.STAMP, Sign.GOAL, Sign.WAITING, Sign.BLOCKER), {Category.STATUS: 2}),
    Sign.WORK: {Category.CURRENT: 3},
    Sign.MISSION: {Category.CURRENT: 3.4},
    Sign.GATE: {Category.CURRENT: 3.4},
    Sign.NEXT: {Category.BACKLOG: 1.7},
    Sign.REMAINING: {Category.BACKLOG: 1.7},
    Sign.TODO: {Category.BACKLOG: 2.6},
    Sign.LATER: {Category.BACKLOG: 2.6},
    Sign.ISSUE: {Category.BACKLOG: 1.4},
    Sign.DONE: {Category.HISTORY: 1.2},
    Sign.DECISION: {Category.LESSON: 1.5},
    Sign.RULE: {Category.RULE: 2.6},
    Sign.STATUS: {Category.STATUS: 3},
    Sign.REFERENCE: {Category.REFERENCE: 1},
    Sign.DID: {Category.HISTORY: 1},
    Sign.TASK: {Category.BACKLOG: 0.9},
    Sign.PLAN: {Category.BACKLOG: 0.9},
    Sign.MARKED_OPEN: {Category.BACKLOG: 1.5, Category.HISTORY: -3},
    Sign.MARKED_ACTIVE: {Category.STATUS: 2},
    Sign.OLDER: {Category.HISTORY: 3.4},
    Sign.NEWEST: {Category.HISTORY: 1.8},
}
WEIGHTS = {Role.SESSION: _IN_SESSION, Role.BACKLOG: _IN_BACKLOG, Role.STATUS: _IN_STATUS}


def scores_of(clues: Iterable[Clue], weights: Weights) -> dict[Category, float]:
    scores: dict[Category, float] = {}
    for sign, strength, _ in clues:
        if sign in weights:
            for topic, weight in weights[sign].items():
                scores[topic] = scores.get(topic, 0) + weight * strength
    return scores
