"""`add`, `start`, `done` and `set` on inline workspaces, whose day is 2026-08-20."""

import unicodedata

import pytest

from lsp_server.core.plan import Refusal
from lsp_server.handoff.brief.forms import as_json, as_text
from lsp_server.handoff.brief.summary import summarise
from lsp_server.handoff.loop.missing_ids import plan_missing_ids
from lsp_server.handoff.loop.planners import FieldName, homes_at, plan_add, plan_done, plan_set, plan_start
from tests.handoff.move.scene import SESSION, after
from tests.inline import ROOT, findings_of, path_of, workspace_of

BACKLOG, STATUS, TODAY = "BACKLOG.md", "STATUS.md", "runs/2026-08-20.md"
IDLE = "# S\n\n- Current mission: none\n"


def planned(files, planner, *arguments):
    workspace = workspace_of(files)
    return planner(workspace, homes_at(workspace, ROOT), *arguments)


def run(files, planner, *arguments):
    return after(files, planned(files, planner, *arguments))


def brief_of(files):
    return summarise(workspace_of(files), ROOT, None)


@pytest.mark.parametrize(
    ("backlog", "added"),
    [
        ("# B\n", "\n- B-1 Ship it\n  - Start condition: QA agrees\n"),
        ("- [ ] **T-007** One\n", "- [ ] **T-008** Ship it\n  - Start condition: QA agrees\n"),
        ("* [OPS-9] One\n    * Depends on: QA\n", "* [OPS-10] Ship it\n    * Depends on: QA agrees\n"),
        ("1. **B-1: One**\n", "2. **B-2: Ship it**\n   - Start condition: QA agrees\n"),
        ("- B-1 — One (after: QA)\n", "- B-2 — Ship it (after: QA agrees)\n"),
        ("- BL-2026-004: One — start when: now\n", "- BL-2026-005: Ship it — start when: QA agrees\n"),
        (
            "- 할 일: B-1 문서 생성\n- 시작 조건: 자료 준비\n",
            "- 할 일: B-2 Ship it\n- 시작 조건: QA agrees\n",
        ),
        ("# 백로그\n\n- B-1 문서를 만든다\n", "- B-2 Ship it\n  - 시작 조건: QA agrees\n"),
        (
            "| ID | Task | Needs | Status |\n|-|-|-|-|\n| B-1 | Do one | | todo |\n",
            "| B-2 | Ship it | QA agrees | todo |\n",
        ),
        ("| ID | Task |\n|-|-|\n| B-1 | Do one |\n", "| B-2 | Ship it (Start condition: QA agrees) |\n"),
        ("| ID | Task | When |\n|-|-|-|\n", "| B-1 | Ship it | QA agrees |\n"),
        ("# B\n\n## B-1: One\n\n**Requires:** QA\n", "\n## B-2: Ship it\n\n**Requires:** QA agrees\n"),
        ("# B\n\n## Billing\n\n- B-1 One\n\n## Done\n\n- [x] B-2 Two\n", None),
    ],
)
def test_an_entry_is_added_in_the_backlogs_style(backlog, added):
    result = run({SESSION: IDLE, BACKLOG: backlog}, plan_add, "Ship it", "QA agrees")
    assert result[BACKLOG] == backlog + (
        added or "\n## To do\n\n- B-3 Ship it\n  - Start condition: QA agrees\n"
    )


def test_an_entry_joins_the_open_work_and_can_start():
    backlog = "# B\n\n## Next\n\n- B-1 One\n\n## Blocked\n\n- B-2 Two\n"
    result = run({SESSION: "- Mission: Work\n", BACKLOG: backlog}, plan_add, "Three")
    assert result[BACKLOG] == backlog.replace("One\n", "One\n- B-3 Three\n")
    assert as_json(brief_of(result))["ready"] == ["B-1", "B-3"]


