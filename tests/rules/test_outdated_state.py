import json
import unicodedata
from dataclasses import replace

import pytest

from lsp_server.core.file import File
from lsp_server.core.history import MOST_COMMITS
from lsp_server.core.text import apply_edits
from lsp_server.core.vocabulary import Code, Severity
from lsp_server.disk import git
from lsp_server.disk.loading import load_workspace
from lsp_server.handoff.brief.forms import as_json, as_text
from lsp_server.operations.brief import brief
from lsp_server.operations.history import commits_since, dated_files, fate_of, with_history
from lsp_server.rules.check import check
from tests.repositories import Repository, needs_git

pytestmark = needs_git

STATE = "SESSION_STATE.md"
MISSION = "# Session\n\n- Current mission: Ship the export\n"
CODE = "".join(f"line {number}\n" for number in range(20))


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "project")


def loaded(folder):
    workspace = load_workspace(folder)
    return with_history(workspace, dated_files(workspace))


def found_in(folder, **unsaved):
    workspace = loaded(folder)
    buffers = {folder / f"{name}.md": File(folder / f"{name}.md", text) for name, text in unsaved.items()}
    report = check(replace(workspace, disk=workspace.disk.with_buffers(buffers)), [Code.OUTDATED_STATE])
    assert not report.failures
    return report.findings


def messages(repository, **unsaved):
    return [finding.message for finding in found_in(repository.folder, **unsaved)]


def fixed(finding):
    return apply_edits(finding.path.read_bytes().decode(), next(iter(finding.fixes())).action)


def age(folder):
    return str(brief(folder).age)


def package(version="1.0.0", **scripts):
    return json.dumps({"name": "shop", "version": version, "scripts": scripts}, indent=2)


def test_ten_commits_of_work_make_a_state_old(repository):
    repository.commit({STATE: MISSION})
    repository.work(9)
    repository.commit({"BACKLOG.md": "- [ ] B-1 Import\n", "runs/2020-08-01.md": "- Done\n"})
    assert messages(repository) == []
    last = repository.commit({"a.py": ""}, "Add the importer")
    [found] = found_in(repository.folder)
    assert (found.severity, found.span.start.line) == (Severity.INFO, 0)
    assert "written 10 commits ago" in found.message
    assert f'{last} (2020-08-01, "Add the importer")' in found.message
    assert [fix.title for fix in found.fixes()] == ["Show those commits"]
    since = commits_since(repository.folder)
    listing = since.as_text().split("\n")
    assert since.as_json()["commits"][0]["subject"] == "Add the importer"
    assert (len(listing), listing[1]) == (11, f"{last} 2020-08-01 Add the importer")


def test_a_release_makes_a_state_old_but_another_tag_does_not(repository):
    repository.commit({STATE: MISSION})
    repository.git("tag", "v0.9.0")
    repository.work(2)
    repository.git("tag", "before-refactor")
    assert messages(repository) == []
    repository.git("tag", "--annotate", "v1.0.0", "--message", "One")
    assert "written 2 commits and 1 release ago" in messages(repository)[0]


def test_deleting_a_line_is_a_change_but_renaming_the_file_is_not(repository):
    repository.commit({"HANDOFF.md": MISSION + "- Gone soon\n"})
    repository.work(2)
    repository.commit({"HANDOFF.md": MISSION})
    repository.work(1)
    assert age(repository.folder) == "written 1 commit ago"
    repository.commit({"HANDOFF.md": None, STATE: MISSION})
    assert age(repository.folder) == "written 1 commit ago"


@pytest.mark.parametrize("is_ignored", [False, True])
def test_a_file_that_is_not_committed_is_as_old_as_its_last_edit(repository, is_ignored):
    repository.commit({".gitignore": STATE} if is_ignored else {STATE: MISSION})
    repository.work(2)
    repository.save(STATE, MISSION + "- Next gate: Review\n")
    for number in range(3):
        repository.save("a.py", str(number))
        repository.git("add", "a.py")
        repository.git("commit", "--message", "Work")
    assert age(repository.folder) == "written 3 commits ago"


def test_an_unsaved_edit_renews_the_age_but_not_the_other_lines(repository):
    text = MISSION + "- Start at `src/a.py`\n"
    repository.commit({STATE: text, "src/a.py": CODE})
    repository.commit({"src/a.py": None})
    repository.work(10)
    assert len(messages(repository)) == 2
    [message] = messages(repository, SESSION_STATE=f"Typed just now\n\n{text}")
    assert "`src/a.py` was removed" in message


