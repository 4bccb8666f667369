"""The kinds of evidence, and how much each says about an item's home."""

from collections.abc import Iterable, Mapping
from enum import StrEnum, auto
from typing import NamedTuple

from lsp_server.core.vocabulary import Role


class Topic(StrEnum):
    """What an item is about. The value opens a verdict's reason."""

    CURRENT = "current state"
    HISTORY = "finished"
    BACKLOG = "future work"
    LESSON = "reusable knowledge"
    REFERENCE = "reference"
    STATUS = "long-term status"
    RULE = "a standing rule"


HOME_OF = {
    Topic.CURRENT: Role.SESSION,
    Topic.HISTORY: Role.RUNS,
    Topic.BACKLOG: Role.BACKLOG,
    Topic.REFERENCE: Role.INBOX,
    Topic.LESSON: Role.INBOX,
    Topic.STATUS: Role.STATUS,
    Topic.RULE: Role.RULES,
}
TOPIC_OF = {home: topic for topic, home in HOME_OF.items()}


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
    sign: Sign | Topic
    """A topic when the clue points straight at it: a user's own cue, or the neighbours."""
    strength: float
    """1 for a plain case."""
    why: str


Weights = Mapping[Sign | Topic, Mapping[Topic, float]]


def _each(signs: Iterable[Sign], weights: Mapping[Topic, float]) -> Weights:
    return dict.fromkeys(signs, weights)


