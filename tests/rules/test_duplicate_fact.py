import unicodedata
from dataclasses import replace

import pytest

from lsp_server.core.finding import Request
from lsp_server.core.plan import Refusal
from lsp_server.rules import duplicate_fact
from lsp_server.rules.actions import actions_at
from lsp_server.rules.planners import plan_request
from tests.inline import ROOT, MemoryDisk, findings_of, places, workspace_of

SESSION, BACKLOG, STATUS = "SESSION_STATE.md", "BACKLOG.md", "STATUS.md"
FACT = "Rotate the staging database password"


def duplicates(files):
    return findings_of(files, "duplicate-fact")


def plans(files):
    """What each fix of the one finding would do, by its title."""
    (finding,) = duplicates(files)
    return {fix.title: plan_request(workspace_of(files), fix.action) for fix in finding.fixes()}


def fixed(files):
    """The new text of the file that each fix changes, by the fix's title."""
    return {title: plan.sources[0].after for title, plan in plans(files).items()}


def lossless(files):
    """The new text of the session file after each fix that leaves no words to the journal alone."""
    changes = (change for plan in plans(files).values() if not plan.discarded for change in plan.sources)
    return [change.after for change in changes if change.path.name == SESSION]


def with_file(workspace, name, **changes):
    file = replace(workspace.file(ROOT / name), **changes)
    return replace(workspace, disk=MemoryDisk(workspace.disk.files | {file.path: file}))


def test_a_verbatim_copy_is_a_warning_that_names_the_canonical_one():
    (finding,) = duplicates({SESSION: f"# Now\n* **{FACT.lower()}.**\n", BACKLOG: f"\n\n- [ ] {FACT}\n"})
    assert places([finding, *finding.related]) == ["SESSION_STATE.md:2", "BACKLOG.md:3"]
    assert finding.severity == "warning"
    assert "BACKLOG.md:3 (the canonical copy)" in finding.message


@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("Tide tables are cached on disk for a year", "We cache the tide tables on disk, for one year"),
        ("Copy the tide tables from staging to production", "Copy tide tables to production from staging"),
        ("결제 모듈의 환불 오류를 재시도 큐로 처리한다", "결제 모듈 환불 오류는 재시도 큐에서 처리"),
        (
            "The harbour map loads lazily, the legend folds away on phones, tide tables are cached on disk "
            "for a year, and the footer links to the licence of each chart.",
            "Tide tables are cached on disk for a year",
        ),
    ],
)
def test_a_reworded_or_contained_copy_is_info(here, there):
    (finding,) = duplicates({SESSION: f"- {here}\n", STATUS: f"- {there}\n"})
    assert finding.severity == "info"


@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("- None", "- None"),
        ("- 특이사항 없음", "- 특이사항 없음"),
        (
            "**Last updated:** 2026-08-13 by the night agent",
            "**Last updated:** 2026-08-13 by the night agent",
        ),
        ("- See [the deploy notes](docs/deploy.md)", "- See [the deploy notes](docs/deploy.md)"),
        (f"- {FACT}: see BACKLOG.md", f"- {FACT}"),
        (f"- Working on B-4 ({FACT})", f"- [ ] B-4 {FACT}"),
        ("- Review the rotation of Gannet battery packs", "- Review the rotation of Petrel battery packs"),
        ("- Deploy the billing worker on Fridays", "- Never deploy the billing worker on Fridays"),
        (
            "- Copy the tide tables from staging to production",
            "- Copy the tide tables from production to staging",
        ),
        ("- The harbour map uses canvas instead of SVG", "- The harbour map uses SVG instead of canvas"),
        ("- 조석표 캐시를 Redis에서 디스크로 옮긴다", "- 조석표 캐시를 디스크에서 Redis로 옮긴다"),
        ("- [ ] Photo uploader: resize large images", "- [ ] Photo uploader: retry after a timeout"),
        ("Checked by Codex CLI on Windows, 2026-04-27", "Codex CLI (Windows) checked, 2026-04-29"),
        (
            "| Check | Result |\n|-|-|\n| Unit suite | vitest mocks, 248 cases, 14 groups |",
            "| Path | Holds |\n|-|-|\n| Unit suite | vitest folder, 248 cases, 14 groups |",
        ),
        (f"## BUG-3 Logins\n- {FACT}", f"## BUG-8 Logins\n- {FACT}"),
        ("- [ ] Run `make tide-charts` before merging", "- [ ] Run `make tide-charts` before merging"),
        ("- Gauge format: docs/gauge-wire-format.md", "- Gauge format: docs/gauge-wire-format.md"),
        (
            "- [x] Cached the harbour tide tables on disk",
            "## Decisions\n- We cache harbour tide tables on disk",
        ),
        (f"Edit `notes.yaml`, then re-render.\n\n- {FACT}", f"- {FACT}"),
        ("## Known issues\n- Slow start", "## Known issues\n- Loud fans"),
    ],
)
def test_look_alikes_are_silent(here, there):
    assert duplicates({SESSION: here, BACKLOG: there}) == []


