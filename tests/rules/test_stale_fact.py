import pytest

from lsp_server.core.text import apply_edits
from lsp_server.handoff.facts.compared_files import RECENT_RUNS
from lsp_server.rules.planners import plan_request
from tests.inline import findings_of, places, workspace_of

SESSION, BACKLOG, STATUS, LOG = "SESSION_STATE.md", "BACKLOG.md", "STATUS.md", "runs/2026-08-13.md"


def stale(files):
    return findings_of({SESSION: ""} | files, "stale-fact")


@pytest.mark.parametrize(
    ("task", "report"),
    [
        ("- [ ] B-12 Retry failed uploads", "- Finished B-12"),
        ("- [ ] B-12 Retry failed uploads", "- [x] B-12"),
        ("- [ ] B-12 Retry failed uploads", "- Completed: B-9, B-12"),
        ("- [ ] B-12 업로드 재시도", "- B-12를 완료했다"),
        ("- [ ] Phase 4", "- Phase 4 is complete"),
        ("- [ ] Write the harbour guide", "- [x] Write the harbour guide"),
        ("### B-12 Uploads\nRetry them.", "- B-12 is done"),
        ("- [ ] Add retries to the photo uploader", "- Added retries to the photo uploader"),
        ("- [ ] Migrate the invoices table to Postgres", "- ✅ Invoices table migrated to Postgres"),
        ("- [ ] 결제 모듈 환불 오류 수정", "- 결제 모듈의 환불 오류를 수정했다"),
        ("| Task | State |\n|-|-|\n| Tide chart export | Pending |", "- [x] Tide chart export"),
        ("## Tide chart export\n**Status:** Not started", "- Shipped the tide chart export"),
        ("- [ ] 22-01-PLAN.md — Base layout", "- Last activity: Completed 22-01-PLAN.md (drawer)"),
        ("- [ ] 22-01-PLAN.md — Base layout", "- Phase 22 Plan 01 complete. Next: the charts"),
        (
            "| Phase | Plans | Status |\n|-|-|-|\n| 4. Tide export | 0/2 | Not started |",
            "- [x] Phase 4: Tide export",
        ),
        ("- [ ] 3단계: 환불 화면", "- 3단계 환불 화면 완료"),
        ("- [ ] B-12 Retry failed uploads", "# Day\n## B-12 Retry failed uploads\nStatus: done"),
        ("- [ ] B-12 Retry failed uploads", "- [x] B-12 Retry failed uploads"),
        ("- [ ] #412 Flaky upload test", "- Closed #412"),
        ("- [ ] B-12 Retry failed uploads", "- B-12: shipped in a1b2c3d"),
    ],
)
def test_open_here_and_done_there(task, report):
    (finding,) = stale({BACKLOG: task, LOG: report})
    assert (finding.path.name, finding.related[0].path.name) == (BACKLOG, "2026-08-13.md")


