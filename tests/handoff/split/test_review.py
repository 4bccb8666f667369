import pytest

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.split.plan_file import plan_text, read_plan
from lsp_server.handoff.split.proposal import propose_split
from lsp_server.handoff.split.review import with_what_must_stay
from lsp_server.operations.split import ProposedSplit, plan_rows
from tests.handoff.move.scene import SESSION
from tests.inline import path_of, workspace_of


def proposed(text, *changes, budget=60):
    """The proposal for a text, with these changes to its first blocks."""
    workspace = workspace_of({SESSION: text, "onehome.toml": f"budget.session.lines = {budget}"})
    proposal = propose_split(workspace, path_of(SESSION))
    blocks = [block._replace(**change) for block, change in zip(proposal.blocks, changes, strict=False)]
    proposal = proposal._replace(blocks=[*blocks, *proposal.blocks[len(blocks) :]])
    return ProposedSplit(proposal, workspace.sets[0], workspace)


def test_the_plan_lists_doubtful_moves_first_and_reads_back_whole():
    guesses = [("runs", 0.95), ("keep", 0.3), ("runs", 0.58), ("keep", 0.99), ("inbox", 0.56)]
    changes = ({"choice": choice, "confidence": confidence} for choice, confidence in guesses)
    proposal = proposed("- a\n- b\n- c\n- d\n- e\n", *changes).proposal
    text = plan_text(proposal.file, SESSION, list(plan_rows(proposal)))
    choices = read_plan(File(path_of("plan.txt"), text), proposal.file, "plan.txt")
    assert (list(choices), choices) == (["5", "3", "2", "1", "4"], proposal.choices)


def test_the_mission_stays_whatever_its_block_looks_like():
    proposal, homes, workspace = proposed("## Mission\n\nShip it\n", {"home": Role.RUNS, "choice": "runs"})
    assert with_what_must_stay(workspace, homes, proposal).choices == {"3": "keep"}


@pytest.mark.parametrize(
    ("step", "choice"),
    [("see §2", "keep"), ("2절 참고", "keep"), ("see §21", "inbox"), ("see `a.md` §2", "inbox")],
)
def test_a_section_that_the_next_step_cites_stays(step, choice):
    proposal, homes, workspace = proposed(f"## 1. Mission\n\nShip it, {step}\n\n## 2. Gotchas\n\n- a\n")
    assert with_what_must_stay(workspace, homes, proposal).choices["7"] == choice


@pytest.mark.parametrize(
    ("rule", "choice"),
    [
        ("Never force-push", "rules"),
        ("Leave the lexer alone in this task", "keep"),
        ("No schema changes before Phase 2", "keep"),
        ("이번에는 파서를 건드리지 말 것", "keep"),
    ],
)
def test_a_rule_for_one_task_is_not_made_a_standing_one(rule, choice):
    assert proposed(f"## Rules\n\n- {rule}\n").proposal.choices == {"3": choice}


def test_open_work_leaves_a_finished_section_behind():
    text = "## Importer rewrite, merged\n\n- Added the reader\n- Fixed the tests\n- Still open: dates\n"
    assert list(proposed(text).proposal.choices.values()) == ["runs", "runs", "keep"]


def test_a_result_over_budget_says_what_could_go_next():
    sizes = {"Next steps": 6, "Design": 4, "Tools": 2, "Done": 9}
    text = "".join(f"## {title}\n" + f"- {title[:2]}\n" * size for title, size in sizes.items())
    over = proposed(text, *[{"choice": "keep"}] * 12, budget=12).over_budget().as_json()
    assert (over["used"], over["limit"], over["unit"]) == (15, 12, "line")
    assert [(each["title"], each["size"], each["fix"] and each["fix"][-1]) for each in over["sections"]] == [
        ("Next steps", 7, None),
        ("Design", 5, "inbox"),
        ("Tools", 3, None),
    ]
    assert proposed(text, *[{"choice": "keep"}] * 12, budget=15).over_budget() is None
