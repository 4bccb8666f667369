"""Whether two statements give one thing two values, or two tasks one ID."""

from itertools import product

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.indexed import IndexedStatement
from lsp_server.handoff.facts.labelled_values import Scope, Value, disagree, is_called_current, magnitude
from lsp_server.handoff.facts.similarity import telling_words
from lsp_server.handoff.facts.statement import Statement, subjects_differ
from lsp_server.handoff.facts.statement_text import Syntax
from lsp_server.handoff.facts.task_ids import IdKind
from lsp_server.handoff.model.state import State, named_state

_OF_THE_WHOLE = ("tests", "coverage")
_SAME_TASK = 2 / 3
"""An entry that has this share of the words of another's title may be that task, reworded."""


def values_conflict(one: IndexedStatement, other: IndexedStatement) -> bool:
    first, second = one.statement, other.statement
    pairs = [pair for pair in product(first.values, second.values) if pair[0].label == pair[1].label]
    agreed = {value.label for value, rival in pairs if not disagree(value, rival)}
    # The rules file of a folder may overrule that of the project.
    if first.context.role is second.context.role is Role.RULES and one.path.parent != other.path.parent:
        return False
    return any(
        _are_of_one_time(first, value, second, rival)
        and _are_of_one_thing(value, first, second, one.path == other.path)
        for value, rival in pairs
        if value.label not in agreed
    )


def share_an_id(one: IndexedStatement, other: IndexedStatement) -> bool:
    """Whether they are two entries of a backlog that have one ID and are different tasks."""
    first, second = one.statement, other.statement
    if not (_defines_a_task(first) and _defines_a_task(second)) or one.path.parent != other.path.parent:
        return False
    # A task is often listed once and then described, in another shape.
    if first.content.task_ids != second.content.task_ids or _shape(first) != _shape(second):
        return False
    if not first.content.marked and first.content.syntax is Syntax.PROSE and subjects_differ(first, second):
        return False
    if first.state is second.state is State.DONE:
        return False  # two steps of one task, or past mending
    titles = [telling_words(each.content.title) for each in (first, second)]
    texts = [telling_words(each.content.text) for each in (second, first)]
    return all(
        title and len(title & text) / len(title) < _SAME_TASK
        for title, text in zip(titles, texts, strict=True)
    )


def _defines_a_task(statement: Statement) -> bool:
    content, context = statement.content, statement.context
    if context.role is not Role.BACKLOG or not content.reading.id or context.is_nested or context.is_past:
        return False
    if [each.kind for each in content.task_ids] != [IdKind.BACKLOG]:
        return False
    is_task = statement.state is State.OPEN or content.syntax is Syntax.ROW
    return bool(content.marked) or (is_task and context.lists_tasks)


def _shape(statement: Statement) -> tuple[Syntax, str, bool, int]:
    content = statement.content
    level = statement.context.siblings[1] if content.syntax is Syntax.HEADING else 0
    return content.syntax, content.header, bool(content.reading.checkbox), level


def _are_of_one_time(first: Statement, value: Value, second: Statement, rival: Value) -> bool:
    """Whether both speak of the present, or a record shows that the other has fallen behind."""
    if value.scope is Scope.FILE:
        return True
    if first.is_record and second.is_record:
        return False
    if first.is_record or second.is_record:
        return first.is_record == (magnitude(value) > magnitude(rival))
    return True


def _are_of_one_thing(value: Value, first: Statement, second: Statement, is_one_file: bool) -> bool:
    both = first, second
    fields = [each for each in both if each.content.syntax is Syntax.FIELD]
    # Front matter is about its own file, whose text may repeat it.
    if fields or value.scope is Scope.FILE:
        return (
            is_one_file
            and len(fields) == 1
            and not any(each.is_past or each.context.subject for each in both)
        )
    if any(each.context.is_nested for each in both):
        return False
    if value.scope is Scope.LIST:
        return is_one_file and first.context == second.context
    # A rules file also gives examples and limits: `Branch: feature/name`, `Coverage: 80%`.
    rules = [each for each in both if each.context.role is Role.RULES]
    is_current = value.label == "version" and all(is_called_current(each.content.label) for each in rules)
    if rules and not (value.scope is Scope.SETTING or is_current or value.label == "tests"):
        return False
    if is_one_file and first.context.title == second.context.title:
        is_repeated = first.context == second.context and first.content.label == second.content.label != ""
        # A list of parts gives each one's tests.
        return is_repeated and value.scope is Scope.PROJECT and value.label not in _OF_THE_WHOLE
    # A session may be half way, done or blocked while the project is otherwise.
    is_of_a_session = value.label == "progress" or (
        value.label == "status" and any(map(_is_state_of_a_task, both))
    )
    if is_of_a_session and not is_one_file:
        return False
    # The heading of a phase or a day names the work that led to a figure, not another package.
    if any(each.is_record and (each.context.serial or each.is_dated) for each in both):
        is_of_the_whole = value.label == "tests" or any(each.content.release for each in both)
        if is_of_the_whole and not any(each.context.subject for each in both if not each.is_record):
            return True
    return first.context.subject == second.context.subject and first.context.task == second.context.task


def _is_state_of_a_task(statement: Statement) -> bool:
    state = named_state(statement.content.reading.field[1])
    return statement.context.role is Role.SESSION and state in (State.DONE, State.WAITING)
