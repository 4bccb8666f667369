"""Drive a real VS Code: code-server, in Chromium. Every step waits for a condition, never for a time."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, urlencode

from playwright.sync_api import expect, sync_playwright

from tests.editors.waiting import PATIENCE, eventually

_SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "files.hotExit": "off",
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.editor.enablePreview": False,
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
_OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-background-networking"]


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_OFFLINE)


@contextmanager
def running_vscode(browser, vsix, home, *, trusted=True, settings=None):
    """A VS Code with the package installed. Its profile, journal and APX home all lie in `home`."""
    program = Path(shutil.which("code-server"))
    environment = {
        "PATH": f"{program.parent}:/usr/bin:/bin",  # its own Node, and no onehome
        "HOME": str(home),
        "SHELL": "/bin/sh",
        "LANG": "C.UTF-8",
        "EXTENSIONS_GALLERY": "{}",
    }
    (home / "user/User").mkdir(parents=True)
    (home / "user/User/settings.json").write_text(json.dumps(_SETTINGS | (settings or {})))
    command = [program, "--user-data-dir", home / "user", "--extensions-dir", home / "extensions"]
    package = shutil.copy(vsix, home)  # code-server's wrapper mishandles a space in the checkout's path
    subprocess.run([*command, "--install-extension", package], env=environment, check=True)
    command += [
        "--bind-addr",
        "127.0.0.1:0",
        "--auth",
        "none",
        "--disable-telemetry",
        "--disable-update-check",
    ]
    command += ["--disable-workspace-trust"] if trusted else []
    log = home / "code-server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, env=environment, stdout=output, stderr=output, start_new_session=True
        )
    try:
        address = eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()), "code-server")
        yield VSCode(browser, address.group(), home)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


class VSCode:
    def __init__(self, browser, address, home):
        self.browser, self.address, self.home = browser, address, home
        self.extension = next((home / "extensions").glob("onehome.onehome-*"))

    @contextmanager
    def window(self, path, size=(1280, 800), scale=1):
        """A window on a folder, a `.code-workspace` or a lone file."""
        if path.is_dir() or path.suffix == ".code-workspace":
            query = {"folder" if path.is_dir() else "workspace": path}
        else:
            remote = self.address.replace("http", "vscode-remote") + path.as_posix()
            query = {"ew": "true", "payload": json.dumps([["openFile", remote]])}
        viewport = {"width": size[0], "height": size[1]}
        with self.browser.new_context(viewport=viewport, device_scale_factor=scale) as context:
            context.set_default_timeout(PATIENCE * 1000)
            page = context.new_page()
            earlier = set(self._logs())
            page.goto(f"{self.address}/?{urlencode(query)}")
            page.locator(".monaco-workbench .statusbar").wait_for()
            yield Window(
                page,
                path if path.is_dir() else path.parent,
                lambda: "".join(log.read_text() for log in self._logs() if log not in earlier),
            )

    def _logs(self):
        return sorted((self.home / "user/logs").glob("*/*/onehome.onehome/onehome.log"))


class Window:
    def __init__(self, page, root, log):
        self.page, self.root = page, root
        self.log = log
        """Gives the text of the extension's log channel."""
        self.editor = page.locator(".editor-group-container.active .editor-instance > .monaco-editor")
        self.tab = page.locator(".editor-group-container.active .tab.active")
        self.squiggles = self.editor.locator(".squiggly-error, .squiggly-warning, .squiggly-info")
        self.lenses = self.editor.locator(".codelens-decoration a")
        self.budget = page.locator("[id='onehome.onehome.budget']")
        self.toasts = page.locator(".notifications-toasts .notification-list-item")
        self.webview = page.frame_locator("iframe.webview.ready:visible").frame_locator("#active-frame")

    def run(self, title):
        self._quick_access("F1", f">{title}", title)

    def open(self, path):
        # The list shows files from earlier searches until it has the new one, so the folder must match too.
        folder = path.parent.relative_to(self.root).parts[-2:] if self.root in path.parents else ()
        self._quick_access(
            "Control+p", str(path), re.compile(".*".join(map(re.escape, (path.name, *folder))))
        )
        expect(self.editor).to_have_attribute("data-uri", re.compile(re.escape(quote(str(path))) + "$"))

    def pick(self, label):
        self.page.locator(".quick-input-list .monaco-list-row", has_text=label).first.click()

    def line(self, text):
        # The editor draws a space as U+00A0.
        return self.editor.locator(
            ".view-line", has_text=re.compile(r"\s".join(map(re.escape, text.split())))
        ).first

    def point_at(self, text):
        """The screen position of the first letter of `text`."""
        return self.line(text).evaluate(_POSITION_OF_TEXT, text)

    def click(self, text):
        self.page.mouse.click(*self.point_at(text))

    def type_after(self, line, text):
        self.click(line)
        self.page.keyboard.press("End")
        self.page.keyboard.insert_text(text)

    def hover(self, text, expecting):
        hover = self.page.locator(".monaco-hover:visible", has_text=expecting)

        def is_shown():
            self.page.mouse.move(0, 0)
            self.page.mouse.move(*self.point_at(text), steps=3)
            return appears(hover)

        eventually(is_shown, f"a hover with {expecting!r}")
        return hover

    def open_actions(self, text, title):
        """Open the light bulb's menu at `text`, select the action, and return the titles in the menu."""
        rows = self.page.locator(".action-widget .monaco-list-row.action")

        def is_offered():
            self.page.keyboard.press("Escape")
            self.click(text)
            # The menu of an earlier try may open late, and there the same keys would take its first action.
            if not rows.first.is_visible():
                self.page.keyboard.press("Control+.")
            return appears(rows.filter(has_text=title))

        eventually(is_offered, f"the action {title!r}")
        titles = rows.locator(".title").all_inner_texts()
        for _ in range(next(index for index, offered in enumerate(titles) if title in offered)):
            self.page.keyboard.press("ArrowDown")
        expect(rows.and_(self.page.locator(".focused"))).to_contain_text(title)
        return titles

    def act(self, text, title):
        self.open_actions(text, title)
        self.page.keyboard.press("Enter")  # an overlay eats clicks

    def pause_at_edit(self, act):
        """Call `act` when the active tab first shows as unsaved. The page stands still until it returns."""
        self.page.once("dialog", lambda dialog: (act(), dialog.accept()))
        self.tab.evaluate(_ALERT_WHEN_UNSAVED)

    def toast(self, text):
        toast = self.toasts.filter(has_text=text)
        expect(toast).to_be_visible()
        return toast

    def press(self, toast_text, button):
        self.toast(toast_text).get_by_role("button", name=button, exact=True).click()

    def expect_unsaved(self, path, unsaved=True):
        tab = self.page.locator(f".tab[data-resource-name='{path.name}']").first
        (expect(tab).to_have_class if unsaved else expect(tab).not_to_have_class)(re.compile(r"\bdirty\b"))

    def show_tree(self):
        """Its rows. Only those in sight exist, so the list of files makes way."""
        files = self.page.locator(".part.sidebar .pane-header").first
        if files.get_attribute("aria-expanded") == "true":
            files.click(position={"x": 10, "y": 10})
        self.run("Focus on onehome View")
        return self.page.locator(".part.sidebar .pane", has_text="onehome").last.locator(".monaco-list-row")

    def tidy(self):
        """Close every editor without saving it, and every message."""
        self.page.keyboard.press("Escape")
        self.page.locator(".part.titlebar").click(
            position={"x": 200, "y": 5}
        )  # a webview keeps keys to itself
        tabs = self.page.locator(".tabs-container .tab")
        while count := tabs.count():
            self.run("View: Revert and Close Editor")
            expect(tabs).not_to_have_count(count)
        if self.toasts.count():
            self.run("Notifications: Clear All Notifications")

    def _quick_access(self, key, query, label):
        box = self.page.locator(".quick-input-box input")
        chosen = self.page.locator(".quick-input-list .monaco-list-row.focused:visible", has_text=label)

        def is_listed():  # a window that is still starting drops keys, and has yet to learn some commands
            self.page.keyboard.press(key)
            if not appears(box):
                return False
            box.evaluate(
                "(box, query) => { box.value = query; box.dispatchEvent(new Event('input')) }", query
            )
            if not (listed := appears(chosen)):
                self.page.keyboard.press("Escape")
            return listed

        eventually(is_listed, f"{query!r} in the quick access list")
        self.page.keyboard.press("Enter")


def appears(locator):
    """For a step that is repeated until it works, since VS Code ignores input that comes too early."""
    try:
        expect(locator.first).to_be_visible(timeout=PATIENCE * 1000 / 20)
    except AssertionError:
        return False
    return True


_ALERT_WHEN_UNSAVED = """tab => {
    const watcher = new MutationObserver(() => {
        if (!tab.classList.contains("dirty")) return;
        watcher.disconnect();
        alert();
    });
    watcher.observe(tab, { attributes: true });
}"""

_POSITION_OF_TEXT = """(line, text) => {
    let offset = line.textContent.replaceAll("\\u00a0", " ").indexOf(text);
    const nodes = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    while (nodes.nextNode() && offset >= nodes.currentNode.length) offset -= nodes.currentNode.length;
    const letter = document.createRange();
    letter.setStart(nodes.currentNode, offset);
    letter.setEnd(nodes.currentNode, offset + 1);
    const box = letter.getBoundingClientRect();
    return [box.x + box.width * 0.7, box.y + box.height / 2];
}"""
