"""A real Neovim, set up with the lines that docs/editors.md gives."""

import os
import re
import sysconfig
from contextlib import suppress
from pathlib import Path

import pynvim
import pytest

from tests.editors import samples
from tests.editors.programs import needs
from tests.editors.samples import BACKLOG, HOMES, ITEM, NOW, OVERSIZE, SESSION, text_of
from tests.editors.waiting import eventually
from tests.inline import write_files

pytestmark = needs("nvim")

SET_UP = re.search(r"```lua\n(.*?)```", text_of(Path(__file__).parents[2] / "docs/editors.md"), re.DOTALL)[1]

# Menus and messages wait in variables, where a test can read and answer them.
NO_PROMPTS = """
messages, menu = {}, nil
vim.notify = function(message) table.insert(messages, message) end
vim.lsp.handlers["window/showMessage"] = function(_, params) vim.notify(params.message) end
vim.ui.select = function(items, options, choose)
  menu = { titles = vim.tbl_map(options.format_item, items), choose = function(n) choose(items[n], n) end }
end
"""


class Neovim:
    def __init__(self, nvim):
        self.nvim, self.lua, self.command = nvim, nvim.exec_lua, nvim.command

    def edit(self, path):
        self.command(f"edit {self.nvim.funcs.fnameescape(str(path))}")
        eventually(
            lambda: self.lua("return #vim.lsp.get_clients({ bufnr = 0, name = 'onehome' })"), "the server"
        )

    def text(self):
        return "\n".join(self.nvim.current.buffer) + "\n"

    def diagnostics(self, code):
        return eventually(
            lambda: [d for d in self.lua("return vim.diagnostic.get(0)") if d["code"] == code], code
        )

    def open_actions(self, text):
        self.nvim.funcs.search(text, "cw")
        self.lua("menu = nil; vim.lsp.buf.code_action()")
        return self.menu()

    def menu(self):
        return eventually(lambda: self.lua("return menu and menu.titles"), "a menu")

    def choose(self, title):
        index = next(n for n, offered in enumerate(self.menu(), 1) if offered.startswith(title))
        self.lua("local open = menu; menu = nil; open.choose(...)", index)

    def move(self):
        self.open_actions("dark theme")
        self.choose("Move to BACKLOG.md")

    def message(self, text):
        return eventually(lambda: next((m for m in self.lua("return messages") if text in m), None), text)


@pytest.fixture
def start(tmp_path, private_folders, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(private_folders / kind))
    nvim = pynvim.attach("child", argv=["nvim", "--clean", "--embed", "--headless", "-n"])

    def start(files):
        write_files(tmp_path, files | {"onehome.toml": ""})
        nvim.exec_lua(SET_UP + NO_PROMPTS)
        editor = Neovim(nvim)
        editor.edit(tmp_path / next(iter(files)))
        return editor, *(tmp_path / name for name in files)

    yield start
    print(*nvim.exec_lua("return messages"), sep="\n")  # shown if the test has failed
    with suppress(EOFError):  # it is gone before it can answer
        nvim.quit()
    nvim.close()


def test_a_diagnostic_covers_hangul_and_emoji_exactly(start):
    heading = "## Backlog 나중에 🙂"
    editor, _ = start({"SESSION_STATE.md": SESSION.replace("## Backlog", heading)})
    (found,) = editor.diagnostics("misplaced-item")
    assert (found["lnum"], found["col"], found["end_col"]) == (10, 0, len(heading.encode()))


def test_the_text_is_on_disk_before_and_after_the_source_is_written(start):
    editor, session, backlog = start(HOMES)
    assert editor.open_actions("dark theme")[0].startswith("Move to BACKLOG.md (")
    editor.choose("Move to BACKLOG.md")
    editor.message("Moved")
    assert ITEM in text_of(backlog)
    assert not editor.nvim.funcs.bufloaded(str(backlog))  # no hidden, unsaved destination
    editor.command("write")
    assert text_of(session).strip() == NOW.strip()


def test_the_editors_own_undo_leaves_a_duplicate_and_ours_does_not(start):
    editor, _, backlog = start(HOMES)
    editor.move()
    editor.message("Moved")
    editor.command("undo")
    assert editor.text() == SESSION
    assert ITEM in text_of(backlog)
    editor.command("redo")
    editor.lua("vim.lsp.get_clients({ name = 'onehome' })[1]:exec_cmd({ command = 'onehome.undo' })")
    editor.message("Undid")
    assert (editor.text(), text_of(backlog)) == (SESSION, BACKLOG)


