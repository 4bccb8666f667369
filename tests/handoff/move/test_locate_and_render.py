import unicodedata

import pytest

from lsp_server.core.plan import Refusal
from tests.handoff.move.scene import SESSION, moved, planned
from tests.inline import ROOT, findings_of

TABLE = "| Task | Owner |\n|---|---|\n"
STAMP = "_Last updated: 2026-08-01_\n"
FOOTER = f"---\n{STAMP}"

# The source, the backlog, and the backlog after the block marked X has moved there.
BACKLOG_CASES = {
    "bullet": ("- X\n  - child\n", "# B\n\n* a\n", "# B\n\n* a\n* X\n  - child\n"),
    "number": ("- X\n  more\n", "# B\n\n8. a\n9. b\n", "# B\n\n8. a\n9. b\n10. X\n    more\n"),
    "all ones": ("- X\n", "# B\n\n1. a\n1. b\n", "# B\n\n1. a\n1. b\n1. X\n"),
    "from a number": ("1. a\n2. X\n   ```\n   \tx\n   ```\n", "- b\n", "- b\n- X\n  ```\n  \tx\n  ```\n"),
    "checkbox": ("- X\n", "# B\n\n- [ ] a\n", "# B\n\n- [ ] a\n- [ ] X\n"),
    "loose list": ("- X\n", "- a\n\n- b\n", "- a\n\n- b\n\n- X\n"),
    "nested item": ("- Later\n\t- X\n\t\t- child\n", "# B\n", "# B\n\n- X\n\t- child\n"),
    "matching heading": (
        "## Billing\n- X\n",
        "# B\n\n## 💳 BILLING\n- a\n\n## Search\n- b\n",
        "# B\n\n## 💳 BILLING\n- a\n- X\n\n## Search\n- b\n",
    ),
    "first heading": (
        "## Billing\n- X\n",
        "## Billing\n- a\n## B\n- b\n",
        "## Billing\n- a\n- X\n## B\n- b\n",
    ),
    "folded text": (
        "<details>X\n\n- a\n\n</details>\n\nb\n",
        "# B\n",
        "# B\n\n<details>X\n\n- a\n\n</details>\n",
    ),
    "heading path": (
        "# S\n## Billing\n### Bugs\n- X\n- a\n",
        "# B\n\n## Search\n\n### Bugs\n- b\n",
        "# B\n\n## Search\n\n### Bugs\n- b\n\n## Billing\n\n### Bugs\n\n- X\n",
    ),
    "not under Done": (
        "## Billing\n- X\n",
        "# B\n\n## Done\n\n### Billing\n- a\n",
        "# B\n\n## Done\n\n### Billing\n- a\n\n## Billing\n\n- X\n",
    ),
    "levels shift": ("# S\n#### X\n##### Y\n- a\n", "# B\n", "# B\n\n## X\n\n### Y\n\n- a\n"),
    "bold heading": ("**X:**\n- a\n- b\n", "# B\n\n## C\n- c\n", "# B\n\n**X:**\n- a\n- b\n\n## C\n- c\n"),
    "an empty bold heading": ("- X\n", "# B\n- a\n\n**Done:**\n", "# B\n- a\n- X\n\n**Done:**\n"),
    "lazy line": ("1. X\nwrapped\n", "- a\n", "- a\n- X\nwrapped\n"),
    "indented text": ("**Run:**\n    X\n", "# B\n", "# B\n\n**Run:**\n\nX\n"),
    "no heading": ("- X\n", "# B\n\n## Done\n- a\n", "# B\n\n## Done\n- a\n\n## To do\n\n- X\n"),
    "short lead-in": ("Still to do:\n- X\n", "# B\n", "# B\n\nStill to do:\n- X\n"),
    "row takes its header": (f"{TABLE}| X | 1 |\n| a | 2 |\n", "# B\n", f"# B\n\n{TABLE}| X | 1 |\n"),
    "row joins": (
        f"## Later\n{TABLE}| X | 1 |\n",
        "## Open\n\nTask|OWNER\n-|-\na|2\n\nEnd.\n",
        "## Open\n\nTask|OWNER\n-|-\na|2\n| X | 1 |\n\nEnd.\n",
    ),
    "text below a table": ("X\n", f"{TABLE}| a | 2 |", f"{TABLE}| a | 2 |\n\nX\n"),
    "text above a rule": ("X\n", "# B\n- a\n---\n", "# B\n- a\n\nX\n\n---\n"),
    "after an open fence": ("- X\n", "# B\n~~~\ncode\n", "# B\n~~~\ncode\n~~~\n\n- X\n"),
    "an open fence": ("```\nX\n", "# B\n", "# B\n\n```\nX\n```\n"),
    "code below a list": ("    X\n", "- a\n", "- a\n\n<!-- -->\n\n    X\n"),
    "generated region": (
        "- X\n",
        "<!-- BEGIN tool -->\n- a\n<!-- END tool -->\n",
        "<!-- BEGIN tool -->\n- a\n<!-- END tool -->\n\n- X\n",
    ),
    "above a footer": (
        "## Ideas\n- X\n",
        f"# B\n\n## Later\n- a\n\n{FOOTER}",
        f"# B\n\n## Later\n- a\n\n## Ideas\n\n- X\n\n{FOOTER}",
    ),
    "item above a footer": ("- X\n", f"## Later\n- a\n\n{FOOTER}", f"## Later\n- a\n- X\n\n{FOOTER}"),
    "prose above a footer": ("X\n", f"**Open**\n- a\n\n{FOOTER}", f"X\n\n**Open**\n- a\n\n{FOOTER}"),
    "above a last date": ("X\n", f"- a\n\n{STAMP}", f"- a\n\nX\n\n{STAMP}"),
    "below a first date": ("- X\n", f"# B\n\n{STAMP}", f"# B\n\n{STAMP}\n- X\n"),
    "not among the dropped": ("- X\n", "- a\n\nDropped:\n- b\n", "- a\n- X\n\nDropped:\n- b\n"),
    "prose parts no list": (
        "# X\n\nMission: ship it.\n\n## Later\n\n- b\n",
        "## Later\n\n- a\n",
        "## Later\n\n- a\n- b\n\nMission: ship it.\n",
    ),
    "a note parts no list": (
        "## 2026-08-01\n- X\n",
        "1. a\n",
        "1. a\n2. X\n   <!-- from: 2026-08-01 -->\n",
    ),
    "its endings": ("- X\n  b\n", "# B\r\n\n- a", "# B\r\n\n- a\r\n- X\r\n  b\r\n"),
    "front matter only": ("- X\n", "---\nk: v\n---\n", "---\nk: v\n---\n# Backlog\n\n- X\n"),
    "a short line of another subject": (
        "## Billing\n- X tests\n",
        "## Search\n- X tests\n",
        "## Search\n- X tests\n\n## Billing\n\n- X tests\n",
    ),
}


