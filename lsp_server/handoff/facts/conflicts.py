"""Whether two statements give one thing two values, or two tasks one ID."""

from itertools import product

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.facts.indexed import IndexedStatement
from lsp_server.handoff.facts.labelled_values import Scope, Value, disagree, is_called_current, magnitude
from lsp_server.handoff.facts.similarity import telling_words
from lsp_server.handoff.facts.statement import Statement, subjects_differ
from lsp_server.handoff.facts.statement_text import Syntax
from lsp_server.handoff.facts.task_ids import IdKind
from lsp_server.handoff.facts.wording import without_brackets
from lsp_server.handoff.model.state import State, named_state
from lsp_server.language.tokens import is_number

_OF_THE_WHOLE = ("tests", "coverage")
"""A heading about some part, above just one of two such values, does not make it that part's."""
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
        and _are_of_one_thing(value, rival, first, second, one.path == other.path)
        for value, rival in pairs
        if value.label not in agreed
    )


def share_an_id(one: IndexedStatement, other: IndexedStatement) -> bool:
    """Whether they are two entries of a backlog that have one ID and are different tasks."""
    first, second = one.statement, other.statement
    if one.path.parent != other.path.parent or not (_defines_a_task(first) and _defines_a_task(second)):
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


def _are_of_one_thing(
    value: Value, rival: Value, first: Statement, second: Statement, is_one_file: bool
) -> bool:
    both = first, second
    is_one_section = is_one_file and first.context.title == second.context.title
    is_nested = first.context.is_nested or second.context.is_nested
    # A rules file also gives examples and limits: `Branch: feature/name`, `Coverage: 80%`.
    is_setting = _is_a_setting(value) and _is_a_setting(rival)
    rules = [each for each in both if each.context.role is Role.RULES]
    is_current = value.label == "version" and all(is_called_current(each.content.label) for each in rules)
    if rules and not (is_setting or is_current or value.label == "tests"):
        return False
    match value.scope:
        case Scope.FILE:
            mirrors = [each for each in both if each.content.syntax is not Syntax.FIELD]
            return is_one_file and len(mirrors) == 1 and not mirrors[0].context.is_past
        case Scope.SENTENCE:
            return not is_one_section and not subjects_differ(*both) and _differ_in_numbers_alone(*both)
        case Scope.SUBJECT:
            is_example = is_nested or any(each.content.syntax is Syntax.CODE for each in both)
            return (
                (is_setting or not is_one_file)
                and not (is_example or is_one_section)
                and first.context.subject == second.context.subject
            )
    if is_one_section:
        is_repeated = first.context == second.context and first.content.label == second.content.label != ""
        return is_repeated and value.label not in _OF_THE_WHOLE  # a list of parts gives each one's tests
    # A session may be done or blocked while the project is active.
    if value.label == "status" and not is_one_file and any(map(_is_state_of_a_task, both)):
        return False
    # The heading of a phase or a day names the work that led to a release, not another package.
    is_release = value.label == "version" and any(
        each.content.release and (each.context.serial or each.is_dated) for each in both
    )
    if is_release or (value.label in _OF_THE_WHOLE and not is_nested):
        return not subjects_differ(*both)
    return first.context.subject == second.context.subject


def _is_a_setting(value: Value) -> bool:
    """A number under a label of several words, such as `Schema version: 4`."""
    is_specific = value.scope is Scope.SUBJECT and value.label.count(" ") > 1
    return is_specific and len(value.terms) == 1 and is_number(value.terms[0])


def _differ_in_numbers_alone(first: Statement, second: Statement) -> bool:
    mine, theirs = (telling_words(without_brackets(each.content.sentence)) for each in (first, second))
    return mine == theirs and len(mine) > 1


def _is_state_of_a_task(statement: Statement) -> bool:
    state = named_state(statement.content.reading.field[1])
    return statement.context.role is Role.SESSION and state in (State.DONE, State.WAITING)
