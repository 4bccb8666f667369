"""A section as statements: each thing that it says, with what is needed to compare it with another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakValueDictionary

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts import lexicon
from lsp_server.handoff.facts.claims import Claim, Form, claim_of
from lsp_server.handoff.facts.progress import Progress, heading_progress, is_an_order
from lsp_server.handoff.facts.values import field_label, values_in
from lsp_server.handoff.facts.wording import terms_of, wording_of
from lsp_server.handoff.move.context.heading_path import title_of
from lsp_server.language.dates import dates_in
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.items import PSEUDO, InternedItem, Item, Kind, SectionBody, interned_items

_VERSION = re.compile(r"\bv?\d+\.\d+\.\d|\bv\d+\.\d")
_MONTH_AND_DAY = re.compile(r"\d\d? ?월 ?\d\d? ?일|^\W*\d\d?/\d\d?\b")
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
    serial: str = ""
    """The numbered phase, session or the like that it stands under."""
    family: tuple[str, int] = ("", 0)
    """The title above its heading, and its heading's level: equal for sections that are siblings."""
    nested: bool = False
    label: str = ""
    """The heading, if it is a field such as "Current mission" and the one item under it is its value."""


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


_statements: WeakValueDictionary[tuple[str, Form, Context], Statement] = WeakValueDictionary()


@cached_on
def read_section(body: SectionBody, above: Context, is_title: bool) -> tuple[Context, tuple[Placed, ...]]:
    """The context that a section gives its subsections, and its statements, numbered from its heading."""
    context = above if is_title else _under_heading(body.title, body.level, above)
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
            if found and found[-1].item == index and len(found[-1].statement.claim.wording.terms) < _LEAD_IN:
                found.pop()
            introduced = _under_heading(item.text.rpartition("\n")[2], PSEUDO + 1, context)
    if body.title and not is_title:
        inherited = Progress.UNSAID if context.dated else above.progress
        status = next(filter(None, (each.statement.claim.status for each in found[:4])), inherited)
        heading = _statement(body.title, Form.HEADING, above._replace(progress=status))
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
        claim = claim_of(source, form)
        if context.label and form is Form.PROSE and not context.nested and not claim.values:
            claim = replace(claim, values=values_in(context.label, claim.text))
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
    # Under "Next steps", `Enhanced logging` is a wish, and `Export, once merged` no report.
    is_doubtful = context.progress is Progress.OPEN or claim.form is Form.HEADING
    if claim.worded is Progress.DONE and is_doubtful and not claim.reports:
        return Progress.MIXED
    return (
        claim.worded or context.progress or (Progress.OPEN if _is_task(claim, context) else Progress.UNSAID)
    )


def _is_task(claim: Claim, context: Context) -> bool:
    """An order is still to be carried out, and so is whatever a backlog lists without saying otherwise."""
    if context.past or context.nested:
        return False
    if claim.is_listed and is_an_order(claim.text):
        return True
    is_entry = claim.is_listed or (claim.form is Form.HEADING and bool(claim.task_ids))
    return (
        context.role is Role.BACKLOG
        and is_entry
        and not lexicon.phrases("state_headings").search(context.title.lower())
    )


def _under_heading(title: str, level: int, above: Context) -> Context:
    title = title[:200]
    has_date = any(dates_in(title)) or bool(_MONTH_AND_DAY.search(title))
    # "Next steps (agreed on 3 May)" is a list of tasks; "3 May: what comes next" is an entry of a log.
    is_entry = has_date and not lexicon.phrases("open_headings").match(title.lower().lstrip("*_ "))
    progress = heading_progress(title)
    inherited = progress or above.progress
    is_past = is_entry or (progress is not Progress.OPEN and _is_episode(title))
    return Context(
        above.role,
        title,
        _subject(title) or above.subject,
        Progress.UNSAID if is_entry and inherited is Progress.OPEN else inherited,
        dated=above.dated or is_entry,
        past=above.past or is_past,
        serial=_serial(title) or above.serial,
        family=(above.title, level),
    )


def _under_item(parent: Statement) -> Context:
    context, claim = parent.context, parent.claim
    subject = context.subject | _subject(claim.head)
    progress = claim.marked or heading_progress(claim.head) or parent.progress
    return context._replace(
        subject=subject, progress=progress, dated=parent.dated, past=parent.past, nested=True
    )


def _subject(title: str) -> frozenset[str]:
    general = lexicon.stems("section_words", "done_headings", "open_headings", "history_headings", "light")
    terms = wording_of(title.lstrip("0123456789.) ")).words
    return terms - general or _NO_WORDS


def _is_episode(title: str) -> bool:
    """`Session 12`, `v1.4.0` and `Previous context` speak of their own time."""
    is_history = lexicon.phrases("history_headings").search(title.lower())
    return bool(is_history or _VERSION.search(title) or _serial(title))


def _serial(title: str) -> str:
    """`phase 12`, if the title has such a name."""
    numbered = lexicon.stems("numbered")
    pairs = pairwise(terms_of(title))
    return next(
        (f"{word} {number}" for word, number in pairs if word in numbered and number[0].isdigit()), ""
    )