@pytest.mark.parametrize(
    "text",
    [
        "| Host | Role |\n|-|-|\n| node-01 | west cluster worker |\n| node-02 | west cluster worker |",
        "## Parser\n- Needs unit tests\n## Printer\n- Needs unit tests",
        "## 2026-08-01\n- Nightly NAS backup verified\n## 2026-08-02\n- Nightly NAS backup verified",
    ],
)
def test_siblings_and_recurring_lines_of_one_file_are_silent(text):
    assert duplicates({SESSION: text}) == []


def test_two_sections_of_one_file():
    assert places(duplicates({SESSION: f"## Next\n- {FACT}\n## Notes\n- {FACT}\n"})) != []


def test_finished_work_recorded_in_a_log_leaves_the_session_file():
    line = "- Fixed the redirect loop in `auth.py`\n"
    (finding,) = duplicates({SESSION: line, "runs/2026-08-13.md": line})
    assert places([finding, *finding.related]) == ["SESSION_STATE.md:1", "runs/2026-08-13.md:1"]
    assert duplicates({SESSION: line, "runs/2026-08-13.md": line, "runs/2026-08-14.md": line}) == []


def test_a_log_is_not_the_home_of_the_next_step():
    line = f"## Next steps\n- {FACT}\n"
    assert duplicates({SESSION: line, "runs/2026-08-13.md": line}) == []


def test_files_that_are_not_linted_and_other_sets_are_left_alone():
    assert duplicates({SESSION: "", "AGENTS.md": f"- {FACT}", "LESSONS.md": f"- {FACT}"}) == []
    assert duplicates({f"a/{SESSION}": f"- {FACT}", f"b/{SESSION}": f"- {FACT}"}) == []


@pytest.mark.parametrize("copies", [1, 5, 3000])
def test_many_copies_are_one_finding(copies):
    (finding,) = duplicates({SESSION: f"- {FACT}\n" * copies, STATUS: f"- {FACT}", BACKLOG: f"- {FACT}"})
    assert f"in {copies:,} other place" in finding.message


def test_a_copied_list_is_one_finding():
    lines = [f"- Calibrate gauge g{n} against buoy b{n}\n" for n in range(3)]
    files = {SESSION: "- Tea\n".join(lines) + f"- {FACT}", BACKLOG: "".join(lines), STATUS: f"- {FACT}"}
    assert [len(finding.grouped) for finding in duplicates(files)] == [3, 1]


def test_a_file_of_copies_gets_few_findings():
    text = "".join(f"## Area {n}\n- Calibrate gauge g{n} against buoy b{n}\n" for n in range(200))
    assert 1 < len(duplicates({SESSION: text, BACKLOG: text})) < 25


