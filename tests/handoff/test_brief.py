import pytest

from lsp_server.core.plan import Refusal
from lsp_server.handoff.brief.forms import LONGEST_LINE, as_text
from lsp_server.handoff.brief.summary import Git, summarise
from tests.inline import ROOT, workspace_of

SESSION = "- Current mission: Verify the export\n- Next gate: The owner's approval\n"


def brief_of(files, start=""):
    return summarise(workspace_of({"SESSION_STATE.md": SESSION} | files), ROOT / start, None)


def test_the_text_form():
    files = {
        "SESSION_STATE.md": SESSION,
        "STATUS.md": "Status: active",
        "TODO.md": "- B-1 Widgets",
        "runs/a.md": "",
    }
    assert as_text(summarise(workspace_of(files), ROOT, Git("main", 2, ahead=1))).splitlines() == [
        f"Location: {ROOT}",
        "Git: branch main, 2 uncommitted changes, 1 ahead",
        "Status: active",
        "Current mission: Verify the export",
        "Next gate: The owner's approval",
        "Can start now: B-1",
        "Details:",
        "  Session state: SESSION_STATE.md",
        "  Backlog: TODO.md",
        "  Long-term status: STATUS.md",
        "  History: runs/",
    ]


def test_the_text_is_bounded_and_inert():
    backlog = "".join(f"- B-{number} Widgets\n" for number in range(500))
    files = {"SESSION_STATE.md": "Mission: \x1b[2J" + "long\n" * 900, "BACKLOG.md": backlog}
    text = as_text(brief_of(files | dict.fromkeys(("STATUS.md", "runs/a.md", "inbox/a.md", "AGENTS.md"), "")))
    assert len(text.splitlines()) <= 15
    assert max(map(len, text.splitlines())) <= LONGEST_LINE
    assert "\x1b" not in text
    assert "B-24 and 475 more" in text


@pytest.mark.parametrize(
    ("text", "mission", "gate"),
    [
        ("## 현재 임무\n내보내기\n검증\n## 다음 관문\n- 승인\n", "내보내기 검증", "승인"),
        (
            "## Focus\n- Export\n- Import\n## Next steps\n- [x] Write\n- [ ] Test\n- Ship\n",
            "Export; Import",
            "Test",
        ),
        ("## 2026-08-01\nGoal: Old\nNext: Older\n## 2026-08-13\nGoal: New\n", "New", None),
        ("## Done\n### Import\nGoal: Old\n## Current status\nHalf way\n", "[Current status] Half way", None),
        ("Next: Test\nNext gate: Review\nStatus: Fine\nMission: Export\n", "Export", "Review"),
        ("- Mission: Export\n  - Gate: none\n", "Export", "none"),
    ],
)
def test_mission_and_gate(text, mission, gate):
    brief = brief_of({"SESSION_STATE.md": text})
    assert (brief.mission, brief.gate) == (mission, gate)


@pytest.mark.parametrize(
    ("entry", "is_ready"),
    [
        ("- B-3 Widgets", True),
        ("- B-3 Widgets\n  - Start condition: now", True),
        ("- B-3 위젯\n- 시작 조건: 없음", True),
        ("- B-3 Widgets — start condition: B-1 is done", True),
        ("- B-3 Widgets (after B-1 and B-9)", True),
        ("- B-3 위젯 (시작 조건: B-1 완료 후)", True),
        ("- B-3 Widgets. Not before 2026-08-01", True),
        ("- B-3 Show a toast when an upload fails", True),
        ("## B-3 Widgets\n**Depends on:** B-1", True),
        ("## B-3 Widgets\n**Depends on:**\n- B-1", True),
        ("| ID | Task | Start condition |\n|-|-|-|\n| B-3 | Widgets | — |", True),
        ("- B-3 Widgets\n  - Start condition: the owner agrees", False),
        ("- B-3 Widgets\n  - Start condition: B-1 is done and the owner agrees", False),
        ("- B-3 Widgets\n  - Start condition: no earlier than the audit", False),
        ("- B-3 Widgets\n  - Depends on:\n    - B-1\n    - B-2", False),
        ("## B-3 Widgets\n**Depends on:**\n- B-2", False),
        ("- B-3 Ship widgets after B-1, B-2", False),
        ("- B-3 위젯 — B-2 완료 후", False),
        ("- B-3 Widgets (blocked by B-77)", False),
        ("- B-3 Widgets. Not before 2026-12-01", False),
        ("- [x] B-3 Widgets", False),
        ("- B-3 Widgets (on hold)", False),
        ("## Blocked\n- [ ] B-3 Widgets", False),
        ("## After the launch\n- B-3 Widgets", False),
        ("## B-3 Widgets\n- Status: done", False),
    ],
)
def test_which_entries_can_start(entry, is_ready):
    backlog = f"# Backlog\n\n- [x] B-1 Gadgets\n- [ ] B-2 Gizmos\n\n{entry}\n"
    brief = brief_of({"BACKLOG.md": backlog, "runs/2026-08-01.md": "- B-9 Doodads\n- B-2 Began it\n"})
    assert brief.work.ready_ids == (("B-2", "B-3") if is_ready else ("B-2",))


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"BACKLOG.md": ""}, "no session file"),
        ({"a/HANDOFF.md": SESSION, "b/HANDOFF.md": SESSION}, "a/HANDOFF.md, b/HANDOFF.md. Set `session`"),
        ({"docs/HANDOFF.md": SESSION, ".planning/STATE.md": SESSION}, "Several"),
    ],
)
def test_it_does_not_guess(files, advice):
    with pytest.raises(Refusal, match=advice):
        summarise(workspace_of(files), ROOT, None)


