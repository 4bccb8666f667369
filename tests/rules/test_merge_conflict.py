import pytest

from lsp_server.core.vocabulary import Code
from lsp_server.operations.brief import brief as brief_at
from tests.inline import ROOT, findings_of, places, workspace_of

CONFLICT = """\
# Session
<<<<<<< HEAD
- Current mission: Ship the export
- [x] Fixed the redirect
=======
- Current mission: Ship the import
>>>>>>> feature/import
- Next gate: Review
"""


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (CONFLICT, ["2-7"]),
        (CONFLICT.replace("\n", "\r\n"), ["2-7"]),
        (CONFLICT * 2, ["2-7", "10-15"]),
        ("<<<<<<< ours\n- a\n||||||| base\n- b\n=======\n- c\n>>>>>>> theirs\n", ["1-7"]),
        ("<<<<<<<<<< HEAD\n- a\n==========\n- b\n>>>>>>>>>> x\n", ["1-5"]),
        ("<<<<<<<\n=======\n- b\n>>>>>>>\n", ["1-4"]),
        ("---\n<<<<<<< HEAD\nphase: 1\n=======\nphase: 2\n>>>>>>> x\n---\n", ["2-6"]),
        ("```sh\n<<<<<<< HEAD\nmake\n```\n=======\nmake all\n>>>>>>> x\n", ["2-7"]),
        ("- a\n>>>>>>> 1a2b3c4 (Add the import)\n- b\n", ["2"]),
        ("<<<<<<< Updated upstream\n- a\n", ["1"]),
    ],
)
def test_markers_are_the_only_finding_of_their_file(text, lines):
    found = findings_of({"SESSION_STATE.md": text, "onehome.toml": "budget.session.lines = 1"})
    assert {each.code for each in found} == {Code.MERGE_CONFLICT}
    assert places(found) == [f"SESSION_STATE.md:{each}" for each in lines]


@pytest.mark.parametrize(
    "text",
    [
        "Session\n=======\n\n- a\n",
        f"A conflict looks like this:\n\n```text\n{CONFLICT}```\n",
        "- Search for `<<<<<<< HEAD` before committing\n",
        ">>>>>>> READ THIS FIRST <<<<<<<\n",
        "<<<<<<<<<<<<<<<<<<<<\nImportant\n>>>>>>>>>>>>>>>>>>>>\n",
    ],
)
def test_look_alikes_are_left_alone(text):
    assert findings_of({"SESSION_STATE.md": text}, Code.MERGE_CONFLICT) == []


@pytest.mark.parametrize("name", ["runs/2026-08-01.md", "AGENTS.md", "onehome.toml", ".apc/routines.json"])
def test_every_file_that_is_read_counts(name):
    found = [
        each
        for each in findings_of({"SESSION_STATE.md": "# Now\n", name: CONFLICT})
        if each.path == ROOT / name
    ]
    assert [each.code for each in found] == [Code.MERGE_CONFLICT]


def test_the_brief_reads_the_first_side_and_warns():
    brief = brief_at(ROOT, workspace_of({"SESSION_STATE.md": CONFLICT}))
    assert (brief.mission, brief.gate) == ("Ship the export", "Review")
    assert "SESSION_STATE.md has an unresolved merge conflict at line 2" in brief.warnings[0]
