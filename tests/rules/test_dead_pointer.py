import pytest

from lsp_server.core.text import apply_edits
from tests.inline import findings_of

SESSION = "SESSION_STATE.md"
OTHERS = {
    "BACKLOG.md": "# Backlog\n## Later on\n- [ ] B-1 Tides\n- [ ] Charts (B-2)\n## 다음 작업\n"
    "<a id='top-10'></a>\n",
    "runs/2026-08-13.md": "- Finished B-3\n",
}


def dead(text):
    return findings_of({SESSION: text} | OTHERS, "dead-pointer")


@pytest.mark.parametrize(
    ("text", "underlined"),
    [
        ("- Next: B-31", "B-31"),
        ("- B-31을 시작한다", "B-31"),
        ("- B-31 → [BACKLOG.md](BACKLOG.md)", "B-31"),
        ("- See STATUS.md for the long view", "STATUS.md"),
        ("- 자세한 내용은 `runs/2026-08-14.md`를 참고", "runs/2026-08-14.md"),
        ("- [TODO.md](TODO.md)", "TODO.md"),
        ("- [plan](BACKLOG.md#someday)", "BACKLOG.md#someday"),
        ("- [below](#nowhere)", "#nowhere"),
    ],
)
def test_a_dead_pointer_is_underlined(text, underlined):
    (finding,) = dead(text)
    assert text[finding.span.start.column : finding.span.end.column] == underlined


@pytest.mark.parametrize(
    "text",
    [
        "- Next: B-1, B-02, B-1a and B-3",
        "- JIRA-31 and UTF-8 belong to no series of the backlog",
        "- [B-31](https://tracker.example/B-31)",
        "- B-31: a task that is described right here",
        "- Next free ID: B-31",
        "- Finished B-31",
        "- The crash came in with B-0",
        "## 2026-08-01\n- Looked at B-31, see STATUS.md",
        "```\nB-31 [x](TODO.md)\n```\n`[x](TODO.md)`",
        "- Create STATUS.md, see the template",
        "- See CLAUDE.md, runs/YYYY-MM-DD.md and other-repo/STATUS.md",
        "- [design](docs/design.md#anything), [theirs](../theirs/STATUS.md), [web](https://x.example/TODO.md)",
        "- [a](BACKLOG.md#later-on), [b](BACKLOG.md#%EB%8B%A4%EC%9D%8C-%EC%9E%91%EC%97%85)",
        "- [c](/BACKLOG.md#L3), [d](BACKLOG.md#top-10), [e](BACKLOG.md#b-1), [f](#)",
    ],
)
def test_what_may_exist_is_silent(text):
    assert dead(text) == []


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("[TODO.md](TODO.md#later-on)", "[TODO.md](BACKLOG.md#later-on)"),
        ("[plan](BACKLOG.md#later)", "[plan](BACKLOG.md#later-on)"),
    ],
)
def test_the_fix_points_to_what_was_meant(text, mended):
    ((_, edits),) = dead(text)[0].fixes()
    assert apply_edits(text, edits) == mended


@pytest.mark.parametrize(
    ("line", "is_dead"),
    [("- Later items: High: B-3 refunds, B-11 invoices", False), ("- Refunds (start condition: B-11)", True)],
)
def test_a_backlog_may_list_an_entry_within_a_line(line, is_dead):
    assert len(findings_of({SESSION: "", "BACKLOG.md": f"- B-1 Tides\n{line}\n"}, "dead-pointer")) == is_dead


def test_many_are_grouped():
    *_, last = findings = dead("".join(f"- Wait for B-{n}\n" for n in range(10, 30)))
    assert len(findings) + len(last.related) == 20
    assert len(findings) == 8


def test_an_id_that_is_a_link_has_its_own_home():
    backlog = {"BACKLOG.md": "- B-1 Widgets\n- B-2 Gadgets\n"}
    assert findings_of(backlog | {"SESSION_STATE.md": "- Next: B-9\n"}, "dead-pointer")
    assert not findings_of(backlog | {"SESSION_STATE.md": "- [B-9](work/B-9/a.md)\n"}, "dead-pointer")


def test_an_id_that_no_work_hangs_on_may_live_elsewhere():
    assert dead("## Notes\n- The limits were measured in B-31") == []


@pytest.mark.parametrize(
    ("mission", "is_dead"),
    [
        ("Current mission: B-1 Map the station codes", False),
        ("현재 임무: B-1 역 코드 정리", False),
        ("Current mission: B-1 Deploy", False),
        ("Current mission: B-1", True),
    ],
)
def test_a_started_task_lives_in_the_mission(mission, is_dead):
    files = {
        "SESSION_STATE.md": f"- {mission}\n",
        "BACKLOG.md": "- [ ] B-2 Chart\n  - 시작 조건: B-1 완료 후\n",
    }
    assert bool(findings_of(files, "dead-pointer")) == is_dead