def test_a_new_backlog_has_the_language_and_line_endings_of_the_session():
    result = run({SESSION: "# 세션\r\n\r\n- 현재 임무: 문서 변환 결과 검증\r\n"}, plan_add, "CI")
    assert result[BACKLOG] == "# 백로그\r\n\r\n- B-1 CI\r\n  - 시작 조건: 지금\r\n"


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ({SESSION: "- Mission: T-09 Nine\n", BACKLOG: "- T-01 One\n"}, "T-10"),
        ({SESSION: "- Mission: T-09 Nine\n"}, "T-10"),
        ({"runs/2024-01-01.md": "- [x] T-041 Old\n", BACKLOG: "# B\n"}, "T-042"),
        ({"runs/2024-01-01.md": "Gave up on `B-12.3`.\n", BACKLOG: "- B-2 Two\n"}, "B-13"),
        ({BACKLOG: "- B-2 Two, see JIRA-900\n- B-3 Three\n- X-7 Odd\n"}, "B-4"),
    ],
)
def test_no_id_is_used_twice(others, expected):
    assert planned({SESSION: IDLE, **others}, plan_add, "New").receipt["id"] == expected


def test_text_that_would_hide_the_id_or_break_a_row_stays_text():
    assert "- B-1: to be decided" in run({SESSION: IDLE}, plan_add, "to be decided")[BACKLOG]
    table = "| ID | Task |\n|-|-|\n| B-1 | Do one |\n"
    assert run({SESSION: IDLE, BACKLOG: table}, plan_add, "a | b")[BACKLOG] == table + "| B-2 | a \\| b |\n"


@pytest.mark.parametrize(
    ("text", "cause"), [(" \n", "is empty"), ("a\x1b[0m", "U\\+001B"), ("a <!-- b", "comment")]
)
def test_what_is_no_text_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        planned({SESSION: IDLE}, plan_add, text)


@pytest.mark.parametrize(
    ("session", "expected"),
    [
        ("# S\n\n- Next gate: a\n", "# S\n\n- Current mission: B-1 X\n  - kid\n- Next gate: a\n"),
        ("- Current mission: none\n", "- Current mission: B-1 X\n  - kid\n"),
        ("- Current mission:\n", "- Current mission: B-1 X\n  - kid\n"),
        ("* **Mission:** Old\n", "* **Mission:** B-1 X\n  - kid\n"),
        ("- **Current mission** — Old\n", "- **Current mission** — B-1 X\n  - kid\n"),
        ("- 현재 임무: Old\n", "- 현재 임무: B-1 X\n  - kid\n"),
        ("> Mission: Old\n", "- Mission: B-1 X\n  - kid\n"),
        ("> Mission: Old\n> Next gate: a\n", "> Next gate: a\n\n- Mission: B-1 X\n  - kid\n"),
        ("**Current focus:** Old\n", "- **Current focus:** B-1 X\n  - kid\n"),
        ("# S\n\n## Mission\n\nNone.\n\n## B\n", "# S\n\n## Mission\n\n- B-1 X\n  - kid\n\n## B\n"),
        ("# S\n\n## Mission\n\n## B\n", "# S\n\n## Mission\n\n- B-1 X\n  - kid\n\n## B\n"),
        ("# S\n\n## Mission: Old\n", "# S\n\n## Mission\n\n- B-1 X\n  - kid\n"),
    ],
)
def test_an_entry_with_details_becomes_the_mission(session, expected):
    result = run(
        {SESSION: session, BACKLOG: "# B\n\n- [ ] B-1 X\n  - kid\n- [ ] B-2 Y\n"}, plan_start, "b-01"
    )
    assert result[SESSION] == expected
    assert result[BACKLOG] == "# B\n\n- [ ] B-2 Y\n" + "- [ ] B-3 Old\n" * ("Old" in session)


@pytest.mark.parametrize(
    "backlog",
    [
        "# B\n\n- [ ] **B-2** Two\n- [ ] **B-1** One, see [it][a]\n  - Start condition: now\n\n[a]: a.md\n",
        "# B\n\n## Search\n\n- B-2 Two\n\n## Billing\n\n- B-1 One\n",
        "| ID | Task | Needs | Status |\n|-|-|-|-|\n| B-2 | Two | | todo |\n| B-1 | A \\| b | QA | todo |\n",
        "# B\n\n## B-2 Two\n\nText.\n\n## B-1 One\n\nWhy.\n\n### Steps\n\n1. First\n\n```\ncode\n```\n",
        "- 할 일: B-2 둘째 일\n- 시작 조건: 지금\n- 할 일: B-1 첫째 일\n- 시작 조건: 지금\n",
    ],
)
def test_an_unfinished_mission_goes_back_as_it_was(backlog):
    files = run({SESSION: IDLE, BACKLOG: backlog}, plan_start, "B-1")
    assert "B-1" in brief_of(files).mission and "B-1" not in files[BACKLOG]
    files = run(files, plan_start, "B-2")
    assert "B-1" not in files[SESSION]
    start = backlog.rindex("\n", 0, backlog.index("B-1")) + 1
    assert files[BACKLOG].endswith(backlog[start:])