@pytest.mark.parametrize(
    ("task", "report"),
    [
        ("- [ ] B-12 Retry failed uploads", "- Drafted the design for B-12"),
        ("- [ ] B-12 Retry failed uploads", "- B-12 is partly done"),
        ("- [ ] B-12 Retry failed uploads", "- B-12 is not finished"),
        ("- [ ] B-12 업로드 재시도", "- B-12 완료 후 배포한다"),
        ("- [ ] B-13 Resize photos, after B-12", "- Finished B-12"),
        ("- [ ] Document the photo uploader retries", "- Added the photo uploader retries"),
        ("- [ ] 결제 모듈 환불 기능 배포", "- 결제 모듈 환불 기능을 구현했다"),
        ("- [ ] Migrate the invoices table to Postgres", "- Migrated the orders table to Postgres"),
        ("- [ ] Photo uploader: resize large images", "- [x] Photo uploader: fixed a crash on empty files"),
        ("- [ ] Photo uploader: resize large images", "- Fixed a photo uploader crash"),
        (
            "- [ ] Copy tide tables from staging to production",
            "- Copied tide tables from production to staging",
        ),
        ("- [ ] B-12 Retry failed uploads", "- [x] B-12 phase 1: count the failures"),
        ("- [ ] B-12 Retry failed uploads", "- B-12 dependency updated: now B-4, as B-1 is done"),
        ("- [ ] B-12 Retry failed uploads", "- [x] B-12 Translate the price list"),
        ("- [ ] Phase 4: tide export", "- Phase 4 planning complete"),
        ("- [ ] Phase 4: tide export", "- Phase 4 Plan 01 complete"),
        ("- [ ] Phase 4: code review", "- Phase 4 complete"),
        ("- [ ] Phase 4 retrospective", "- Phase 4 complete"),
        ("- [ ] Step 2: tide export", "- [x] Step 2: gauge import"),
        ("- Add basic error retry logic", "- Enhanced error handling and retry logic"),
        ("- [ ] Hybrid search — BM25 and vectors", "- [x] Filter and hybrid search"),
        ("- Run the gauge calibration suite", "- Ran the gauge calibration suite"),
        ("- [ ] Tide chart export", "## Done\n- Started the tide chart export"),
        ("## Gateway\n- Priority: high, backend team", "## Worker ✅\n- Priority: high, backend team"),
        ("- [ ] AB-07 Retry failed uploads", "- [x] AB-007"),
        ("- [ ] Review the tide importer", "- ✅ Tide importer written"),
        ("- [ ] B-3 Review the tide importer", "- [x] B-3 Tide importer written"),
        ("- [ ] Fix the tide chart export", "- [x] Tide chart export"),
        ("- [ ] Tide chart export (CSV)", "- [x] Tide chart export (JSON)"),
        ("- [ ] Tide chart export", "- [x] Tide chart export. The legend is still needed"),
        ("- [ ] B-3 Tide export", "- ✅ B-3 Tide export, blocked on the licence"),
        ("- [ ] B-3 Tide export", "- B-3 Tide export uses the ✅ icon of the legend"),
        ("- [ ] B-3 Tide export", "| B-2 | Gauges | done |\n| B-3 | Tide export | |"),
        ("- [ ] B-3 Tide export", "| ID | Task | Needs |\n|-|-|-|\n| B-4 | Maps | B-3 done |"),
        (
            "- [ ] B-3 Tide export",
            "| ID | Task | Code | Docs |\n|-|-|-|-|\n| B-3 | Tide export | open | ✅ |",
        ),
        ("## Plan 1\n- [ ] T-3 Tide export", "## Plan 2\n- [x] T-3 Tide export"),
        ("## Tools\n- Harbour gauge simulator", "- [x] Harbour gauge simulator"),
        ("- [ ] Maps\n  - Related: B-3", "- Finished B-3"),
        ("- [ ] Review PR #41", "- Opened PR #41"),
        ("- [ ] Phase 4: import tide tables", "- [x] Phase 3: import tide tables"),
        ("- [ ] Prune the merged release branches", "- Six merged release branches remain"),
        ("## 2026-08-01\n- [ ] Add retries to the photo uploader", "- Added retries to the photo uploader"),
    ],
)
def test_related_work_is_no_contradiction(task, report):
    assert stale({BACKLOG: task, LOG: report}) == []


def test_a_state_is_no_title_in_any_language():
    text = "Current focus: Phase 1 (潮汐表) 進行中\n## 状況\n- Phase 1 (表): ✅ 完了\n"
    assert places(stale({SESSION: text})) == ["SESSION_STATE.md:1"]


def test_ticking_mends_it():
    files = {BACKLOG: "1. [ ] B-12 Retry failed uploads\r\n", LOG: "- Finished B-12"}
    (_, edits), _ = stale(files)[0].fixes()
    assert apply_edits(files[BACKLOG], edits) == "1. [x] B-12 Retry failed uploads\r\n"