@pytest.mark.parametrize(("source", "backlog", "expected"), BACKLOG_CASES.values(), ids=BACKLOG_CASES)
def test_landing_in_a_backlog(source, backlog, expected):
    assert moved({SESSION: source, "BACKLOG.md": backlog}, "X")["BACKLOG.md"] == expected


OLD, NEW = "## 2026-08-01\n\n- old\n", "## 2026-08-09\n\n- new\n"
JOURNAL_CASES = {
    "oldest first": ("## 2026-08-05\n- X\n", f"{OLD}\n{NEW}", f"{OLD}\n## 2026-08-05\n\n- X\n\n{NEW}"),
    "newest first": ("- X\n", f"{NEW}\n{OLD}", f"## 2026-08-20\n\n- X\n\n{NEW}\n{OLD}"),
    "declared order": ("- X\n", f"Newest first.\n\n{OLD}", f"Newest first.\n\n## 2026-08-20\n\n- X\n\n{OLD}"),
    "same day": ("## History\n### 2026년 8월 1일\n- X\n", f"{OLD}\n{NEW}", f"{OLD}- X\n\n{NEW}"),
    "day before subject": ("## Billing\n- 2026-08-09 X\n", NEW, f"{NEW}\n### Billing\n\n- 2026-08-09 X\n"),
    "same words, other day": (
        "## 2026-08-09\n- X ran well\n",
        "## 2026-08-01\n- X ran well\n",
        "## 2026-08-01\n- X ran well\n\n## 2026-08-09\n\n- X ran well\n",
    ),
    "dated items": (
        "## Done\n- 2026-08-05 X\n",
        "- 2026-08-09 b\n- 2026-08-01 a\n",
        "- 2026-08-09 b\n- 2026-08-05 X\n- 2026-08-01 a\n",
    ),
    "a section of dated items": (
        "## X\n- 2026-08-02 c\n- 2026-08-10 d\n",
        "- 2026-08-09 b\n- 2026-08-01 a\n",
        "- 2026-08-10 d\n  <!-- from: X -->\n- 2026-08-09 b\n"
        "- 2026-08-02 c\n  <!-- from: X -->\n- 2026-08-01 a\n",
    ),
    "headings without years": (
        "## Aug 5\n- X\n",
        "## Aug 9\n- b\n\n## Aug 1\n- a\n",
        "## Aug 9\n- b\n\n## Aug 5\n\n- X\n\n## Aug 1\n- a\n",
    ),
    "same day, no year": ("- 2026-08-05 X\n", "## 8월 5일\n- a\n", "## 8월 5일\n- a\n- 2026-08-05 X\n"),
    "items without years": ("- 8/5: X\n", "- Aug 9: b\n- Aug 1: a\n", "- Aug 9: b\n- 8/5: X\n- Aug 1: a\n"),
}


