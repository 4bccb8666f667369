import pytest

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.placement.choice import estimated_verdict
from lsp_server.handoff.placement.classify import classify
from lsp_server.handoff.placement.situation import situations_of
from lsp_server.markdown.document import parse
from tests.inline import OPTIONS


def verdicts(text, role=Role.SESSION, options=OPTIONS):
    return [verdict for section in classify(parse(text), role, options) for verdict in section]


def leaving(text, role=Role.SESSION, options=OPTIONS):
    """For each item, the other home that it surely has."""
    return [
        each.home if each.home is not role and each.is_shown else None
        for each in verdicts(text, role, options)
    ]


@pytest.mark.parametrize(
    ("title", "home"),
    [
        ("What's done", "runs"),
        ("Follow-ups for later", "backlog"),
        ("이번 세션에서 한 일", "runs"),
        ("완료된작업", "runs"),
        ("Gotchas & pitfalls", "inbox"),
        ("Lessons", "inbox"),
        ("教訓", "inbox"),
        ("やったこと", "runs"),
        ("已完成", "runs"),
        ("Recent decisions", "inbox"),
        ("삽질 기록", "inbox"),
        ("Later", "backlog"),
        ("3. 💡 Someday (after the launch)", "backlog"),
        ("あとでやること", "backlog"),
        ("향후 과제", "backlog"),
        ("Working agreements", "rules"),
        ("절대 규칙", "rules"),
        ("What's next", None),
        ("TODO for the next session", None),
        ("Definition of done", None),
        ("Not done yet", None),
        ("Fix changelog generator", None),
        ("Login history page", None),
        ("The cache (backlog #12)", None),
        ("Current state — phase 3 complete", None),
        ("완료 조건", None),
        ("미완료", None),
        ("로그인 기능", None),
        ("다음 세션에서 할 일", None),
    ],
)
def test_headings(title, home):
    assert leaving(f"# State\n\n## {title}\n\n- Blue widgets\n") == [home]


@pytest.mark.parametrize(
    ("item", "home"),
    [
        ("Rewrote the parser", "runs"),
        ("パーサーを書き直した。", "runs"),
        ("已修复登录跳转。", "runs"),
        ("파서를 다시 작성했다.", "runs"),
        ("retry 로직 추가함", "runs"),
        ("Someday, port it to Windows", "backlog"),
        ("나중에 캐시를 다시 검토할 것", "backlog"),
        ("It turns out that the proxy drops long headers", "inbox"),
        ("Gotcha: never pipe the build into tail", "inbox"),
        ("Never push to main", "rules"),
        ("main 직접 푸시 금지", "rules"),
        ("This project is paused until spring", "status"),
        ("Need a second opinion on the parser", None),
        ("Shared state lives in one module", None),
        ("Rewrote the parser; still need to wire it in", None),
        ("파서를 다시 작성해야 함", None),
        ("오프라인에서도 동작함", None),
        ("검토만 남았다", None),
        ("절대 경로를 쓰는 중", None),
        ("`fixed width` columns", None),
    ],
)
def test_tense_and_mood(item, home):
    assert leaving(f"# State\n\n## Exporter\n\n- {item}\n") == [home]


def test_an_item_can_overrule_its_heading():
    text = "## Next steps\n- [x] Write it\n- ~~Test it~~\n- [ ] Ship it\n- Eventually, rewrite it\n"
    assert leaving(text) == ["runs", "runs", None, "backlog"]


def test_a_ticked_item_with_an_open_child_is_not_finished():
    assert leaving("## Next steps\n- [x] Migrate\n  - [ ] Drop the old table\n") == [None]


def test_a_green_build_is_current_state():
    assert leaving("## Current status\n- ✅ Tests pass\n- `lint` passed\n- `build` passed\n") == [None] * 3


def test_a_decision_is_told_in_the_past():
    text = "## Decisions\nRecent decisions affecting current work:\n- Dropped the cache\n- Never log tokens\n"
    assert leaving(text) == ["inbox"] * 3


@pytest.mark.parametrize(
    ("older", "newest"),
    [
        ("2026-08-01", "2026-08-13"),
        ("2026년 8월 1일", "2026.8.13"),
        ("2026-08-13 09:00", "2026-08-13 17:30"),
        ("Session 9", "Session 10"),
        ("3회차", "4회차"),
        ("Dec 30", "Jan 2"),
        ("July 2026", "August 2026"),
        ("Sitzung vom 1.8.2026", "Sitzung vom 13.8.2026"),
    ],
)
def test_the_newest_entry_is_current_at_either_end(older, newest):
    entry = "## {}\n- Blocked on review\n### Next steps\n- Verify the export\n### Blockers\nNone\n".format
    assert leaving(entry(older) + entry(newest)) == ["runs"] * 3 + [None] * 3
    assert leaving(entry(newest) + entry(older)) == [None] * 3 + ["runs"] * 3


