"""What the file, the headings and the lead-ins above an item add to what it says."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.labelled_values import field_label
from lsp_server.handoff.facts.statement_text import open_or
from lsp_server.handoff.facts.task_ids import task_named_in
from lsp_server.handoff.facts.wording import without_brackets, wording_of
from lsp_server.handoff.model.ages import Age
from lsp_server.handoff.model.heading import Heading, Serial, heading_of, read_heading, without_numbering
from lsp_server.handoff.model.item import reading_of
from lsp_server.handoff.model.labels import lead_in_of
from lsp_server.handoff.model.outline import own_ages, title_index
from lsp_server.handoff.model.state import State
from lsp_server.handoff.model.topics import (
    CURRENT_TOPICS,
    LASTING_TOPICS,
    LIKELY,
    OPEN_TOPICS,
    Topic,
    clear,
    topics_of_title,
)
from lsp_server.language.lexicon import pattern, phrases, words
from lsp_server.language.phrases import fold
from lsp_server.language.tokens import stems, terms_of
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import PSEUDO, InternedItem, Kind, SectionBody, interned_items

MOST_ITEMS = 5000
"""Of one section. A longer list or table is data, and its rest is not compared."""

_VERSION = re.compile(r"\bv?\d+\.\d+\.\d|\bv\d+\.\d")
_NO_WORDS: frozenset[str] = frozenset()
_NO_TASKS = LASTING_TOPICS | {Topic.STATE, Topic.STATUS, Topic.REFERENCE}
_KINDS_OF_SECTION = CURRENT_TOPICS | OPEN_TOPICS | {Topic.DONE, Topic.LOG, Topic.PAST, Topic.STATE}


class Context(NamedTuple):
    """What the file, the headings and the items above a statement say about it."""

    role: Role
    title: str = ""
    subject: frozenset[str] = _NO_WORDS
    """What it is about. Empty under headings such as "Notes", which could hold anything."""
    state: State | None = None
    is_dated: bool = False
    """In an entry with a date."""
    is_past: bool = False
    """In a log, or in any but the newest entry of one."""
    is_at_hand: bool = False
    """Under a heading such as "Now" or "Next steps"."""
    serial: Serial | None = None
    """The numbered phase, session or the like that it stands under."""
    task: str = ""
    """The ticket, bug or numbered part that the nearest heading or item above it names."""
    siblings: tuple[str, int] = ("", 0)
    """The title above its heading, and its heading's level: equal for sections that stand side by side."""
    is_nested: bool = False
    lists_tasks: bool = True
    """False under a heading such as "Decisions" or "Notes"."""
    is_under_done: bool = False
    """Its nearest heading or lead-in, or a heading's own `Status:` field, says that it is done."""
    is_supposed: bool = False
    """Under a heading such as "Template" or "Success criteria", where nothing is said to be so."""
    label: str = ""
    """The heading, if it is a field such as "Current mission" and the one item under it is its value."""


class SectionKey(NamedTuple):
    """All that the statements of a section depend on."""

    body: SectionBody
    above: Context
    context: Context


@cached_on
def section_keys(document: Document, role: Role, today: date, is_dated: bool = False) -> Sequence[SectionKey]:
    """One for each section. `is_dated` is for a file that is named after its day."""
    is_log = role in (Role.RUNS, Role.INBOX)
    top = Context(role, is_dated=is_dated, is_past=is_log)
    ages, title = {} if is_log else own_ages(document, today), title_index(document)
    keys: list[SectionKey] = []
    for section in document.sections:
        above = keys[section.parent.index].context if section.parent else top
        own = above if section.index == title else _in_section(section.body, above, ages.get(section.index))
        keys.append(SectionKey(section.body, above, own))
    return keys


def items_in_context(key: SectionKey) -> list[tuple[InternedItem, Context]]:
    """The items of a section, each with what the heading and any lead-in say about it."""
    body, _, context = key
    current = own = context._replace(label=field_label(body.title)) if len(body.items) == 1 else context
    items = interned_items(body)[:MOST_ITEMS]
    if not any(map(attrgetter("introduces"), body.items)):  # as in most long lists, on every keystroke
        return list(zip(items, repeat(own)))
    found = []
    for interned in items:
        if interned.item.kind is Kind.PARAGRAPH:
            current = own
        found.append((interned, current))
        if interned.item.introduces:
            current = _after_lead_in(interned, context)
    return found


@cached_on
def _in_section(body: SectionBody, above: Context, age: Age | None) -> Context:
    return _under_heading(heading_of(body), body.level, above, age)


@cached_on
def _after_lead_in(lead_in: InternedItem, above: Context) -> Context:
    return _under_heading(read_heading(lead_in_of(reading_of(lead_in))), PSEUDO + 1, above, None)


def _under_heading(heading: Heading, level: int, above: Context, age: Age | None) -> Context:
    state, topics = None if is_decorated(heading) else open_or(heading.state), clear(heading.topics)
    # "Next steps (agreed on 3 May)" is a list of tasks; "3 May: what comes next" is an entry of a log.
    is_dated = bool(heading.date) and not (state is State.OPEN and heading.opening_topics)
    is_present = age is Age.NEWEST or not CURRENT_TOPICS.isdisjoint(heading.opening_topics)
    is_entry = is_dated or (state is not State.OPEN and _is_history(heading))
    inherited = state or above.state
    is_general = heading.names_entry or (
        not heading.value and not _KINDS_OF_SECTION.isdisjoint(heading.opening_topics)
    )
    return Context(
        above.role,
        heading.text,
        (_NO_WORDS if is_general else subject_of(heading)) or above.subject,
        None if is_dated and inherited is State.OPEN else inherited,
        is_dated=above.is_dated or is_dated,
        is_past=above.is_past or age is Age.OLDER or (is_entry and not is_present),
        is_at_hand=not CURRENT_TOPICS.isdisjoint(topics) if topics else above.is_at_hand,
        is_under_done=Topic.DONE in heading.opening_topics,
        is_supposed=above.is_supposed or bool(pattern("supposed").search(heading.text.lower())),
        serial=heading.serial or above.serial,
        task=task_named_in(heading.text) or above.task,
        siblings=(above.title, level),
        lists_tasks=_NO_TASKS.isdisjoint(topics) and not any(words("notes").within(fold(heading.text))),
    )


@cached_on
def subject_of(heading: Heading) -> frozenset[str]:
    """Its words, but for those that name a kind of section."""
    folded = fold(heading.text)
    matches = phrases("titles").within(folded)
    kinds = (folded[start:end] for (key, _), start, end in matches if key in _KINDS_OF_SECTION)
    general = stems("section-words", "light").union(*map(terms_of, kinds))
    return wording_of(without_numbering(without_brackets(heading.text))).words - general or _NO_WORDS


def is_decorated(heading: Heading) -> bool:
    """In `🏗️ Architecture` the symbol is an icon, and says of no work that it is under way."""
    if heading.state is not State.ACTIVE or heading.serial or heading.id:
        return False
    return CURRENT_TOPICS.isdisjoint(topics_of_title(heading.text))


def _is_history(heading: Heading) -> bool:
    """`Session 12`, `v1.4.0` and `Previous context` speak of their own time. `Phase 3` may be a plan."""
    if max(heading.topics.get(Topic.PAST, 0), heading.topics.get(Topic.LOG, 0)) > LIKELY:
        return True
    return bool(_VERSION.search(heading.text) or (heading.serial and heading.serial.kind == "entry"))
