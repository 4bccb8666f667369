import pytest

from lsp_server.core.text import apply_edits
from tests.inline import findings_of, places

SESSION, BACKLOG, STATUS, LOG = "SESSION_STATE.md", "BACKLOG.md", "STATUS.md", "runs/2026-08-13.md"


def stale(files):
    return findings_of({SESSION: ""} | files, "stale-fact")


@pytest.mark.parametrize(
    ("task", "report"),
    [
        ("- [ ] B-12 Retry failed uploads", "- Finished B-12"),
        ("- [ ] B-12 Retry failed uploads", "- [x] B-012"),
        ("- [ ] B-12 Retry failed uploads", "- Completed: B-9, B-12"),
        ("- [ ] B-12 업로드 재시도", "- B-12를 완료했다"),
        ("- Next: Phase 4", "- Phase 4 is complete"),
        ("- [ ] Write the README", "- [x] Write the README"),
        ("### B-12 Uploads\nRetry them.", "- B-12 is done"),
        ("- [ ] Add retries to the photo uploader", "- Added retries to the photo uploader"),
        ("- [ ] Migrate the invoices table to Postgres", "- ✅ Invoices table migrated to Postgres"),
        ("- [ ] 결제 모듈 환불 오류 수정", "- 결제 모듈의 환불 오류를 수정했다"),
        ("| Task | State |\n|-|-|\n| Tide chart export | Pending |", "- [x] Tide chart export"),
        ("## Tide chart export\n**Status:** Not started", "- Shipped the tide chart export"),
        ("- Implement `TideCache`", "- `TideCache` is implemented, with eviction by age"),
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
        ("- [ ] Review PR #41", "- Opened PR #41"),
        ("- [ ] Phase 4: import tide tables", "- [x] Phase 3: import tide tables"),
        ("- [ ] Prune the merged release branches", "- Six merged release branches remain"),
        ("## 2026-08-01\n- [ ] Add retries to the photo uploader", "- Added retries to the photo uploader"),
    ],
)
def test_related_work_is_no_contradiction(task, report):
    assert stale({BACKLOG: task, LOG: report}) == []


def test_ticking_mends_it():
    files = {BACKLOG: "1. [ ] B-12 Retry failed uploads\r\n", LOG: "- Finished B-12"}
    ((_, edits),) = stale(files)[0].fixes()
    assert apply_edits(files[BACKLOG], edits) == "1. [x] B-12 Retry failed uploads\r\n"


@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("**Branch:** `feature/tides`", "- Current branch: main"),
        ("Version: 1.4.0", "| Key | Value |\n|-|-|\n| Version | v1.5.0 |"),
        ("- 현재 버전: 1.4.0", "- 버전: 1.5.0"),
        ("Status: active", "**Status:** paused"),
        ("- Staging port: 8080", "- Staging port: 9090"),
        ("- Coverage is about 45%", "- 51% coverage"),
        ("- All 412 tests pass", "- Tests: 388 passing"),
        ("- The importer accepts 12 chart formats", "- The importer accepts 14 chart formats"),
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
        ("Status: green", "Status: active"),
        ("- Task 12: calibrate the west gauge", "- Task 14: calibrate the west gauge"),
    ],
)
def test_values_that_can_both_be_true(here, there):
    assert stale({SESSION: here, STATUS: there}) == []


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
        ("- Owner: Operations", "- Owner: Finance", True),
        ("## Context\n- Python version: 3.11", "## Env\n- Python version: 3.12", True),
        ("Mission: ship the exporter", "## Current mission\nRewrite billing.", True),
        ("## Current mission\n- Rewrite billing\n- Keep the old API", "", False),
    ],
)
def test_dates_owners_and_headings_are_values_too(here, there, clash):
    assert bool(findings_of({"HANDOFF.md": here, "STATUS.md": there}, "stale-fact")) == clash
