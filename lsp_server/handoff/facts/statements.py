"""A section as statements: each thing that it says, with what is needed to compare it with another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakValueDictionary

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.content import Content, Form, content_in, open_or
from lsp_server.handoff.facts.labelled_values import field_label, values_in
from lsp_server.handoff.facts.wording import wording_of
from lsp_server.handoff.model.heading import Heading, Serial, heading_of, read_heading
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.model.state import State, first_word
from lsp_server.handoff.model.topics import CURRENT_TOPICS, LASTING_TOPICS, LIKELY, OPEN_TOPICS, Topic, clear
from lsp_server.language.lexicon import listed, phrases, words
from lsp_server.language.phrases import fold
from lsp_server.language.tokens import stems, terms_of
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.items import PSEUDO, InternedItem, Item, Kind, SectionBody, interned_items

_VERSION = re.compile(r"\bv?\d+\.\d+\.\d|\bv\d+\.\d")
_FENCE = re.compile(r"\s*(?:```|~~~)")
# Two examples in a programming language share many lines without repeating a fact.
_COMMAND_OR_TEXT = re.compile(
    r"\s*+(?![`~#/]|(?:import|from|def|class|return|await|const|let) )(?!.* = )\S+ .*[^\s;{}(,:\[\\]\s*$"
)
_OWN_LINE = re.compile(
    r"[\s>]*+(?:[-*+] |\[\d{4}-|[^\w\s]{0,3} ?(?:\*\*)?[A-Z가-힣][\w /-]{1,24}(?:\*\*)?:(?:\*\*)? )"
)
_LEAD_IN = 5
"""A line of fewer words that introduces a list is a heading of sorts, and states nothing."""
_NO_WORDS: frozenset[str] = frozenset()
_NO_TASKS = LASTING_TOPICS | {Topic.STATE, Topic.STATUS, Topic.REFERENCE}
_KINDS = CURRENT_TOPICS | OPEN_TOPICS | {Topic.DONE, Topic.LOG, Topic.PAST}


class Context(NamedTuple):
    """What the headings and items above a statement say about it."""

    role: Role
    title: str = ""
    subject: frozenset[str] = _NO_WORDS
    """What it is about. Empty under headings such as "Notes", which could hold anything."""
    state: State | None = None
    dated: bool = False
    """In an entry with a date."""
    past: bool = False
    """In an entry of a log, dated or not."""
    serial: Serial | None = None
    """The numbered phase, session or the like that it stands under."""
    family: tuple[str, int] = ("", 0)
    """The title above its heading, and its heading's level: equal for sections that are siblings."""
    nested: bool = False
    lists_tasks: bool = True
    """False under a heading such as "Decisions" or "Notes"."""
    label: str = ""
    """The heading, if it is a field such as "Current mission" and the one item under it is its value."""


@dataclass(frozen=True, eq=False)
class Statement:
    """Equal text in an equal context is the same object, so an edit makes only the statements it changed."""

    content: Content
    context: Context
    state: State | None
    dated: bool
    past: bool


class Placed(NamedTuple):
    statement: Statement
    first: int
    last: int
    """Without the items nested in it."""
    item: int
    """The index of the section's outermost item that holds it; -1 for a heading or front matter."""


_statements: WeakValueDictionary[tuple[str, Form, Context], Statement] = WeakValueDictionary()


@cached_on
def read_section(body: SectionBody, above: Context, is_title: bool) -> tuple[Context, tuple[Placed, ...]]:
    """The context that a section gives its subsections, and its statements, numbered from its heading."""
    context = above if is_title else _under_heading(heading_of(body), body.level, above)
    found: list[Placed] = []
    introduced = own = context._replace(label=field_label(body.title)) if len(body.items) == 1 else context
    for index, (item, passage) in enumerate(zip(body.items, interned_items(body), strict=True)):
        if item.kind is Kind.PARAGRAPH:
            introduced = own
        if not (item.kind is Kind.HTML and "<summary" in item.text):
            found += [
                Placed(statement, item.first + first, item.first + last, index)
                for statement, first, last, _ in _in_passage(passage, introduced)
            ]
        if item.introduces:
            if (
                found
                and found[-1].item == index
                and len(found[-1].statement.content.wording.terms) < _LEAD_IN
            ):
                found.pop()
            introduced = _under_heading(read_heading(item.text.rpartition("\n")[2]), PSEUDO + 1, context)
    if body.title and not is_title:
        inherited = None if context.dated else above.state
        status = next(filter(None, (each.statement.content.status for each in found[:4])), inherited)
        heading = _statement(body.title, Form.HEADING, above._replace(state=status))
        found.insert(0, Placed(heading, 0, body.heading_lines - 1, -1))
    return context, tuple(found)


def statements_in(document: Document, role: Role) -> Iterator[tuple[Section, Placed]]:
    contexts: dict[Section | None, Context] = {None: Context(role)}
    for section in document.sections:
        contexts[section], found = read_section(
            section.body, contexts[section.parent], section is title_of(document)
        )
        yield from ((section, placed) for placed in found)


def context_of(document: Document, section: Section, role: Role) -> Context:
    above = context_of(document, section.parent, role) if section.parent else Context(role)
    return read_section(section.body, above, section is title_of(document))[0]


