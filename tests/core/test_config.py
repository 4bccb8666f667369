import pytest

from lsp_server.core.settings import Budget
from lsp_server.core.text import apply_edits
from lsp_server.core.vocabulary import Code, Role, Severity
from tests.inline import ROOT, findings_of, places, workspace_of


def settings_of(text, name="onehome.toml"):
    return workspace_of({name: text}).settings_for(ROOT / "SESSION_STATE.md")


def test_every_key_is_read():
    settings = settings_of("""
        exclude = ["vendor/"]
        files = { backlog = "docs/TODO.md" }
        budget.session.lines = 40
        budget.backlog.bytes = 100
        rules = { missing-field = "warning", stale-fact = "off" }
        cues.runs = ["landed"]
    """)
    assert settings.problems == ()
    assert settings.exclude == ("vendor/",)
    assert settings.files == {Role.BACKLOG: ("docs/TODO.md",)}
    assert settings.role_budgets == {Role.SESSION: Budget(40), Role.BACKLOG: Budget(bytes=100)}
    assert settings.severities == {Code.MISSING_FIELD: Severity.WARNING, Code.STALE_FACT: None}
    assert settings.cues == ((Role.RUNS, "landed"),)


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ('[rules]\n\nmisplaced-items = "off"', 3, "Did you mean `misplaced-item`?"),
        ('[rules]\nstale-fact = "loud"', 2, "'error', 'warning', 'info', 'hint' or 'off'"),
        ('[budget.session]\nlines = "60"', 2, "valid integer"),
        ("[budget.session]\nlines = 0", 2, "greater than 0"),
        ('[budget.session]\nloaded-by = "nobody"', 2, "must be one of"),
        ("\n[budget.sesion]\nlines = 5", 2, "Did you mean `session`?"),
        ("[budget]\nlines = 10", 2, "It belongs under [budget.session]."),
        ('backlog = ["PLAN.md"]', 1, "It belongs under [files]."),
        ('stale-fact = "off"', 1, "It belongs under [rules]."),
        ('[files]\nexclude = ["old/"]', 2, "It belongs at the top"),
        ("budget = 3", 1, "should be a table"),
        ("[files]\nsession = [1, 2]", 2, "valid string"),
        ('[files]\nsession = [""]', 2, "empty"),
        ('exclude = ["!"]', 1, "not a pattern"),
        ("[files]\nsession = [\n[rules", 3, "not TOML"),
    ],
)
def test_a_fault_is_named_at_its_line(text, line, says):
    found = findings_of({"onehome.toml": text, "SESSION_STATE.md": "# Now\n"}, Code.INVALID_CONFIG)
    assert places(found) == [f"onehome.toml:{line}"]
    assert says in found[0].message


def test_the_rest_counts_beside_a_bad_key():
    settings = settings_of("[budget.session]\nlines = 5\ncharcters = 1")
    assert settings.role_budgets[Role.SESSION] == Budget(5)


def test_pyproject_counts_only_with_our_table():
    assert settings_of('[project]\nname = "onehome"\nbroken = [', "pyproject.toml").path is None
    ours = settings_of("[tool.onehome.budget.session]\r\nlines = 7\r\n", "pyproject.toml")
    assert ours.role_budgets[Role.SESSION].lines == 7


def test_the_nearest_configuration_wins():
    workspace = workspace_of(
        {"onehome.toml": "budget.session.lines = 1", "app/.onehome.toml": "budget.session.lines = 2"}
    )
    assert workspace.settings_for(ROOT / "app/docs/X.md").role_budgets[Role.SESSION].lines == 2
    assert workspace.settings_for(ROOT / "lib/X.md").role_budgets[Role.SESSION].lines == 1


FILES = dict.fromkeys(["notes/STATE.md", "docs/HANDOFF.md", "docs/TOOL.md", "logs/1.md"], "# Now\n")


@pytest.mark.parametrize(
    ("role", "given", "meant"),
    [
        ("session", "notes/STATES.md", "notes/STATE.md"),
        ("session", "note/state.md", "notes/STATE.md"),
        ("session", "notes/STATE", "notes/STATE.md"),
        ("session", "HANDOFF.md", "docs/HANDOFF.md"),
        ("runs", "log/", "logs/"),
        ("runs", "log/*.md", "logs/*.md"),
    ],
)
def test_a_path_that_nearly_matches_is_reported_and_mended(role, given, meant):
    text = '[files]\n{} = [\n  "{}",\n]\n'
    [found] = findings_of({**FILES, "onehome.toml": text.format(role, given)}, Code.INVALID_CONFIG)
    assert places([found]) == ["onehome.toml:3"]
    assert f"Did you mean `{meant}`?" in found.message
    [fix] = found.fixes()
    assert apply_edits(text.format(role, given), fix.action) == text.format(role, meant)


@pytest.mark.parametrize(
    "entry",
    ['backlog = "docs/TODO.md"', 'runs = "history/"', 'session = ["notes/STATE.md", "notes/STATE2.md"]'],
)
def test_a_home_that_is_yet_to_be_made_is_no_fault(entry):
    assert findings_of({**FILES, "onehome.toml": f"[files]\n{entry}\n"}, Code.INVALID_CONFIG) == []
