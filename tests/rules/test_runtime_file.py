from unicodedata import normalize

import pytest

from tests.apc.samples import MEMORY, STORAGE, after_fix, project, routine, stored, titles
from tests.inline import findings_of, places

RUNTIME = [
    "agents/a/sessions/1.md",
    "agents/a/conversations/1.md",
    "messages/2026-07-24.jsonl",
    "routines/r_1/memory.md",
    "config.json",
    "memory.local.md",
    "config.local.json",
    "sessions/1.md",
    "conversations/1.md",
    "chats/1",
    "cache/a/b",
    "tmp/1",
    "private/1",
    "secrets/1",
    "plans/scratch/1.md",
    "agents/a/auto-memory.md",
    "threads/1",
    "transcripts/1",
    "runs/1.md",
    "plans/a.local.md",
    "memory.db",
    "project.db-wal",
    "a.sqlite3",
    "memory-index.jsonl",
    "memory-cursor.json",
    "a.pem",
    "credentials.json",
    ".env",
    ".env.local",
    "prod.env",
    "a.local.json",
    "a.secret.json",
    "integrations.json",
    "deliveries.jsonl",
    "tasks/1",
    "commitments/1",
    "milestones/1",
    "artifacts/1",
    "code-sessions/1",
    "company/1",
]
LEGITIMATE = [
    ".gitignore",
    "agents/a.md",
    "agents/sessions.md",
    "agents/.removed.json",
    "agents/.archived/memory.md",
    "skills/a.md",
    "skills/a/cache/x.json",
    "skills/a/data.db",
    "skills/a/tokens.json",
    "mcps.json",
    "rules/a.md",
    "plans/a.md",
    "memory.md",
    "commands/a.md",
    "organization.json",
    "notes/2026-07-24.md",
    "migrate.md",
    "routines/run.sh",
    "routines/a/prompt.md",
    "unknown/thing.txt",
    "sessions/.gitkeep",
    ".env.example",
]


def found(names, settings=None, files=None, **options):
    texts = project(files={f".apc/{name}": "x\n" for name in names} | (files or {}), **settings or {})
    return findings_of(texts, "runtime-file", **options)


@pytest.mark.parametrize("name", RUNTIME)
def test_runtime_state_is_a_warning_and_an_error_when_tracked(name):
    assert [each.severity for each in found([name])] == ["warning"]
    assert [each.severity for each in found([name], tracked=[f".apc/{name}"])] == ["error"]


def test_legitimate_and_unknown_paths_are_silent():
    assert found(LEGITIMATE, tracked=[f".apc/{name}" for name in LEGITIMATE]) == []


def test_a_folder_is_one_finding_on_the_file_that_is_open():
    [finding] = found(["sessions/a.md", "sessions/deep/b.md"], opened=[".apc/sessions/deep/b.md"])
    assert places([finding]) == [".apc/sessions/deep/b.md:1"]
    assert finding.message.startswith(".apc/sessions/ holds records of past runs (2 files)")


@pytest.mark.parametrize(
    ("name", "when_tracked"), [("agents/a/memory.md", "info"), ("mcps.local.json", "error")]
)
def test_a_dispute_is_named(name, when_tracked):
    [finding] = found([name])
    assert (finding.severity, "The APC spec" in finding.message) == ("info", True)
    assert found([name], tracked=[f".apc/{name}"])[0].severity == when_tracked


def test_the_fix_moves_the_whole_folder():
    texts = project(files={".apc/agents/a/sessions/1.md": "one", ".apc/agents/a/sessions/2.md": "two"})
    [finding] = findings_of(texts, "runtime-file")
    assert after_fix(texts, finding, "Move to APX storage") == project(
        files={f"{STORAGE}/agents/a/sessions/1.md": "one", f"{STORAGE}/agents/a/sessions/2.md": "two"}
    )


def test_what_apx_has_no_place_for_is_ignored_and_then_only_a_hint():
    texts = project(files={".apc/cache/x": "", ".apc/.gitignore": "tmp/\r\n*.db"})
    after = after_fix(texts, findings_of(texts, "runtime-file")[0])
    assert after[".apc/.gitignore"] == "tmp/\r\n*.db\r\n/cache/\r\n"
    [finding] = findings_of(after, "runtime-file")
    assert (finding.severity, titles(finding)) == ("hint", [])


def test_ignoring_does_not_settle_what_apx_should_be_reading():
    [finding] = found(["messages/2026-07-24.jsonl"], files={".gitignore": "messages/\n"})
    assert (finding.severity, titles(finding)) == ("warning", ["Move to APX storage"])


@pytest.mark.parametrize(
    ("settings", "words"), [({"apx_id": None}, "no `apx_id`"), ({"apx": "declined"}, "declined")]
)
def test_without_storage_it_explains_and_offers_only_to_ignore(settings, words):
    [finding] = found(["agents/a/sessions/1.md"], settings)
    assert words in finding.message
    assert titles(finding) == ["Add agents/a/sessions/ to .apc/.gitignore"]


def test_a_memory_moves_once_its_routine_is_installed():
    texts = project(routine(id="r_aaaaaa"), files={".apc/routines/r_aaaaaa/memory.md": "- Note.\n"})
    for title in ("Install", "Move to APX storage"):
        texts = after_fix(texts, findings_of(texts, "runtime-file")[0], title)
    assert texts[f"{STORAGE}/routines/r_aaaaaa/memory.md"] == "- Note.\n"


@pytest.mark.parametrize("line", ["!", "broken\\"])
def test_a_line_that_is_no_pattern_leaves_the_rest_of_a_gitignore_in_force(line):
    [finding] = found(["cache/x"], files={".apc/.gitignore": f"{line}\ncache/\n"})
    assert finding.severity == "hint"


@pytest.mark.parametrize(("in_pattern", "in_name"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_pattern_matches_a_name_in_either_normal_form(in_pattern, in_name):
    pattern, name = normalize(in_pattern, "주문.db"), normalize(in_name, "주문.db")
    assert found([name], files={".gitignore": f"{pattern}\n"})[0].severity == "hint"


def test_a_teammates_memory_is_known_by_the_name_in_its_title():
    theirs = "# Routine memory — standup\n\n## 2026-07-02\n- Theirs.\n"
    ours = "# Routine memory — standup\n\n## 2026-07-01\n- Ours.\n"
    texts = project(routine(), stored(), {".apc/routines/r_other/memory.md": theirs, MEMORY: ours})
    [finding] = findings_of(texts)
    assert after_fix(texts, finding) == project(
        routine(), stored(), {MEMORY: f"{ours}\n## 2026-07-02\n- Theirs.\n"}
    )


def test_without_apx_a_memory_can_only_be_ignored():
    texts = project(routine(), files={".apc/routines/standup/memory.md": "- A note.\n"}, has_apx=False)
    [finding] = findings_of(texts)
    assert "APX is not on this machine" in finding.message
    assert titles(finding) == ["Add routines/standup/memory.md to .apc/.gitignore"]
    assert [each.severity for each in findings_of(after_fix(texts, finding))] == ["hint"]