def test_decomposed_hangul_and_crlf_change_nothing():
    line = "- 결제 모듈의 환불 오류 수정\n"
    files = {SESSION: unicodedata.normalize("NFD", f"- 배포\n{line}").replace("\n", "\r\n"), BACKLOG: line}
    assert unicodedata.normalize("NFC", fixed(files)["Remove this copy (keep BACKLOG.md)"]) == "- 배포\r\n"


def test_a_suppressed_copy_does_not_hide_the_others():
    lines = [f"- Calibrate gauge g{n} against buoy b{n}\n" for n in range(10)]
    files = {SESSION: "<!-- onehome: ignore -->\n" + "".join(lines), BACKLOG: "".join(lines)}
    assert places(duplicates(files)) == ["SESSION_STATE.md:3-11"]


@pytest.mark.parametrize(
    "copy",
    [
        f"- {FACT} before Friday",
        f"- {FACT}\n  - The old one is in the vault",
        f"- {FACT} <!-- ask first -->",
        f"- {FACT} ([how](https://wiki.example/rotate))",
        f"- {FACT} ❌",
    ],
)
def test_what_only_this_copy_says_is_dropped_only_by_a_fix_that_says_so(copy):
    files = {SESSION: copy, BACKLOG: f"- {FACT}"}
    assert lossless(files) == []
    (plan,) = (
        plan
        for title, plan in plans(files).items()
        if title.startswith("Keep BACKLOG.md, remove this copy (drops “")
    )
    assert plan.discarded == (copy,)


def test_only_the_repeated_sentence_goes():
    files = {SESSION: f"- The vault is sealed. {FACT}. Ask before noon.\n", BACKLOG: f"- [ ] {FACT}"}
    assert lossless(files) == ["- The vault is sealed. Ask before noon.\n"]


def test_an_unsaved_original_must_reach_the_disk_first():
    workspace = with_file(
        workspace_of({SESSION: f"- Tea\n- {FACT}\n", BACKLOG: f"- {FACT}"}), BACKLOG, unsaved=True
    )
    (finding,) = duplicate_fact.find(workspace)
    request = next(iter(finding.fixes())).action
    assert isinstance(request, Request)
    plan = plan_request(workspace, request)
    assert [change.after for change in plan.sources] == ["- Tea\n"]
    assert plan.relies_on == (workspace.file(ROOT / BACKLOG),)
    with pytest.raises(Refusal):
        plan_request(with_file(workspace, BACKLOG, text="- Something else"), request)


@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("Delete `build/Cache` before each release", "Delete `build/cache` before each release"),
        ("The gauge parser is in C++ today", "The gauge parser is in C today"),
        ("The gauge offset is -5 at the pier", "The gauge offset is 5 at the pier"),
    ],
)
def test_a_sign_or_the_case_of_code_is_never_dropped_silently(here, there):
    found = findings_of({"HANDOFF.md": f"- {here}\n", "AGENTS.md": f"- {there}\n"}, "duplicate-fact")
    assert all("(drops “" in fix.title for finding in found for fix in finding.fixes())


def test_a_clause_of_a_longer_sentence_is_found():
    fact = "the deploy takes about ten minutes on the shared runner"
    files = {
        "HANDOFF.md": f"- We picked SQLite as it needs no server, and {fact}.\n",
        "AGENTS.md": f"- {fact}\n",
    }
    assert places(findings_of(files, "duplicate-fact")) == ["HANDOFF.md:1"]


def test_remove_or_point_or_keep():
    files = {SESSION: f"## Notes\n- Tea\n- {FACT}\n", BACKLOG: f"# Backlog\n## Soon\n- [ ] Nap\n- {FACT}\n"}
    link = "[BACKLOG.md: Soon](BACKLOG.md#soon)"
    assert fixed(files) == {
        "Remove this copy (keep BACKLOG.md)": "## Notes\n- Tea\n",
        "Replace with a pointer to BACKLOG.md": f"## Notes\n- Tea\n- {FACT} → {link}\n",
        "Keep this copy, remove that in BACKLOG.md": "# Backlog\n## Soon\n- [ ] Nap\n",
    }


