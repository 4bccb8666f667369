"""The loop's code actions, from the offer to the files that they leave."""

import pytest

from lsp_server.core.text import Position, Span
from lsp_server.rules.actions import actions_at
from lsp_server.rules.planners import plan_request
from tests.handoff.move.scene import SESSION, after
from tests.inline import path_of, workspace_of

BACKLOG, TODAY = "BACKLOG.md", "runs/2026-08-20.md"
FILES = {
    SESSION: "- Current mission: Port it\n- Next gate: Review\n- Ask legal\n",
    BACKLOG: "- B-1 One\n  - Start condition: now\n- Two\n",
}


def offered(name, line):
    workspace = workspace_of(FILES)
    cursor = Span(Position(line, 4), Position(line, 4))
    fixes = (action.fix for action in actions_at(workspace, workspace.file(path_of(name)), cursor, []))
    return workspace, {
        fix.title: fix.action for fix in fixes if not fix.title.startswith(("Move", "Discard"))
    }


@pytest.mark.parametrize(
    ("name", "line", "title", "expected"),
    [
        (BACKLOG, 1, "Make this the current mission (2 lines)", {BACKLOG: "- Two\n- B-2 Port it\n"}),
        (BACKLOG, 2, "Record as done (1 line)", {TODAY: "# 2026-08-20\n\n- [x] Two\n"}),
        (
            BACKLOG,
            0,
            "Give an ID to the entry that has none",
            {BACKLOG: FILES[BACKLOG].replace("Two", "B-2 Two")},
        ),
        (SESSION, 0, "Record the mission as done", {TODAY: "# 2026-08-20\n\n- [x] Port it\n"}),
        (
            SESSION,
            2,
            "Add to BACKLOG.md with a new ID",
            {
                SESSION: "- Current mission: Port it\n- Next gate: Review\n",
                BACKLOG: FILES[BACKLOG] + "- B-2 Ask legal\n  - Start condition: now\n",
            },
        ),
        (
            SESSION,
            2,
            "Make this the current mission",
            {SESSION: "- Current mission: Ask legal\n- Next gate: Review\n"},
        ),
        (
            SESSION,
            2,
            "Make this the next gate",
            {SESSION: "- Current mission: Port it\n- Next gate: Ask legal\n"},
        ),
    ],
)
def test_an_action(name, line, title, expected):
    workspace, requests = offered(name, line)
    result = after(FILES, plan_request(workspace, requests[title]))
    assert {name: result[name] for name in expected} == expected


def test_the_gate_is_offered_none_of_them():
    assert offered(SESSION, 1)[1] == {}