def test_typing_while_the_menu_is_open_does_not_shift_the_move(start):
    editor, _, backlog = start(HOMES)
    editor.open_actions("dark theme")
    editor.nvim.current.buffer.append(["Typed meanwhile.", ""], 0)
    editor.choose("Move to BACKLOG.md")
    editor.message("Moved")
    assert editor.text().strip() == f"Typed meanwhile.\n\n{NOW}".strip()
    assert ITEM in text_of(backlog)


def test_another_program_prepends_to_the_source_while_the_menu_is_open(start):
    editor, session, backlog = start(HOMES)
    editor.open_actions("dark theme")
    write_files(session.parent, {session.name: "Written by an agent.\n\n" + SESSION})
    editor.choose("Move to BACKLOG.md")
    editor.message("Moved")
    assert text_of(session).strip() == f"Written by an agent.\n\n{NOW}".strip()
    assert ITEM in text_of(backlog)


def test_an_edit_that_neovim_skips_but_calls_applied_leaves_one_copy_in_each(start):
    editor, _, backlog = start(HOMES)
    editor.lua("""
        local apply = vim.lsp.handlers["workspace/applyEdit"]
        vim.lsp.handlers["workspace/applyEdit"] = function(...)
          vim.lsp.handlers["workspace/applyEdit"] = apply
          vim.api.nvim_buf_set_lines(0, 0, 0, true, { "Typed meanwhile.", "" })
          return apply(...)
        end
    """)
    editor.move()
    assert "Moved" not in editor.message("")
    assert editor.text() == f"Typed meanwhile.\n\n{SESSION}"
    editor.move()
    editor.message("already in BACKLOG.md")
    assert text_of(backlog).count(ITEM) == 1
    assert ITEM not in editor.text()


def test_a_hidden_destination_with_unsaved_edits(start):
    editor, backlog, session = start({"BACKLOG.md": BACKLOG, "SESSION_STATE.md": SESSION})
    editor.nvim.current.buffer.append(samples.OTHER_ITEM.strip())
    editor.edit(session)
    editor.move()
    assert "BACKLOG.md" in editor.message("unsaved")
    assert (editor.text(), text_of(backlog)) == (SESSION, BACKLOG)


def test_a_hidden_destination_that_neovim_has_not_reloaded_takes_a_second_move(start):
    session = f"{SESSION}\n## Later\n\n{samples.OTHER_ITEM}"
    editor, backlog, session = start({"BACKLOG.md": BACKLOG, "SESSION_STATE.md": session})
    editor.edit(session)
    editor.move()
    editor.message("Moved")
    editor.open_actions("error pages")
    editor.choose("Move to BACKLOG.md")
    eventually(lambda: "error pages" not in editor.text(), "the second move")
    assert ITEM in text_of(backlog)
    assert samples.OTHER_ITEM in text_of(backlog)


def test_a_read_only_destination(start):
    editor, _, backlog = start(HOMES)
    backlog.chmod(0o444)
    editor.move()
    editor.message("read-only")
    assert (editor.text(), text_of(backlog)) == (SESSION, BACKLOG)


def test_a_destination_in_euc_kr(start):
    editor, _, backlog = start(HOMES | {"BACKLOG.md": samples.KOREAN_BACKLOG.encode("euc-kr")})
    editor.move()
    editor.message("Moved")
    assert "환율을 캐시에 저장할 것" in backlog.read_text("euc-kr")
    assert ITEM in backlog.read_text("euc-kr")


def test_an_agents_edit_is_noticed_without_a_file_watcher(start):
    editor, session = start(
        {"SESSION_STATE.md": f"{SESSION}\nThe details are in [the backlog](BACKLOG.md).\n"}
    )
    editor.diagnostics("dead-pointer")
    write_files(session.parent, {"BACKLOG.md": BACKLOG})
    eventually(lambda: all(d["code"] != "dead-pointer" for d in editor.lua("return vim.diagnostic.get(0)")))


def test_a_split_asks_before_it_applies(start):
    editor, _, backlog = start(HOMES | {"SESSION_STATE.md": OVERSIZE})
    editor.open_actions("module40")
    editor.choose("Split")
    editor.menu()
    assert (editor.text(), text_of(backlog)) == (OVERSIZE, BACKLOG)
    editor.choose("Apply")
    eventually(lambda: "Kept elsewhere: [BACKLOG.md]" in editor.text(), "the split")
    assert editor.text().strip().endswith(NOW.removeprefix("# Session").strip())
    assert ITEM in text_of(backlog)


def test_a_hover_shows_a_routines_memory(start, private_folders):
    write_files(private_folders / "apx", samples.APX_HOME)
    editor, *_ = start({".apc/routines.json": ""} | samples.APC)
    editor.nvim.funcs.search("stock-check")
    editor.lua("vim.lsp.buf.hover()")
    eventually(
        lambda: any("flour order" in "".join(window.buffer) for window in editor.nvim.windows), "a hover"
    )
