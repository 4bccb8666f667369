"""The cases that need no weighing: a ticked box, an older entry, "Later", the user's own cue.

In a session file they overrule the estimate. In the other files they are all that is judged.
`section_cases.py` and `item_cases.py` find them, with what is here.
"""

from collections.abc import Mapping
from typing import NamedTuple

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.heading import folded_title
from lsp_server.handoff.model.topics import (
    Topic,
)
from lsp_server.handoff.placement.categories import Category
from lsp_server.language.lexicon import pattern, phrases


class PlainCase(NamedTuple):
    category: Category
    why: str
    is_final: bool = False
    """Nothing that stands under it can say otherwise, but for a cue of the user's."""


UNCOMMITTED = PlainCase(Category.CURRENT, "not yet committed")
LONGEST_PLAIN_SENTENCE = 100
TITLE_WIDTH = 40

_MISSION = dict.fromkeys((Topic.MISSION, Topic.GATE), Category.CURRENT)
_LASTING = {Topic.LESSON: Category.LESSON, Topic.RULE: Category.RULE}
_KNOWLEDGE = dict.fromkeys((Topic.LESSON, Topic.DECISION), Category.LESSON)
_LOGS = dict.fromkeys((Topic.LOG, Topic.PAST), Category.HISTORY)
_TASKS = dict.fromkeys((Topic.TODO, Topic.LATER), Category.BACKLOG)
# What a heading or a label that says nothing else settles. A backlog has its own "now" and "next", and a
# status file rightly says what is done.
_SETTLED: Mapping[Role, Mapping[Topic, Category]] = {
    Role.SESSION: {**_MISSION, **_KNOWLEDGE, Topic.WORK: Category.CURRENT, Topic.PAST: Category.HISTORY},
    Role.BACKLOG: {**_MISSION, **_LASTING, **_LOGS, Topic.DONE: Category.HISTORY},
    Role.STATUS: {**_MISSION, **_LASTING, **_LOGS, **_TASKS, Topic.WORK: Category.CURRENT},
    Role.RULES: {**_LOGS, **_TASKS, Topic.DONE: Category.HISTORY},
}
JUDGED_ROLES = frozenset(_SETTLED)


def settled_by(title: str, topics: Mapping[Topic, float], role: Role) -> Category | None:
    if not topics:
        return None
    if role is Role.SESSION and (
        key := phrases("plain-titles").key_of(folded_title(title.partition("(")[0]))
    ):
        return Category(key)
    said = {_SETTLED[role].get(topic) for topic, strength in topics.items() if strength == 1}
    return said.pop() if len(said) == 1 else None


def is_uncommitted(text: str) -> bool:
    """Work that is done but not committed is what the next run most needs to know of."""
    opening = text[:LONGEST_PLAIN_SENTENCE].lower()
    return bool(pattern("uncommitted").search(opening)) and not pattern("all-committed").search(opening)
