"""The packaged extension in one window of a real VS Code. Each test has a folder of its own in it."""

import hashlib
import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.editors import samples
from tests.editors.programs import needs
from tests.editors.samples import BACKLOG, HOMES, ITEM, NOW, OVERSIZE, SESSION, text_of
from tests.editors.vscode import running_vscode
from tests.editors.waiting import eventually
from tests.inline import write_files

pytestmark = needs("code-server", "chromium")

SETTINGS = {
    "files.readonlyInclude": {"**/locked/BACKLOG.md": True},
    # A save of ours must not let these at the file.
    "files.trimTrailingWhitespace": True,
    "files.insertFinalNewline": True,
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("vscode")
    write_files(home / ".apx", samples.APX_HOME)
    write_files(home / "project", {"onehome.toml": "", ".vscode/settings.json": "{}"})
    return home


@pytest.fixture(scope="module")
def window(browser, vsix, home):
    with (
        running_vscode(browser, vsix, home, settings=SETTINGS) as vscode,
        vscode.window(home / "project") as window,
    ):
        yield window


@pytest.fixture
def start(window, home, request):
    """Write the files and open the first. No two tests share a path, which VS Code would remember."""
    folder = home / "project" / f"case{request.session.items.index(request.node)}"

    def start(files):
        write_files(folder, files)
        window.open(folder / next(iter(files)))
        return [folder / name for name in files]

    logged = len(window.log())
    yield start
    window.page.screenshot(path=home / f"{request.node.name}.png")  # for whoever looks into a failure
    window.tidy()
    shutil.rmtree(folder)
    assert "Traceback" not in window.log()[logged:]


def test_a_squiggle_says_what_to_do_and_its_code_leads_to_the_manual(window, start):
    start(HOMES)
    expect(window.squiggles).to_have_count(1)
    eventually(lambda: "Using the bundled server" in window.log(), "the log")
    window.hover("## Backlog", "BACKLOG.md").get_by_text("misplaced-item").click()
    expect(window.webview.locator("body")).to_contain_text("Default: warning")


def test_the_first_quick_fix_moves_and_saves_and_undo_restores_every_byte(window, start):
    text = SESSION.replace("importer.", "importer.  ").replace("\n", "\r\n").rstrip()
    session, backlog = start(HOMES | {"SESSION_STATE.md": text})
    expect(window.squiggles).to_have_count(1)
    assert re.fullmatch(
        r"Move to BACKLOG.md \(\d+ lines?\)", window.open_actions("dark theme", "BACKLOG.md")[0]
    )
    window.page.keyboard.press("Enter")
    window.toast("Moved")
    assert ITEM in text_of(backlog)
    assert "dark theme" not in text_of(session)
    assert b"importer.  \r\n" in session.read_bytes()
    window.expect_unsaved(session, False)
    expect(window.squiggles).to_have_count(0)

    window.press("Moved", "Undo")
    eventually(lambda: (session.read_bytes(), text_of(backlog)) == (text.encode(), BACKLOG), "the undo")


def test_either_wording_of_a_duplicate_can_be_kept(window, start):
    files = {
        "SESSION_STATE.md": "- Mission: Ship\n- Next gate: QA\n- We still need to upgrade the payment SDK\n",
        "BACKLOG.md": "- B-1 Cache the rates\n- B-2 Upgrade the payment SDK\n",
    }
    session, backlog = start(files)
    window.hover("payment SDK", "B-2 Upgrade the payment SDK")
    titles = window.open_actions("payment SDK", "Keep this copy")
    assert titles[0].endswith("BACKLOG.md, remove this copy (drops “We still need to”)")
    window.page.keyboard.press("Enter")
    window.toast("the journal keeps the text")
    eventually(lambda: text_of(backlog) == "- B-1 Cache the rates\n", "the removal")
    assert text_of(session) == files["SESSION_STATE.md"]


def test_open_shows_where_the_text_landed(window, start):
    start(HOMES)
    window.act("dark theme", "BACKLOG.md")
    window.press("Moved", "Open")
    expect(window.tab).to_contain_text("BACKLOG.md")
    expect(window.line("dark theme")).to_be_visible()


def test_an_unsaved_source_is_not_saved_behind_the_users_back(window, start):
    session, backlog = start(HOMES)
    window.type_after("Ship the CSV", " Half a thou")
    window.act("dark theme", "BACKLOG.md")
    window.toast("Moved")
    expect(window.line("dark theme")).to_have_count(0)
    window.expect_unsaved(session)
    assert text_of(session) == SESSION
    assert ITEM in text_of(backlog)


def test_save_and_move(window, start):
    session, backlog = start(HOMES)
    window.open(backlog)
    window.type_after("Cache the exchange", " for good  ")
    window.open(session)
    window.act("dark theme", "BACKLOG.md")
    window.toast("unsaved")
    assert (text_of(session), text_of(backlog)) == (SESSION, BACKLOG)

    window.press("unsaved", "Save and move")
    window.toast("Moved")
    assert "for good  \n" in text_of(backlog)
    assert ITEM in text_of(backlog)
    assert "dark theme" not in text_of(session)
    expect(window.tab).to_contain_text("SESSION_STATE.md")


def test_a_lens_moves_its_section_and_the_palette_undoes_it(window, start):
    (session,) = start({"SESSION_STATE.md": SESSION})
    window.lenses.filter(has_text=re.compile(r"3\slines\sof\sfuture\swork\s·\sMove\sto")).click()
    window.toast("Moved")
    assert ITEM in text_of(session.with_name("BACKLOG.md"))
    window.run("onehome: Undo Last Move")
    eventually(
        lambda: text_of(session) == SESSION and not session.with_name("BACKLOG.md").exists(), "the undo"
    )


def test_a_destination_that_was_opened_and_then_undone_can_be_created_again(window, start):
    (session,) = start({"SESSION_STATE.md": SESSION})
    window.act("dark theme", "BACKLOG.md")
    window.press("Moved", "Open")
    expect(window.tab).to_contain_text("BACKLOG.md")
    window.run("onehome: Undo Last Move")
    window.toast("Undid")
    window.open(session)
    window.act("dark theme", "BACKLOG.md")
    eventually(lambda: ITEM in text_of(session.with_name("BACKLOG.md")), "the second move")


def test_an_agents_edit_of_another_file_is_noticed(window, start):
    fact = "- The staging database is rebuilt from the snapshot every night at 02:00 UTC.\n"
    _, backlog = start({"SESSION_STATE.md": f"{NOW}\n{fact}", "BACKLOG.md": BACKLOG})
    rows = window.show_tree()
    expect(rows.filter(has_text="BACKLOG.md")).to_contain_text("3 lines")
    write_files(backlog.parent, {"BACKLOG.md": BACKLOG + fact})
    expect(rows.filter(has_text="BACKLOG.md")).to_contain_text("4 lines")
    expect(rows.filter(has_text="finding").first).to_be_visible()


def test_the_status_bar_follows_typing(window, start):
    start({"SESSION_STATE.md": NOW})
    expect(window.budget).to_contain_text("9/60 lines")
    window.type_after("Ship the CSV", "\nThen rest.")
    expect(window.budget).to_contain_text("10/60 lines")


def test_a_split_is_reviewed_changed_compared_and_applied(window, start):
    session, backlog = start(HOMES | {"SESSION_STATE.md": OVERSIZE})
    expect(window.budget).to_contain_text("70/60 lines")
    window.budget.click()
    page = window.webview
    lesson = page.locator(".block", has_text="<img src=x>")
    expect(lesson.locator("select")).to_have_value("inbox")
    expect(page.locator("img")).to_have_count(0)
    lesson.locator("select").select_option("rules")
    expect(page.get_by_role("status")).to_contain_text("within its budget")

    page.get_by_role("button", name="Show Diff").click()
    expect(window.page.locator(".multiDiffEntry .line-delete").first).to_be_attached()
    assert (text_of(session), text_of(backlog)) == (OVERSIZE, BACKLOG)

    window.page.locator(".tab", has_text="Split SESSION_STATE.md").click()
    page.get_by_role("button", name="Apply Split").click()
    expect(window.page.locator(".tabs-container .tab")).to_have_count(1)
    assert text_of(session).strip().endswith(NOW.removeprefix("# Session").strip())
    assert ITEM in text_of(backlog)
    assert "Never trust" in text_of(session.with_name("AGENTS.md"))
    assert sum(text_of(run).count("fixed ticket") for run in session.parent.glob("runs/*.md")) == 50


def test_a_review_notices_that_an_agent_changed_the_file_and_keeps_the_choices(window, start):
    (session,) = start({"SESSION_STATE.md": OVERSIZE})
    window.page.keyboard.press("Control+End")
    window.act("module40", "Split")
    page = window.webview
    lesson = page.locator(".block", has_text="Never trust").locator("select")
    lesson.select_option("keep")
    write_files(session.parent, {"SESSION_STATE.md": OVERSIZE.replace("CSV", "Excel")})
    expect(page.get_by_role("alert")).to_contain_text("changed")
    expect(page.get_by_role("button", name="Apply Split")).to_be_disabled()

    page.get_by_role("button", name="Review again").click()
    expect(page.locator("main")).to_contain_text("Excel")
    expect(page.get_by_role("button", name="Apply Split")).to_be_enabled()
    expect(lesson).to_have_value("keep")


def test_the_diff_follows_the_choices_and_they_survive_a_reload(window, start):
    start(HOMES)
    window.run("onehome: Split File")
    page, diff = window.webview, window.page.locator(".multiDiffEditor")
    task = page.locator(".block", has_text="dark theme").locator("select")
    page.get_by_role("button", name="Show Diff").click()
    expect(window.tab).to_contain_text("2 files")
    window.page.locator(".tab", has_text="Split SESSION_STATE.md").click()
    task.select_option("discard")
    expect(page.locator(".totals")).to_contain_text("Discard")
    expect(page.get_by_role("button", name="Apply Split")).to_be_enabled()
    window.page.locator(".tab", has_text="preview").click()
    expect(window.tab).to_contain_text("1 file")
    # VS Code keeps the entries of an earlier diff in the page, out of sight.
    expect(diff.locator(".multiDiffEntry:visible", has_text="SESSION_STATE.md").first).to_be_visible()

    with window.page.expect_event("load"):
        window.run("Developer: Reload Window")
    expect(task).to_have_value("discard")
    expect(window.page.locator(".tab", has_text="preview")).to_have_count(0)


def test_a_total_in_the_review_lists_only_its_blocks(window, start):
    start(HOMES)
    window.run("onehome: Split File")
    page = window.webview
    total, shown = page.get_by_role("button", name="BACKLOG.md 1"), page.locator(".block:visible")
    total.click()
    expect(shown).to_have_text([re.compile("dark theme")])
    expect(page.locator("h2:visible")).to_have_text(["Backlog"])
    shown.locator("select").select_option("keep")
    expect(shown).to_have_count(1)
    page.get_by_role("button", name="BACKLOG.md 0").click()
    expect(shown).to_have_count(3)


def test_the_review_folds_a_long_line(window, start):
    start({"SESSION_STATE.md": SESSION.replace("importer.", f"importer{', and more' * 60}, at last.")})
    window.run("onehome: Split File")
    block = window.webview.locator(".block", has_text="Ship the CSV")
    expect(block).not_to_contain_text("at last")
    block.get_by_role("button", name="Show all").click()
    expect(block).to_contain_text("at last")


def test_open_files_show_a_move_and_its_undo(window, start):
    session, backlog = start(HOMES)
    window.open(backlog)
    window.open(session)
    window.act("dark theme", "BACKLOG.md")
    window.toast("Moved")
    expect(window.show_tree().filter(has_text="BACKLOG.md")).to_contain_text("4 lines")
    expect(window.line("dark theme")).to_have_count(0)
    window.run("onehome: Undo Last Move")
    expect(window.line("dark theme")).to_be_visible()


def test_the_history_undoes_an_earlier_change_and_shows_one_that_it_cannot(window, start):
    session, backlog = start(HOMES | {"SESSION_STATE.md": SESSION + samples.OTHER_ITEM})
    window.act("The owner approves", "Discard")
    window.toast("Discarded")
    window.act("dark theme", "BACKLOG.md")
    window.toast("Moved")
    write_files(backlog.parent, {"BACKLOG.md": text_of(backlog).replace("dark theme", "darker theme")})
    window.run("onehome: Undo Last Move")
    window.press("cannot be undone", "Show Text")
    expect(window.line("add a dark theme")).to_be_visible()

    window.run("onehome: Undo a Change from History")
    window.pick("Discarded")
    window.toast("Undid: Discarded")
    assert text_of(session).strip() == NOW.strip()


def test_a_double_click_on_a_lens_moves_once_and_does_not_warn(window, start):
    _, backlog = start(HOMES)
    window.lenses.dblclick()
    window.toast("Moved")
    expect(window.lenses).to_have_count(0)
    expect(window.toasts).to_have_count(1)
    assert text_of(backlog).count(ITEM) == 1


def test_a_routine_shows_its_memory_in_a_hover_and_in_the_tree(window, start):
    start({".apc/routines.json": ""} | samples.APC)
    window.hover("stock-check", "The flour order arrives on Tuesdays.")
    routine = window.show_tree().filter(has_text="stock-check")
    expect(routine).to_contain_text("ok · memory 5%")
    routine.click()
    expect(window.line("flour order")).to_be_visible()


def test_a_full_memory_shows_without_scrolling(window, start, home):
    memory = home / ".apx" / samples.STORAGE / "routines/r_abc123/memory.md"
    memory.write_text(samples.MEMORY + "- Nothing new today.\n" * 90)
    try:
        start({".apc/routines.json": ""} | samples.APC)
        expect(window.squiggles).to_have_count(1)
        hover = window.hover("stock-check", "What it does not receive")
        note = hover.locator(".monaco-tokenized-source span", has_text="flour").last
        expect(note).to_be_in_viewport(ratio=0.9)
    finally:
        memory.write_text(samples.MEMORY)


def test_each_kind_is_suggested_once(window, start):
    routines = samples.APC[".apc/routines.json"].replace("super_agent", "")
    start({".apc/routines.json": routines, ".apc/project.json": "{}"})
    expect(window.squiggles).to_have_count(1)
    window.click('"kind"')
    window.page.keyboard.press("End")
    for key in ("ArrowLeft", "ArrowLeft", "Control+Space"):
        window.page.keyboard.press(key)
    rows = window.page.locator(".suggest-widget .monaco-list-row")
    expect(rows.filter(has_text="heartbeat")).to_have_count(1)
    expect(rows).to_have_count(6)


def test_a_fault_in_routines_json_is_reported_once(window, start):
    routines = samples.APC[".apc/routines.json"].replace("super_agent", "super_agnet")
    start({".apc/routines.json": ""} | samples.APC | {".apc/routines.json": routines})
    expect(window.hover("super_agnet", "invalid-routine").locator(".marker")).to_have_count(1)
    expect(window.hover("schedule", "Cron").locator(".marker")).to_have_count(0)  # from the schema


def test_check_and_brief(window, start):
    start(
        HOMES | {"SESSION_STATE.md": SESSION.replace("importer.", f"importer{', and more' * 14}, at last.")}
    )
    window.run("onehome: Show Brief")
    expect(window.tab).to_contain_text("Brief")
    expect(window.line("Ship the CSV importer")).not_to_contain_text("last")  # the line wraps
    expect(window.line("last")).to_be_visible()
    window.run("onehome: Check Workspace")
    expect(window.page.locator(".markers-panel")).to_contain_text("misplaced-item")
    window.run("View: Toggle Panel Visibility")


def test_a_restart_brings_the_findings_and_commands_back(window, start):
    _, backlog = start(HOMES)
    expect(window.squiggles).to_have_count(1)
    starts = window.log().count("Using the bundled server")
    window.run("onehome: Restart Server")
    eventually(lambda: window.log().count("Using the bundled server") > starts, "the restart")
    window.act("dark theme", "BACKLOG.md")
    window.toast("Moved")
    assert ITEM in text_of(backlog)


def test_settings_apply_at_once_and_a_wrong_path_falls_back(window, start, home):
    def configure(settings):
        starts = window.log().count("Using the bundled server")
        write_files(home / "project", {".vscode/settings.json": json.dumps(settings)})
        eventually(lambda: window.log().count("Using the bundled server") > starts, "the restart")

    start(HOMES)
    expect(window.lenses).to_have_count(1)
    configure({"onehome.path": "~/no-such-program", "onehome.codeLens": False, "onehome.statusBar": False})
    window.toast("onehome.path does not run")
    expect(window.show_tree().filter(has_text="13/60 lines")).to_be_visible()
    expect(window.lenses).to_have_count(0)
    expect(window.budget).to_be_hidden()
    configure({})
    expect(window.lenses).to_have_count(1)
    expect(window.budget).to_be_visible()


# Each of these loses text when a move is a plain edit of two files.


def test_a_destination_that_the_editor_treats_as_read_only(window, start):
    session, backlog = start({"SESSION_STATE.md": SESSION, "locked/BACKLOG.md": BACKLOG})
    window.act("dark theme", "BACKLOG.md")
    window.toast("Moved")
    assert ITEM in text_of(backlog)
    assert ITEM not in text_of(session)


def test_a_read_only_destination(window, start):
    session, backlog = start(HOMES)
    backlog.chmod(0o444)
    window.act("dark theme", "BACKLOG.md")
    window.toast("read-only")
    window.expect_unsaved(session, False)
    assert (text_of(session), text_of(backlog)) == (SESSION, BACKLOG)


def test_an_open_destination_that_another_program_has_just_written(window, start):
    session, backlog = start(HOMES)
    window.open(backlog)
    window.open(session)
    window.open_actions("dark theme", "BACKLOG.md")
    write_files(backlog.parent, {"BACKLOG.md": BACKLOG + samples.OTHER_ITEM})
    window.page.keyboard.press("Enter")
    window.toast("Moved")
    assert ITEM in text_of(backlog)
    assert samples.OTHER_ITEM in text_of(backlog)


def test_another_program_prepends_to_the_source_while_the_menu_is_open(window, start):
    session, backlog = start(HOMES)
    window.open_actions("dark theme", "BACKLOG.md")
    write_files(session.parent, {"SESSION_STATE.md": "Written by an agent.\n\n" + SESSION})
    expect(window.line("Written by an agent.")).to_be_visible()
    window.page.keyboard.press("Enter")
    window.toast("Moved")
    assert text_of(session).strip() == f"Written by an agent.\n\n{NOW}".strip()
    assert ITEM in text_of(backlog)


def test_an_agent_appends_to_a_source_with_unsaved_edits(window, start):
    session, backlog = start(HOMES)
    window.type_after("Ship the CSV", " Half a thou")
    window.expect_unsaved(session)
    write_files(session.parent, {"SESSION_STATE.md": SESSION + samples.OTHER_ITEM})
    window.act("dark theme", "BACKLOG.md")
    window.press(re.compile("changed it on disk.*both places"), "Undo")
    expect(window.line("dark theme")).to_be_visible()
    eventually(lambda: text_of(backlog) == BACKLOG, "the undo")
    assert text_of(session) == SESSION + samples.OTHER_ITEM


def test_an_agent_writes_between_the_edit_and_the_save(window, start):
    session, backlog = start(HOMES)
    window.open_actions("dark theme", "BACKLOG.md")
    # The save passes through the page, which is held from the moment of the edit until the agent has written.
    written = SESSION + samples.OTHER_ITEM
    window.pause_at_edit(lambda: write_files(session.parent, {"SESSION_STATE.md": written}))
    window.page.keyboard.press("Enter")
    window.toast(re.compile("changed it on disk.*both places"))
    expect(window.toasts.filter(has_text="Moved")).to_have_count(0)
    assert (text_of(session), ITEM in text_of(backlog)) == (written, True)


def test_a_destination_in_euc_kr(window, start):
    _, backlog = start(HOMES | {"BACKLOG.md": samples.KOREAN_BACKLOG.encode("euc-kr")})
    window.act("dark theme", "BACKLOG.md")
    window.toast("Moved")
    assert "환율을 캐시에 저장할 것" in backlog.read_text("euc-kr")
    assert ITEM in backlog.read_text("euc-kr")


def test_a_destination_in_euc_kr_that_the_editor_has_misread(window, start):
    before = samples.KOREAN_BACKLOG.encode("euc-kr")
    backlog, session = start({"BACKLOG.md": before, "SESSION_STATE.md": SESSION})
    window.open(session)
    window.act("dark theme", "BACKLOG.md")
    window.toast("misread")
    assert (text_of(session), backlog.read_bytes()) == (SESSION, before)


def test_the_editors_own_undo_leaves_the_destination_that_the_move_created(window, start):
    (session,) = start({"SESSION_STATE.md": SESSION})
    window.act("dark theme", "BACKLOG.md")
    window.toast("Moved")
    window.click("Ship the CSV")
    window.page.keyboard.press("Control+z")
    expect(window.line("dark theme")).to_be_visible()
    assert ITEM in text_of(session.with_name("BACKLOG.md"))


def test_a_file_moved_to_apx_storage_does_not_replace_the_one_there(window, start, home):
    name = "agents/baker/sessions/monday.md"
    write_files(home / ".apx" / samples.STORAGE, {name: "The stored session.\n"})
    stray, *_ = start({f".apc/{name}": "The stray session.\n"} | samples.APC)
    window.act("The stray session", "Move to APX storage")
    window.toast(re.compile("Moved|already"))
    stored = home / ".apx" / samples.STORAGE / name
    assert text_of(stored) == "The stored session.\n"
    assert "The stray session.\n" in map(text_of, [stray, *stored.parent.iterdir()])


def test_entries_get_ids_and_one_is_started_and_finished(window, start):
    files = {
        "BACKLOG.md": "# Backlog\n\n- [ ] Warm the cache\n- [ ] Drop the index\n",
        "SESSION_STATE.md": NOW,
    }
    backlog, session = start(files)
    window.open_actions("Warm", "Give IDs to 2 entries")
    window.page.keyboard.press("Enter")
    eventually(lambda: "- [ ] B-1 Warm the cache\n- [ ] B-2 Drop" in text_of(backlog), "the IDs")
    window.act("Drop", "Make this the current mission")
    eventually(lambda: "B-2" not in text_of(backlog) and "B-3" in text_of(backlog), "the swap")
    window.open(session)
    window.act("Drop", "Record the mission as done")
    eventually(lambda: "Choose the next task" in text_of(session), "the end of the mission")
    assert "- [x] B-2 Drop the index" in text_of(next(session.parent.glob("runs/*.md")))
    window.run("onehome: Add Task")
    for step, answer in (("1/2", "Tell the users"), ("2/2", "B-1 is done")):
        expect(window.page.locator(".quick-input-title")).to_contain_text(step)
        window.page.keyboard.insert_text(answer)
        window.page.keyboard.press("Enter")
    eventually(lambda: "B-4 Tell the users\n  - Start condition: B-1 is done" in text_of(backlog), "the task")


def test_a_plan_that_an_agent_wrote_is_reviewed_and_applied(window, start):
    text = "# Session\n\n- Current mission: Ship it\n- The staging box is called otter\n"
    digest = hashlib.sha256(text.removesuffix("\n").encode()).hexdigest()
    plan = f"onehome plan 1\nsource: SESSION_STATE.md\nsha256: {digest}\n\nrules 4\n"
    _, session = start({"SESSION_STATE.plan": plan, "SESSION_STATE.md": text})
    window.run("onehome: Review Split Plan")
    page = window.webview
    expect(page.locator(".block", has_text="otter").locator("select")).to_have_value("rules")
    page.get_by_role("button", name="Apply Split").click()
    eventually(lambda: "otter" not in text_of(session), "the split")
    assert "otter" in text_of(session.with_name("AGENTS.md"))