def test_a_package_is_aged_by_its_own_commits(repository):
    repository.commit({f"app/{STATE}": MISSION, "app/package.json": package()})
    repository.work(2)
    repository.commit({"app/index.js": ""})
    assert age(repository.folder / "app") == "written 1 commit ago"


def test_a_shallow_clone_claims_only_what_it_has(repository, tmp_path):
    repository.commit({STATE: MISSION + "- Start at `src/a.py`\n", "src/a.py": CODE})
    repository.commit({"src/a.py": None})
    repository.work(4)
    for depth, expected in (
        (1, "of unknown age (the history is cut short)"),
        (3, "written at least 2 commits ago"),
    ):
        repository.git("clone", f"--depth={depth}", repository.folder.as_uri(), str(tmp_path / str(depth)))
        assert age(tmp_path / str(depth)) == expected
        assert found_in(tmp_path / str(depth)) == []


@pytest.mark.parametrize(("omitted", "expected"), [("blob:none", 3), ("tree:0", None)])
def test_a_partial_clone_fetches_nothing(repository, tmp_path, omitted, expected):
    repository.commit({STATE: "# Session\n"})
    repository.commit({STATE: MISSION})
    repository.work(3)
    repository.git("config", "uploadpack.allowFilter", "true")
    repository.git("clone", f"--filter={omitted}", repository.folder.as_uri(), str(tmp_path / "clone"))
    objects = set((tmp_path / "clone/.git/objects").rglob("*"))
    assert as_json(brief(tmp_path / "clone"))["commits_since"] == expected
    assert set((tmp_path / "clone/.git/objects").rglob("*")) == objects


def test_a_rebase_does_not_age_an_ignored_file(repository):
    repository.commit({".gitignore": STATE})
    repository.work(3)
    repository.save(STATE, MISSION)
    repository.git("rebase", "--force-rebase", "HEAD~3")
    assert age(repository.folder) == "no commits since it was written"


def test_a_long_history_is_read_only_in_part(repository):
    repository.commit({STATE: MISSION + "- Start at `src/a.py`\n", "src/a.py": CODE})
    repository.add_commits(MOST_COMMITS + 50)
    repository.commit({"src/a.py": None})
    assert age(repository.folder) == "written at least 999 commits ago"
    assert "`src/a.py` was removed" in messages(repository)[1]


def test_without_git_the_age_is_that_of_the_file(tmp_path):
    (tmp_path / STATE).write_text(MISSION)
    assert "State: saved in the last 24 hours" in as_text(brief(tmp_path))
    assert as_json(brief(tmp_path))["commits_since"] is None


def test_the_repository_around_an_ignored_folder_says_nothing_of_it(repository):
    repository.commit({".gitignore": "scratch/\n"})
    repository.save(f"scratch/{STATE}", MISSION)
    repository.work(2)
    assert as_json(brief(repository.folder / "scratch"))["commits_since"] is None


@pytest.mark.parametrize(
    ("line", "new_line"),
    [
        ("- Start at `src/old/a.py`", "- Start at `src/new/a.py`"),
        ("- The bug is at `src/old/a.py:12`", "- The bug is at `src/new/a.py:12`"),
        ("- All of `src/old/` needs tests", "- All of `src/new/` needs tests"),
        ("- See [the exporter](../src/old/a.py#L3)", "- See [the exporter](../src/new/a.py#L3)"),
        ("- See [it](src/old/a.py)", "- See [it](../src/new/a.py)"),
        ("- See [it](/src/old/a.py)", "- See [it](/src/new/a.py)"),
        ("- 시작점은 `src/old/a.py`이다", "- 시작점은 `src/new/a.py`이다"),
    ],
)
def test_a_renamed_path_is_followed_to_where_it_is_now(repository, line, new_line):
    repository.commit({f"docs/{STATE}": f"{MISSION}{line}\n", "src/old/a.py": CODE})
    first = repository.commit({"src/old": None, "src/between/a.py": CODE}, "Move the exporter")
    repository.commit({"src/between": None, "src/new/a.py": CODE + "more\n"})
    [found] = found_in(repository.folder)
    assert found.severity is Severity.WARNING
    assert f'{first} (2020-08-01, "Move the exporter")' in found.message
    assert fixed(found) == f"{MISSION}{new_line}\n"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: unicodedata.normalize("NFD", text).encode(),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(repository, saved):
    repository.commit({STATE: saved(MISSION + "- 시작: `문서/설계.txt`\n"), "문서/설계.txt": CODE})
    repository.commit({"문서/설계.txt": None, "문서/구조.txt": CODE})
    [found] = found_in(repository.folder)
    assert (found.span.start.line, [fix.title for fix in found.fixes()]) == (3, ["Use 문서/구조.txt"])


