"""VS Code finds the MCP server with no configuration, and starts it."""

from playwright.sync_api import expect

from tests.editors.programs import needs
from tests.editors.samples import HOMES
from tests.editors.vscode import running_vscode
from tests.inline import write_files

pytestmark = needs("code-server", "chromium")


def test_vs_code_lists_the_server_and_finds_its_tools(browser, vsix, tmp_path):
    write_files(tmp_path / "project", HOMES)
    with (
        running_vscode(browser, vsix, tmp_path, settings={"chat.disableAIFeatures": False}) as vscode,
        vscode.window(tmp_path / "project") as window,
    ):
        try:
            window.open(tmp_path / "project/SESSION_STATE.md")
            expect(window.budget).to_be_visible()
            window.run("MCP: List Servers")
            window.pick("onehome")
            window.pick("Start Server")
            output = window.page.locator(".part.panel")
            expect(output).to_contain_text("Discovered 11 tools")
        finally:
            window.page.screenshot(path=tmp_path / "mcp.png")