@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("**Branch:** `feature/tides`", "- Current branch: main"),
        ("Version: 1.4.0", "| Key | Value |\n|-|-|\n| Version | v1.5.0 |"),
        ("- 현재 버전: 1.4.0", "- 버전: 1.5.0"),
        ("Status: active", "**Status:** paused"),
        ("- Staging port: 8080", "- Staging port: 9090"),
        ("- Schema version: 8", "- Schema version: 9"),
        ("- Coverage is about 45%", "- 51% coverage"),
        ("- All 412 tests pass", "- Tests: 388 passing"),
        ("- 523 tests passing", "## Health\n- Tests: 516 passing"),
        (
            "- Full suite: 1,257 passed, 13 skipped",
            "| Check | Result | Note |\n|-|-|-|\n| Tests | 1,190 | green |",
        ),
        ("- Full suite: 1,257 passed", "- Total tests: 6,785"),
        ("- 테스트 523개 통과", "- 테스트: 516개 통과"),
        ("- Tests: 516 passing", "## Done\n- All 523 tests pass"),
        ("Phase: 4 of 8", "**Current focus:** Phase 5 — export"),
    ],
)
def test_two_current_values(here, there):
    assert places(stale({SESSION: here, STATUS: there})) == ["SESSION_STATE.md:1"]


@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("Version: 1.4.0", "Version: v1.4.0 (released)"),
        ("Last updated: 2026-08-13", "Last updated: 2026-08-01"),
        ("## Parser\n- Port: 8080", "## Printer\n- Port: 9090"),
        ("## 2026-08-01\n- Tests: 388", "## 2026-08-02\n- Tests: 412"),
        ("## Session 3\n- Version: 1.4.0", "- Version: 1.5.0"),
        ("- Coverage is 45%", "- Target coverage: 80%"),
        ("- `parser.py` has 310 tests", "- All 412 tests pass"),
        ("- Tool count: many", "- It has 40 tools"),
        ("- Tests: 523 passing", "## Done\n- All 516 tests pass"),
        ("- Tests: 480 passed, 11 skipped", "- 491 tests"),
        ("- 67 tests passing (56%)", "- Total tests: 120"),
        ("- Tests: 310", "## Later\n- Tests: 500"),
        ("- Tests: 489/491 passing", "- 491 tests"),
        ("- 310 tests for the parser", "- All 412 tests pass"),
        ("- Tests: 40 passing", "- Total tests: 6,785"),
        ("Coverage: 82%", "Coverage: 82.4%"),
        ("Version: 1.4", "Version: 1.4.2"),
        ("Status: complete", "Status: active"),
        ("Phase: 4 of 8 (complete)", "**Current focus:** Phase 5 — export"),
        ("## Aug 13\n- Branch: main\n## Aug 1\n- Branch: feat/x", "- Branch: main"),
        ("- Parser: 112 tests", "- Printer: 130 tests"),
        ("## Parser\n- Tests: 112", "- Tests: 130"),
        ("---\nid: 10\nversion: 1\n---\nTea", "---\nid: 20\nversion: 2\n---\nNap"),
        ("Progress: 40%", "Progress: 75%"),
        ("## Task 2\n- Branch: tides", "- Branch: main"),
        ("- Retries: 3", "- Retries: 5"),
        ("Status: green", "Status: active"),
        ("- Task 12: calibrate the west gauge", "- Task 14: calibrate the west gauge"),
    ],
)
def test_values_that_can_both_be_true(here, there):
    assert stale({SESSION: here, STATUS: there}) == []


@pytest.mark.parametrize(
    ("here", "there", "is_stale"),
    [
        ("The current version is **v0.5.0**.", "Version: 0.6.0", True),
        ("Version: 0.5.0", "- Released v0.6.0: tide charts", True),
        ("Version: 0.5.0", "## Phase 6: Charts ✅\n- [x] Lint is clean. Tagged v0.6.0.", True),
        ("Version: 0.5.0", "## Phase 6: Charts (v0.6.0) ✅\nDrawn.", True),
        ("Version: 0.5.0", "## Phase 6: Charts (v0.6.0)\nTo draw.", False),
        ("버전: 0.5.0", "- v0.6.0 배포 완료", True),
        ("Tests: 240 passing", "## Phase 6: Charts ✅\n- [x] 310 tests passing", True),
        ("Tests: 240 passing", "## Phase 6: Charts ✅\n- [x] 200 tests passing", False),
        ("Tests: 240 passing", "## Phase 6: Charts\n- [ ] 310 tests passing", False),
        ("Version: 0.5.0", "- Released v0.4.0", False),
        ("- Released v0.5.0", "- Released v0.6.0", False),
        ("Version: 0.5.0", "- Parser: released v0.6.0", False),
        ("Version: 0.5.0", "- v0.6.0 is not released", False),
        ("Version: 0.5.0", "- v0.6.0 will be released", False),
        ("Version: 0.5.0", "- [ ] v0.6.0 released", False),
        ("Postgres's current version is 16.2.0", "Version: 0.6.0", False),
    ],
)
def test_a_release_or_a_finished_phase_outdates_a_lower_figure(here, there, is_stale):
    assert places(stale({SESSION: here, STATUS: there})) == ["SESSION_STATE.md:1"] * is_stale