@pytest.mark.parametrize(
    "text",
    [
        "- Start at `src/never.py`\n",
        "- [x] Split `src/a.py`\n",
        "- Fixed the redirect in `src/a.py`\n",
        "- We will replace `src/a.py`\n",
        "- Name modules by subject, e.g. `src/a.py`\n",
        "- The entry point is `a.py`\n",
        "\n```\ncat `src/a.py`\n```\n",
        "\n## Completed\n\n- The exporter in `src/a.py`\n",
        "\n## Later\n\n- Split `src/a.py`\n",
        "\n## 2020-07-30\n\n- Start at `src/b.py`\n\n## 2020-07-01\n\n- Start at `src/a.py`\n",
        "- Start at `src/a.py` <!-- onehome: ignore[outdated-state] -->\n",
        "- The keys are in `.env.local`\n",
    ],
)
def test_a_path_is_left_alone(repository, text):
    repository.commit({STATE: MISSION + text, "src/a.py": CODE, "a.py": "1", ".env.local": "KEY"})
    gone = dict.fromkeys(["src/a.py", "a.py", ".env.local"])
    repository.commit({**gone, "lib/a.py": "1", ".gitignore": ".env*\n"})
    assert messages(repository) == []


def test_a_path_counts_only_if_it_was_there_when_the_line_was_written(repository):
    repository.commit({"src/before.py": CODE})
    repository.commit({"src/before.py": None})
    repository.commit({STATE: MISSION + "- Start at `src/before.py` and `src/after.py`\n"})
    repository.commit({"src/after.py": "1"})
    repository.commit({"src/after.py": None})
    assert messages(repository) == []


def test_many_findings_are_joined(repository):
    names = [f"src/{number}.py" for number in range(12)]
    repository.commit(
        {STATE: MISSION + "".join(f"- Read `{name}`\n" for name in names * 2)} | dict.fromkeys(names, "")
    )
    repository.commit({"src": None})
    found = found_in(repository.folder)
    assert len(found) == 8
    assert "4 more statements" in found[-1].message


def test_a_rules_file_is_told_of_paths_and_scripts_alone(repository):
    rules = (
        "# Rules\n\n- Branch: `feat/x`\n- Settings are in `src/a.py`\n\n```sh\nnpm run lint\nmake docs\n```\n"
    )
    files = {"src/a.py": CODE, "package.json": package(lint="eslint"), "Makefile": "docs test:\n\ttrue\n"}
    repository.commit({STATE: MISSION, "AGENTS.md": rules, **files})
    repository.git("branch", "feat/x")
    repository.commit({"src/a.py": None, "package.json": package(), "Makefile": "test:\n\ttrue\n"})
    found = found_in(repository.folder)
    assert {each.severity for each in found} == {Severity.INFO}
    assert [each.message.partition(" in ")[0] for each in found] == [
        "`src/a.py` was removed",
        "The script `lint` was removed from package.json",
        "The target `docs` was removed from Makefile",
    ]


@pytest.mark.parametrize(
    ("line", "makefile"),
    [
        ("- Run `npm run never`", ""),
        ("- Run `cd web && npm run lint`", ""),
        ("- We make docs by hand", ""),
        ("- Run `make docs`", "include docs.mk\n"),
        ("- Run `make docs`", "site docs: index.md\n"),
    ],
)
def test_a_command_is_left_alone(repository, line, makefile):
    repository.commit({STATE: f"{MISSION}{line}\n", "package.json": package(lint="x"), "Makefile": "docs:\n"})
    repository.commit({"package.json": package(), "Makefile": makefile})
    assert messages(repository) == []