def test_a_mission_that_is_ticked_or_still_in_the_backlog_is_only_recorded():
    for mission in ("✅ Shipped the export", "B-2 Two, nearly there"):
        result = run(
            {SESSION: f"- Mission: {mission}\n", BACKLOG: "- B-1 One\n- B-2 Two\n"}, plan_start, "B-1"
        )
        assert (result[BACKLOG], result[TODAY]) == (
            "- B-2 Two\n",
            f"# 2026-08-20\n\n- Previous mission: {mission}\n",
        )


def test_starting_says_so_if_the_condition_is_not_met_and_twice_changes_nothing():
    files = {SESSION: IDLE, BACKLOG: "- B-1 One\n- B-2 Two\n  - Start condition: B-1 is done\n"}
    plan = planned(files, plan_start, "B-2")
    assert "“B-1 is done”, is not known to be met" in plan.summary
    assert brief_of(after(files, plan)).mission == "B-2 Two"
    assert planned(after(files, plan), plan_start, "B-2").paths == []


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("B-9", "no entry B-9 in BACKLOG.md"),
        ("B-3", "marked as done"),
        ("B-4", "has left the backlog: it is at runs/2026-01-01.md:1"),
        ("B-1", "fits 2 entries, as at BACKLOG.md:1, BACKLOG.md:2"),
        ("the cache", "Give more of its words"),
        ("unheard of", "No open backlog entry"),
    ],
)
def test_an_entry_is_never_guessed(name, cause):
    files = {
        SESSION: IDLE,
        BACKLOG: "- B-1 Warm the cache\n- B-1 Drop the cache\n- [x] B-3 Three\n",
        "runs/2026-01-01.md": "- [x] B-4 Rewrite the export job\n",
    }
    with pytest.raises(Refusal, match=cause):
        planned(files, plan_start, name)


def test_an_entry_without_an_id_is_listed_and_started_by_its_words():
    files = {SESSION: "- Mission: Work\n", BACKLOG: "- B-1 One\n- [ ] Warm the **cache**\n- [x] Old\n"}
    assert "Can start now: B-1, “Warm the cache”" in as_text(brief_of(files))
    listed = as_json(brief_of(files))
    assert listed["ready"] == ["B-1"]
    assert listed["ready_entries"][1] == {"id": None, "text": "Warm the cache", "path": BACKLOG, "line": 2}
    assert brief_of(run(files, plan_start, "warm the cache")).mission == "Warm the cache"


def test_finishing_the_mission_frees_what_waited_for_it():
    files = {
        SESSION: "# S\n\n- Current mission: B-1 Check [the log](log.txt)\n- Next gate: The owner agrees\n",
        BACKLOG: "# B\n\n- B-2 Two\n  - Start condition: B-1 is done\n",
        "log.txt": "",
    }
    plan = planned(files, plan_done, None, "All 12 match")
    result = after(files, plan)
    assert (
        result[TODAY] == "# 2026-08-20\n\n- [x] B-1 Check [the log](../log.txt)\n  - Result: All 12 match\n"
    )
    assert [change.path for change in plan.destinations] == [path_of(TODAY)]
    assert "The next gate is still “The owner agrees”" in plan.summary
    assert (as_json(brief_of(files))["ready"], as_json(brief_of(result))["ready"]) == ([], ["B-2"])
    assert brief_of(result).mission == "Choose the next task."
    assert findings_of(result) == []
    with pytest.raises(Refusal, match="states no single current mission"):
        planned(result, plan_done, None)


