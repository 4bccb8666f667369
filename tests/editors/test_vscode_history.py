"""What git tells, in a real VS Code whose folder is a repository."""

import re

from playwright.sync_api import expect

from tests.editors.programs import needs
from tests.editors.vscode import running_vscode
from tests.repositories import Repository

pytestmark = needs("code-server", "chromium", "git")


def test_the_lens_the_hovers_and_the_fix_follow_the_repository(browser, vsix, tmp_path):
    repository = Repository(tmp_path / "project")
    first = repository.commit({"src/export.py": "pass\n"}, "Add the [export](https://example.com)")
    repository.git("switch", "--create", "feat/export")
    text = "# Session\n\n- Current mission: Speed up `src/export.py`\n- Branch: feat/export\n"
    repository.commit({"SESSION_STATE.md": f"{text}- Base: {first}\n"})
    state = repository.folder / "SESSION_STATE.md"
    with running_vscode(browser, vsix, tmp_path) as vscode, vscode.window(repository.folder) as window:
        window.open(state)
        expect(window.lenses).to_have_text(re.compile(r"No\scommits\ssince"))

        repository.commit({"src/export.py": None, "src/csv.py": "pass\n"}, "Name the module after its format")
        repository.git("switch", "main")
        repository.git("merge", "--no-ff", "feat/export")
        repository.git("tag", "v1.0.0")
        expect(window.lenses).to_have_text(re.compile(r"Written\s1\scommit\sand\s1\srelease\sago"))

        hover = window.hover(first, "First released in v1.0.0.")
        expect(hover.locator("a")).to_have_count(0)
        window.page.screenshot(path=tmp_path / "commit.png")
        window.hover("feat/export", "was merged with")
        window.page.screenshot(path=tmp_path / "branch.png")
        window.page.mouse.move(0, 0)  # the hover covers the lens
        window.page.keyboard.press("Escape")
        window.lenses.click()
        expect(window.page.locator(".view-line", has_text=re.compile(r"Name\sthe\smodule"))).to_be_visible()
        window.page.screenshot(path=tmp_path / "commits.png")
        window.page.keyboard.press("Control+w")
        window.act("src/export.py", "Use src/csv.py")
        expect(window.line("src/csv.py")).to_be_visible()
        assert "Traceback" not in window.log()
