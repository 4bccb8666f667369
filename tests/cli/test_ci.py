"""`check` in continuous integration and before a commit."""

import json
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from lsp_server.cli.check import command
from lsp_server.core.vocabulary import Code
from lsp_server.rules.manual import description, summary
from tests.inline import write_files
from tests.repositories import Repository, needs_git

pytestmark = needs_git

REPOSITORY = Path(__file__).parents[2]
TIDY = "# State\n\n- Current mission: ship the parser\n- Next gate: review\n"
DONE = "\n## Completed\n\n- [x] Fixed the login redirect on the settings page\n- [x] Added a logo\n"
LATER = "\n## Backlog\n\n- [ ] Someday, rewrite the importer\n"
LINKS = [f"- See [part {number}](runs/part{number}.md)\n" for number in range(60)]
FACTS = [f"- The {name} service keeps its cache on the volume {name}-data\n" for name in "abcdefghijkl"]


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Repository(tmp_path)


def check(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def found(*arguments):
    rows = json.loads(check(*arguments, "--output-format", "json").stdout)["findings"]
    return [(row["code"], row["path"], row["line"]) for row in rows]


def sarif():
    return json.loads(check("--output-format", "sarif").stdout)


def test_sixty_old_findings_hide_no_new_one(repository):
    repository.commit({"HANDOFF.md": TIDY + "".join(LINKS), "onehome.toml": "budget.session.lines = 99"})
    done = check("--since", "HEAD")
    assert (done.exit_code, done.stdout) == (0, "No new findings. Not shown: 60 older findings.\n")
    repository.commit(
        {"HANDOFF.md": TIDY + "".join([*LINKS[5:50], "- See [it](runs/gone.md)\n", *LINKS[50:]])}
    )
    assert found("--since", "HEAD~") == [("dead-pointer", "HANDOFF.md", 50)]
    assert check("--since", "HEAD~").exit_code == 1


@pytest.mark.parametrize(
    "files",
    [
        {"HANDOFF.md": TIDY + "- Blocker: the review is slow\n" + LATER + DONE},
        {"HANDOFF.md": "\ufeff" + (TIDY + DONE + LATER).replace("\n", "\r\n").replace("- ", "* ")},
        {"HANDOFF.md": TIDY + DONE.replace("redirect on", "redirect\n  on") + LATER},
        {"HANDOFF.md": TIDY + DONE.replace("redirect", "redirection").replace("Completed", "Done") + LATER},
        {"HANDOFF.md": TIDY + DONE.replace("- [x] Added a logo\n", "") + LATER},
        {"HANDOFF.md": None, "docs/SESSION_STATE.md": TIDY + DONE + LATER},
    ],
    ids=["shifted", "formatted", "wrapped", "reworded", "partly mended", "renamed"],
)
def test_an_old_finding_stays_old(repository, files):
    repository.commit({"HANDOFF.md": TIDY + DONE + LATER, "onehome.toml": "budget.session.lines = 6"})
    repository.commit(files)
    assert {code for code, _, _ in found()} == {"misplaced-item", "oversize-state"}
    assert found("--since", "HEAD~") == []


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (DONE, DONE + LATER, [("misplaced-item", 11)]),
        (DONE, DONE + "- [x] Shipped the exporter\n", [("misplaced-item", 6)]),
        (DONE.replace("page", "page 1"), DONE.replace("page", "page 2"), [("misplaced-item", 6)]),
        (LINKS[1], "- Also [that](runs/part1.md)\n" + LINKS[1], [("dead-pointer", 5)]),
    ],
    ids=["another block", "a block grows", "another number", "the same dead end again"],
)
def test_a_new_finding_is_new_before_it_is_committed(repository, tmp_path, before, after, expected):
    repository.commit({"HANDOFF.md": TIDY + before})
    write_files(tmp_path, {"HANDOFF.md": TIDY + after})
    assert [(code, line) for code, _, line in found("--since", "HEAD")] == expected


def test_one_more_copy_among_many_is_marked_where_it_stands(repository):
    repository.commit(
        {"STATUS.md": "Status: active\n\n" + "".join(FACTS), "HANDOFF.md": TIDY + "".join(FACTS[:-1])}
    )
    repository.commit({"HANDOFF.md": TIDY + "".join(FACTS)})
    assert [each for each in found("--since", "HEAD~") if each[0] == "duplicate-fact"] == [
        ("duplicate-fact", "HANDOFF.md", 16)
    ]


def test_an_unchanged_file_has_a_new_finding_when_what_it_names_goes(repository):
    state = TIDY + "- The parser is in `src/parser.py`\n- The lexer is in `src/lexer.py`\n- See [it](a.txt)\n"
    repository.commit(
        {"HANDOFF.md": state, "src/parser.py": "a", "src/lexer.py": "b", "src/c.py": "", "a.txt": "c"}
    )
    repository.commit({"src/parser.py": None})
    repository.commit({"src/lexer.py": None, "a.txt": None})
    assert {line for _, _, line in found()} == {5, 6, 7}
    assert {line for _, _, line in found("--since", "HEAD~")} == {6, 7}


def test_a_file_that_outgrows_its_budget_is_new_although_another_was_over(repository):
    long = TIDY + "\n" * 70 + "- Blocker: the review\n"
    repository.commit({"a/HANDOFF.md": long, "b/HANDOFF.md": TIDY})
    repository.commit({"a/HANDOFF.md": TIDY, "b/HANDOFF.md": long})
    assert [each[:2] for each in found("--since", "HEAD~")] == [("oversize-state", "b/HANDOFF.md")]


