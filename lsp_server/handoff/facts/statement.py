"""One thing that a file says: its own words in their context."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.context import Context
from lsp_server.handoff.facts.labelled_values import (
    GROWING,
    Scope,
    Value,
    values_in,
    values_in_row,
)
from lsp_server.handoff.facts.statement_text import Content, Syntax
from lsp_server.handoff.model.state import State, first_word, is_reported
from lsp_server.language.lexicon import listed

_OPENING = 40
"""The first word of an item is within so many characters."""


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
        content = self.content
        is_finished = self.context.state is State.DONE or (
            content.marked is State.DONE and (content.task_ids or content.reading.worded is State.DONE)
        )
        return self.is_past or self.is_dated or bool(is_finished or content.release)

    @cached_property
    def values(self) -> tuple[Value, ...]:
        """Those that could contradict another. A numbered part of a plan has its own until it is done."""
        content, context, cells = self.content, self.context, self.content.reading.cells
        is_part = context.serial and context.serial.kind != "entry"
        is_aim = (content.reading.checkbox and content.marked is State.OPEN) or (
            context.state is State.OPEN and not context.is_at_hand
        )
        if context.role is Role.INBOX or is_aim or (is_part and context.state is not State.DONE):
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
        if context.state or context.is_past or context.is_nested or not context.lists_tasks:
            return False
        if content.is_listed and first_word(content.text[:_OPENING].lower()) in listed("orders"):
            return True
        is_entry = content.is_listed or (content.syntax is Syntax.HEADING and bool(content.task_ids))
        return context.role is Role.BACKLOG and is_entry


_statements: WeakValueDictionary[tuple[str, Syntax, str, Context], Statement] = WeakValueDictionary()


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


def tasks_differ(first: Statement, second: Statement) -> bool:
    """Whether they stand under two tickets, bugs or parts of a plan."""
    return "" != first.context.task != second.context.task != ""
