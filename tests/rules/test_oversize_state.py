import unicodedata

import pytest

from lsp_server.core.data import bundled
from lsp_server.core.text import Position
from lsp_server.rules import oversize_state
from tests.inline import ROOT, findings_of, places


def oversize(text, budget=""):
    return findings_of(
        {"SESSION_STATE.md": text, "onehome.toml": f"[budget.session]\n{budget}"}, "oversize-state"
    )


def test_the_budget_may_be_used_to_its_end():
    assert oversize("- x\n" * 60) == []
    assert places(oversize("- x\n" * 61)) == ["SESSION_STATE.md:61"]


def test_a_blank_line_is_not_marked():
    assert places(oversize("- x\n" * 60 + "\n- y\n")) == ["SESSION_STATE.md:62"]
    assert places(oversize("- x\n" * 60 + "\n")) == ["SESSION_STATE.md:60"]


def test_no_split_is_advised_that_would_move_nothing():
    kept = "<!-- onehome: ignore[misplaced-item] -->\n## Architecture\n"
    (finding,) = oversize("## Current mission\n" + "- x\n" * 39 + kept + "- y\n" * 29)
    assert finding.message == (
        'The budget of 60 lines ends here; the file has 71. "Current mission" has 41 lines, '
        '"Architecture" has 30 lines. "Architecture" (line 42) could go next, to inbox/.'
    )
    assert list(finding.fixes()) == []


def test_the_message_says_what_would_free_the_most():
    (finding,) = oversize("## Now\n- x\n## Later\n" + "- x\n" * 19 + "## Done\n" + "- x\n" * 40)
    assert finding.message == (
        "The budget of 60 lines ends here; the file has 63. "
        "41 of 63 lines are history, 20 future work: a split moves them."
    )
    assert (finding.severity, finding.dimmed) == ("warning", None)
    assert [fix.action for fix in finding.fixes()] == [("split", {"path": str(ROOT / "SESSION_STATE.md")})]


@pytest.mark.parametrize(
    ("budget", "line"), [("characters = 8", 3), ("bytes = 10", 2), ("lines = 3\ncharacters = 3", 1)]
)
def test_the_first_limit_to_end_is_marked(budget, line):
    assert places(oversize("가나다\n" * 5, budget)) == [f"SESSION_STATE.md:{line}"]


def test_characters_are_counted_as_they_are_read():
    assert oversize(unicodedata.normalize("NFD", "가나다\r\n" * 2), "characters = 8") == []


def test_other_roles_have_a_budget_only_if_given_one():
    files = {"SESSION_STATE.md": "", "BACKLOG.md": "- x\n" * 99, "AGENTS.md": "- x\n" * 99}
    assert findings_of(files, "oversize-state") == []
    (finding,) = findings_of(files | {"onehome.toml": "budget.rules.lines = 9"}, "oversize-state")
    assert (places([finding]), list(finding.fixes())) == (["AGENTS.md:10"], [])


def test_a_cut_is_an_error_that_names_the_lost_headings():
    text = "## Now\n" + "- x\n" * 209 + "## Blockers\n- y\n## Next gate\n- z\n"
    (finding,) = oversize(text, 'loaded-by = "claude-code-memory"')
    assert (finding.severity, places([finding])) == ("error", ["SESSION_STATE.md:201"])
    assert 'never see "Blockers", "Next gate".' in finding.message
    assert finding.dimmed == (Position(200, 0), Position(213, 3))


def test_a_file_that_its_host_loads_whole_gets_only_the_warning():
    (finding,) = oversize("- x\n" * 200, 'loaded-by = "claude-code-memory"')
    assert (finding.severity, finding.dimmed) == ("warning", None)


@pytest.mark.parametrize(
    ("host", "text", "lost"),
    [
        ("claude-code-hook", "x" * 10_001, (2000, 10_001)),
        ("codex", "가" * 11_000, (10_922, 11_000)),
        ("openclaw", "x" * 30_000, (15_000, 25_000)),
        ("apx-routine-memory", "  " + "😀" * 800, (752, 802)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_host_cuts_in_its_own_way(host, text, lost):
    (finding,) = oversize(text, f'loaded-by = "{host}"')
    assert tuple(end.column for end in finding.dimmed) == lost


def test_every_host_is_dated_sourced_and_in_the_manual():
    for name, host in bundled("hosts")["hosts"].items():
        assert host["as-of"] and host["sources"]
        assert name in oversize_state.__doc__
