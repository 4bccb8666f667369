"""Which file gets which role, where its name alone does not settle that."""

import pytest

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.brief.summary import summarise
from lsp_server.handoff.homes.sets import destination_name
from tests.inline import ROOT, MemoryDisk, findings_of, workspace_of

NOTES = """\
# Notes
Last updated: 2026-08-19

- Current mission: Ship the export

## Next steps
- Ask Operations to deploy
"""
MANUAL = """\
# Handing over a call
An agent can pass a call on, and the next session starts where this one left off.

## Usage
Call `transfer()`.

## Next steps
- Read about queues
""" + "".join(f"\nOption {number} sets a timeout.\n" for number in range(40))
FORM = """\
# Session
- Current mission: [What you are working on]
- Next gate: [What must be approved]
## Done
- [First thing that was finished]
## Blockers
- [Anything in the way]
"""
LOG = "# Progress\n## 2026-08-01\n- Added the loader\n## 2026-08-02\n- Fixed the redirect\n"
RELEASES = "# Changelog\n## [Unreleased]\n## 1.2.0 - 2026-08-01\n- A loader\n## 1.1.0 - 2026-07-01\n- Logs\n"


def roles(files):
    workspace = workspace_of(files)
    return {workspace.name_of(file.path): role for file, role, _ in workspace.members()}


def destination(files, role):
    return destination_name(workspace_of(files).sets[0].destinations[Role(role)], ROOT)


@pytest.mark.parametrize(
    "name",
    [
        "SESSION_HANDOFF.md",
        "docs/HANDOFF.ko.md",
        "docs/next-session-prompt.md",
        "CONTINUITY.md",
        "SESSION.md",
        "PROJECT_STATE.md",
        "引き継ぎ.md",
        "docs/交接文档.md",
        "docs/개발_인수인계_노트.md",
        ".claude/HANDOFF_v0.4.0.md",
        "docs/plans/nextSessionHandoff_2026-04-24.md",
        ".ai/handoff/STATUS.md",
    ],
)
def test_a_session_file_is_found_by_the_words_of_its_name(name):
    assert roles({name: NOTES}) == {name: "session"}


@pytest.mark.parametrize(
    "name",
    [
        "docs/api/status.md",
        "docs/features/handoff.md",
        "docs/session-state.md",
        "SESSION.md",
        "docs/agents.md",
    ],
)
def test_a_page_of_a_manual_is_left_alone(name):
    assert roles({name: MANUAL}) == {}
    assert findings_of({name: MANUAL}, opened=[name]) == []


def test_a_page_is_left_alone_beside_a_real_session_file_and_a_passing_mention():
    files = {
        "HANDOFF.md": NOTES,
        "AGENTS.md": "Transfers are described in docs/features/handoff.md.\n",
        "docs/api/status.md": MANUAL,
        "docs/features/handoff.md": MANUAL,
    }
    assert roles(files) == {"HANDOFF.md": "session", "AGENTS.md": "rules"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".claude/commands/handoff.md", NOTES),
        (".claude/agents/handoff.md", NOTES),
        ("templates/SESSION_STATE.md", NOTES),
        ("HANDOFF_TEMPLATE.md", NOTES),
        ("SESSION.md", FORM),
        ("prompts/handoff.md", f"---\nallowed-tools: Bash\n---\n{NOTES}"),
    ],
)
def test_commands_and_templates_are_left_alone(name, text):
    assert roles({name: text}) == {}


def test_of_dated_hand_offs_only_the_latest_counts_and_only_for_want_of_another():
    dated = {f"docs/handoffs/2026-08-{day}.md": NOTES for day in ("02", "19", "11")}
    assert roles(dated) == {"docs/handoffs/2026-08-19.md": "session"}
    assert destination(dated, "backlog") == "BACKLOG.md"
    assert roles(dated | {"HANDOFF.md": NOTES}) == {"HANDOFF.md": "session"}


def test_content_is_read_only_when_the_name_leaves_doubt(monkeypatch):
    asked = set()
    monkeypatch.setattr(MemoryDisk, "read", lambda disk, path: asked.add(path) or disk.files.get(path))
    names = ["HANDOFF.md", "BACKLOG.md", "runs/a.md", "docs/x/handoff-api.md", "docs/x/status.md"]
    workspace_of(dict.fromkeys(names, NOTES))
    assert {path for path in asked if path.suffix == ".md"} == {ROOT / "docs/x/status.md"}


