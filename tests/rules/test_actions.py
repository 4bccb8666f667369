import pytest

from lsp_server.core.text import Position, Span, apply_edits
from lsp_server.rules.actions import actions_at
from lsp_server.rules.check import check
from tests.inline import ROOT, findings_of, workspace_of

TIDY = "# State\n\n- Current mission: ship the parser\n- Next gate: review\n"
LATER = f"{TIDY}\n## Backlog\n\n- [ ] Someday, rewrite the importer\n- [ ] Someday, add a dark theme\n"


def actions(files, start, end=None):
    workspace = workspace_of(files)
    file = workspace.file(ROOT / next(iter(files)))
    findings = [finding for finding in check(workspace).findings if finding.path == file.path]
    selection = Span(Position(*start), Position(*(end or start)))
    return {
        action.fix.title: action.fix.action for action in actions_at(workspace, file, selection, findings)
    }


def test_a_flagged_run_moves_whole_or_by_the_item():
    assert list(actions({"docs/HANDOFF.md": LATER}, (8, 4)))[:2] == [
        "Move to BACKLOG.md (4 lines)",
        "Move to BACKLOG.md (1 line)",
    ]


def test_a_backlog_item_can_become_the_mission():
    titles = actions({"BACKLOG.md": "- [ ] Task\n"}, (0, 3))
    assert {"Move to SESSION_STATE.md (1 line)", "Make this the current mission (1 line)"} <= set(titles)
    assert "Move to BACKLOG.md (1 line)" not in titles


def test_some_words_are_a_selection_but_a_whole_line_is_its_item():
    files = {"HANDOFF.md": "- First sentence. Second sentence.\n  - child\n"}
    assert "Move to BACKLOG.md (selection)" in actions(files, (0, 2), (0, 17))
    assert actions(files, (0, 0), (1, 0)) == actions(files, (0, 0), (0, 34)) == actions(files, (0, 5))


def test_a_selection_across_items_says_that_it_takes_them_whole():
    assert "Move to BACKLOG.md (3 lines)" in actions(
        {"HANDOFF.md": "- One a\n- Two b\n  - c\n"}, (0, 6), (1, 4)
    )


def test_one_character_is_a_cursor():
    files = {"HANDOFF.md": "- First. Second.\n- Third.\n"}
    assert actions(files, (0, 2), (0, 3)) == actions(files, (0, 16), (1, 0)) == actions(files, (0, 2))


def test_a_blank_line_offers_nothing():
    assert actions({"HANDOFF.md": TIDY}, (1, 0)) == {}


@pytest.mark.parametrize(
    ("text", "line", "code"),
    [
        (LATER, 7, "misplaced-item"),
        (LATER.replace("\n", "\r\n"), 5, "misplaced-item"),
        (f"{TIDY}\n| Plan |\n|---|\n| [it](TODO.md#gone) |\n", 7, "dead-pointer"),
        ("---\na: 1\n---\n" + TIDY + "- x\n" * 60, 60, "oversize-state"),
    ],
)
def test_the_ignore_fix_silences_its_finding(text, line, code):
    files = {"HANDOFF.md": text, "TODO.md": "# Tasks\n"}
    ignoring = [action for title, action in actions(files, (line, 0)).items() if f"Ignore {code}" in title]
    assert len(ignoring) == (1 if code == "oversize-state" else 2)
    for edits in ignoring:
        assert findings_of(files | {"HANDOFF.md": apply_edits(text, edits)}, code) == []


def test_ignoring_a_grouped_finding_silences_all_its_places():
    names = ["billing", "search", "upload", "export", "login", "theme", "cache", "mailer", "parser", "router"]
    tasks = "".join(f"- Rewrite the {name} module so that {name}s load lazily\n" for name in names)
    files = {"HANDOFF.md": f"## Notes\n{tasks}", "TODO.md": tasks}
    text = apply_edits(files["HANDOFF.md"], actions(files, (1, 0))["Ignore duplicate-fact here (10 places)"])
    assert findings_of(files | {"HANDOFF.md": text}, "duplicate-fact") == []
    assert text.count("\n") == 11
