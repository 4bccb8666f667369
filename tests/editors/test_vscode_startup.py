"""When the server starts, and which one. Each test needs a new window."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.editors.programs import needs
from tests.editors.samples import HOMES, ITEM, NOW, OVERSIZE, SESSION, text_of
from tests.editors.vscode import appears, running_vscode
from tests.editors.waiting import eventually
from tests.inline import write_files

pytestmark = needs("code-server", "chromium")


@pytest.fixture(scope="module")
def vscode(browser, vsix, tmp_path_factory):
    """It asks for trust, so that every folder starts in Restricted Mode."""
    with running_vscode(browser, vsix, tmp_path_factory.mktemp("startup"), trusted=False) as vscode:
        yield vscode


def test_an_untrusted_folder_gets_every_feature_but_cannot_choose_the_server(vscode, tmp_path):
    settings = json.dumps({"onehome.path": "${workspaceFolder}/own-server"})
    write_files(tmp_path, HOMES | {"SESSION_STATE.md": OVERSIZE, ".vscode/settings.json": settings})
    write_program(
        tmp_path / "own-server", f'touch {tmp_path}/ran; exec {vscode.extension}/server/onehome "$@"'
    )
    with vscode.window(tmp_path) as window:
        expect(window.page.locator(".statusbar")).to_contain_text("Restricted Mode")
        window.open(tmp_path / "SESSION_STATE.md")
        window.act("dark theme", "BACKLOG.md")
        window.toast("Moved")
        assert ITEM in text_of(tmp_path / "BACKLOG.md")
        expect(window.budget).to_contain_text("66/60 lines")
        window.budget.click()
        expect(window.webview.get_by_role("button", name="Apply Split")).to_be_enabled()
        assert not (tmp_path / "ran").exists()

        window.page.locator(".statusbar").get_by_text("Restricted Mode").click()
        window.page.get_by_role("button", name="Trust", exact=False).and_(
            window.page.locator(".monaco-button")
        ).first.click()
        eventually(lambda: "Using the server in `onehome.path`" in window.log(), "the restart")
        assert (tmp_path / "ran").exists()


def test_the_server_waits_for_a_file_of_ours(vscode, tmp_path):
    write_files(tmp_path, {"README.md": SESSION, "TODO.md": SESSION})
    with vscode.window(tmp_path) as window:
        window.open(tmp_path / "README.md")
        eventually(lambda: "no file of ours" in window.log(), "the search to end")
        assert "Using" not in window.log()

        def is_noticed():  # nothing tells when VS Code's file watcher is ready
            write_files(tmp_path, {"Hand-Off.md": NOW})
            return appears(window.budget)

        eventually(is_noticed, "the server to start")


@pytest.mark.parametrize("name", ["docs/next_session.md", "인수인계.md"])
def test_a_file_of_ours_starts_it_though_git_ignores_it_and_nothing_is_open(vscode, tmp_path, name):
    write_files(tmp_path, {name: NOW, ".gitignore": "*.md\n"})
    with vscode.window(tmp_path) as window:
        expect(window.budget).to_contain_text("9/60 lines")


def test_init_in_an_empty_folder(vscode, tmp_path):
    with vscode.window(tmp_path) as window:
        window.run("onehome: Create Missing Homes")
        window.pick("한국어")
        expect(window.budget).to_be_visible()
        assert "현재" in text_of(tmp_path / "SESSION_STATE.md")


def test_a_task_beside_a_lone_rules_file_brings_the_homes(vscode, tmp_path):
    write_files(tmp_path, {"AGENTS.md": "# Rules\n\n- Use tabs.\n"})
    with vscode.window(tmp_path) as window:
        window.run("onehome: Add Task")
        for step, answer in (("1/2", "Paint the shed"), ("2/2", "")):
            expect(window.page.locator(".quick-input-title")).to_contain_text(step)
            window.page.locator(".quick-input-box input").fill(answer)
            window.page.keyboard.press("Enter")
        window.press("needs a session file", "Create Homes")
        window.toast("Added B-1")
        assert "B-1 Paint the shed" in text_of(tmp_path / "BACKLOG.md")


def test_each_root_of_a_workspace_has_its_own_homes(vscode, tmp_path):
    folders = json.dumps({"folders": [{"path": "shop"}, {"path": "till"}]})
    write_files(
        tmp_path, {"both.code-workspace": folders, "shop/HANDOFF.md": NOW, "till/HANDOFF.md": SESSION}
    )
    with vscode.window(tmp_path / "both.code-workspace") as window:
        window.open(tmp_path / "shop/HANDOFF.md")
        expect(window.budget).to_contain_text("9/60 lines")
        window.open(tmp_path / "till/HANDOFF.md")
        expect(window.budget).to_contain_text("13/60 lines")
        window.act("dark theme", "Move to BACKLOG.md")
        window.toast("Moved")
        assert [path.parent.name for path in tmp_path.glob("*/BACKLOG.md")] == ["till"]


def test_a_lone_file(vscode, tmp_path):
    write_files(tmp_path, HOMES)
    with vscode.window(tmp_path / "SESSION_STATE.md") as window:
        window.act("dark theme", "Move to BACKLOG.md")
        window.toast("Moved")
        assert ITEM in text_of(tmp_path / "BACKLOG.md")


def test_a_package_for_another_platform_says_what_to_run_and_then_uses_path(browser, vsix, tmp_path):
    write_files(tmp_path / "project", HOMES)
    write_files(tmp_path, {".profile": "PATH=$PATH:$HOME/.local/bin\n"})  # VS Code asks a login shell
    with running_vscode(browser, vsix, tmp_path) as vscode:
        shutil.copytree(vscode.extension / "server", tmp_path / "installed")
        (vscode.extension / "server/onehome").write_bytes(b"\xcf\xfa\xed\xfe\0\0\0\0")  # as built for macOS
        with vscode.window(tmp_path / "project") as window:
            window.toast("pipx install")
            write_program(tmp_path / ".local/bin/onehome", f'exec {tmp_path}/installed/onehome "$@"')
            window.press("pipx install", "Restart Server")
            expect(window.budget).to_be_visible()
            eventually(lambda: "Using the server on PATH" in window.log(), "the log")


def write_program(path, script):
    write_files(path.parent, {path.name: f"#!/bin/sh\n{script}\n"})
    path.chmod(0o755)
