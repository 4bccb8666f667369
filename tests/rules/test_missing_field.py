import pytest

from tests.inline import findings_of, places


def missing(name, text):
    return findings_of({name: text}, "missing-field")


@pytest.mark.parametrize(
    "text",
    [
        "- Current mission: Ship\n- Next gate: Review\n",
        "**현재 임무**: 배포\n**다음 관문**: 없음\n",
        "## Current focus\nShipping\n## Next steps\n1. Review\n",
        "## Mission: ship\n> Waiting on: the owner\n",
        "| Field | Value |\n|-|-|\n| Goal | Ship |\n| Gate | Review |\n",
        "---\ncurrent_task: Ship\nnext_action: Review\n---\n",
        "- Today\n  - Mission: Ship\n  - Next: Review\n",
    ],
)
def test_the_ways_to_state_a_mission_and_a_gate(text):
    assert missing("SESSION_STATE.md", text) == []


@pytest.mark.parametrize(
    "text",
    [
        "# State\n- Widgets\n",
        "- Current mission:\n- Next gate:\n",
        "## Previous session\n- Current mission: Ship\n- Next gate: Review\n",
    ],
)
def test_a_session_file_without_them(text):
    found = missing("SESSION_STATE.md", text)
    assert [each.message.partition(" is")[0] for each in found] == ["No current mission", "No next gate"]
    assert {each.severity for each in found} == {"hint"}


@pytest.mark.parametrize(
    "text",
    [
        "Status: active",
        "# Status: paused",
        "# 상태\n\n- **상태**: 진행중",
        "# App\n## Status\nOn hold until spring.",
        "# Status\n\nThis workspace is done.",
        "---\nstatus: archived\n---\n",
    ],
)
def test_the_ways_to_state_a_status(text):
    assert missing("STATUS.md", text) == []


@pytest.mark.parametrize(
    "text", ["", "Status: green", "# App\n## Export\nStatus: done", "The export is done."]
)
def test_a_status_file_without_a_state(text):
    assert places(missing("STATUS.md", text)) == ["STATUS.md:1"]


@pytest.mark.parametrize(
    "text",
    [
        "- Widgets\n  - Start condition: now\n",
        "- 할 일: 위젯\n- 시작 조건: 자료 준비\n",
        "- B-2 Widgets (blocked by B-1)\n",
        "- Widgets — once the audit is over\n",
        "- 위젯 (감사 끝나면)\n",
        "| ID | Task | Depends on |\n|-|-|-|\n| B-2 | Widgets | B-1 |\n",
        "## B-2 Widgets\n- One\n### Start condition\nThe audit is over.\n",
        "- [x] Widgets\n- None\n\nThis file lists what is planned.\n",
    ],
)
def test_the_ways_to_state_a_start_condition(text):
    assert missing("BACKLOG.md", f"# Backlog\n\n{text}") == []


def test_items_that_lack_the_condition_that_others_have():
    text = "- One (start condition: now)\n- Show a toast when an upload fails\n- Three\n"
    assert places(missing("BACKLOG.md", text)) == ["BACKLOG.md:2-3"]


def test_a_backlog_without_the_habit_gets_one_hint():
    (finding,) = missing("BACKLOG.md", "## A\n- One\n- Two\n## B\n- Three\n")
    assert finding.message.startswith("3 items from here on have no start condition.")


def test_a_placeholder_is_no_mission():
    (found,) = findings_of({"HANDOFF.md": "Mission: TBD\nNext gate: none\n"}, "missing-field")
    assert "mission" in found.message
