"""Cut a section into statements: each thing that it says, with what the headings above it add."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise, repeat
from operator import attrgetter
from typing import NamedTuple
from weakref import WeakValueDictionary

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.labelled_values import (
    GROWING,
    Scope,
    Value,
    field_label,
    values_in,
    values_in_row,
)
from lsp_server.handoff.facts.statement_text import Content, Syntax, open_or
from lsp_server.handoff.facts.wording import without_brackets, wording_of
from lsp_server.handoff.model.ages import Age
from lsp_server.handoff.model.heading import Heading, Serial, heading_of, read_heading
from lsp_server.handoff.model.item import read_item, reading_of
from lsp_server.handoff.model.labels import lead_in_of
from lsp_server.handoff.model.outline import own_ages, title_index
from lsp_server.handoff.model.state import State, first_word, is_reported
from lsp_server.handoff.model.topics import (
    CURRENT_TOPICS,
    LASTING_TOPICS,
    LIKELY,
    OPEN_TOPICS,
    Topic,
    clear,
    topics_of_title,
)
from lsp_server.language.lexicon import listed, phrases, words
from lsp_server.language.phrases import fold
from lsp_server.language.tokens import stems, terms_of
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.inline import is_fence
from lsp_server.markdown.items import PSEUDO, InternedItem, Item, Kind, SectionBody, interned_items

MOST_ITEMS = 5000
"""Of one section. A longer list or table is data, and its rest is not compared."""

_VERSION = re.compile(r"\bv?\d+\.\d+\.\d|\bv\d+\.\d")
# Two examples in a programming language share many lines without repeating a fact.
_COMMAND_OR_TEXT = re.compile(
    r"\s*+(?![`~#/]|(?:import|from|def|class|return|await|const|let) )(?!.* = )\S+ .*[^\s;{}(,:\[\\]\s*$"
)
_OWN_LINE = re.compile(
    r"[\s>]*+(?:[-*+] |\[\d{4}-|[^\w\s]{0,3} ?(?:\*\*)?[A-Z가-힣][\w /-]{1,24}(?:\*\*)?:(?:\*\*)? )"
)
_LONGEST_LEAD_IN = 4
"""A line of so few terms that introduces a list is a heading of sorts, and states nothing."""
_STATUS_WITHIN = 4
"""A `Status:` field among the first items of a section speaks for its heading."""
_OPENING = 40
"""The first word of an item is within so many characters."""
_LONGEST_COMMAND = 400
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
    siblings: tuple[str, int] = ("", 0)
    """The title above its heading, and its heading's level: equal for sections that stand side by side."""
    is_nested: bool = False
    lists_tasks: bool = True
    """False under a heading such as "Decisions" or "Notes"."""
    is_under_done: bool = False
    """Its nearest heading or lead-in itself says that what follows is done."""
    label: str = ""
    """The heading, if it is a field such as "Current mission" and the one item under it is its value."""


@dataclass(frozen=True, eq=False)
class Statement:
    """Equal text in an equal context is the same object, so an edit makes only the statements it changed."""

    content: Content
    context: Context

    @cached_property
    def state(self) -> State | None:
        """Whether the work that it speaks of is open or done."""
        content, context = self.content, self.context
        if content.syntax in (Syntax.CODE, Syntax.FIELD):
            return None
        worded = content.reading.worded
        if content.marked or content.syntax is Syntax.ROW:
            return content.marked or worded or context.state
        # Under "Next steps", `Enhanced logging` is a wish, and `Export, once merged` no report.
        is_doubtful = (
            context.state is State.OPEN or content.syntax is Syntax.HEADING or content.is_labelled_task
        )
        if worded is State.DONE and is_doubtful and not is_reported(content.reading.text):
            return State.PARTIAL
        return worded or (State.OPEN if self._is_task else context.state)

    @property
    def is_dated(self) -> bool:
        return self.context.is_dated or self.content.is_dated

    @property
    def is_past(self) -> bool:
        return self.context.is_past or self.content.is_dated

    @property
    def is_record(self) -> bool:
        """Whether it tells how things stood at some time, rather than how they stand."""
        return self.is_past or self.context.state is State.DONE or bool(self.content.release)

    @cached_property
    def values(self) -> tuple[Value, ...]:
        """Those that could contradict another. A numbered part of a plan has its own until it is done."""
        content, context, cells = self.content, self.context, self.content.reading.cells
        is_part = context.serial and context.serial.kind != "entry"
        if context.role is Role.INBOX or (is_part and context.state is not State.DONE):
            return ()
        released = (content.release,) if content.release and context.state is not State.OPEN else ()
        if content.syntax is Syntax.HEADING:
            return released
        found = values_in_row(cells) if len(cells) > 2 else values_in(content.label, content.reading.field[1])
        if not found and context.label and content.syntax is Syntax.PROSE and not context.is_nested:
            found = values_in(context.label, content.text)
        if not self.is_record:
            return found
        lasting = (value for value in found if value.label in GROWING or value.scope is Scope.FILE)
        return (*lasting, *released)

    @property
    def _is_task(self) -> bool:
        """An order is still to be carried out, and so is whatever a backlog lists without a state."""
        content, context = self.content, self.context
        if content.is_labelled_task:
            return True
        if context.state or context.is_past or context.is_nested:
            return False
        if content.is_listed and first_word(content.text[:_OPENING].lower()) in listed("orders"):
            return True
        is_entry = content.is_listed or (content.syntax is Syntax.HEADING and bool(content.task_ids))
        return context.role is Role.BACKLOG and is_entry and context.lists_tasks