@pytest.mark.parametrize(
    "text",
    [
        "## Phase 1\n- Widgets\n## Phase 2\n- Gadgets\n## Phase 3\n- Gizmos\n",
        "## Next steps (2026-08-01)\n- Widgets\n## Notes 2026-08-13\n- Gadgets\n",
        "## Beta, due 2026-09-01\n- Widgets\n## Launch, due 2026-10-01\n- Gadgets\n",
    ],
)
def test_not_every_number_or_date_is_an_age(text):
    assert not any(leaving(text))


def test_a_lesson_outlives_its_session():
    text = "## 2026-08-13\n- Widgets\n## 2026-08-01\n- Gadgets\n### Lessons\n- Gizmos\n"
    assert leaving(text) == [None, "runs", "inbox"]


@pytest.mark.parametrize(
    "text",
    [
        "## 2026-08-20\n- Widgets\n## Customer demo (2026-09-15)\n- Gadgets\n## 2026-08-01\n- Gizmos\n",
        "## 2026-09-01\n- Widgets\n## 2026-09-15\n- Gadgets\n## Done\n- Gizmos\n",
        "# State\n- 2026-08-20: widgets\n- 2026-09-15: gadgets\n- 2026-08-01: gizmos\n",
    ],
)
def test_a_date_to_come_outdates_nothing(text):
    assert leaving(text) == [None, None, "runs"]


def test_tomorrow_may_be_today_for_the_writer():
    assert leaving("## 2026-08-21\n- Widgets\n## 2026-08-20\n- Gadgets\n") == [None, "runs"]


def test_dated_items_are_a_log():
    text = "# State\n- Update 2026-08-13: widgets\n- Update 2026-08-12: gadgets\n- Started: 2026-08-01\n"
    assert leaving(text) == [None, "runs", None]


@pytest.mark.parametrize(
    "item", ["None.", "없음", "See BACKLOG.md", "History: runs/", "Later: B-4, B-7", "지난 기록은 runs/ 참고"]
)
def test_placeholders_and_pointers_have_no_home(item):
    assert [each.home for each in verdicts(f"## Done\n- {item}\n")] == [None]


def test_a_plain_case_is_its_own_reason():
    older = verdicts("## 2026-08-13\n- Widgets\n## 2026-08-01\n- [x] Gadgets\n")[1]
    assert older.reason == "finished: under a heading dated before the newest"


def test_reference_material_is_marked_so():
    (verdict,) = verdicts("## Architecture\n- Three services\n")
    assert (verdict.home, verdict.is_reference) == (Role.INBOX, True)


def test_the_users_own_cues_win():
    options = OPTIONS._replace(
        cues=((Role.BACKLOG, "@irgendwann"), (Role.SESSION, "pinned"), (Role.RUNS, "Erledigt"))
    )
    text = "## Now\n- Farben @Irgendwann\n## Done\n- Pinned: the demo\n- Unpinned it\n## Erledigt\n- Logo\n"
    assert leaving(text, options=options) == ["backlog", None, "runs", "runs"]


@pytest.mark.parametrize(
    ("text", "homes"),
    [
        ("- [x] Widgets\n- [ ] Gadgets\n- Gizmos (done)\n", ["runs", None, "runs"]),
        ("| Task | State |\n|-|-|\n| Widgets | 완료 |\n| Gadgets | 예정 |\n", ["runs", None]),
        ("## B-1 Widgets\n- Status: done\n", ["runs"]),
        ("- Current mission: ship the exporter\n", ["session"]),
        ("## Now\n- Widgets\n## In progress\n- Gadgets\n", [None, None]),
        ("## Active tasks\n- Widgets\n## Waiting on\n- Gadgets\n- Gate: the audit\n", [None] * 3),
        ("- Saved searches\n- Improved errors\n- 저장하면 화면이 초기화됨\n", [None] * 3),
        ("## B-1 Widgets\n- [x] Draft\n- 해결: 캐시를 비운다\n- Start condition: B-0 ✅\n", [None] * 3),
        ("- Widgets (start condition: done)\n", [None]),
    ],
)
def test_in_a_backlog(text, homes):
    assert leaving(f"# Backlog\n\n{text}", Role.BACKLOG) == homes


