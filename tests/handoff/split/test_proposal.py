import pytest

from lsp_server.handoff.split.audit import audit
from lsp_server.handoff.split.proposal import propose_split
from lsp_server.rules.planners import plan_request
from tests.handoff.move.scene import SESSION, after, half_way, moved, split_request
from tests.inline import path_of, workspace_of


def proposal_for(text):
    return propose_split(workspace_of({SESSION: text}), path_of(SESSION))


def split(files, choices):
    workspace = workspace_of(files)
    return plan_request(workspace, split_request(workspace.file(path_of(SESSION)), choices))


def test_code_and_lead_ins_stay_with_their_text():
    text = "## Lessons\n\n- one\n- two\n\nRun this.\n\n```\nmake\n```\n\nMind these:\n- a\n- b\n"
    assert list(proposal_for(text).choices) == ["3", "4", "6-10", "12-14"]


def test_a_long_log_is_listed_by_entry():
    entries = (f"### 2026-07-{day:02}\n" + "- Fixed a bug\n" * 9 for day in range(1, 21))
    choices = proposal_for("# S\n## Now\n- a\n## History\n" + "".join(entries)).choices
    assert list(choices.items())[1:3] == [("5-14", "runs"), ("15-24", "runs")]


def test_folded_text_is_one_block():
    text = "## Notes\n\n<details>\n\n- [x] Fixed the parser\n\n</details>\n"
    assert proposal_for(text).choices == {"3-7": "runs"}


def test_what_a_comment_keeps_stays():
    text = "## Later\n\n<!-- onehome: ignore -->\n- [ ] a\n\n## Someday\n- [ ] b\n"
    assert proposal_for(text).choices == {"4": "keep", "7": "backlog"}


def test_small_topics_share_a_file():
    files = {SESSION: "## Docker\n- a\n## Billing\n- b\n"}
    result = after(files, split(files, {"2": "inbox", "4": "inbox"}))
    assert result.keys() == {SESSION, "inbox/notes.md"}
    assert result["inbox/notes.md"] == "# Notes\n\n## Docker\n\n- a\n\n## Billing\n\n- b\n"


def test_the_words_of_a_heading_that_goes_nowhere_are_kept():
    files = {SESSION: "# S\n## Current mission\n- a\n"}
    assert "<!-- from: Current mission -->" in after(files, split(files, {"3": "backlog"}))["BACKLOG.md"]


def test_a_retry_adds_no_second_copy():
    files = {SESSION: "# S\n## A\n- a\n\nSteps:\n- b\n\n| H |\n|---|\n| c |\n## B\n- d\n"}
    choices = {"3": "backlog", "5-6": "inbox", "10": "runs", "12": "rules"}
    plan = split(files, choices)
    retry = split(half_way(files, plan), choices)
    assert (retry.destinations, retry.sources[0].after) == ((), plan.sources[0].after)


def test_each_item_has_its_own_reason():
    blocks = proposal_for("# Session\n\nMission: ship export.\nNext gate: review.\n").blocks
    assert [block.reason.split('"')[1] for block in blocks] == ["Mission", "Next gate"]


def test_dated_items_join_a_journal_as_one_list():
    files = {
        SESSION: "## Done\n- 2026-08-02 c\n- 2026-08-10 d\n",
        "JOURNAL.md": "- 2026-08-09 b\n- 2026-08-01 a\n",
    }
    expected = "- 2026-08-10 d\n- 2026-08-09 b\n- 2026-08-02 c\n- 2026-08-01 a\n"
    assert after(files, split(files, {"2": "runs", "3": "runs"}))["JOURNAL.md"] == expected
    assert moved(files, "Done", "runs")["JOURNAL.md"] == expected


def test_a_rebased_definition_is_a_rewrite():
    plan = split({SESSION: "- See [the notes][n]\n\n[n]: docs/n.md\n"}, {"1": "runs"})
    assert plan.receipt["blocks"][0]["rewrites"] == [["link", "docs/n.md", "../docs/n.md"]]


def test_children_that_joined_an_entry_are_audited():
    files = {SESSION: "- Write the guide\n  - b\n", "BACKLOG.md": "- Write the guide\n  - a\n"}
    plan = split(files, {"1-2": "backlog"})
    assert audit(workspace_of(after(files, plan)), plan.receipt, ())[0].result == "ok"
    damaged = after(files, plan) | {"BACKLOG.md": files["BACKLOG.md"]}
    assert audit(workspace_of(damaged), plan.receipt, ())[0].result == "missing"


def test_little_goes_unasked_to_a_rules_file():
    rules = "- Keep the widgets blue\n"
    assert set(proposal_for(f"## Rules\n{rules * 3}").choices.values()) == {"rules"}
    blocks = proposal_for(f"## Rules\n{rules * 40}").blocks
    assert {(block.choice, block.home) for block in blocks} == {("keep", "rules")}
    assert "every run loads" in blocks[0].reason


@pytest.mark.parametrize(
    "section",
    ["## Done\n- [x] Booked the hall for 2026-08-15\n", "## Due 2026-08-15\n- [x] Booked it\n"],
)
def test_history_is_not_filed_under_a_deadline(section):
    files = {SESSION: f"# State\n\nLast updated: 2026-08-01\n\n{section}"}
    assert "runs/2026-08-01.md" in moved(files, "Booked", "runs")


@pytest.mark.parametrize(
    "opening", ["**Session**: 2026-08-01", "> 작성: 2026-08-01 · main", "- 시점: 2026-08-01"]
)
def test_history_takes_any_date_that_the_file_opens_with(opening):
    files = {SESSION: f"# State\n\n{opening}\n\n## Done\n- [x] Booked the hall\n"}
    assert "runs/2026-08-01.md" in moved(files, "Booked", "runs")


def test_steps_that_go_on_counting_below_a_bold_line_can_leave():
    files = {SESSION: "# S\n## Later\n**Soon:**\n1. Widgets\n\n**Next:**\n4. Gadgets\n5. Gizmos\n"}
    plan = split(files, dict.fromkeys(proposal_for(files[SESSION]).choices, "backlog"))
    result = after(files, plan)
    assert "4. Gadgets\n5. Gizmos\n" in result["BACKLOG.md"]
    assert {each.result for each in audit(workspace_of(result), plan.receipt, ())} == {"ok"}


def choices_in(text):
    return {block.text: block.choice for block in proposal_for(text).blocks}


def test_a_plain_subsection_goes_with_its_siblings():
    parts = {"Caches lie": "Clear them first.", "Status of the lexer": "It is fast.", "Clocks": "They drift."}
    text = "## Gotchas\n" + "".join(f"### {title}\n{line}\n" for title, line in parts.items())
    assert set(choices_in(f"# State\n## Next steps\n- Ship it\n{text}").items()) == {
        ("Ship it", "keep"),
        *((line, "inbox") for line in parts.values()),
    }


def test_the_header_of_a_file_stays_whole():
    header = "# State\n- Branch: main\n- Related commit: fd8615b\n- Author: the night shift\n"
    choices = choices_in(f"{header}## Done\n- Parser\n")
    assert [text for text, choice in choices.items() if choice != "keep"] == ["Parser"]
