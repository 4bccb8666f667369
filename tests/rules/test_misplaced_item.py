import unicodedata

import pytest

from lsp_server.core.vocabulary import Role
from tests.inline import findings_of, places

IGNORE = "<!-- onehome: ignore[misplaced-item] -->"
TIDY = [
    """
    --- SESSION_STATE.md
    # Session state

    Last updated: 2026-08-13

    - Current mission: Explore why the converted documents lost their tables
    - Next gate: The owner has approved the sample
    - Last session: fixed the converter
    - Later work is in BACKLOG.md, lessons in inbox/.
    --- BACKLOG.md
    # Backlog

    - B-1 Publish the documents
      - Start condition: the sample is approved
    - B-2 Archive the sources (after B-1 is done)
    --- STATUS.md
    # Status

    Status: active
    """,
    """
    --- SESSION_STATE.md
    # 세션 상태

    ## 현재 임무
    조위표 출력물 점검 완료하기. 표 변환은 어제 고쳤다.

    ## 다음 관문
    - 담당자 확인 완료

    ## 블로커
    없음
    --- BACKLOG.md
    # 백로그

    - 할 일: 점검 뒤 주간 안내문 인쇄
    - 시작 조건: 출력 견본 준비 완료
    --- STATUS.md
    # 상태

    상태: 진행 중
    """,
    """
    --- HANDOFF.md
    # Hand-off

    ## Goal
    Make exports resumable.

    ## Where we left off
    The writer is merged; the reader is half done. Do not deploy until both are in.

    ## Key files
    - `export/reader.py`

    ## Next steps
    1. Finish the reader
    2. Run the slow tests
    --- TODO.md
    # To do

    ## Now
    - [ ] Fixed-width export

    ## After the launch
    - [ ] Dark mode
    --- STATUS.md
    # Project status

    This project is in development.
    """,
]


def misplaced(text):
    return findings_of({"SESSION_STATE.md": text}, "misplaced-item")


def lines(text):
    return [place.partition(":")[2] for place in places(misplaced(text))]


@pytest.mark.parametrize("fixture", TIDY)
def test_tidy_files_are_left_in_peace(fixture):
    assert [finding.message for finding in findings_of(fixture)] == []


def test_a_finding_says_where_to_and_why_and_offers_the_move():
    (finding,) = findings_of({"docs/HANDOFF.md": "## Later\n- Widgets\n", "TODO.md": ""}, "misplaced-item")
    assert finding.message == 'This belongs in TODO.md (future work: under "Later"). Move it there.'
    assert finding.home is Role.BACKLOG
    (fix,) = finding.fixes()
    assert (fix.title, fix.action.name, fix.action.arguments["role"]) == (
        "Move to TODO.md (2 lines)",
        "move",
        "backlog",
    )


def test_a_stray_item_beside_the_mission():
    assert lines("- 현재 임무: 검증\n- 다음 관문: 확인\n- 로그인 버그를 고쳤다.\n") == ["3"]


def test_a_run_of_like_items_is_one_finding():
    assert lines("## Next steps\n- [x] One\n- [x] Two\n- [ ] Three\n- [x] Four\n") == ["2-3", "5"]


def test_a_block_starts_at_a_heading_that_owns_nothing_else():
    assert lines("# State\n## Done\n- One\n### Details\n- Two\n## Now\n- Three\n") == ["2-5"]
    assert lines("# State\n## Done\n- One\n### Lessons\n- Two\n") == ["3", "4-5"]


def test_the_title_of_the_file_stays():
    assert lines("# State\n## Done\n- One\n") == ["2-3"]


def test_a_long_diary_is_one_finding():
    assert lines("".join(f"## Session {number}\n- Widgets\n" for number in range(200))) == ["1-398"]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"{IGNORE}\n## Done\n- One\n## History\n- Two\n", []),
        (f"## Done\n{IGNORE}\n- One\n- Two\n", []),
        (f"## Done\n- One\n{IGNORE}\n- Two\n- Three\n- Four\n", ["2", "5-6"]),
        (f"## Done\n- One\n{IGNORE}\n- Two\n{IGNORE}\n- Three\n- Four\n", ["2"]),
        (f"## Done\n- One\n\n{IGNORE}\n## History\n- Two\n## Changelog\n- Three\n", ["1-2", "7-8"]),
        (f"## Done\n- One\n\n{IGNORE}\n### Details\n- Two\n", ["2"]),
        ("<!-- onehome: ignore[duplicate-fact] -->\n## Done\n- One\n", ["2-3"]),
    ],
)
def test_a_comment_silences_a_run_from_its_start_or_else_one_item(text, left):
    assert lines(text) == left


def test_however_the_file_was_saved():
    clean = "## 2026-08-13\n- 검증 중\n\n## 2026-08-01\n- 변환\n\n## 교훈\n- 캐시\n"
    saved = unicodedata.normalize("NFD", clean).replace("\n- ", "\n*\t").replace("\n", "\r\n").rstrip()
    assert lines(saved) == lines(clean) == ["4-5", "7-8"]


NOW_AND_NEXT = "# State\n\n## Current focus\n\nThe parser.\n\n## Next steps\n\n- Run the suite\n\n"


@pytest.mark.parametrize(
    ("section", "home"),
    [
        ("## Recent changes (current session)\n\n- Made the importer faster\n", Role.RUNS),
        ("## Tuesday\n\n- 09:00-10:00 planning\n- 10:00-11:00 review\n- 11:00-12:00 pairing\n", None),
        ("## Printing\n\n1. Open the tray\n2. Add paper\n", None),
        ("## 다음 할 일\n\n- [ ] (나중에) 프린터 교체\n", Role.BACKLOG),
    ],
)
def test_what_a_whole_section_shows(section, home):
    found = findings_of({"HANDOFF.md": NOW_AND_NEXT + section}, "misplaced-item")
    assert [finding.home for finding in found] == ([home] if home else [])


def test_a_remark_does_not_stop_an_entry_from_ageing():
    text = "## Session 3\n\n- Blocked on review\n\n## Session 2 (post-release)\n\n- Blocked on keys\n"
    assert places(findings_of({"HANDOFF.md": text}, "misplaced-item")) == ["HANDOFF.md:5-7"]


@pytest.mark.parametrize(
    ("name", "text", "home"),
    [
        ("STATUS.md", "Status: active\n\n## 2026-06-02\n- Fixed the parser.\n", Role.RUNS),
        ("HANDOFF.md", "임무: 배포\n\n- 프로젝트는 3월까지 일시 중단한다.\n", Role.STATUS),
        ("HANDOFF.md", "임무: 배포\n\n- 커밋 메시지는 반드시 영어로 쓴다.\n", Role.RULES),
        ("HANDOFF.md", "## 다음 단계\n\n- 배포 전에 반드시 백업을 확인한다.\n", None),
    ],
)
def test_single_lines_that_speak_for_themselves(name, text, home):
    assert [finding.home for finding in findings_of({name: text}, "misplaced-item")] == (
        [home] if home else []
    )


def test_reference_material_is_left_to_the_split():
    assert lines("## Commands\n" + "- `make x`\n" * 9) == []