@pytest.mark.parametrize(
    ("fact", "pointer"),
    [
        ("**Tide source:** the harbour office, by FTP at midnight", "Tide source"),
        (
            "Gauge readings older than ninety days are thinned to one an hour",
            "Gauge readings older than ninety days are…",
        ),
    ],
)
@pytest.mark.parametrize("home", [STATUS, SESSION])
def test_a_pointer_says_what_it_is_about_and_is_no_duplicate(fact, pointer, home):
    files = {STATUS: "", SESSION: "", home: f"# State\n## Facts\n- {fact}\n"}
    files[SESSION] += f"## Notes\n- {fact}\n"
    (pointing,) = (text for title, text in fixed(files).items() if "pointer" in title)
    assert pointing.splitlines()[-1].startswith(f"- {pointer} → [")
    after = files | {SESSION: pointing}
    assert duplicates(after) == findings_of(after, "dead-pointer") == []


def test_a_heading_goes_with_its_only_item():
    files = {SESSION: f"## Now\n- Tea\n\n## Notes\n- {FACT}\n", BACKLOG: f"- {FACT}\n"}
    assert lossless(files)[0] == "## Now\n- Tea\n"


def test_either_wording_can_be_kept_with_the_difference_in_view():
    files = {
        SESSION: "- Tea\n- We still need to upgrade the payment SDK\n",
        BACKLOG: "- B-1 Nap\n- B-2 Upgrade the payment SDK\n",
    }
    assert fixed(files) == {
        "Keep BACKLOG.md, remove this copy (drops “We still need to”)": "- Tea\n",
        "Keep this copy, remove that in BACKLOG.md (drops “B-2”)": "- B-1 Nap\n",
    }
    (finding,) = duplicates(files)
    assert '"B-2 Upgrade the payment SDK"' in finding.message
    workspace = workspace_of(files)
    assert not any(
        each.preferred
        for each in actions_at(workspace, workspace.file(finding.path), finding.span, [finding])
    )


ROW = "| pier-01 | 10.0.0.4 | tide gauge |"


@pytest.mark.parametrize(
    ("here", "there", "after"),
    [
        (f"Tea.\n\n|A|B|C|\n|-|-|-|\n{ROW}\n", f"|A|B|C|\n|-|-|-|\n{ROW}", "Tea.\n"),
        (f"> Owner: Kim\n> Chore: {FACT}\n", f"Chore: {FACT}", "> Owner: Kim\n"),
        (f"- Chores\n  - Tea\n  - {FACT}\n", f"- {FACT}", "- Chores\n  - Tea\n"),
    ],
)
def test_a_copy_of_any_shape_can_be_removed(here, there, after):
    assert lossless({SESSION: here, "AGENTS.md": there})[0] == after


def test_a_copied_passage_is_resolved_at_once():
    lines = "".join(f"- Calibrate gauge g{n} against buoy b{n}\n" for n in range(10))
    assert fixed({SESSION: f"- Tea\n{lines}", BACKLOG: f"- Nap\n{lines}"}) == {
        "Remove 10 duplicates that BACKLOG.md has in full": "- Tea\n",
        "Keep these 10 copies, remove those in BACKLOG.md": "- Nap\n",
    }


@pytest.mark.parametrize(
    "text",
    [
        "---\nstopped_at: Tide export is archived\n---\nStopped at: Tide export is archived",
        "## Gateway\n- Priority: P0. Labels: `backend`.\n## Worker\n- Priority: P0. Labels: `backend`.",
        "## Read first\n- `docs/tide-table-format.md`\n## Changed\n- `docs/tide-table-format.md`",
        "## Phase 1\n- Run the gauge calibration suite\n## Phase 2\n- Run the gauge calibration suite",
        "## Done\n- Added mock gauge fixtures\n## Files\n| File | Change |\n|-|-|\n| gauge | mock fixtures |",
    ],
)
def test_what_a_file_repeats_on_purpose_is_silent(text):
    assert duplicates({SESSION: text}) == []