class Placed(NamedTuple):
    """A statement and its lines, without those of the items nested in it."""

    statement: Statement
    first: int
    last: int


class SectionKey(NamedTuple):
    """All that the statements of a section depend on."""

    body: SectionBody
    above: Context
    context: Context


_statements: WeakValueDictionary[tuple[str, Syntax, str, Context], Statement] = WeakValueDictionary()


def statements_in(document: Document, role: Role, today: date) -> Iterator[tuple[Section, int, Placed]]:
    """Each with its section and the index of its item there, or -1 for a heading. Lines count in the file."""
    for section, key in zip(document.sections, section_keys(document, role, today), strict=True):
        if heading := heading_statement(key):
            yield section, -1, Placed(heading.statement, section.first, section.first + heading.last)
        for index, (item, context) in enumerate(items_in_context(key)):
            start = section.first + section.body.items[index].first
            for statement, first, last in item_statements(item, context):
                yield section, index, Placed(statement, start + first, start + last)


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


def heading_statement(key: SectionKey) -> Placed | None:
    """A heading may be a task too. The file's title is none."""
    body, above, context = key
    if not body.title or context is above:
        return None
    fields = (
        each for item in interned_items(body)[:_STATUS_WITHIN] for each in item_statements(item, context)
    )
    status = next(filter(None, (each.statement.content.status for each in fields)), None)
    # Under "Roadmap" a heading merely describes a part; under "Next steps" it is a task.
    is_described = context.is_dated or (above.state is State.OPEN and not above.is_at_hand)
    state = status or (None if is_described else above.state)
    around = above._replace(state=state, is_past=context.is_past, siblings=context.siblings)
    return Placed(statement_of(body.title, Syntax.HEADING, around), 0, body.heading_lines - 1)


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
def item_statements(interned: InternedItem, context: Context) -> tuple[Placed, ...]:
    """Numbered from the item's first line."""
    item = interned.item
    if item.kind is Kind.HTML and "<summary" in item.text:
        return ()
    found = tuple(_in_item(item, context))
    is_lead_in = (
        item.introduces and found and len(found[-1].statement.content.wording.terms) <= _LONGEST_LEAD_IN
    )
    return found[:-1] if is_lead_in else found


def front_matter_statements(text: str, role: Role) -> tuple[Placed, ...]:
    context = Context(role, title="---", is_past=role in (Role.RUNS, Role.INBOX))
    return tuple(
        Placed(statement_of(line.strip(), Syntax.FIELD, context), number, number)
        for number, line in enumerate(text.split("\n"))
        if line.lstrip()[:1].isalpha()
    )


def statement_of(source: str, syntax: Syntax, context: Context, header: str = "") -> Statement:
    key = (source, syntax, header, context)
    statement = _statements.get(key)
    if statement is None:
        statement = _statements[key] = Statement(Content(source, syntax, header), context)
    return statement


def subjects_differ(first: Statement, second: Statement) -> bool:
    """Whether they stand under headings about different things."""
    mine, theirs = first.context.subject, second.context.subject
    return bool(mine - theirs - second.content.wording.words and theirs - mine - first.content.wording.words)