@pytest.mark.parametrize(
    "sentence",
    [
        "Read `.claude/SESSION_STATE.md` first.",
        "@.claude/SESSION_STATE.md",
        "The [session state](.claude/SESSION_STATE.md) says where we are.",
        "세션 시작 시 .claude/SESSION_STATE.md를 먼저 읽는다.",
        "HANDOFF.md is obsolete; keep SESSION_STATE.md up to date.",
    ],
)
def test_the_session_file_that_the_rules_name_leads_and_the_brief_names_the_other(sentence):
    old = NOTES.replace("Ship the export", "Write the parser")
    workspace = workspace_of({"CLAUDE.md": sentence, "HANDOFF.md": old, ".claude/SESSION_STATE.md": NOTES})
    brief = summarise(workspace, ROOT, None)
    assert brief.mission == "Ship the export"
    assert any("HANDOFF.md" in warning for warning in brief.warnings)


@pytest.mark.parametrize("older", ["SESSION_STATE.md", "memory-bank/activeContext.md"])
def test_otherwise_the_one_written_last_leads(older):
    old = NOTES.replace("Ship the export", "Write the parser").replace("08-19", "03-02")
    brief = summarise(workspace_of({older: old, "docs/HANDOFF.md": NOTES}), ROOT, None)
    assert brief.mission == "Ship the export"
    assert any(older in warning for warning in brief.warnings)


def test_a_rules_file_can_name_a_session_file_of_any_name():
    files = {
        "AGENTS.md": "# Rules\nRead notes/BATON.md first: it has the current state.\n",
        "notes/BATON.md": NOTES,
    }
    (homes,) = workspace_of(files).sets
    assert homes.session == ROOT / "notes/BATON.md"
    assert homes.reasons[homes.session] == "AGENTS.md says so on line 2"


@pytest.mark.parametrize(
    ("rules", "files", "role", "expected"),
    [
        ("History goes in `CHANGELOG_AI.md`.", {"CHANGELOG_AI.md": ""}, "runs", "CHANGELOG_AI.md"),
        ("History goes in `CHANGELOG_AI.md`.", {}, "runs", "CHANGELOG_AI.md"),
        ("| docs/PAST.md | Session history |", {"docs/PAST.md": "", "runs/a.md": ""}, "runs", "docs/PAST.md"),
        ("Write a session log to `docs/sessions/`.", {"docs/sessions/a.md": ""}, "runs", "docs/sessions/"),
        ("작업 이력은 docs/기록.md에 남긴다.", {"docs/기록.md": ""}, "runs", "docs/기록.md"),
        ("The backlog is in docs/PLAN.md.", {"docs/PLAN.md": "", "TODO.md": ""}, "backlog", "docs/PLAN.md"),
        ("", {"PROGRESS.md": LOG}, "runs", "PROGRESS.md"),
        ("", {"CHANGELOG.md": RELEASES}, "runs", "runs/"),
        ("", {"HISTORY.md": RELEASES}, "runs", "runs/"),
        ("History goes in CHANGELOG.md.", {"CHANGELOG.md": RELEASES}, "runs", "runs/"),
        ("For the history of the design, see DESIGN.md.", {"DESIGN.md": ""}, "runs", "runs/"),
        ("Do not use OLD_LOG.md for the session log.", {"OLD_LOG.md": ""}, "runs", "runs/"),
        ("History goes in ../../elsewhere/LOG.md.", {}, "runs", "runs/"),
    ],
)
def test_the_projects_own_homes_come_before_new_ones(rules, files, role, expected):
    assert destination({"HANDOFF.md": NOTES, "CLAUDE.md": rules, **files}, role) == expected


def test_what_the_rules_import_can_name_a_home_too():
    files = {"CLAUDE.md": "@docs/ways.md", "docs/ways.md": "The work log is PAST.md.", "PAST.md": ""}
    assert destination({"HANDOFF.md": NOTES, **files}, "runs") == "PAST.md"


def test_the_configuration_outranks_the_rules_file():
    files = {"CLAUDE.md": "History goes in LOG.md.", "LOG.md": "", "onehome.toml": 'files.runs = "past/"'}
    assert destination({"HANDOFF.md": NOTES, **files}, "runs") == "past/"


def test_rules_go_to_agents_md_if_claude_md_passes_them_on():
    files = {".claude/SESSION_STATE.md": NOTES, "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": ""}
    assert destination(files, "rules") == "AGENTS.md"
