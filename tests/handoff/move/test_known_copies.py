"""A move adds no copy that `duplicate-fact` knows of, and drops no word."""

import pytest

from lsp_server.core.plan import Refusal
from lsp_server.handoff.split.audit import audit
from lsp_server.handoff.split.proposal import propose_split
from lsp_server.handoff.split.review import with_what_must_stay
from lsp_server.rules.planners import plan_request
from tests.handoff.move.scene import SESSION, after, moved, planned, split_request
from tests.inline import findings_of, path_of, workspace_of

SHORT = "Fixed the login redirect loop on Safari"
FULL = f"{SHORT} by clearing the stale cookie"
RULE = "Never commit generated protobuf stubs to the repository"
REWORDED = "Generated protobuf stubs must never be committed to the repository"


def proposal_for(files):
    workspace = workspace_of(files)
    return with_what_must_stay(workspace, workspace.sets[0], propose_split(workspace, path_of(SESSION)))


@pytest.mark.parametrize(
    ("ours", "role", "name", "theirs"),
    [(f"[x] {SHORT}", "runs", "runs/2026-08-01.md", FULL), (RULE, "rules", "AGENTS.md", REWORDED)],
)
def test_an_item_whose_copy_says_all_of_it_only_leaves(ours, role, name, theirs):
    files = {SESSION: f"- {ours}\n", name: f"- {theirs}\n"}
    assert findings_of(files, "duplicate-fact")
    plan = planned(files, ours, role)
    assert (plan.summary.endswith(f"it was already in {name}"), plan.discarded) == (True, (f"- {ours}",))
    assert moved(files, ours, role) == files | {SESSION: ""}


@pytest.mark.parametrize("ours", [FULL, f"{SHORT} on 2026-08-05", f"{SHORT}\n  - Chrome still loops"])
def test_an_item_that_says_more_is_not_moved(ours):
    files = {SESSION: f"- [x] {ours}\n", "runs/2026-08-01.md": f"- {SHORT}\n"}
    with pytest.raises(Refusal, match=r"stays: runs/2026-08-01.md:1 says much the same"):
        planned(files, SHORT, "runs")


def test_an_entry_of_another_day_is_no_copy():
    files = {SESSION: f"## 2026-08-05\n- {SHORT}\n", "runs/2026-08-01.md": f"- {FULL}\n"}
    assert SHORT in moved(files, SHORT, "runs")["runs/2026-08-05.md"]


def test_the_rest_of_a_section_moves_and_the_summary_says_what_stayed():
    files = {
        SESSION: f"## Done\n- [x] {FULL}\n- [x] Wrote the manual\n",
        "runs/2026-08-01.md": f"- {SHORT}\n",
    }
    plan = planned(files, "Done", "runs")
    assert after(files, plan)[SESSION] == f"## Done\n- [x] {FULL}\n"
    assert "stays: runs/2026-08-01.md:1" in plan.summary


def test_a_split_proposes_to_keep_the_fuller_one():
    (block,) = proposal_for({SESSION: f"- [x] {FULL}\n", "runs/2026-08-01.md": f"- {SHORT}\n"}).blocks
    assert (block.choice, block.reason) == ("keep", "runs/2026-08-01.md:1 says much the same; merge the two")


def test_a_split_counts_only_the_blocks_that_went():
    files = {SESSION: f"- [x] {FULL}\n- [x] Wrote the manual\n", "runs/2026-08-01.md": f"- {SHORT}\n"}
    request = split_request(proposal_for(files).file, {"1": "runs", "2": "runs"})
    assert ": 1 block went to runs/" in plan_request(workspace_of(files), request).summary


def test_the_audit_shows_both_wordings():
    files = {SESSION: f"- [x] {SHORT}\n", "runs/2026-08-01.md": f"- {FULL}\n"}
    proposal = proposal_for(files)
    plan = plan_request(workspace_of(files), split_request(proposal.file, proposal.choices))
    (block,) = audit(workspace_of(after(files, plan)), plan.receipt, ())
    assert (plan.destinations, block.result, block.place) == ((), "ok", "runs/2026-08-01.md:1")
    assert block.rewrites == [("already there", f"[x] {SHORT}", FULL)]