@pytest.mark.parametrize(
    "line",
    [
        "- Current version: 1.2.0",
        "**Version:** v1.2.0 | **Tests:** 12",
        "The current version is 1.2.0.",
        "- 현재 버전: 1.2.0",
    ],
)
@pytest.mark.parametrize(
    ("name", "manifest"),
    [("package.json", package), ("pyproject.toml", '[project]\nversion = "{}"\n'.format)],
)
def test_a_version_follows_the_manifest(repository, line, name, manifest):
    repository.commit({STATE: f"{MISSION}\n{line}\n", name: manifest("1.2.0")})
    bump = repository.commit({name: manifest("1.10.0")})
    [found] = found_in(repository.folder)
    assert f"{name} has had version 1.10.0 since {bump}" in found.message
    assert fixed(found) == f"{MISSION}\n{line.replace('1.2.0', '1.10.0')}\n"


@pytest.mark.parametrize(
    ("line", "version"),
    [
        ("- Version: 0.4.0", "1.3.0"),
        ("- Node version: 1.2.0", "1.3.0"),
        ("- Current version: 1.2.0", "1.3.0-dev"),
        ("- Current version: 2.0.0", "1.3.0"),
    ],
)
def test_a_version_is_left_alone(repository, line, version):
    repository.commit({STATE: f"{MISSION}{line}\n", "package.json": package("1.2.0")})
    repository.commit({"package.json": package(version)})
    assert messages(repository) == []


def on_a_branch(repository, line):
    repository.work(1)
    repository.git("switch", "--create", "feat/export")
    repository.commit({STATE: f"{MISSION}{line}\n", "export.py": CODE})
    repository.git("switch", "main")


@pytest.mark.parametrize(
    "line",
    [
        "- Branch: `feat/export`",
        "- 작업 브랜치: feat/export",
        "- We are on branch feat/export",
        "- `feat/export` is ready to merge",
        "- PR #41 awaits review",
        "- PR #40 is merged, PR #41 is open",
        "- Next gate: merge PR #41",
        "- PR #41 머지 대기",
    ],
)
def test_what_awaited_its_merge_moves_to_history(repository, line):
    on_a_branch(repository, line)
    repository.git(
        "merge", "--no-ff", "feat/export", "--message", "Merge pull request #41 from us/feat/export"
    )
    repository.git("branch", "--delete", "feat/export")
    [found] = found_in(repository.folder)
    assert "was merged" in found.message
    assert repository.git("rev-parse", "--short=7", "HEAD") in found.message
    assert [fix.action.arguments["role"] for fix in found.fixes()] == ["runs"]


@pytest.mark.parametrize(
    "line",
    [
        "- Branch: main",
        "- Branch: `feat/export` (merged)",
        "- PR #41 is merged",
        "- PR #41 adds Open Graph tags",
        "- PR #4 awaits review",
        "- Follow up the code review (PR #41)",
    ],
)
def test_a_merge_disproves_nothing_else(repository, line):
    on_a_branch(repository, line)
    repository.git(
        "merge", "--no-ff", "feat/export", "--message", "Merge pull request #41 from us/feat/export"
    )
    assert messages(repository) == []


def test_a_fast_forward_and_a_squash_are_merges(repository):
    on_a_branch(repository, "- Branch: feat/export\n- PR #41 is open")
    repository.git("merge", "--ff-only", "feat/export")
    repository.commit({"b.py": ""}, "Add the export (#41)")
    assert [message.partition(" was merged")[0] for message in messages(repository)] == [
        "The branch `feat/export`",
        "PR #41",
    ]


def test_a_merged_branch_is_outdated_until_work_goes_on_there(repository):
    on_a_branch(repository, "- Branch: feat/export")
    repository.git("merge", "--no-ff", "feat/export")
    repository.git("switch", "feat/export")
    assert "was merged" in messages(repository)[0]
    repository.work(1)
    assert messages(repository) == []


@pytest.mark.parametrize(
    "text",
    [
        "- The export is uncommitted\n",
        "- Ready to commit: `export.py`\n",
        "- `export.py` 미커밋\n",
        "\n## Uncommitted changes\n\n- `export.py`\n",
    ],
)
def test_uncommitted_work_is_outdated_once_it_is_committed(repository, text):
    repository.commit({STATE: MISSION + text})
    repository.save("export.py", CODE)
    assert messages(repository) == []
    commit = repository.commit({}, "Add the export")
    assert commit in messages(repository)[0]
    repository.save("export.py", "More work")
    assert messages(repository) == []