@pytest.mark.parametrize(("source", "journal", "expected"), JOURNAL_CASES.values(), ids=JOURNAL_CASES)
def test_landing_in_a_journal(source, journal, expected):
    files = {SESSION: source, "JOURNAL.md": f"# Journal\n\n{journal}"}
    assert moved(files, "X", "runs")["JOURNAL.md"] == f"# Journal\n\n{expected}"


@pytest.mark.parametrize(
    ("source", "day"),
    [
        ("- X\n", "2026-08-20"),
        ("- X was fixed (2026.8.3)\n", "2026-08-03"),
        ("## Aug 3, 2026\n- X renews on 2026-07-01\n", "2026-08-03"),
        ("- X, see `docs/2026-08-03-plan.md`\n", "2026-08-20"),
        ("## Report, 2026-08-03\n- a\n## Tests\n- X\n", "2026-08-03"),
        ("## 2026-08-03\n- a\n## 2026-08-04\n- b\n## Tests\n- X\n", "2026-08-20"),
        ("- X, valid until 2027-01-01\n", "2026-08-20"),
        ("## Aug 3\n- X\n", "2026-08-03"),
        ("## 8월 3일 작업\n- X\n", "2026-08-03"),
        ("## 8/3\n- X\n", "2026-08-03"),
        ("## Dec 8\n- X\n", "2025-12-08"),
        ("## Feb 29\n- X\n", "2024-02-29"),
        ("Updated: 2025-01-02\n## Jan 1\n- X\n", "2025-01-01"),
        ("- [x] **8/3**: X\n", "2026-08-03"),
        ("- Aug 3\n  - X\n", "2026-08-03"),
        ("- 3/5 tests of X pass\n", "2026-08-20"),
        ("## 3/5 done\n- X\n", "2026-08-20"),
        ("## 10-15 minutes\n- X\n", "2026-08-20"),
        ("- 2026-08-03\n  - X\n", "2026-08-03"),
        ("On 2026-08-03:\n- a\n- X\n", "2026-08-03"),
        ("**Last updated:** 2026-08-03\n\n## Done\n- X\n", "2026-08-03"),
    ],
)
def test_history_keeps_its_own_day(source, day):
    assert moved({SESSION: source}, "X", "runs").keys() == {SESSION, f"runs/{day}.md"}


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("3. Docker: the cache (old)", "docker-the-cache"),
        ("배포 요령", "배포-요령"),
        ("../README", "readme-notes"),
    ],
)
def test_knowledge_is_filed_by_topic(heading, name):
    assert (
        moved({SESSION: f"## {heading}\n- X\n"}, "X", "inbox")[f"inbox/{name}.md"] == f"# {heading}\n\n- X\n"
    )


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_new_file_follows_the_language_and_endings_of_the_source(form):
    item = unicodedata.normalize(form, "- X 알림 문구 고치기\r\n")
    assert moved({SESSION: item}, "X")["BACKLOG.md"] == f"# 백로그\r\n\r\n{item}"


