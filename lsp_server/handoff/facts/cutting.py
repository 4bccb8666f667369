"""Cut a section into statements: list items, paragraphs, fields, rows, headings and lines of code."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.context import Context, SectionKey, items_in_context, section_keys, subject_of
from lsp_server.handoff.facts.statement import Statement, statement_of
from lsp_server.handoff.facts.statement_text import Syntax, open_or
from lsp_server.handoff.model.heading import read_heading
from lsp_server.handoff.model.item import read_item
from lsp_server.handoff.model.state import State
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.inline import is_fence
from lsp_server.markdown.items import InternedItem, Item, Kind, interned_items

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
_LONGEST_COMMAND = 400


class Placed(NamedTuple):
    """A statement and its lines, without those of the items nested in it."""

    statement: Statement
    first: int
    last: int


def statements_in(document: Document, role: Role, today: date) -> Iterator[tuple[Section, int, Placed]]:
    """Each with its section and the index of its item there, or -1 for a heading. Lines count in the file."""
    for section, key in zip(document.sections, section_keys(document, role, today), strict=True):
        if heading := heading_statement(key):
            yield section, -1, Placed(heading.statement, section.first, section.first + heading.last)
        for index, (item, context) in enumerate(items_in_context(key)):
            start = section.first + section.body.items[index].first
            for statement, first, last in item_statements(item, context):
                yield section, index, Placed(statement, start + first, start + last)


def heading_statement(key: SectionKey) -> Placed | None:
    """A heading may be a task too. The file's title is none."""
    body, above, context = key
    if not body.title or context is above:
        return None
    fields = (
        each.statement
        for item in interned_items(body)[:_STATUS_WITHIN]
        for each in item_statements(item, context)
    )
    status = next(filter(None, (each.content.status for each in fields if not each.context.is_nested)), None)
    # Under "Roadmap" a heading merely describes a part; under "Next steps" it is a task.
    is_described = context.is_dated or (above.state is State.OPEN and not above.is_at_hand)
    state = status or (None if is_described else above.state)
    is_done = status is State.DONE or above.is_under_done
    around = above._replace(
        state=state, is_under_done=is_done, is_past=context.is_past, siblings=context.siblings
    )
    return Placed(statement_of(body.title, Syntax.HEADING, around), 0, body.heading_lines - 1)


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


def _under_item(parent: Statement) -> Context:
    context, head = parent.context, read_heading(parent.content.title)
    return context._replace(
        subject=context.subject | subject_of(head),
        state=parent.content.marked or open_or(head.state) or parent.state,
        task=next((each.name for each in parent.content.task_ids), context.task),
        is_dated=parent.is_dated,
        is_past=parent.is_past,
        is_nested=True,
    )
