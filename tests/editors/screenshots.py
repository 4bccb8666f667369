"""Retake docs/images from docs/example, in a real VS Code with the packaged extension: `make screenshots`."""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.editors.vscode import chromium, running_vscode

DOCS = Path(__file__).parents[2] / "docs"
WIDTH, HEIGHT = 1140, 680
SETTINGS = {
    "breadcrumbs.enabled": False,
    "editor.cursorBlinking": "solid",
    "editor.fontFamily": "DejaVu Sans Mono",
    "editor.fontSize": 13,
    "editor.occurrencesHighlight": "off",
    "editor.stickyScroll.enabled": False,
    "editor.wordWrap": "on",
    "window.autoDetectColorScheme": True,
    "workbench.activityBar.location": "hidden",
}


def main(vsix):
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        home = Path(scratch)
        project = shutil.copytree(DOCS / "example/project", home / "tidepool")
        shutil.copytree(DOCS / "example/apx-home", home / ".apx")
        with (
            running_vscode(browser, vsix, home, settings=SETTINGS) as vscode,
            vscode.window(project, size=(WIDTH, HEIGHT), scale=2) as window,
        ):
            widen_side_bar(window.page)
            for take in (views, move, split, routine):
                take(window, project)
                assert scratch not in window.page.locator("body").inner_text()
                title_bar = window.page.locator(".part.titlebar").bounding_box()["height"]
                clip = {"x": 0, "y": title_bar, "width": WIDTH, "height": HEIGHT - title_bar}
                window.page.wait_for_function(
                    "[...document.querySelectorAll('.monaco-hover:not(.hidden)')]"
                    ".every(hover => getComputedStyle(hover).opacity === '1')"
                )
                window.page.screenshot(
                    path=DOCS / f"images/{take.__name__}.png", clip=clip, animations="disabled"
                )
                window.tidy()


def widen_side_bar(page):
    box = page.locator(".part.sidebar").bounding_box()
    page.mouse.move(box["x"] + box["width"], 300)
    page.mouse.down()
    page.mouse.move(350, 300, steps=3)
    page.mouse.up()


def views(window, project):
    window.page.emulate_media(color_scheme="light")
    window.open(project / "SESSION_STATE.md")
    expect(window.lenses.first).to_be_visible()
    expect(window.show_tree().filter(has_text="gauge-check").first).to_be_visible()
    window.click("Current mission")


def move(window, project):
    window.page.emulate_media(color_scheme="dark")
    window.open(project / "SESSION_STATE.md")
    expect(window.lenses.first).to_be_visible()
    window.open_actions("moon phases", "Move to BACKLOG.md")


def split(window, project):
    window.run("View: Toggle Primary Side Bar Visibility")
    window.budget.click()
    expect(window.webview.get_by_role("button", name="Apply Split")).to_be_enabled()
    window.page.mouse.move(0, 0)


def routine(window, project):
    window.open(project / ".apc/routines.json")
    window.hover("gauge-check", "Schedule")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