def test_no_second_copy_is_added():
    files = {
        SESSION: "## Next\n- Ship the\n  X importer\n",
        "BACKLOG.md": "## Later\n* [ ] Ship the X importer\n",
    }
    plan = planned(files, "X", "backlog")
    assert (plan.destinations, plan.sources[0].after) == ((), "")
    assert [file.path for file in plan.relies_on] == [ROOT / "BACKLOG.md"]


@pytest.mark.parametrize(
    "there", ["- X tests\n", "## To do\n1. x tests.\n", "- X tests\n\n  - with details\n"]
)
def test_a_short_task_is_not_added_twice_either(there):
    assert planned({SESSION: "## Later\n- X tests\n", "BACKLOG.md": there}, "X", "backlog").destinations == ()


def test_context_that_would_mislead_is_not_made_a_heading():
    result = moved({SESSION: "# S\n## 2026-08-01 session\n### Current mission\n- X the tests\n"}, "X")
    assert result["BACKLOG.md"] == "# Backlog\n\n<!-- from: 2026-08-01 session -->\n\n- X the tests\n"
    assert findings_of(result, "misplaced-item") == []


def test_a_move_to_the_same_file_is_refused():
    with pytest.raises(Refusal, match="already in SESSION_STATE"):
        planned({SESSION: "- X\n"}, "X", "session")


def test_a_destination_that_cannot_be_read_is_refused():
    with pytest.raises(Refusal, match=r"BACKLOG\.md cannot be used"):
        planned({SESSION: "- X\n", "BACKLOG.md": "> " * 100 + "a\n"}, "X", "backlog")


@pytest.mark.parametrize(
    "task", ["[✓] X it", "[>] X it", "[done] X it", "[o] X it", "X it ✅", "X it (done)"]
)
def test_an_item_with_a_mark_gains_no_second_one(task):
    result = moved({SESSION: f"- {task}\n", "BACKLOG.md": "- [ ] a\n- [>] b\n"}, "X")
    assert result["BACKLOG.md"] == f"- [ ] a\n- [>] b\n- {task}\n"


@pytest.mark.parametrize(
    "stamp",
    [
        "<!-- Version: 4 | Last Updated: 2025-07-04 -->\n",
        "## Last Updated\n2025-07-04\n",
        "> Generated: 2025-07-04 09:00\n",
    ],
)
def test_history_is_dated_by_the_stamp_of_its_file(stamp):
    assert "runs/2025-07-04.md" in moved({SESSION: f"{stamp}\n## Done\n- Fixed X\n"}, "X", "runs")


@pytest.mark.parametrize("title", ["2. Cache", "2️⃣ Cache", "二、Cache"])
def test_a_file_is_named_without_the_number_of_its_heading(title):
    assert "inbox/cache.md" in moved({SESSION: f"## {title}\n- X\n"}, "X", "inbox")