@pytest.mark.parametrize(
    "line",
    [
        "- No uncommitted changes",
        "- Uncommitted changes: none",
        "\n## Uncommitted changes\n\nNone. All is pushed.",
        "\n## Uncommitted changes\n\n- The tree is clean",
        "- Never leave work uncommitted",
        "- Stop if the tree has uncommitted changes",
        "- 미커밋 변경 없음",
        "- Uncommitted: `import.py`",
    ],
)
def test_a_commit_disproves_nothing_else(repository, line):
    repository.commit({STATE: f"{MISSION}{line}\n"})
    repository.work(1)
    assert messages(repository) == []


@pytest.mark.parametrize(
    ("message", "is_finished"),
    [
        ("Retry uploads\n\nCloses B-12", True),
        ("Finish B-11 and B-012", True),
        ("Retry uploads (B-12 done)", True),
        ("업로드 재시도 B-12 완료", True),
        ("fix: count the retries, fixes B-12", True),
        ("Start B-12", False),
        ("Fixes B-12 showing twice in the list", False),
        ("fix(B-12): count the retries", False),
        ("Fix a typo in B-12", False),
        ("Partly fixes B-12", False),
        ("Closes B-1, unblocks B-12", False),
    ],
)
def test_a_commit_that_finishes_a_task_gives_a_hint(repository, message, is_finished):
    repository.commit({STATE: MISSION, "BACKLOG.md": "- [ ] B-12 Retry uploads\n- [x] B-11 Log them\n"})
    repository.commit({"a.py": ""}, message)
    found = found_in(repository.folder)
    assert [each.severity for each in found] == [Severity.HINT] * is_finished
    assert all(fixed(each).startswith("- [x] B-12") for each in found)


def test_a_task_that_was_opened_again_stays_open(repository):
    repository.commit({STATE: MISSION}, "Closes B-12")
    repository.commit({"BACKLOG.md": "- [ ] B-12 Retry uploads\n"})
    assert messages(repository) == []


def test_the_brief_warns_of_the_mission_and_the_gate_alone(repository):
    text = (
        "- Current mission: B-12 Speed up `src/a.py`\n- Next gate: merge PR #41\n- Tests are in `src/b.py`\n"
    )
    homes = dict.fromkeys(["BACKLOG.md", "STATUS.md", "AGENTS.md", "runs/1.md", "inbox/1.md"], "# Notes\n")
    repository.commit({STATE: text, "src/a.py": CODE, "src/b.py": "", **homes})
    repository.commit({"src": None}, "Finish B-12 (#41)")
    result = brief(repository.folder)
    assert as_json(result)["commits_since"] == 1
    assert [warning.split()[0] for warning in as_json(result)["warnings"]] == ["`src/a.py`", "B-12", "PR"]
    assert len(as_text(result).split("\n")) == 15
    assert "\nState: written 1 commit ago\n" in as_text(result)
    assert "\nWarning (of 3): `src/a.py` was removed" in as_text(result)


def test_what_became_of_a_commit_or_a_branch(repository):
    first = repository.commit({STATE: MISSION}, "Begin")
    repository.git("switch", "--create", "feat/x")
    aside = repository.commit({"x.py": CODE}, "Add x")
    repository.git("switch", "main")
    assert fate_of(loaded(repository.folder), aside)[1] == "Not in main."
    assert "still exists" in fate_of(loaded(repository.folder), "feat/x")[0]
    repository.work(1)
    repository.git("tag", "v1.0")
    repository.git("cherry-pick", aside)
    workspace = loaded(repository.folder)
    assert fate_of(workspace, first) == [
        f'{first} (2020-08-01, "Begin")',
        "In main, 2 commits ago.",
        "First released in v1.0.",
    ]
    assert fate_of(workspace, aside)[1].startswith("Rewritten: main has it as")
    assert fate_of(workspace, "0123abc") == fate_of(workspace, "--all") == []


def test_git_is_asked_the_same_whatever_the_file_says(tmp_path, monkeypatch):
    calls, ask = [], git.ask
    monkeypatch.setattr(git, "ask", lambda *given, **more: calls.append(given[1:]) or ask(*given, **more))
    counts = []
    for statements in (1, 200):
        repository = Repository(tmp_path / str(statements))
        lines = (
            f"- Branch: --output=MARK{n}\n- See `-MARK/{n}.py`, run `make MARK`\n" for n in range(statements)
        )
        repository.commit({STATE: MISSION + "".join(lines)})
        repository.work(1)
        calls.clear()
        found_in(repository.folder)
        counts.append(len(calls))
        assert "MARK" not in repr(calls)
    assert counts[0] == counts[1]
