"""A section as statements: each thing that it says, with what is needed to compare it with another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakValueDictionary

from lsp_server.core.memo import kept_with_owner
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.dates import dates_in
from lsp_server.handoff.document import Document, Section
from lsp_server.handoff.facts import lexicon
from lsp_server.handoff.facts.claims import Claim, Form, claim_of
from lsp_server.handoff.facts.progress import Progress, heading_progress
from lsp_server.handoff.facts.wording import terms_of
from lsp_server.handoff.items import Body, Item, Kind
from lsp_server.handoff.moving.headings import title_of

_VERSION = re.compile(r"\bv?\d+\.\d+\.\d|\bv\d+\.\d")
_MONTH_AND_DAY = re.compile(r"\d\d? ?월 ?\d\d? ?일|^\W*\d\d?/\d\d?\b")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_NO_WORDS: frozenset[str] = frozenset()


class Context(NamedTuple):
    """What the headings and items above a statement say about it."""

    role: Role
    title: str = ""
    subject: frozenset[str] = _NO_WORDS
    """What it is about. Empty under headings such as "Notes", which could hold anything."""
    progress: Progress = Progress.UNSAID
    dated: bool = False
    """In an entry with a date."""
    past: bool = False
    """In an entry of a log, dated or not."""
    nested: bool = False


@dataclass(frozen=True, eq=False)
class Statement:
    """Equal text in an equal context is the same object, so an edit makes only the statements it changed."""

    claim: Claim
    context: Context
    progress: Progress
    dated: bool
    past: bool


class Placed(NamedTuple):
    statement: Statement
    first: int
    last: int
    """Without the items nested in it."""
    item: int
    """The index of the section's outermost item that holds it; -1 for a heading or front matter."""


_statements: WeakValueDictionary[tuple[str, int, str, Context], Statement] = WeakValueDictionary()


@kept_with_owner
def read_section(body: Body, above: Context, is_title: bool) -> tuple[Context, tuple[Placed, ...]]:
    """The context that a section gives its subsections, and its statements, numbered from its heading."""
    context = above if is_title else _under_heading(body.title, above)
    found = []
    if body.title and not is_title:
        found.append(Placed(_statement(body.title, Form.HEADING, above), 0, body.heading_lines - 1, -1))
    introduced = context
    for index, item in enumerate(body.items):
        if item.kind is Kind.PARAGRAPH:
            introduced = _under_heading(item.text, context) if item.introduces else context
        if not item.introduces and not (item.kind is Kind.HTML and "<summary" in item.text):
            found += _in_item(item, index, introduced)
    return context, tuple(each for each in found if each.statement.claim.says_something)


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
    return tuple(each for each in found if each.statement.claim.says_something)


def _in_item(item: Item, index: int, context: Context) -> Iterator[Placed]:
    if item.kind is Kind.ROW:
        yield Placed(_statement(item.text, Form.ROW, context, item.header), item.first, item.last, index)
        return
    lines = item.text.split("\n")
    own = lines[: item.children[0].first - item.first] if item.children else lines
    prose = (
        0
        if item.kind is Kind.CODE
        else next((n for n, line in enumerate(own) if _FENCE.match(line)), len(own))
    )
    for number, line in enumerate(own[prose:], item.first + prose):
        if line.count(" ") > 2 and not _FENCE.match(line):
            yield Placed(_statement(line.strip(), Form.CODE, context), number, number, index)
    text = "\n".join(own[:prose]).rstrip()
    if text:
        statement = _statement(text, Form.PROSE, context)
        yield Placed(statement, item.first, item.first + text.count("\n"), index)
        context = _under_item(statement) if item.children else context
    for child in item.children:
        yield from _in_item(child, index, context)


def _statement(source: str, form: Form, context: Context, header: str = "") -> Statement:
    key = (source, form, header, context)
    statement = _statements.get(key)
    if statement is None:
        claim = claim_of(source, form, header)
        progress = _progress(claim, context)
        dated = context.dated or claim.dated
        past = context.past or dated or (form is Form.HEADING and _is_episode(source))
        statement = _statements[key] = Statement(claim, context, progress, dated, past)
    return statement


def _progress(claim: Claim, context: Context) -> Progress:
    if claim.form in (Form.CODE, Form.FIELD):
        return Progress.UNSAID
    if claim.marked or claim.form is Form.ROW:
        return claim.marked or claim.worded or context.progress
    if claim.worded is Progress.DONE and context.progress is Progress.OPEN and not claim.reports:
        return Progress.MIXED
    return (
        claim.worded or context.progress or (Progress.OPEN if _is_entry(claim, context) else Progress.UNSAID)
    )


def _is_entry(claim: Claim, context: Context) -> bool:
    """In a backlog, what says nothing else is still to be done."""
    is_task = claim.is_listed or (claim.form is Form.HEADING and claim.task_id is not None)
    return context.role is Role.BACKLOG and is_task and not context.past and not context.nested


def _under_heading(title: str, above: Context) -> Context:
    title = title[:200]
    progress = heading_progress(title)
    has_date = any(dates_in(title)) or bool(_MONTH_AND_DAY.search(title))
    # "Next steps (agreed on 3 May)" is a list of tasks, not an entry of a log.
    dated = above.dated or (has_date and not lexicon.phrases("open_headings").match(title.lower()))
    is_past = progress is not Progress.OPEN and _is_episode(title)
    return Context(
        above.role,
        title,
        _subject(title) or above.subject,
        progress or above.progress,
        dated,
        above.past or dated or is_past,
    )


def _under_item(parent: Statement) -> Context:
    context, claim = parent.context, parent.claim
    subject = _subject(claim.head) or context.subject
    progress = claim.marked or heading_progress(claim.head) or parent.progress
    return Context(context.role, context.title, subject, progress, parent.dated, parent.past, nested=True)


def _subject(title: str) -> frozenset[str]:
    general = lexicon.stems("section_words", "done_headings", "open_headings")
    terms = terms_of(title.lstrip("0123456789.) "))
    return frozenset(term for term in terms if term not in general) or _NO_WORDS


def _is_episode(title: str) -> bool:
    """`Session 12`, `v1.4.0` and `Previous context` speak of their own time."""
    terms = terms_of(title)
    numbered = lexicon.stems("numbered")
    return bool(
        lexicon.phrases("history_headings").search(title.lower())
        or _VERSION.search(title)
        or any(
            word in numbered and number[0].isdigit() for word, number in zip(terms, terms[1:], strict=False)
        )
    )