# A lead of 2 over every other home is what it takes to be shown.
_IN_SESSION: Weights = {
    **{topic: {topic: 1.0} for topic in Topic},
    **_each((Sign.MISSION, Sign.WORK, Sign.GATE, Sign.WAITING), {Topic.CURRENT: 3}),
    Sign.NOW: {Topic.CURRENT: 2.6},
    Sign.BLOCKER: {Topic.CURRENT: 2.4},
    Sign.NEXT: {Topic.CURRENT: 2},
    Sign.GOAL: {Topic.CURRENT: 1.6},
    Sign.STATE: {Topic.CURRENT: 1.4},
    Sign.STAMP: {Topic.CURRENT: 2},
    Sign.REMAINING: {Topic.BACKLOG: 1.4, Topic.CURRENT: 1},
    Sign.TODO: {Topic.BACKLOG: 2.2, Topic.CURRENT: 0.6},
    Sign.LATER: {Topic.BACKLOG: 3.6},
    Sign.ISSUE: {Topic.BACKLOG: 2.2},
    Sign.DONE: {Topic.HISTORY: 3.4},
    Sign.LOG: {Topic.HISTORY: 3.4},
    Sign.PAST: {Topic.HISTORY: 4.5},
    Sign.RESULT: {Topic.HISTORY: 1.6},
    Sign.LESSON: {Topic.LESSON: 3.4},
    Sign.DECISION: {Topic.LESSON: 2.8},
    Sign.RULE: {Topic.RULE: 3},
    Sign.STATUS: {Topic.STATUS: 2.4},
    Sign.REFERENCE: {Topic.REFERENCE: 2.6},
    Sign.DID: {Topic.HISTORY: 2},
    Sign.DEED: {Topic.HISTORY: 0.4},
    Sign.TASK: {Topic.BACKLOG: 0.25, Topic.CURRENT: 0.2, Topic.HISTORY: -0.6},
    Sign.PLAN: {Topic.BACKLOG: 2, Topic.HISTORY: -1},
    Sign.SOMEDAY: {Topic.BACKLOG: 4},
    Sign.ONGOING: {Topic.CURRENT: 1.8},
    Sign.COMMAND: {Topic.RULE: 2.8},
    Sign.MUST: {Topic.RULE: 1.2},
    Sign.INSIGHT: {Topic.LESSON: 2.6},
    Sign.TICKED: {Topic.HISTORY: 5.2},
    Sign.MARKED_DONE: {Topic.HISTORY: 2.8},
    Sign.MARKED_OPEN: {Topic.BACKLOG: 0.7, Topic.HISTORY: -3},
    Sign.MARKED_PARKED: {Topic.BACKLOG: 4, Topic.HISTORY: -3},
    Sign.MARKED_ACTIVE: {Topic.CURRENT: 2.5, Topic.HISTORY: -2},
    Sign.MILESTONE: {Topic.STATUS: 2.4, Topic.HISTORY: -2.4},
    Sign.OLDER: {Topic.HISTORY: 4.8},
    Sign.NEWEST: {Topic.CURRENT: 1.8},
    Sign.RECORD: {Topic.HISTORY: 0.8},
    Sign.LISTING: {Topic.REFERENCE: 0.7},
    Sign.OPENING: {Topic.CURRENT: 1},
}
# A backlog has its own "now" and "next", and its entries tell of goals, causes and what was tried.
_IN_BACKLOG: Weights = {
    **{sign: _IN_SESSION[sign] for sign in (*Topic, Sign.TICKED, Sign.PAST, Sign.LESSON, Sign.RECORD)},
    **_each(
        (Sign.NOW, Sign.WORK, Sign.NEXT, Sign.WAITING, Sign.BLOCKER, Sign.GOAL, Sign.TASK),
        {Topic.BACKLOG: 0.5},
    ),
    **_each((Sign.REMAINING, Sign.TODO, Sign.LATER, Sign.ISSUE, Sign.PLAN), {Topic.BACKLOG: 1}),
    **_each(
        (Sign.MARKED_OPEN, Sign.MARKED_PARKED, Sign.MARKED_ACTIVE, Sign.OPEN_ENTRY),
        {Topic.BACKLOG: 4, Topic.HISTORY: -3},
    ),
    Sign.MISSION: {Topic.CURRENT: 3.4},
    Sign.GATE: {Topic.CURRENT: 3.4},
    Sign.DONE: {Topic.HISTORY: 3.4},
    Sign.LOG: {Topic.HISTORY: 3.2},
    Sign.DECISION: {Topic.LESSON: 1.5},
    Sign.RULE: {Topic.RULE: 2.6},
    Sign.STATUS: {Topic.STATUS: 2.4},
    Sign.REFERENCE: {Topic.REFERENCE: 1},
    Sign.DID: {Topic.HISTORY: 2.2},
    Sign.SOMEDAY: {Topic.BACKLOG: 2},
    Sign.ONGOING: {Topic.BACKLOG: 1},
    Sign.MARKED_DONE: {Topic.HISTORY: 4},
    Sign.OLDER: {Topic.HISTORY: 1},
}
# A status file rightly says which milestones are reached and which are not.
_IN_STATUS: Weights = {
    **{sign: _IN_SESSION[sign] for sign in (*Topic, Sign.LESSON, Sign.PAST, Sign.LOG, Sign.RECORD)},
    **_each((Sign.NOW, Sign.STATE, Sign.STAMP, Sign.GOAL, Sign.WAITING, Sign.BLOCKER), {Topic.STATUS: 2}),
    Sign.WORK: {Topic.CURRENT: 3},
    Sign.MISSION: {Topic.CURRENT: 3.4},
    Sign.GATE: {Topic.CURRENT: 3.4},
    Sign.NEXT: {Topic.BACKLOG: 1.7},
    Sign.REMAINING: {Topic.BACKLOG: 1.7},
    Sign.TODO: {Topic.BACKLOG: 2.6},
    Sign.LATER: {Topic.BACKLOG: 2.6},
    Sign.ISSUE: {Topic.BACKLOG: 1.4},
    Sign.DONE: {Topic.HISTORY: 1.2},
    Sign.DECISION: {Topic.LESSON: 1.5},
    Sign.RULE: {Topic.RULE: 2.6},
    Sign.STATUS: {Topic.STATUS: 3},
    Sign.REFERENCE: {Topic.REFERENCE: 1},
    Sign.DID: {Topic.HISTORY: 1},
    Sign.TASK: {Topic.BACKLOG: 0.9},
    Sign.PLAN: {Topic.BACKLOG: 0.9},
    Sign.MARKED_OPEN: {Topic.BACKLOG: 1.5, Topic.HISTORY: -3},
    Sign.MARKED_ACTIVE: {Topic.STATUS: 2},
    Sign.OLDER: {Topic.HISTORY: 3.4},
    Sign.NEWEST: {Topic.HISTORY: 1.8},
}
WEIGHTS = {Role.SESSION: _IN_SESSION, Role.BACKLOG: _IN_BACKLOG, Role.STATUS: _IN_STATUS}


def scores_of(clues: Iterable[Clue], weights: Weights) -> dict[Topic, float]:
    scores: dict[Topic, float] = {}
    for sign, strength, _ in clues:
        if sign in weights:
            for topic, weight in weights[sign].items():
                scores[topic] = scores.get(topic, 0) + weight * strength
    return scores
