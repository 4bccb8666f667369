"""Plan a move on an inline workspace, and see the files as they would be."""

from lsp_server.core.digests import version_of
from lsp_server.core.finding import Request
from lsp_server.core.text import Position, Span
from lsp_server.core.vocabulary import Command, Role
from lsp_server.handoff.move.requests import move_request, selection_request
from lsp_server.markdown.document import document_of
from lsp_server.markdown.ranges import block_at
from lsp_server.rules.planners import plan_request
from tests.inline import ROOT, path_of, texts_of, workspace_of

SESSION = "SESSION_STATE.md"


def block_with(file, words):
    line = next(number for number, text in enumerate(file.lines) if words in text)
    return block_at(document_of(file), line)


def planned(fixture, words, role, source=SESSION):
    """The plan that moves the block on the first line with these words."""
    workspace = workspace_of(fixture)
    file = workspace.file(path_of(source))
    return plan_request(workspace, move_request(file, *block_with(file, words), Role(role)))


def after(fixture, plan):
    changes = (*plan.destinations, *plan.sources)
    return texts_of(fixture) | {each.path.relative_to(ROOT).as_posix(): each.after for each in changes}


def half_way(fixture, plan):
    """The files after a failure between the two writes."""
    return texts_of(fixture) | {
        each.path.relative_to(ROOT).as_posix(): each.after for each in plan.destinations
    }


def moved(fixture, words, role="backlog", source=SESSION):
    """Every move also shows that a retry from half way gives the same files."""
    plan = planned(fixture, words, role, source)
    result, interrupted = after(fixture, plan), half_way(fixture, plan)
    assert after(interrupted, planned(interrupted, words, role, source)) == result
    return result


def selection_moved(fixture, words, role="backlog"):
    workspace = workspace_of(fixture)
    file = workspace.file(path_of(SESSION))

    def position(offset):
        return Position(file.text.count("\n", 0, offset), offset - file.text.rfind("\n", 0, offset) - 1)

    start = file.text.index(words)
    span = Span(position(start), position(start + len(words)))
    return after(fixture, plan_request(workspace, selection_request(file, span, Role(role))))


def split_request(file, choices):
    """As the extension sends it. `choices` gives a role, `keep` or `discard` for ids of `propose_split`."""
    arguments = {"path": str(file.path), "sha256": version_of(file), "choices": dict(choices)}
    return Request(Command.APPLY_SPLIT, arguments)