@pytest.mark.parametrize(
    ("description", "report"),
    [
        ("## Next steps\n| File | Use |\n|-|-|\n| `src/tide.py` | Tide chart export |", "Tide chart export"),
        ("## Next steps\n| Part | Use |\n|-|-|\n| Tide charts | Drawn daily |", "Tide charts"),
        ("- 조석 차트 내보내기 (신규)", "조석 차트 내보내기"),
    ],
)
def test_a_description_is_not_outdated_by_finished_work(description, report):
    assert stale({SESSION: description, STATUS: f"- [x] {report}"}) == []


def test_many_stale_tasks_in_a_row_are_one_finding():
    tasks = "".join(f"- [ ] B-{n} Gauge\n" for n in range(300))
    assert places(stale({BACKLOG: tasks, LOG: tasks.replace("[ ]", "[x]")})) == ["BACKLOG.md:1-300"]


@pytest.mark.parametrize(
    ("logged", "is_stale"),
    [
        *((line, True) for line in ["Finished B-5.", "B-5 완료.", "Built B-5, the order list screen."]),
        *((line, False) for line in ["Added B-5 to the backlog.", "Filed B-5.", "Created B-5."]),
        *(
            (line, False)
            for line in ["B-5를 백로그에 추가했다.", "B-5 착수했다.", "B-5 시도했으나 실패했다."]
        ),
    ],
)
def test_a_log_must_say_that_the_task_is_finished(logged, is_stale):
    files = {
        "HANDOFF.md": "",
        "BACKLOG.md": "- [ ] B-5 Order list screen\n",
        "runs/2026-08-01.md": f"- {logged}\n",
    }
    assert bool(findings_of(files, "stale-fact")) == is_stale


@pytest.mark.parametrize(
    ("here", "there", "clash"),
    [
        ("- Deadline: 2027-01-10", "- Deadline: 2027-02-01", True),
        ("- 마감: 2027.1.10", "- 마감: 2027년 1월 10일", False),
        ("- Last checked: 2027-01-10", "- Last checked: 2027-02-01", False),
        ("- Owner: Operations", "- Owner: Finance", False),
        ("## Context\n- Python version: 3.11", "## Env\n- Python version: 3.12", True),
        ("Mission: ship the exporter", "## Current mission\nRewrite billing.", True),
        ("## Current mission\n- Rewrite billing\n- Keep the old API", "", False),
    ],
)
def test_deadlines_and_headings_are_values_too(here, there, clash):
    assert bool(findings_of({"HANDOFF.md": here, "STATUS.md": there}, "stale-fact")) == clash


def test_the_open_task_is_the_stale_one():
    files = {
        SESSION: "**NEXT:** Rename the tide gauge tables\n",
        STATUS: "## Known issues\n- [x] Renamed the tide gauge tables\n",
    }
    assert places(stale(files)) == ["SESSION_STATE.md:1"]
    assert findings_of(files, "duplicate-fact") == []


def test_a_report_under_known_issues_is_no_open_task():
    line = "Verified the rule (re-enabled, no errors)"
    assert stale({SESSION: f"## Done\n- DONE: {line}\n", STATUS: f"## Known issues\n- {line}\n"}) == []


@pytest.mark.parametrize(
    "mission",
    ["- Current mission: B-1 Add a loader", "## Current mission\nB-1 Add a loader", "- 현재 임무: B-1"],
)
def test_a_finished_mission(mission):
    (finding,) = stale({SESSION: mission, LOG: "- [x] B-1 Add a loader\n"})
    assert finding.path.name == SESSION