def read_front_matter(text: str, role: Role) -> tuple[Placed, ...]:
    context = Context(role, title="---")
    found = (
        Placed(_statement(line, Form.FIELD, context), number, number, -1)
        for number, line in enumerate(text.split("\n"))
        if line[:1].isalpha()
    )
    return tuple(found)


@cached_on
def _in_passage(passage: InternedItem, context: Context) -> tuple[Placed, ...]:
    return tuple(_in_item(passage.item, context))


def _in_item(item: Item, context: Context) -> Iterator[Placed]:
    if item.kind is Kind.ROW:
        yield Placed(_statement(item.text, Form.ROW, context), item.first, item.last, 0)
        return
    lines = item.text.split("\n")
    own = lines[: item.children[0].first - item.first] if item.children else lines
    fence = (
        0
        if item.kind is Kind.CODE
        else next((n for n, line in enumerate(own) if _FENCE.match(line)), len(own))
    )
    starts = [n for n in range(fence) if not n or (item.kind is not Kind.LIST_ITEM and _stands_alone(own, n))]
    below = context
    for start, end in pairwise([*starts, fence]):
        text = "\n".join(own[start:end]).rstrip()
        statement = _statement(text, Form.PROSE, context)
        yield Placed(statement, item.first + start, item.first + start + text.count("\n"), 0)
        below = _under_item(statement) if item.children else context
    for number, line in enumerate(own[fence:], item.first + fence):
        if _COMMAND_OR_TEXT.match(line[:400]):
            yield Placed(_statement(line.strip(), Form.CODE, context), number, number, 0)
    for child in item.children:
        yield from _in_item(child, below)


def _stands_alone(lines: list[str], number: int) -> bool:
    """Whether a line of a paragraph begins a statement, rather than going on with a wrapped one."""
    return lines[number - 1].endswith(("  ", "\\")) or bool(_OWN_LINE.match(lines[number]))


def _statement(source: str, form: Form, context: Context) -> Statement:
    key = (source, form, context)
    statement = _statements.get(key)
    if statement is None:
        content = content_in(source, form)
        if context.label and form is Form.PROSE and not context.nested and not content.values:
            content = replace(content, values=values_in(context.label, content.text))
        state = _state(content, context)
        dated = context.dated or content.dated
        past = context.past or dated or (form is Form.HEADING and _is_episode(read_heading(source)))
        statement = _statements[key] = Statement(content, context, state, dated, past)
    return statement


def _state(content: Content, context: Context) -> State | None:
    if content.form in (Form.CODE, Form.FIELD):
        return None
    if content.marked or content.form is Form.ROW:
        return content.marked or content.worded or context.state
    # Under "Next steps", `Enhanced logging` is a wish, and `Export, once merged` no report.
    is_doubtful = context.state is State.OPEN or content.form is Form.HEADING
    if content.worded is State.DONE and is_doubtful and not content.reports:
        return State.PARTIAL
    return content.worded or context.state or (State.OPEN if _is_task(content, context) else None)


def _is_task(content: Content, context: Context) -> bool:
    """An order is still to be carried out, and so is whatever a backlog lists without saying otherwise."""
    if context.past or context.nested:
        return False
    if content.is_listed and first_word(content.text[:40].lower()) in listed("orders"):
        return True
    is_entry = content.is_listed or (content.form is Form.HEADING and bool(content.task_ids))
    return context.role is Role.BACKLOG and is_entry and context.lists_tasks


def _under_heading(heading: Heading, level: int, above: Context) -> Context:
    state = open_or(heading.state)
    # "Next steps (agreed on 3 May)" is a list of tasks; "3 May: what comes next" is an entry of a log.
    is_dated = bool(heading.date) and not (state is State.OPEN and heading.opening_topics)
    inherited = state or above.state
    return Context(
        above.role,
        heading.text,
        _subject(heading) or above.subject,
        None if is_dated and inherited is State.OPEN else inherited,
        dated=above.dated or is_dated,
        past=above.past or is_dated or (state is not State.OPEN and _is_episode(heading)),
        serial=heading.serial or above.serial,
        family=(above.title, level),
        lists_tasks=_NO_TASKS.isdisjoint(clear(heading.topics))
        and not any(words("notes").within(fold(heading.text))),
    )


def _subject(heading: Heading) -> frozenset[str]:
    """Its words, but for those that name a kind of section."""
    folded = fold(heading.text)
    kinds = (folded[start:end] for (key, _), start, end in phrases("titles").within(folded) if key in _KINDS)
    general = stems("section-words", "light").union(*map(terms_of, kinds))
    return wording_of(heading.text.lstrip("0123456789.) ")).words - general or _NO_WORDS


def _is_episode(heading: Heading) -> bool:
    """`Session 12`, `v1.4.0` and `Previous context` speak of their own time."""
    is_history = max(heading.topics.get(Topic.PAST, 0), heading.topics.get(Topic.LOG, 0)) > LIKELY
    return bool(is_history or heading.serial or _VERSION.search(heading.text))


def _under_item(parent: Statement) -> Context:
    context, content = parent.context, parent.content
    head = read_heading(content.head)
    subject = context.subject | _subject(head)
    state = content.marked or open_or(head.state) or parent.state
    return context._replace(subject=subject, state=state, dated=parent.dated, past=parent.past, nested=True)
