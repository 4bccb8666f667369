import subprocess

import pytest

from lsp_server.operations.audit_since import audit_since
from tests.inline import write_files

BEFORE = {
    "SESSION_STATE.md": "# Now\n## Done\n- Fixed login\n## Lessons\n- The tide API rounds to UTC\n",
    "BACKLOG.md": (
        "- [ ] B-1 Cache the yearly tide tables\n"
        "- [ ] Review Gannet rotation and battery wear\n"
        "- [ ] Review Petrel rotation and battery wear\n"
        "- [ ] 결제 모듈의 환불 오류 수정\n"
    ),
}


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def repository(tmp_path):
    write_files(tmp_path, BEFORE)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(tmp_path, *arguments)
    return tmp_path


def test_moved_ticked_and_reworded_items_are_not_lost(repository, onehome):
    after = {
        "SESSION_STATE.md": "# Now\n- Review the rotation and the battery of Petrel\n",
        "BACKLOG.md": "- [x] Review Gannet rotation and battery wear (took an hour)\n",
        "runs/2026-08-13.md": "- Finished B-1\n- 결제 모듈 환불 오류를 수정했다\n",
        "inbox/tides.md": "* The tide API always rounds to UTC.\n",
    }
    write_files(repository, after)
    done = onehome("audit", "--since", "HEAD")
    assert done.returncode == 0
    assert done.stdout.startswith("Nothing was lost since HEAD: 5 items checked")
    assert "in BACKLOG.md, SESSION_STATE.md." in done.stdout


def test_an_overwritten_file_lists_its_open_items_and_lessons(repository, onehome):
    backlog = BEFORE["BACKLOG.md"].replace("- [ ] Review Gannet rotation and battery wear\n", "")
    write_files(repository, {"SESSION_STATE.md": "# Now\n- Something new\n", "BACKLOG.md": backlog})
    done = onehome("audit", "--since", "HEAD")
    assert done.returncode == 1
    assert done.stdout.splitlines()[:-1] == [
        "BACKLOG.md:2: lost open item: Review Gannet rotation and battery wear",
        "SESSION_STATE.md:5: lost lesson: The tide API rounds to UTC",
    ]


def test_the_opposite_direction_is_no_rewording(repository, onehome):
    write_files(repository, {"BACKLOG.md": "- [ ] Copy tide tables from staging to production\n"})
    git(repository, "commit", "--all", "-m", "Plan")
    write_files(repository, {"BACKLOG.md": "- [ ] Copy tide tables from production to staging\n"})
    assert "BACKLOG.md:1: lost open item" in onehome("audit", "--since", "HEAD").stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("DECISIONS.md", "# Decisions\n- Tide tables live in SQLite, as the boats are offline\n"),
        ("MEMORY.md", "# Memory\n- Tide tables live in SQLite, as the boats are offline\n"),
        ("runs/2026-08-01.md", "## Decisions\n- Tide tables live in SQLite, as the boats are offline\n"),
    ],
)
def test_overwritten_decisions_and_memories_are_losses(repository, name, text):
    write_files(repository, {name: text})
    git(repository, "add", ".")
    git(repository, "commit", "-m", "Decide")
    write_files(repository, {name: "# New\n- Something else entirely\n"})
    (loss,) = audit_since(repository, "HEAD").losses
    assert (loss.path.endswith(name), loss.line, loss.kind) == (True, 2, "lesson")


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_task_that_a_merge_dropped_is_a_loss(repository, is_committed):
    git(repository, "checkout", "-b", "side")
    write_files(repository, {"BACKLOG.md": BEFORE["BACKLOG.md"] + "- [ ] Calibrate the harbour gauge\n"})
    git(repository, "commit", "--all", "-m", "Add a task")
    git(repository, "checkout", "-")
    write_files(repository, {"BACKLOG.md": BEFORE["BACKLOG.md"].partition("\n")[2]})
    git(repository, "commit", "--all", "-m", "Drop a task on purpose")
    git(repository, "merge", "--strategy=ours", "--no-edit", *["--no-commit"] * (not is_committed), "side")
    (loss,) = audit_since(repository, "HEAD~1" if is_committed else "HEAD").losses
    assert (loss.line, loss.text) == (5, "Calibrate the harbour gauge")


def test_nothing_is_called_safe_that_was_not_checked(repository, onehome):
    write_files(repository, dict.fromkeys(BEFORE, "# Empty\n"))
    git(repository, "commit", "--all", "-m", "Empty")
    assert onehome("audit", "--since", "HEAD").stdout.startswith("Nothing could be checked")


def test_deleted_files_are_losses(repository, onehome):
    git(repository, "rm", *BEFORE)
    assert "5 of 5" in onehome("audit", "--since", "HEAD").stdout


def test_no_filter_of_the_repository_runs(repository, onehome):
    write_files(repository, {".gitattributes": "*.md filter=mark diff=mark\n"})
    for key in ("filter.mark.smudge", "filter.mark.clean", "diff.mark.textconv"):
        git(repository, "config", key, "touch ran; cat")
    assert onehome("audit", "--since", "HEAD").returncode == 0
    assert not (repository / "ran").exists()


@pytest.mark.parametrize("revision", ["nowhere", "--all", "", "HEAD:BACKLOG.md"])
def test_an_unknown_revision_is_refused(repository, onehome, revision):
    done = onehome("audit", f"--since={revision}")
    assert done.returncode == 2
    assert "git knows no commit" in done.stderr


def test_it_needs_a_repository(tmp_path, onehome):
    write_files(tmp_path, BEFORE)
    done = onehome("audit", "--since", "HEAD")
    assert done.returncode == 2
    assert "needs git and a repository" in done.stderr