@pytest.mark.parametrize(
    "text",
    [
        "## Session 2\n- Next: B-1\n## Session 3\n- Finished B-1\n",
        "- [x] Phase 4: Tide export\n## Details\n### Phase 4: Tide export\nCSV first.\n",
        "## To do\n- `docs/tide-report.md`\n## Done\n- `docs/tide-report.md`: a report of the changes\n",
        "## 🏗️ Architecture\n- Tide chart export\n## Done\n- Tide chart export\n",
    ],
)
def test_history_and_descriptions_are_no_open_tasks(text):
    assert stale({SESSION: text}) == []


@pytest.mark.parametrize(
    ("here", "there", "conflict"),
    [
        ("- Schema version: 12", "- Schema version: 14", True),
        ("- Branch: `feature/name`", "- Branch: `fix/name`", False),
        ("- Coverage: 80%", "- Coverage: 90%", False),
        ("Current version: 1.0.34", "Current version: 1.0.38", True),
        ("Version: 1.0", "Version: 2.1", False),
    ],
)
def test_two_rules_files_may_disagree_on_a_setting(here, there, conflict):
    assert len(stale({"AGENTS.md": here, "CLAUDE.md": there})) == conflict


@pytest.mark.parametrize(
    ("field", "line", "conflict"),
    [
        ("progress:\n  percent: 60", "Progress: [██████████] 100%", True),
        ("progress:\n  percent: 100", "Progress: [██████████] 100%", False),
        ("current_phase: 6", "Phase: 4 of 8", True),
        ("milestone: v1.0", "Milestone: v1.3 — Charts", True),
        ("stopped_at: Completed 05-01-PLAN.md", "Stopped at: Completed 05-02-PLAN.md", True),
        ("last_activity: 2026-08-01", "Last activity: 2026-08-01 — planning", False),
    ],
)
def test_front_matter_must_agree_with_the_text(field, line, conflict):
    assert len(stale({SESSION: f"---\n{field}\n---\n## Current position\n{line}\n"})) == conflict


@pytest.mark.parametrize(
    ("files", "advice", "after"),
    [
        (
            {SESSION: "- Tea\n- Next: B-12\n", LOG: "- Finished B-12"},
            "Remove it.",
            {"Remove this task": (SESSION, "- Tea\n")},
        ),
        (
            {SESSION: "Tea.\n\n```\nBranch: main\n```\n", STATUS: "- Nap\n- Branch: tides\n"},
            "Keep the one that is true.",
            {
                "Keep the other value, remove this": (SESSION, "Tea.\n"),
                "Keep this value, remove the other": (STATUS, "- Nap\n"),
            },
        ),
        (
            {SESSION: "- Tea\n- Branch: main\n", STATUS: "- Nap\n- Branch: tides\n"},
            "Keep the one that is true.",
            {
                "Keep the other value, remove this": (SESSION, "- Tea\n"),
                "Keep this value, remove the other": (STATUS, "- Nap\n"),
            },
        ),
    ],
)
def test_what_the_message_advises_is_offered(files, advice, after):
    (finding,) = stale(files)
    assert finding.message.endswith(advice)
    plans = {fix.title: plan_request(workspace_of(files), fix.action) for fix in finding.fixes()}
    assert {
        title: (plan.sources[0].path.name, plan.sources[0].after) for title, plan in plans.items()
    } == after
    assert all(plan.discarded for plan in plans.values())


def test_an_old_day_of_a_long_log_still_settles_an_id():
    days = {f"runs/{2000 + n}-01-01.md": "- Nothing much" for n in range(1, RECENT_RUNS + 1)}
    oldest = {"runs/2000-01-01.md": "- Finished B-12\n- Added the tide chart export"}
    files = {BACKLOG: "- [ ] B-12 Retry failed uploads\n- [ ] Paint the shed\n"} | days | oldest
    assert places(stale(files)) == ["BACKLOG.md:1"]


@pytest.mark.parametrize(
    "text",
    [
        "## Work\n- (done) AB-12: write the contract spec\n- (next) AB-12: push and open the request\n",
        "## Next steps\n- [ ] AB-9: profile it\n## Shipped\n### Odds\n- AB-9: profile it\n",
        "## Parts\n| A | B | C |\n|-|-|-|\n| Causal cone slicer | ✅ | Ready |\n## Causal cone slicer ✅\n",
    ],
)
def test_a_step_a_follow_up_and_a_score_finish_nothing(text):
    assert not findings_of({"SESSION_STATE.md": text}, "stale-fact")


@pytest.mark.parametrize(
    "files",
    [
        {SESSION: "## Decisions\n- Fix the gauge parser errors\n## Done\n- Fixed the gauge parser errors"},
        {SESSION: "- [ ] Tide chart export\n## Expected outcome\n- ✅ Tide chart export"},
        {SESSION: "## Phase 1: Gauges ✅\nNext: Phase 2\n## Phase 2: Charts ✅\n- Drawn"},
        {SESSION: "## Steps\n1. Job #14 → in progress\n2. Job #14 → completed"},
        {BACKLOG: "- [ ] More sample harbours", STATUS: "- [x] Sample harbours"},
        {BACKLOG: "- [ ] B-7 Tide chart export", LOG: "- Added B-7 (tide chart export), B-8 (fog horn)"},
        {BACKLOG: "## B-7 Export ✅\nCSV.\n## B-7 (as filed) Export\nAny.", LOG: "- Finished B-7"},
        {SESSION: "- Branch: main", BACKLOG: "## Slow gauges\n- Branch: fix/gauges"},
        {SESSION: "## Figures (2026-08-13)\n- 322 tests pass", STATUS: "- Tests: 339"},
        {SESSION: "- [x] **B-1 Lot 1:** gauge table\n- [ ] **B-1 Lot 5:** write the chart back"},
        {SESSION: "## Parts\nCharts\n\n- Tests: 33\n\nGauges\n\n- Tests: 49"},
        {SESSION: "### 🏗️ Harbour gauge relays\nEight.\n## Done\n- [x] Harbour gauge relays"},
        {SESSION: "## Next steps\n- Phase 4 の潮汐表は完了\n## Done\n- [x] Phase 4 潮汐表"},
        {SESSION: "## Next\n- Gauge relay, fog horn\n## Notes\n- Gauge is complete. Relay, fog horn next."},
        {SESSION: "## Next steps\nPhase 2 で見直す項目は別紙にある。\n## 状況\n- Phase 2 (表): ✅ 完了"},
        {STATUS: "## Gauges\nNext: B-3 Tide export", LOG: "- Finished B-3"},
        {SESSION: "## Round 2\nNext: B-3 Tide export", LOG: "- Finished B-3"},
        {SESSION: "- [ ] Tests: 384 passing", STATUS: "- Tests: 390 passing"},
        {SESSION: "- Tests: 900+ passing", STATUS: "- Tests: 1,040 passing"},
        {SESSION: "- ✅ Export complete: 37 tests passing", STATUS: "- Tests: 50 passing"},
        {"AGENTS.md": "- Agent roles: 25 (in TOML)", "CLAUDE.md": "- Agent roles: 27"},
    ],
)
def test_a_guess_is_no_warning(files):
    assert stale(files) == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("- Latest run: web 310/310, api 88/88\n- Notes\n- Latest run: web 302/302, api 88/88\n", 1),
        ("- 최신 측정: 응답 240 ms\n- 최신 측정: 응답 310 ms\n", 1),
        ("- Latest run: web 310/310\n- Latest run: web 310/310, api 88/88\n", 0),
        ("## Web\n- Latest run: 310/310\n## Api\n- Latest run: 88/88\n", 0),
        ("- Run: web 310/310\n- Run: web 302/302\n", 0),
    ],
)
def test_a_list_has_only_one_latest_of_a_thing(text, count):
    assert len(stale({SESSION: text})) == count


@pytest.mark.parametrize("step", ["Continue with #412", "#412 Flaky upload test"])
def test_a_next_step_that_is_a_finished_ticket_is_stale(step):
    assert len(stale({SESSION: f"## Next steps\n1. {step}\n", LOG: "- Closed #412\n"})) == 1