def test_the_current_phase_names_its_entry_in_the_roadmap():
    phase = "Phase 4: Yearly tide table export for harbours"
    assert duplicates({SESSION: f"**Current focus:** {phase}", BACKLOG: f"- [ ] {phase}"}) == []


@pytest.mark.parametrize(
    "text",
    [
        "- [x] Upgrade\n  - Result: 48 tests passed\n- [x] Rename\n  - Result: 48 tests passed\n",
        "## Setup\n{0}## Commands\n{0}".format("```sh\ndocker exec tides pytest gauges charts\n```\n"),
    ],
)
def test_each_step_of_a_file_keeps_its_result_and_its_command(text):
    assert duplicates({SESSION: text}) == []


def test_a_translation_repeats_on_purpose():
    text = "Status: active\n\n- The exporter writes one parquet file for each harbour station\n"
    files = {"SESSION_STATE.md": "- Current mission: Ship it\n", "STATUS.md": text}
    assert not findings_of(files | {"STATUS.ko.md": text}, "duplicate-fact")
    assert findings_of(files | {"BACKLOG.md": text}, "duplicate-fact")


COMMAND = "```sh\ndocker exec harbour pytest tides gauges\n```\n"
DEED = "- Replaced the gauge poller with a queue\n"


@pytest.mark.parametrize(
    "files",
    [
        {SESSION: COMMAND, "AGENTS.md": COMMAND},
        {SESSION: "- [Describe the gauge to calibrate]", STATUS: "- [Describe the gauge to calibrate]"},
        {SESSION: f"## Entry template\n- {FACT}", BACKLOG: f"- {FACT}"},
        {
            SESSION: "- `docs/tides.md` — harbour table format",
            "AGENTS.md": "- `docs/tides.md` — harbour table format",
        },
        {SESSION: f"- {FACT}", "AGENTS.md": f"- [ ] {FACT}"},
        {SESSION: f"- {FACT}", "web/AGENTS.md": f"- {FACT}"},
        {SESSION: "", "a/STATUS.md": f"- {FACT}", "b/STATUS.md": f"- {FACT}"},
        {SESSION: "", STATUS: DEED, "runs/2026-08-13.md": DEED},
        {SESSION: "", STATUS: DEED, BACKLOG: DEED},
        {SESSION: f"## Changes\n{DEED}- Tea\n{DEED}"},
        {SESSION: "=== READ THESE HARBOUR RULES ===", BACKLOG: "=== READ THESE HARBOUR RULES ==="},
        {SESSION: "1. Edit `src/gauges/tide-poller`\n2. Tea\n3. Edit `src/gauges/tide-poller`"},
        {SESSION: f"- {FACT}", "examples/TODO.md": f"- {FACT}"},
        {SESSION: f"## Now\n- {FACT}\n## Next\n- {FACT}\n## Notes\n- {FACT}"},
        {SESSION: DEED, "CHANGELOG.md": DEED},
        {SESSION: f"## 2026-08-13\n- Tea\n## 2026-08-01\n{DEED}", STATUS: DEED},
        {SESSION: "## Gauges\n- Database: MariaDB", STATUS: "- Database: MariaDB"},
        {SESSION: f"- B-4: {FACT}", BACKLOG: f"## B-4: {FACT}\nSoon."},
        {SESSION: "## 图表\n- 潮汐表导出", STATUS: "## 港口\n- 潮汐表导出"},
        {SESSION: "## Summary\n- Tide tables are cached on disk\n## Notes\n- We cache tide tables on disk"},
    ],
)
def test_what_is_repeated_by_right_is_silent(files):
    assert duplicates(files) == []