@pytest.mark.parametrize(
    ("text", "homes"),
    [
        ("## 2026-08-01\n- Added a retry\n## 2026-08-13\n- Paused\n", ["runs", None]),
        ("- [ ] 위젯\n- [ ] 가젯\n", ["backlog", "backlog"]),
        ("현재 임무: 내보내기 검증\n", ["session"]),
        ("Status: done\n\nThe last release shipped on 2026-08-01.\n", [None, None]),
        ("## Milestones\n- [x] Beta\n- [ ] Launch\n", [None, None]),
        ("## What works\n- ✅ Export\n", [None]),
    ],
)
def test_in_a_status_file(text, homes):
    assert leaving(f"# Status\n\n{text}", Role.STATUS) == homes


def test_an_edit_leaves_the_verdicts_of_other_sections_as_they_were():
    before, after = (parse(f"## Now\n- {item}\n\n## Done\n- Gadgets\n") for item in ("Zq", "Zqx"))
    assert classify(before, Role.SESSION, OPTIONS)[1] is classify(after, Role.SESSION, OPTIONS)[1]


def test_an_estimate_names_its_weightiest_clues():
    text = "## Now\n- Ship it\n## Recent accomplishments\n- Parser: rewrote the lexer\n- Cache: removed it\n"
    verdict = verdicts(text)[1]
    assert verdict.home is Role.RUNS
    assert verdict.reason.startswith("finished: ")
    assert 'under "Recent accomplishments"' in verdict.reason


def test_a_doubtful_item_has_no_home_but_a_guess():
    (situation,) = situations_of(parse("- Widgets\n"), OPTIONS.today)
    verdict = estimated_verdict((0.4, 0.6, 0, 0, 0, 0, 0), situation, "by its wording")
    assert (verdict.home, verdict.reason.split()[0]) == (None, "perhaps")


@pytest.mark.parametrize(
    "whole",
    [
        "After every release:\n1. **Changelog**: always add the date\n2. **Tag**: always sign it\n"
        '3. **"Next:"** line update\n',
        "| Step | Note |\n|-|-|\n| Later | Never do |\n| Next | Fixed it |\n| Lesson | None |\n",
        "1. Never push to main\n2. Fixed the cache\n3. Someday, port it\n",
        "Never push to main.\n\n```\ngit push origin topic\n```\n",
    ],
)
def test_a_whole_has_one_home(whole):
    assert len({each.home for each in verdicts(f"# State\n\n## Releasing\n\n{whole}")}) == 1


def test_its_own_mark_takes_a_step_out_of_a_procedure():
    assert leaving("## Next steps\n1. [x] Write it\n2. [ ] Ship it\n") == ["runs", None]


def test_the_work_at_hand_keeps_its_commands():
    text = (
        "## Next steps\n1. Verify the export\n### Commands\n```\nmake export\n```\n### Key files\n- `a.py`\n"
    )
    assert {each.home for each in verdicts(text)} <= {Role.SESSION, None}


def test_a_date_in_a_remark_does_not_make_a_log():
    text = "## Cache design (2026-08-01)\n- Widgets\n## Queue design (2026-08-13)\n- Gadgets\n"
    assert not any("before the newest" in each.reason for each in verdicts(text))


def test_a_legend_of_states_is_not_finished_work():
    assert leaving("# Backlog\n\nStatuses: `READY` · `BLOCKED` · `DONE`\n", Role.BACKLOG) == [None]


def test_a_section_about_one_thing_has_one_home():
    text = "## Cache\n- Spec: docs/cache.md\n- Lesson: keys expire\n- Someday, shard it\n- Never flush it\n"
    assert len({each.home for each in verdicts(text)}) == 1
    assert leaving(text.replace("Cache", "Notes")) == [None, "inbox", "backlog", "rules"]


@pytest.mark.parametrize(
    "text",
    ["## Done\n### Parser (uncommitted)\n- Rewrote it\n", "## 완료\n- 파서 수정, 아직 커밋 전\n"],
)
def test_uncommitted_work_stays(text):
    assert [each.home for each in verdicts(text)] == [Role.SESSION]


def test_a_footer_stays_with_the_file():
    assert leaving("## Done\n- Widgets\n\n---\n\nKeep this file short.\n") == ["runs", None]
