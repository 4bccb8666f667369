import json

import pytest

from lsp_server.core.finding import Request
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.move.requests import discard_request, move_request
from lsp_server.rules.planners import plan_request
from tests.handoff.move.scene import SESSION, selection_moved
from tests.inline import path_of, workspace_of


def source_after_edit(old, line, new):
    name, arguments = move_request(
        workspace_of({SESSION: old}).file(path_of(SESSION)), line, line, Role.BACKLOG
    )
    request = Request(name, json.loads(json.dumps(arguments)))
    return plan_request(workspace_of({SESSION: new}), request).sources[0].after


def test_a_block_is_found_again_after_other_edits():
    assert source_after_edit("- a\n- b\n", 1, "- new\n- b\n- a\n") == "- new\n- a\n"


def test_twins_are_told_apart_by_line_or_by_heading():
    assert source_after_edit("- a\n- b\n- a\n", 2, "- a\n- b\n- a\n") == "- a\n- b\n"
    assert source_after_edit("## A\n- a\n## B\n- a\n", 3, "x\n## A\n- a\n## B\n- a\n") == "x\n## A\n- a\n"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("- a\n- b\n", "- a\n- b!\n", "has changed or is no longer"),
        ("- a\n- b\n", "- b\n- b\n- c\n", "more than once"),
        ("- a\n- b\n", "- a\n- b\n  - a new child\n", "only a part of the item"),
        ("## A\n- b\n## B\n- b\n", "## B\n- b\n", "has changed or is no longer"),
        ("- a\n- b\n", "```\n- b\n```\n", "only a part of the item"),
    ],
)
def test_a_block_that_is_gone_or_ambiguous_is_refused(old, new, cause):
    with pytest.raises(Refusal, match=cause):
        source_after_edit(old, 1, new)


def test_discarded_text_goes_to_the_journal():
    workspace = workspace_of({SESSION: "# S\n\n## A\n- X\n  - child\n"})
    plan = plan_request(workspace, discard_request(workspace.file(path_of(SESSION)), 3, 4))
    assert (plan.destinations, plan.sources[0].after) == ((), "# S\n")
    assert plan.discarded == ("## A\n- X\n  - child",)


@pytest.mark.parametrize(
    ("source", "words", "left", "arrived"),
    [
        (
            "- Ran it. Add a retry. It is slow.\n",
            "Add a retry",
            "- Ran it. It is slow.\n",
            "- Add a retry.\n",
        ),
        ("- [x] Add it. Ran.\n  - kid\n", "- [x] Add it.", "- [x] Ran.\n  - kid\n", "- Add it.\n"),
        ("- Ran it. Add\n  a retry.\n", "Add\n  a retry.", "- Ran it.\n", "- Add\n  a retry.\n"),
        ("Ran it; add a retry; slow\n", "dd a ret", "Ran it; slow\n", "- add a retry\n"),
        ("- 배포했다. 재시도 넣을 것.\n", "재시도 넣을 것.", "- 배포했다.\n", "- 재시도 넣을 것.\n"),
        ("- Ran. Fix `a. b` now\n", "Fix `a.", "- Ran. now\n", "- Fix `a. b`\n"),
        ("- Ran. See [a].\n\n[a]: a.md\n", "See [a].", "- Ran.\n", "- See [a].\n\n[a]: a.md\n"),
        ("- All of it\n  - kid\n- b\n", "All of it", "- b\n", "- All of it\n  - kid\n"),
        ("- one a\n- two b\n- c\n", "a\n- two", "- c\n", "- one a\n- two b\n"),
        ("```\na b\n```\n", "b", "", "```\na b\n```\n"),
    ],
)
def test_a_selection(source, words, left, arrived):
    result = selection_moved({SESSION: source, "BACKLOG.md": "# B\n"}, words)
    assert result == {SESSION: left, "BACKLOG.md": f"# B\n\n{arrived}"}