def _in_item(item: Item, context: Context) -> Iterator[Placed]:
    if item.kind is Kind.ROW:
        yield Placed(statement_of(item.text, Syntax.ROW, context, item.header), item.first, item.last)
        return
    own = item.text.split("\n")
    if item.children:
        own = own[: item.children[0].first - item.first]
        # A nested `Status: done` speaks for the item.
        context = context._replace(state=open_or(read_item(item).marked) or context.state)
    fences = (number for number, line in enumerate(own) if is_fence(line))
    fence = 0 if item.kind is Kind.CODE else next(fences, len(own))
    starts = [n for n in range(fence) if not n or (item.kind is not Kind.LIST_ITEM and _stands_alone(own, n))]
    below = context
    for start, end in pairwise([*starts, fence]):
        text = "\n".join(own[start:end]).rstrip()
        statement = statement_of(text, Syntax.PROSE, context)
        yield Placed(statement, item.first + start, item.first + start + text.count("\n"))
        below = _under_item(statement) if item.children else context
    for number, line in enumerate(own[fence:], item.first + fence):
        if _COMMAND_OR_TEXT.match(line[:_LONGEST_COMMAND]):
            yield Placed(statement_of(line.strip(), Syntax.CODE, context), number, number)
    for child in item.children:
        yield from _in_item(child, below)


def _stands_alone(lines: Sequence[str], number: int) -> bool:
    """Whether a line of a paragraph begins a statement, rather than going on with a wrapped one."""
    return lines[number - 1].endswith(("  ", "\\")) or bool(_OWN_LINE.match(lines[number]))


@cached_on
def _in_section(body: SectionBody, above: Context, age: Age | None) -> Context:
    return _under_heading(heading_of(body), body.level, above, age)


@cached_on
def _after_lead_in(lead_in: InternedItem, above: Context) -> Context:
    return _under_heading(read_heading(lead_in_of(reading_of(lead_in))), PSEUDO + 1, above, None)


def _under_heading(heading: Heading, level: int, above: Context, age: Age | None) -> Context:
    state, topics = None if _is_decorated(heading) else open_or(heading.state), clear(heading.topics)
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
        (_NO_WORDS if is_general else _subject(heading)) or above.subject,
        None if is_dated and inherited is State.OPEN else inherited,
        is_dated=above.is_dated or is_dated,
        is_past=above.is_past or age is Age.OLDER or (is_entry and not is_present),
        is_at_hand=not CURRENT_TOPICS.isdisjoint(topics) if topics else above.is_at_hand,
        is_under_done=not heading.opening_topics.isdisjoint((Topic.DONE, Topic.LOG)),
        serial=heading.serial or above.serial,
        siblings=(above.title, level),
        lists_tasks=_NO_TASKS.isdisjoint(topics) and not any(words("notes").within(fold(heading.text))),
    )


def _subject(heading: Heading) -> frozenset[str]:
    """Its words, but for those that name a kind of section."""
    folded = fold(heading.text)
    matches = phrases("titles").within(folded)
    kinds = (folded[start:end] for (key, _), start, end in matches if key in _KINDS_OF_SECTION)
    general = stems("section-words", "light").union(*map(terms_of, kinds))
    return wording_of(without_brackets(heading.text).lstrip("0123456789.) ")).words - general or _NO_WORDS


def _is_decorated(heading: Heading) -> bool:
    """In `🏗️ Architecture` the symbol is an icon, and says of no work that it is under way."""
    if heading.state is not State.ACTIVE or heading.serial or heading.id:
        return False
    return CURRENT_TOPICS.isdisjoint(topics_of_title(heading.text))


def _is_history(heading: Heading) -> bool:
    """`Session 12`, `v1.4.0` and `Previous context` speak of their own time. `Phase 3` may be a plan."""
    if max(heading.topics.get(Topic.PAST, 0), heading.topics.get(Topic.LOG, 0)) > LIKELY:
        return True
    return bool(_VERSION.search(heading.text) or (heading.serial and heading.serial.kind == "entry"))


def _under_item(parent: Statement) -> Context:
    context, head = parent.context, read_heading(parent.content.title)
    return context._replace(
        subject=context.subject | _subject(head),
        state=parent.content.marked or open_or(head.state) or parent.state,
        is_dated=parent.is_dated,
        is_past=parent.is_past,
        is_nested=True,
    )
