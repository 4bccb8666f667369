"""Each way to install onehome gives a command that works far from the checkout. These fetch dependencies."""

import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from lsp_server import __version__
from tests.inline import write_files

REPOSITORY = Path(__file__).parent.parent
PROJECT = """
    --- SESSION_STATE.md
    # Session

    ## Current mission

    Ship the importer.

    ## Backlog

    - [ ] Later: add a dark theme to the settings page
    --- onehome.toml
    [rules]
    missing-field = "off"
"""

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of what is installed, as it is now, committed or not."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".pre-commit-hooks.yaml"):
        shutil.copy(REPOSITORY / name, folder)
    shutil.copytree(
        REPOSITORY / "lsp_server", folder / "lsp_server", ignore=shutil.ignore_patterns("__pycache__")
    )
    return folder


@pytest.fixture(scope="module")
def repository(source):
    commit_all(source)
    return source


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path / "project", PROJECT)
    return tmp_path / "project"


def test_a_wheel(source, project, tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source)  # by way of the sdist
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        folders = {name.split("/")[0] for name in archive.namelist()}
    assert folders == {"lsp_server", f"onehome-{__version__}.dist-info"}
    check_installation(wheel, project)


@needs_git
def test_a_git_url(repository, project):
    check_installation(f"git+{repository.as_uri()}", project)


@needs_git
def test_the_pre_commit_hook_fails_until_the_item_is_moved(repository, project, onehome, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(project.parent / "hooks"))
    revision = run("git", "rev-parse", "HEAD", cwd=repository).strip()
    hooks = {"repos": [{"repo": repository.as_uri(), "rev": revision, "hooks": [{"id": "onehome"}]}]}
    (project / ".pre-commit-config.yaml").write_text(json.dumps(hooks))
    commit_all(project)
    pre_commit = (sys.executable, "-m", "pre_commit", "run", "--all-files")

    assert "misplaced-item" in run(*pre_commit, cwd=project, status=1)
    assert onehome("move", "SESSION_STATE.md:7", "--to", "backlog", cwd=project).returncode == 0
    assert "Passed" in run(*pre_commit, cwd=project)


def check_installation(requirement, project):
    environment = project.parent / "environment"
    venv.create(environment, with_pip=True)
    scripts = environment / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "python", "-m", "pip", "install", "--quiet", "--no-compile", requirement)
    onehome = scripts / "onehome"

    assert run(onehome, "--version", cwd=project) == f"onehome {__version__}\n"
    assert "server" in run(onehome, "--help", cwd=project)  # which imports every command
    report = json.loads(run(onehome, "check", "--output-format", "json", cwd=project, status=1))
    assert [finding["code"] for finding in report["findings"]] == ["misplaced-item"]
    run(onehome, "move", "SESSION_STATE.md:9", "--to", "backlog", cwd=project)
    assert "dark theme" in (project / "BACKLOG.md").read_text(encoding="utf-8")


def commit_all(folder):
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*settings, "commit", "--message", "Start"]):
        run("git", *arguments, cwd=folder)


def run(*command, cwd=None, status=0):
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout
