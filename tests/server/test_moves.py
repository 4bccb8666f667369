import subprocess

from lsprotocol import types

from tests.inline import write_files

ITEM = "- [ ] Someday, rewrite the importer\n"
SESSION = (
    f"# State\n\n- Current mission: ship the parser\n\n## Backlog\n\n{ITEM}- [ ] Someday, add a dark theme\n"
)
FILES = {"HANDOFF.md": SESSION, "BACKLOG.md": "# Backlog\n\n- [ ] Old task\n"}
LIKE_VS_CODE = {"canSave": True}


async def move_action(editor, files=FILES, **options):
    await editor.start(files, **options)
    editor.open("HANDOFF.md")
    return await editor.action("HANDOFF.md", 6, "Move to BACKLOG.md")


async def test_the_move_is_the_first_quick_fix_and_a_refactoring_elsewhere(editor):
    await move_action(editor)
    first = (await editor.actions("HANDOFF.md", 7))[0]
    assert (first.title, first.kind, first.edit, first.is_preferred) == (
        "Move to BACKLOG.md (3 lines)",
        "quickfix",
        None,
        True,
    )
    others = await editor.actions("HANDOFF.md", 2, only=["refactor"])
    assert {action.kind for action in others} == {"refactor.move"}
    homes = ["BACKLOG.md", "STATUS.md", "runs/", "inbox/", "AGENTS.md"]
    assert [action.title for action in others][:5] == [f"Move to {home} (1 line)" for home in homes]
    editor.open("README.md", SESSION)
    assert not await editor.actions("README.md", 6)


async def test_the_destination_is_on_disk_before_the_source_is_edited(editor):
    action = await move_action(editor)
    seen = []
    editor.on_edit = lambda params: (seen.append(editor.disk("BACKLOG.md")), editor.apply(params))[1]
    assert (await editor.run(action))["done"]
    assert ITEM in seen[0]
    assert ITEM not in editor.text("HANDOFF.md")
    assert editor.disk("HANDOFF.md") == SESSION
    await editor.cleared("HANDOFF.md", "misplaced-item")
    assert (await editor.command("onehome.undo"))["done"]
    assert (editor.text("HANDOFF.md"), editor.disk("BACKLOG.md")) == tuple(FILES.values())


async def test_a_saved_source_is_saved_again_and_the_message_offers_undo(editor):
    action = await move_action(editor, options=LIKE_VS_CODE)
    saves = []
    editor.save = lambda uri, save=editor.save: (saves.append(editor.text(uri)), save(uri))[1]
    editor.answers = ["Undo"]
    await editor.run(action)
    await editor.until(lambda: editor.client.messages)
    assert ITEM not in saves[0]
    assert {name: editor.disk(name) for name in FILES} == FILES


async def test_the_block_is_found_again_or_the_move_refused(editor):
    action = await move_action(editor)
    editor.type("HANDOFF.md", "# State\n")
    assert not (await editor.run(action))["done"]
    assert editor.disk("BACKLOG.md") == FILES["BACKLOG.md"]
    editor.type("HANDOFF.md", "New first line\n\n" + SESSION)
    assert (await editor.run(action))["done"]
    assert editor.text("HANDOFF.md") == "New first line\n\n# State\n\n- Current mission: ship the parser\n"


async def test_a_source_that_an_agent_has_just_written_keeps_the_agents_text(editor):
    action = await move_action(editor)
    write_files(editor.folder, {"HANDOFF.md": "From the agent\n\n" + SESSION})
    assert (await editor.run(action))["done"]
    assert editor.disk("HANDOFF.md").startswith("From the agent")
    assert ITEM not in editor.disk("HANDOFF.md")


async def test_unsaved_edits_in_the_destination_are_saved_only_on_request(editor):
    action = await move_action(editor, options=LIKE_VS_CODE)
    editor.open("BACKLOG.md")
    editor.type("BACKLOG.md", FILES["BACKLOG.md"] + "- [ ] Typed\n")
    assert "unsaved" in (await editor.run(action))["message"]
    assert editor.disk("BACKLOG.md") == FILES["BACKLOG.md"]
    editor.answers = ["Save and move"]
    assert (await editor.run(action))["done"]
    assert "Typed" in editor.disk("BACKLOG.md")
    assert ITEM in editor.disk("BACKLOG.md")


async def test_a_retry_after_a_rejected_edit_adds_no_second_copy(editor):
    action = await move_action(editor)
    editor.on_edit = lambda _: types.ApplyWorkspaceEditResult(applied=False)
    assert "both places" in (await editor.run(action))["message"]
    editor.on_edit = editor.apply
    assert (await editor.run(action))["done"]
    assert editor.disk("BACKLOG.md").count(ITEM) == 1


async def test_private_notes_are_not_published_unasked(editor):
    subprocess.run(["git", "init", editor.folder], check=True, capture_output=True)
    action = await move_action(editor, FILES | {".gitignore": "HANDOFF.md\n"})
    assert not (await editor.run(action))["done"]
    assert "private notes" in editor.questions[0]
    assert editor.disk("BACKLOG.md") == FILES["BACKLOG.md"]
    editor.answers = ["Move anyway"]
    assert (await editor.run(action))["done"]


async def test_a_misread_buffer_is_never_edited(editor):
    data = (SESSION + "- 한글 항목\n").encode("cp949")
    await editor.start({"HANDOFF.md": data})
    editor.open("HANDOFF.md", data.decode(errors="replace"))
    (squiggle,) = await editor.squiggles("HANDOFF.md", "unreadable-file")
    assert "CP949" in squiggle.message
    assert not await editor.actions("HANDOFF.md", 6)


async def test_two_servers_share_the_journal(editor, onehome):
    action = await move_action(editor, options=LIKE_VS_CODE)
    await editor.run(action)
    assert onehome("undo").returncode == 0
    assert {name: editor.disk(name) for name in FILES} == FILES
