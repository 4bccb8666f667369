import unicodedata

import pytest

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.homes.sets import destination_name
from tests.inline import ROOT, workspace_of


def workspace(names, config=None, **options):
    return workspace_of(
        dict.fromkeys(names.split(), "") | ({"onehome.toml": config} if config else {}), **options
    )


def sets(names, config=None, **options):
    found = workspace(names, config, **options)
    return [
        " ".join([found.name_of(first), *sorted(map(found.name_of, rest))])
        for first, *rest in (homes.members for homes in found.sets)
    ]


def destination(names, role, config=None):
    return destination_name(workspace(names, config).sets[0].destinations[Role(role)], ROOT)


@pytest.mark.parametrize(
    "name",
    [
        "session-state.MD",
        "docs/SessionState.md",
        ".ai/Hand_Off.md",
        ".planning/STATE.md",
        unicodedata.normalize("NFD", "인수인계.md"),
    ],
)
def test_names_match_however_they_are_spelt(name):
    assert sets(name) == [name]


def test_other_markdown_is_left_alone():
    assert sets("README.md STATE.md TODO.md runs/a.md progress.md") == []
    assert sets("HANDOFF.md README.md src/progress.md runs/log.txt runs/README.md") == ["HANDOFF.md"]


def test_default_names_stand_without_a_session_file():
    assert sets("BACKLOG.md docs/STATUS.md TODO.md") == ["BACKLOG.md docs/STATUS.md"]


def test_progress_counts_beside_active_context():
    assert sets("bank/activeContext.md bank/progress.md") == ["bank/activeContext.md bank/progress.md"]


def test_each_file_joins_the_nearest_set_or_is_shared():
    assert sets("a/HANDOFF.md a/docs/TODO.md b/HANDOFF.md b/runs/1.md BACKLOG.md") == [
        "a/HANDOFF.md BACKLOG.md a/docs/TODO.md",
        "b/HANDOFF.md BACKLOG.md b/runs/1.md",
    ]


def test_the_name_listed_first_leads():
    assert sets("HANDOFF.md SESSION_STATE.md") == ["SESSION_STATE.md HANDOFF.md"]


def test_archives_and_exclusions_are_skipped_unless_opened():
    names = "archive/HANDOFF.md vendor/HANDOFF.md"
    assert sets(names, 'exclude = ["vendor/"]') == []
    assert sets(names, 'exclude = ["vendor/"]', opened=["archive/HANDOFF.md"]) == ["archive/HANDOFF.md"]


def test_configured_files_replace_the_defaults_of_their_role():
    config = 'files = { session = ["archive/NOW.md"], backlog = ["plans/*.md"], runs = ["log"] }'
    assert sets("archive/NOW.md HANDOFF.md plans/a.md TODO.md log/x/1.md STATUS.md", config) == [
        "archive/NOW.md STATUS.md log/x/1.md plans/a.md"
    ]


@pytest.mark.parametrize(
    ("names", "role", "config", "expected"),
    [
        ("docs/HANDOFF.md", "backlog", None, "docs/BACKLOG.md"),
        ("docs/HANDOFF.md TODO.md", "backlog", None, "TODO.md"),
        ("HANDOFF.md TODO.md BACKLOG.md", "backlog", None, "BACKLOG.md"),
        ("HANDOFF.md packages/ui/TODO.md", "backlog", None, "BACKLOG.md"),
        (".claude/SESSION_STATE.md", "rules", None, "CLAUDE.md"),
        (".claude/SESSION_STATE.md AGENTS.md CLAUDE.md", "rules", None, "CLAUDE.md"),
        (".claude/SESSION_STATE.md .claude/AGENTS.md CLAUDE.md", "rules", None, "CLAUDE.md"),
        (".claude/SESSION_STATE.md CLAUDE.md", "rules", 'files.session = ".claude/*.md"', "CLAUDE.md"),
        ("HANDOFF.md .claude/CLAUDE.md", "rules", None, ".claude/CLAUDE.md"),
        ("docs/HANDOFF.md docs/AGENTS.md", "rules", None, "AGENTS.md"),
        ("app/HANDOFF.md AGENTS.md", "rules", None, "AGENTS.md"),
        ("HANDOFF.md MEMORY.md", "rules", None, "AGENTS.md"),
        ("HANDOFF.md DECISIONS.md", "inbox", None, "DECISIONS.md"),
        ("HANDOFF.md DECISIONS.md PITFALLS.md", "inbox", None, "PITFALLS.md"),
        ("HANDOFF.md docs/TASKS.md", "backlog", None, "docs/TASKS.md"),
        ("HANDOFF.md src/TASKS.md", "backlog", None, "BACKLOG.md"),
        ("HANDOFF.md PROGRESS.md", "status", None, "PROGRESS.md"),
        ("HANDOFF.md tasks/lessons.md", "inbox", None, "tasks/lessons.md"),
        ("CLAUDE.md TODO.md", "backlog", None, "TODO.md"),
        ("HANDOFF.md src/CLAUDE.md", "rules", None, "AGENTS.md"),
        (".claude/HANDOFF.md CLAUDE.md", "rules", None, "CLAUDE.md"),
        ("HANDOFF.md", "runs", None, "runs/"),
        ("HANDOFF.md docs/JOURNAL.md", "runs", None, "docs/JOURNAL.md"),
        ("HANDOFF.md akm/inbox/a.md", "inbox", None, "akm/inbox/"),
        ("BACKLOG.md", "session", None, "SESSION_STATE.md"),
        ("HANDOFF.md b.md", "backlog", 'files.backlog = ["new.md", "b.md"]', "new.md"),
        ("HANDOFF.md", "runs", 'files.runs = ["log/*.md"]', "log/"),
    ],
)
def test_destinations(names, role, config, expected):
    assert destination(names, role, config) == expected


def test_the_list_of_one_task_is_no_home_of_another():
    files = {f"docs/work/T-{number}/TODO.md": "- [ ] Open the pull request\n" for number in range(4)}
    workspace = workspace_of(
        files | {"docs/work/T-0/HANDOFF.md": "- Current mission: Ship it\n- Next gate: Review\n"}
    )
    (homes,) = workspace.sets
    assert {path.parent.name for path in homes.members} == {"T-0"}