@pytest.mark.parametrize(
    ("backlog", "left", "record"),
    [
        ("- [ ] B-1 One\n  - kid\n- B-2 Two\n", "- B-2 Two\n", "- [x] B-1 One\n  - kid\n"),
        ("- B-2 Two\n  - B-1 One\n", "- B-2 Two\n", "- [x] B-1 One\n"),
        ("- Do one (B-1)\n- B-2 Two\n", "- B-2 Two\n", "- [x] B-1: Do one (B-1)\n"),
        (
            "| ID | Task | Owner | Status |\n|-|-|-|-|\n| B-1 | Do one | Kim | todo |\n",
            "| ID | Task | Owner | Status |\n|-|-|-|-|\n",
            "- [x] B-1 Do one\n  - Owner: Kim\n",
        ),
        (
            "# B\n\nSee [it](#b-1-one).\n\n## B-1 One\n\nWhy.\n",
            f"# B\n\nSee [it]({TODAY}).\n",
            "- [x] B-1 One\n\n  Why.\n",
        ),
    ],
)
def test_finishing_an_entry_leaves_the_mission(backlog, left, record):
    result = run({SESSION: "- Mission: Work\n", BACKLOG: backlog}, plan_done, "B-1")
    assert result == {SESSION: "- Mission: Work\n", BACKLOG: left, TODAY: f"# 2026-08-20\n\n{record}"}


def test_finishing_a_mission_takes_its_entry_out_of_the_backlog_too():
    result = run({SESSION: "- Mission: B-1 Fix it\n", BACKLOG: "- B-1 One\n- B-2 Two\n"}, plan_done, "B-1")
    assert (result[BACKLOG], result[TODAY]) == (
        "- B-2 Two\n",
        "# 2026-08-20\n\n- [x] B-1 Fix it\n- [x] B-1 One\n",
    )


def test_the_record_joins_a_journal_that_is_one_file():
    files = {
        SESSION: "- Mission: Work\n",
        "JOURNAL.md": "# J\n\n## 2026-08-02\n\n- b\n\n## 2026-08-01\n\n- a\n",
    }
    expected = files["JOURNAL.md"].replace("# J\n", "# J\n\n## 2026-08-20\n\n- [x] Work\n")
    assert run(files, plan_done, None)["JOURNAL.md"] == expected


@pytest.mark.parametrize(
    "session",
    [
        "- Current mission: {}\n- Next gate: Review\n",
        "# S\n\n**Mission:** {}\n**Branch:** main\n",
        "Current mission: {}\nNext gate: Review\n",
        "> **Current focus:** {}\n> Next gate: Review\n",
        "| Field | Value |\n|-|-|\n| Mission | {} |\n| Branch | main |\n",
        "# S\n\n## Current mission\n\n{}\n\n- Next gate: Review\n",
        "# S\n\n## Current mission\n\n- [ ] {}\n\n## Notes\n\nText.\n",
        "# S\n\n## Mission: {}\n\n## Notes\n\nText.\n",
        "---\nmission: {}\n---\n\n# S\n",
    ],
)
def test_the_mission_is_replaced_where_it_stands(session):
    result = run(
        {SESSION: session.format("Check the export")}, plan_set, FieldName.MISSION, "Test the import"
    )
    assert result == {
        SESSION: session.format("Test the import"),
        TODAY: "# 2026-08-20\n\n- Previous mission: Check the export\n",
    }


def test_a_placeholder_with_a_remark_is_recorded():
    assert "None. Rest" in run({SESSION: "- Mission: None. Rest\n"}, plan_set, FieldName.MISSION, "M")[TODAY]


def test_a_list_of_several_things_is_never_taken_for_the_one_field():
    session = "# S\n\n## Current tasks\n\n- Port it\n- Test it\n\n## Open gates\n\n- Legal\n- QA\n"
    with pytest.raises(Refusal, match="no single current mission"):
        planned({SESSION: session}, plan_done, None)
    result = run(run({SESSION: session}, plan_set, FieldName.MISSION, "M"), plan_set, FieldName.GATE, "G")
    assert result == {SESSION: session.replace("# S\n", "# S\n\n- Current mission: M\n- Next gate: G\n")}