@pytest.mark.parametrize(
    ("start", "mission"), [("", "Verify the export"), ("app/src", "App"), ("app/docs/HANDOFF.md", "App")]
)
def test_the_nearest_set_is_meant(start, mission):
    assert brief_of({"app/docs/HANDOFF.md": "Mission: App"}, start).mission == mission


def test_an_entry_that_the_log_calls_finished_is_not_offered():
    backlog = "- [ ] B-5 Orders (start condition: now)\n- [ ] B-6 Filters (start condition: B-5)\n"
    assert brief_of({"BACKLOG.md": backlog, "runs/a.md": "- Finished B-5.\n"}).work.ready_ids == ("B-6",)
    assert brief_of({"BACKLOG.md": backlog, "runs/a.md": "- Filed B-5.\n"}).work.ready_ids == ("B-5",)


@pytest.mark.parametrize(
    "text",
    [
        "# Current state\n## Done\n- Widgets\n",
        "- Current mission: TBD\n",
        "- Current mission: ✅ Ship the export\n",
        "## Current status\nPhase 3 complete.\n## Next steps\n- [x] Ship the export\n",
        "# Handoff\n## Overview\nA small tool that converts invoices.\n",
        "# Next session\nNotes for whoever comes next.\n## Layout\n- `src/`\n## Done\n- Widgets\n",
        "## Next steps\n1. Optional: add a spell check\n",
        "## Next steps\n### If time allows\n#### Search\n1. Index the titles\n",
        "## In progress\n**None** - all is merged.\n",
    ],
)
def test_neither_finished_work_nor_a_description_is_a_mission(text):
    brief = brief_of({"SESSION_STATE.md": text})
    assert brief.mission is None
    assert "- Current mission: …" in brief.missing


@pytest.mark.parametrize(
    ("text", "mission"),
    [
        ("## Next steps\nSome context.\n\n1. ✅ Write it\n2. Ship it\n", "[Next steps] Ship it"),
        ("## Current state\nThe parser was rewritten.\n## Next\n- Ship it\n", "[Next] Ship it"),
        ("# Next session: port the parser\n## Overview\nA tool.\n", "[Next session] port the parser"),
        ("## 다음 할 일\n- 배포 검증\n", "[다음 할 일] 배포 검증"),
        ("## 次にやること\n- リリースを確認する\n", "[次にやること] リリースを確認する"),
        ("## 2026-08-01\nNext: Write it\n## 2026-08-13\nNext: Ship it\n", "[Next] Ship it"),
        (
            "# Handoff\n\nStill waiting for a review.\n",
            "[Handoff] Still waiting for a review.",
        ),
    ],
)
def test_the_next_action_stands_in_under_its_own_label(text, mission):
    assert brief_of({"SESSION_STATE.md": text}).mission == mission


@pytest.mark.parametrize(
    ("text", "mission"),
    [
        ("## Next steps\n1. Read NOTES.md first\n2. Port the parser\n", "[Next steps] Port the parser"),
        ("## 다음 할 일\n1. NOTES.md 읽기\n2. 파서 옮기기\n", "[다음 할 일] 파서 옮기기"),
        (
            "## Next steps\n### Urgent\n- Renew the certificate\n### Medium\n- Tidy the logs\n",
            "[Urgent] Renew the certificate",
        ),
        (
            "## Open queue, in order\n1. Renew the certificate\n## Optional next steps\n1. Tidy the logs\n",
            "[Open queue, in order] Renew the certificate",
        ),
        (
            "## Next steps\n### ✅ Billing\n- Round the totals\n### Search\n- Index the titles\n",
            "[Search] Index the titles",
        ),
        (
            "## Status\nThe parser was rewritten. Next comes the importer.\n",
            "[Status] Next comes the importer.",
        ),
        ("## In progress\nNone known today.\n## Next\n- Ship it\n", "[Next] Ship it"),
        (
            "## Next steps\n1. Move the nightly export to the new storage bucket\n   - Ask Kim\n",
            "[Next steps] Move the nightly export to the new storage bucket",
        ),
        (
            "## Mission\nMake invoices painless.\n## Current objective\nFix the rounding.\n",
            "Fix the rounding.",
        ),
    ],
)
def test_the_line_that_best_says_what_to_do_wins(text, mission):
    assert brief_of({"SESSION_STATE.md": f"# Handoff\n{text}"}).mission == mission


def test_a_step_that_stands_in_is_not_the_gate_as_well():
    brief = brief_of({"SESSION_STATE.md": "## Next steps\n1. Ship it\n## Blockers\n- The key has expired\n"})
    assert (brief.mission, brief.gate) == ("[Next steps] Ship it", "[Blockers] The key has expired")


def test_it_says_when_the_file_gives_several_phases():
    text = "---\ncurrent_phase: 6\ntotal_phases: 8\n---\n# State\n\nCurrent focus: Phase 5\n\nPhase: 4 of 8\n"
    assert brief_of({"SESSION_STATE.md": text}).warnings == (
        "The session file disagrees with itself about the current phase: "
        "6 on line 2, 5 on line 7, 4 on line 9.",
    )
    assert brief_of({"SESSION_STATE.md": text.replace("6", "4").replace("5", "4")}).warnings == ()
