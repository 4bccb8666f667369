"""The files that every run loads: AGENTS.md, CLAUDE.md, an agent's MEMORY.md."""

import json

import pytest

from lsp_server.core.text import apply_edits
from tests.inline import findings_of, places, write_files

CERTAIN_MEMORY = ".claude/agent-memory/reviewer/MEMORY.md"


def prose(size, title="Style"):
    """About this many characters of ordinary rules, with a heading every thousand."""
    line = "Name each function after what it returns, in full\n"
    return "".join(f"## {title} {part}\n{line * 20}"[:999] + "\n" for part in range(size // 1000))


def index(lines):
    return "- [Build](build.md) how to build\n" + "".join(f"- Note {number}\n" for number in range(lines - 1))


def seen(files, code=None):
    findings = findings_of(files, code)
    return [
        (place.partition(":")[0], each.severity)
        for place, each in zip(places(findings), findings, strict=True)
    ]


def test_an_ordinary_rules_file_gets_no_finding():
    text = (
        prose(20_000)
        + "## Before a release\n- [ ] Run the tests\n- [x] Tag it\n## TODO\n- Describe the cache\n"
    )
    assert findings_of({"AGENTS.md": text, "CLAUDE.md": "@AGENTS.md\n", "TODO.md": "- [x] Done\n"}) == []


def test_a_rules_file_alone_cannot_fail_a_run():
    assert seen({"CLAUDE.md": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n"}) == [("CLAUDE.md", "info")]


def test_a_lone_agents_md_is_measured_against_a_limit_that_is_only_likely():
    (finding,) = findings_of({"AGENTS.md": prose(57_000)})
    assert (finding.code, finding.severity, finding.dimmed) == ("oversize-state", "info", None)
    assert '32,768 bytes. Under that limit, the agent will never see "Style 33"' in finding.message


def test_claude_md_is_summed_with_its_imports():
    files = {
        "CLAUDE.md": "See @docs/a.md\n",
        "docs/a.md": prose(25_000) + "@b.md\n",
        "docs/b.md": prose(25_000) + "@a.md",
    }
    (finding,) = findings_of(files)
    assert finding.severity == "info"
    assert finding.message.startswith("With the 2 files that it imports, this file has 50,0")
    assert findings_of(files | {"CLAUDE.md": "Write `@docs/a.md` to import it, or mail me@docs/a.md\n"}) == []


def test_codex_shares_its_limit_along_the_path():
    files = {"AGENTS.md": prose(20_000), "api/AGENTS.md": prose(18_000, "Api"), "web/AGENTS.md": prose(9000)}
    assert seen(files) == [("api/AGENTS.md", "info")]
    (finding,) = findings_of(files | {"onehome.toml": 'budget.rules.loaded-by = "codex"'})
    assert finding.severity == "error"
    assert 'counted together with AGENTS.md. The agent will never see "Api 13"' in finding.message


def test_one_note_is_enough_where_a_guess_has_cut_the_root_file():
    assert seen({"AGENTS.md": prose(40_000), "api/AGENTS.md": prose(2000)}) == [("AGENTS.md", "info")]


@pytest.mark.parametrize(
    "config",
    [
        "\n".join(
            f'budget.{role}.loaded-by = "claude-code-hook"' for role in ("session", "backlog", "status")
        ),
        'files.session = "*.md"\nbudget.session = { lines = 999, loaded-by = "claude-code-hook" }',
    ],
)
def test_the_files_that_one_hook_prints_are_summed(config):
    names = ("BACKLOG.md", "SESSION_STATE.md", "STATUS.md")
    files = dict.fromkeys(names, "x" * 4000) | {"onehome.toml": config}
    assert seen(files, "oversize-state") == [(name, "error") for name in names]
    assert seen(files | {"STATUS.md": "x" * 1000}, "oversize-state") == []


def test_claudes_memory_is_cut_after_200_lines_without_front_matter_and_comments():
    top = "---\nname: memory\n---\n<!--\nKept by the agent\n-->\n"
    topic = {CERTAIN_MEMORY.replace("MEMORY", "build"): ""}
    assert findings_of({CERTAIN_MEMORY: top + index(200), **topic}) == []
    (finding,) = findings_of({CERTAIN_MEMORY: top + index(230), **topic})
    assert finding.severity == "error"
    assert "never see the text of lines 207 to 236" in finding.message


def test_an_index_is_compared_with_its_topic_files():
    text = index(229) + "- [Gone](gone.md)\n"
    files = {"MEMORY.md": text, "build.md": "", "my tests.md": "", "README.md": ""}
    unlisted, cut, dead = findings_of(files)
    assert {each.severity for each in (unlisted, cut, dead)} == {"info"}
    assert (cut.code, cut.span.start.line) == ("oversize-state", 200)
    assert dead.message.startswith("gone.md does not exist")
    assert unlisted.message.startswith("The index does not list my tests.md,")
    (fix,) = unlisted.fixes()
    assert len(findings_of(files | {"MEMORY.md": apply_edits(text, fix.action)})) == 2


def test_other_files_named_memory_are_left_alone():
    assert findings_of({"docs/MEMORY.md": index(300), "memory.md": index(300)}) == []
    assert findings_of({"MEMORY.md": "We use SQLite.\n", "contributing.md": ""}) == []


@pytest.mark.parametrize(
    ("config", "folder", "severity"),
    [("", "", "info"), ("", ".openclaw/workspace/", "error"), ('layout = "openclaw"', "", "error")],
)
def test_openclaws_user_file_has_a_limit_of_its_own(config, folder, severity):
    files = {f"{folder}SOUL.md": prose(5400), f"{folder}USER.md": prose(5400), "onehome.toml": config}
    (finding,) = findings_of(files)
    assert (finding.path.name, finding.severity) == ("USER.md", severity)
    assert "4,000 UTF-16 units" in finding.message


def test_openclaws_files_share_a_total_and_the_last_loses():
    files = dict.fromkeys(["AGENTS.md", "SOUL.md", "IDENTITY.md", "MEMORY.md"], prose(18_000))
    (finding,) = findings_of(files)
    assert finding.path.name == "MEMORY.md"
    assert "60,000 UTF-16 units, counted together with AGENTS.md, SOUL.md and IDENTITY.md" in finding.message


def test_a_single_file_can_have_a_budget():
    config = (
        'budget.rules.lines = 5\nbudget.files."api/AGENTS.md".lines = 50\nbudget.files."CLAUDE.md".bytes = 9'
    )
    files = {
        "AGENTS.md": "a\n" * 6,
        "api/AGENTS.md": "a\n" * 6,
        "CLAUDE.md": "a" * 10,
        "onehome.toml": config,
    }
    assert seen(files) == [("AGENTS.md", "warning"), ("CLAUDE.md", "warning")]


def test_a_files_budget_in_the_wrong_table_is_pointed_to_the_right_one():
    (finding,) = findings_of({"onehome.toml": '\n[budget."USER.md"]\nlines = 5\n'})
    assert '[budget.files."USER.md"]' in finding.message
    assert finding.span.start.line == 1


@pytest.mark.parametrize(
    ("lines", "expected"),
    [(150, None), (190, "is at 190 lines. Above 200"), (203, "lines 201 to 203 are not loaded")],
)
def test_the_hook_speaks_shortly_before_the_limit_and_beyond_it(tmp_path, onehome, lines, expected):
    name = ".claude/projects/shop/memory/MEMORY.md"
    write_files(tmp_path, {name: index(lines), "shop/README.md": ""})
    event = {
        "hook_event_name": "PostToolUse",
        "cwd": str(tmp_path / "shop"),
        "tool_name": "Edit",
        "tool_input": {"file_path": str(tmp_path / name)},
    }
    answer = onehome("hook", input=json.dumps(event)).stdout
    assert expected in answer if expected else not answer


DIARY = "## Done\n" + "".join(f"- [x] Fixed export number {number}\n" for number in range(300))
TASKS = "## TODO\n" + "".join(f"- [ ] Add report number {number}\n" for number in range(30))


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md", "MEMORY.md"])
def test_a_diary_and_a_list_that_have_grown_are_each_one_note(name):
    findings = findings_of({name: f"# Rules\n{prose(1000)}{DIARY}{TASKS}"}, "misplaced-item")
    assert [(each.home, each.severity) for each in findings] == [("runs", "info"), ("backlog", "info")]
    assert findings[0].message.startswith("Every run loads 300 lines of history")


def test_a_split_takes_them_out_and_leaves_the_rules(tmp_path, onehome):
    write_files(tmp_path, {"CLAUDE.md": f"# Rules\n{prose(1000)}{DIARY}{TASKS}", "TODO.md": "# To do\n"})
    assert onehome("check").returncode == 0
    assert onehome("split", "CLAUDE.md", "--apply").returncode == 0
    left = (tmp_path / "CLAUDE.md").read_text()
    assert prose(1000) in left and "number" not in left
    assert "report number 29" in (tmp_path / "TODO.md").read_text()
    assert onehome("check").stdout == "No findings.\n"


def test_code_under_a_heading_that_sounds_like_a_list_is_no_growth():
    assert (
        findings_of({"AGENTS.md": "# Rules\n## Deferred\n```js\n" + "await later();\n" * 40 + "```\n"}) == []
    )