@pytest.mark.parametrize(
    "session", ["**Current phase:** 2\n", "## Task 1: Audit\n\nText.\n", "## Mission\n\n1. Port\n2. Test\n"]
)
def test_a_stage_or_a_procedure_is_left_alone(session):
    result = run({SESSION: f"# S\n\n{session}"}, plan_set, FieldName.MISSION, "M")
    assert result == {SESSION: f"# S\n\n- Current mission: M\n\n{session}"}


@pytest.mark.parametrize("text", ["Test the import", "Fixed the import"])
@pytest.mark.parametrize(
    "session", ["- Goal: Check the export\n", "## Current issues\n\n- None known in v2\n"]
)
def test_the_brief_gives_the_new_mission_whatever_stood_in_for_the_old(session, text):
    result = run({SESSION: f"# S\n\n{session}"}, plan_set, FieldName.MISSION, text)
    assert brief_of(result).mission == text
    assert ("None known" in session) == (session in result[SESSION])


def test_a_layout_keeps_the_backlog_and_the_status_where_its_tool_does():
    files = {
        "memory-bank/activeContext.md": "# Active\n\n## Current focus\n\nNone\n",
        "memory-bank/progress.md": "# Progress\n\n## What works\n\n- Login\n",
    }
    files = run(files, plan_add, "Export")
    assert (
        "B-1 Export" in files["memory-bank/progress.md"] and brief_of(run(files, plan_start, "B-1")).mission
    )
    files = run(
        {".planning/STATE.md": "# State\n\nCurrent focus: Export\n"}, plan_set, FieldName.STATUS, "paused"
    )
    assert brief_of(files).status == "paused"


def test_korean_files_keep_their_labels_and_line_endings_whatever_their_composition():
    session = unicodedata.normalize(
        "NFD", "# 세션\r\n\r\n- 현재 임무: 문서 변환 검증\r\n- 다음 관문: 오너 확인\r\n"
    )
    result = run({SESSION: session}, plan_set, FieldName.GATE, "법무 검토")
    assert unicodedata.normalize("NFC", result[SESSION]).endswith("검증\r\n- 다음 관문: 법무 검토\r\n")
    assert result[TODAY] == "# 2026-08-20\r\n\r\n- 이전 관문: 오너 확인\r\n"


@pytest.mark.parametrize(
    ("status", "expected", "recorded"),
    [
        (None, "# Status\n\n- Status: paused\n", None),
        ("# P\n\nStatus: active\n", "# P\n\nStatus: paused\n", "active"),
        (
            "# P\n\n## Status\n\nActive until May.\n\nMore.\n",
            "# P\n\n## Status\n\npaused\n\nMore.\n",
            "Active until May.",
        ),
    ],
)
def test_setting_the_status(status, expected, recorded):
    result = run(
        {SESSION: IDLE, **({STATUS: status} if status else {})}, plan_set, FieldName.STATUS, "paused"
    )
    assert result[STATUS] == expected
    assert result.get(TODAY) == (recorded and f"# 2026-08-20\n\n- Previous status: {recorded}\n")


@pytest.mark.parametrize(
    ("backlog", "expected"),
    [
        (
            "- [ ] **T-01** One\r\n- [ ] Two\r\n- [x] Old\r\n- Three\r\n  - kid\r\n",
            "- [ ] **T-01** One\r\n- [ ] **T-02** Two\r\n- [x] Old\r\n- **T-03** Three\r\n  - kid\r\n",
        ),
        (
            "| ID | Task |\n|-|-|\n| B-1 | Do one |\n| | Do two |\n",
            "| ID | Task |\n|-|-|\n| B-1 | Do one |\n| B-2 | Do two |\n",
        ),
        ("| P | Task |\n|-|-|\n| 1 | Do one |\n", "| P | Task |\n|-|-|\n| 1 | B-1 Do one |\n"),
        (
            "# B\n\n[a](#one)\n\n## One\n\n- Priority: high\n",
            "# B\n\n[a](#b-1-one)\n\n## B-1 One\n\n- Priority: high\n",
        ),
    ],
)
def test_giving_ids(backlog, expected):
    files = {SESSION: IDLE, BACKLOG: backlog}
    assert run(files, plan_missing_ids, workspace_of(files).file(path_of(BACKLOG)))[BACKLOG] == expected
