"""Whatever the files look like and whichever commands are run, no word is lost and no ID repeats."""

import re
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from lsp_server.core.plan import Refusal
from lsp_server.handoff.loop.planners import FieldName, homes_at, plan_add, plan_done, plan_set, plan_start
from tests.handoff.move.scene import SESSION, after
from tests.inline import ROOT, workspace_of

# Each @ becomes a word that stands nowhere else, and each % the next ID.
SESSION_PARTS = [
    "- Current mission: @\n",
    "- [x] **Mission: @** @\n  @\n  - @\n  - Next gate: @\n  - @\n",
    "**Mission:** % @\n@\n**Next gate:** @\n",
    "Current mission:\n- @\n- @\n",
    "> Mission: @\n> @\n>\n> @\n",
    "| Field | Value |\n|-|-|\n| Mission | @ |\n| Next gate | @ |\n",
    "| Mission | Owner |\n|-|-|\n| @ | @ |\n",
    "## Current mission\n\n@\n\n<!-- @ -->\n\n```\n@\n```\n",
    "## Mission: @\n\nLast updated: @\n\n@\n",
    "## Mission (@): @\n\n@\n\n### @\n\n@\n",
    "**Current focus**\n- @\n",
    "## Next gate\n\n- @\n- @\n",
    "- Next gate (@): @[^a]\n\n[^a]: @\n",
    "1. @\n   Mission: @\n   @\n",
]
BACKLOG_PARTS = [
    "- [ ] % @\n  - Start condition: @\n",
    "* **%: @** @\n\n  @\n\n  ```\n  @\n  ```\n",
    "- % @\n- Start condition: @\n",
    "| ID | Task | Status | Note |\n|-|-|-|-|\n| % | @ @ | todo | @ \\| @ |\n",
    "| Task | Needs |\n|-|-|\n| % @ | @ | @ |\n",
    "## % @\n\n@\n\n### @\n\n- @\n",
    "% @\n---\n\n@\n",
    "## @\n",
    "% @ @\n@\n",
]
TEXTS = ["@", "@\n@", "@ | @", "# @", "@\n\n## @\n```\n@", "**@", "[x] @", "1. @", "@:", "> @", "@\n---"]
COMMANDS = st.tuples(
    st.sampled_from(["add", "start", "done", "finish", *FieldName]), st.sampled_from(TEXTS), st.integers(1, 4)
)


@given(
    st.lists(st.sampled_from(SESSION_PARTS), max_size=3),
    st.lists(st.sampled_from(BACKLOG_PARTS), max_size=3),
    st.lists(COMMANDS, min_size=1, max_size=5),
)
def test_no_word_is_lost_and_no_id_is_given_twice(session, backlog, commands):
    words, ids = [], []

    def filled(text):
        text = re.sub("@", lambda _: words.append(f"zq{len(words)}z") or words[-1], text)
        return re.sub("%", lambda _: ids.append(f"B-{len(ids) + 1}") or ids[-1], text)

    files = {
        "BACKLOG.md": filled("\n".join(["# B\n", *backlog])),
        SESSION: filled("\n".join(["# S\n", *session])),
    }
    for name, text, number in commands:
        kept = set(re.findall(r"zq\d+z", " ".join(files.values())))
        planner, *arguments = {
            "add": (plan_add, text := filled(text)),
            "start": (plan_start, f"B-{number}"),
            "done": (plan_done, None, text),
            "finish": (plan_done, f"B-{number}", text),
        }.get(name, (plan_set, name, text))
        workspace = workspace_of(files)
        with suppress(Refusal):
            plan = planner(workspace, homes_at(workspace, ROOT), *arguments)
            files = after(files, plan)
            kept.update(re.findall(r"zq\d+z", text) if name != "start" else ())
            assert kept <= set(re.findall(r"zq\d+z", " ".join(files.values()))), files
            if name == "add":
                assert plan.receipt["id"] not in ids
                ids.append(plan.receipt["id"])
