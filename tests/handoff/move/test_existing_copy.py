"""When a destination already says something, and when it only seems to."""

import pytest

from tests.handoff.move.scene import SESSION, moved, planned
from tests.inline import findings_of

TASK = "Add X to uploads"


def backlog_after(source, backlog, words="X"):
    return moved({SESSION: source, "BACKLOG.md": backlog}, words)["BACKLOG.md"]


@pytest.mark.parametrize(
    "there",
    [
        *(
            f"## {title}\n- {TASK}\n"
            for title in ("Dropped", "Won’t do", "Rejected ideas", "폐기됨", "안 함")
        ),
        f"## Dropped\n### Later\n- {TASK}\n",
        f"## Later\n**Out of scope**\n- {TASK}\n",
        f"## Later\nNot planned:\n- {TASK}\n",
        f"Done:\n- {TASK}\n",
        f"<details><summary>Dropped</summary>\n\n- {TASK}\n\n</details>\n",
        f"- Done\n  - {TASK}\n",
        f"- Billing\n  - {TASK}\n",
        f"- {TASK}\n  - Rejected: too costly\n",
        f"- {TASK}\n  - **Status:** done\n",
        f"- [x] {TASK}\n",
        f"- [-] {TASK}\n",
        f"- ~~{TASK}~~\n",
        f"- ❌ {TASK}\n",
        f"- {TASK}?\n",
        f"> - {TASK}\n",
        f"```\n- {TASK}\n```\n",
        f"<!--\n- {TASK}\n-->\n",
    ],
)
def test_an_open_task_is_added_beside_what_only_looks_like_it(there):
    result = backlog_after(f"## Later\n- [ ] {TASK}\n", there)
    assert f"\n- [ ] {TASK}\n" in result


@pytest.mark.parametrize(
    ("source", "there"),
    [
        (f"## Search bugs\n- {TASK}\n", f"## Billing bugs\n- {TASK}\n"),
        (f"## API\n- {TASK}\n", f"## Database\n- {TASK}\n"),
        (f"- Search\n  - Client\n    - {TASK}\n", f"- Client\n  - Search\n    - {TASK}\n"),
        (f"## UI improvements\n- {TASK}\n", f"## DB improvements\n- {TASK}\n"),
        (f"## Search\n### Client\n- {TASK}\n", f"## Billing\n### Client\n- {TASK}\n"),
        (f"For search:\n- a\n- {TASK}\n", f"For billing:\n- {TASK}\n"),
        (f"- Search\n  - {TASK}\n", f"- {TASK}\n"),
        (f"| Wanted |\n|-|\n| {TASK} |\n", f"| Unwanted |\n|-|\n| {TASK} |\n"),
        (f"- {TASK} [here](a.py#L1)\n", f"- {TASK} [here](b.py#L1)\n"),
    ],
)
def test_the_same_words_about_another_subject_are_added(source, there):
    assert backlog_after(source, there).count(TASK) == 2


@pytest.mark.parametrize(
    ("source", "there"),
    [
        (f"- Search\n  - {TASK}\n", f"- Search\n  - a\n  - {TASK}\n"),
        (f"- Search\n  - {TASK}\n", f"## Search\n- {TASK}\n"),
        (f"- {TASK}\n", f"- Later\n  - {TASK}\n"),
        (f"- {TASK}\n", f"- {TASK.upper()}\n"),
        (f"- **{TASK}**\n", f"- {TASK}\n"),
        ("- Add X to _all_ uploads\n", "- [ ] **Add X** to all uploads.\n"),
        (f"- {TASK}\n", f"## Uploads\n- {TASK}\n"),
        (f"## Dropped\n- {TASK}\n", f"## Dropped\n- {TASK}\n"),
    ],
)
def test_a_true_copy_is_not_added(source, there):
    assert planned({SESSION: source, "BACKLOG.md": there}, "X", "backlog").destinations == ()


# The source, the backlog, and the backlog after the block marked X has moved there.
FAMILIES = {
    "a short parent is made": (
        "- Search\n  - X\n",
        "* Billing\n  * X\n",
        "* Billing\n  * X\n* Search\n  - X\n",
    ),
    "a long parent is noted": (
        "- [x] Fixed the parser\n  - X\n    - b\n",
        "- a\n",
        "- a\n- X\n  - b\n  <!-- from: [x] Fixed the parser -->\n",
    ),
    "a lead-in is noted": ("For search:\n- b\n- X\n", "- a\n", "- a\n- X\n  <!-- from: For search: -->\n"),
    "the parent is there": (
        "- Search\n  - X\n",
        "1. Search\n   * a\n2. b\n",
        "1. Search\n   * a\n   * X\n2. b\n",
    ),
    "first children": (
        "- Write X down\n  - b\n",
        "- [ ] Write X down\n- c\n",
        "- [ ] Write X down\n  - b\n- c\n",
    ),
    "more children": (
        "- Write X down\n  - a\n    - deep\n  - b\n",
        "- Write X down\n  - c\n  - a\n",
        "- Write X down\n  - c\n  - a\n    - deep\n  - b\n",
    ),
    "more than children": (
        "- Write X down\n  - a\n\n  Soon.\n",
        "- Write X down\n",
        "- Write X down\n- Write X down\n  - a\n\n  Soon.\n",
    ),
}


@pytest.mark.parametrize(("source", "backlog", "expected"), FAMILIES.values(), ids=FAMILIES)
def test_children_keep_their_parents(source, backlog, expected):
    assert backlog_after(source, backlog) == expected


@pytest.mark.parametrize("parents", [("Search", "Billing"), ("Rebuild the index", "Send the invoices")])
def test_like_children_of_two_parents_stay_two(parents):
    files = {SESSION: "## Later\n" + "".join(f"- {parent}\n  - {TASK}\n" for parent in parents)}
    result = moved(moved(files, "X"), "X")
    assert [result["BACKLOG.md"].count(words) for words in (TASK, *parents)] == [2, 1, 1]


@pytest.mark.parametrize("parent", ["Search", "Search page", "Rebuild the search index"])
def test_a_parent_that_stays_is_not_made_a_duplicate(parent):
    files = {SESSION: f"## Later\n- {parent}\n  - {TASK}\n", "BACKLOG.md": "## Later\n- a\n"}
    assert findings_of(moved(files, "X"), "duplicate-fact") == []