def test_committed_findings_are_all_old_but_the_configurations(repository, tmp_path, monkeypatch):
    shutil.copytree(REPOSITORY / "tests/data/many_faults/project", tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("APX_HOME", str(REPOSITORY / "tests/data/many_faults/apx-home"))
    repository.git("add", "--all", "--force")
    repository.commit({})
    assert len({code for code, _, _ in found()}) > len(Code) * 3 / 4
    assert {code for code, _, _ in found("--since", "HEAD")} == {"invalid-config"}


def test_a_linked_home_and_a_submodule_are_compared_too(repository, tmp_path):
    inner = Repository(tmp_path / "app")
    inner.commit({"HANDOFF.md": TIDY + DONE})
    (tmp_path / "HANDOFF.md").symlink_to("shared.md")
    repository.commit({"shared.md": TIDY + LATER, ".gitmodules": '[submodule "app"]\n\tpath = app\n'})
    inner.commit({"HANDOFF.md": TIDY + DONE + LATER})
    assert len(found()) == 3
    assert found("--since", "HEAD") == [("misplaced-item", "app/HANDOFF.md", 11)]


def test_a_revision_that_is_not_there_is_refused(onehome, tmp_path):
    write_files(tmp_path / "whole", {"HANDOFF.md": TIDY})
    assert "needs git and a repository" in onehome("check", "--since", "HEAD").stderr
    whole = Repository(tmp_path / "whole")
    whole.work(2)
    whole.git("clone", "--depth=1", whole.folder.as_uri(), "../shallow")
    done = onehome("check", "--since", "HEAD~", cwd=tmp_path / "shallow")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no commit `HEAD~`. This clone is shallow" in done.stderr


@pytest.mark.parametrize(
    ("severity", "statuses"),
    [("error", [1, 1, 1, 0]), ("warning", [0, 1, 1, 0]), ("info", [0, 0, 1, 0]), ("hint", [0, 0, 0, 0])],
)
def test_the_threshold_sets_the_status_and_hides_nothing(repository, tmp_path, severity, statuses):
    write_files(
        tmp_path, {"HANDOFF.md": TIDY + LATER, "onehome.toml": f'rules.misplaced-item = "{severity}"'}
    )
    runs = [check("--fail-on", threshold) for threshold in ("error", "warning", "info", "never")]
    assert [done.exit_code for done in runs] == statuses
    assert all("misplaced-item" in done.stdout for done in runs)


def test_a_code_host_gets_paths_from_the_repositorys_root(repository, tmp_path, monkeypatch):
    repository.commit({"apps/web/HANDOFF.md": TIDY + LATER})
    monkeypatch.chdir(tmp_path / "apps/web")
    assert ",file=apps/web/HANDOFF.md," in check("--output-format", "github").stdout
    (location,) = sarif()["runs"][0]["results"][0]["locations"]
    assert location["physicalLocation"]["artifactLocation"] == {"uri": "apps/web/HANDOFF.md"}
    assert found() == [("misplaced-item", "HANDOFF.md", 6)]


def test_past_ten_annotations_the_log_still_gives_each_place(repository):
    names = [f"app{number:02}/HANDOFF.md" for number in range(12)]
    repository.commit(dict.fromkeys(names, TIDY + LATER))
    messages = [line.split("::")[2] for line in check("--output-format", "github").stdout.splitlines()]
    assert [message.split(" This")[0] for message in messages] == [
        f"{name}:6:1: misplaced-item:" for name in names
    ]


def test_sarif_names_its_schema_and_knows_a_finding_again(repository):
    def fingerprints(text):
        repository.commit({"HANDOFF.md": text})
        return [result["partialFingerprints"]["onehome/v1"] for result in sarif()["runs"][0]["results"]]

    before = fingerprints(TIDY + LINKS[0] * 2 + DONE + LATER)
    assert len(set(before)) == len(before) >= 4
    assert sorted(fingerprints("\n\n" + TIDY + LINKS[0] * 2 + LATER + DONE)) == sorted(before)
    report = sarif()
    assert report["$schema"].endswith("/sarif-2.1.0.json")
    rule = report["runs"][0]["tool"]["driver"]["rules"][0]
    assert rule["fullDescription"] == {"text": description(Code(rule["id"]))}


@pytest.mark.parametrize("code", Code)
def test_a_full_description_is_whole_prose(code):
    assert description(code).startswith(summary(code))
    assert description(code).endswith(".")


def test_before_a_commit_only_tracked_files_count(repository, tmp_path):
    hooks = (REPOSITORY / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
    options = re.search("entry: onehome check(.*)", hooks)[1].split()
    public = {
        ".gitignore": "HANDOFF.md\nruns/\n",
        "AGENTS.md": "Read `HANDOFF.md` for the current state at the start of a session.\n",
        "STATUS.md": f"Status: active\n\n{FACTS[0]}- See [the state](HANDOFF.md)\n",
    }
    repository.commit(public)
    write_files(tmp_path, {"HANDOFF.md": TIDY + FACTS[0] + DONE, "app/SESSION_STATE.md": TIDY + LATER})
    assert check().exit_code == 1
    assert (check(*options).exit_code, found(*options)) == (0, [])
    repository.git("add", "app")
    assert found(*options) == [("misplaced-item", "app/SESSION_STATE.md", 6)]
