import asyncio
import subprocess
from functools import partial

import pytest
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
        "Move to BACKLOG.md (4 lines)",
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


def append(editor, name):
    write_files(editor.folder, {name: editor.disk(name) + "- From the agent\n"})


async def test_a_source_that_stays_unsaved_is_reported(editor):
    action = await move_action(editor, options=LIKE_VS_CODE)
    editor.type("HANDOFF.md", SESSION.replace("parser", "new parser"))
    assert "HANDOFF.md is not saved yet" in (await editor.run(action))["message"]
    assert editor.disk("HANDOFF.md") == SESSION


@pytest.mark.parametrize("agent", ["before the move", "before the save", None])
async def test_a_source_that_cannot_be_saved_is_not_called_moved(editor, agent):
    action = await move_action(editor, options=LIKE_VS_CODE)
    if agent == "before the move":
        editor.type("HANDOFF.md", SESSION.replace("parser", "new parser"))
        append(editor, "HANDOFF.md")
    editor.save = lambda uri: bool(agent and append(editor, "HANDOFF.md"))
    editor.answers = ["Undo"]
    reply = await editor.run(action)
    assert not reply["done"]
    assert "in both places" in reply["message"]
    assert ("changed it on disk" if agent else "has not saved") in reply["message"]
    await editor.until(lambda: editor.client.messages)
    assert (ITEM in editor.text("HANDOFF.md"), editor.disk("BACKLOG.md")) == (True, FILES["BACKLOG.md"])


async def test_a_cancelled_move_is_answered_with_what_happened(editor):
    action = await move_action(editor)
    params = types.ExecuteCommandParams(action.command.command, action.command.arguments)
    cancel = partial(editor.client.protocol.notify, types.CANCEL_REQUEST, types.CancelParams("move"))
    editor.on_edit = lambda params: (cancel(), editor.apply(params))[1]
    reply = await editor.client.protocol.send_request_async(types.WORKSPACE_EXECUTE_COMMAND, params, "move")
    assert reply["done"]
    assert ITEM in editor.disk("BACKLOG.md")


async def test_a_double_click_moves_once_and_does_not_warn(editor):
    action = await move_action(editor, options=LIKE_VS_CODE)
    replies = await asyncio.gather(editor.run(action), editor.run(action))
    await editor.command("onehome.check")
    assert [reply["done"] for reply in replies] == [True, False]
    assert (len(editor.questions), editor.client.messages) == (1, [])


FACT = "- The staging database is rebuilt from the snapshot every night.\n"
ROUTINES = '{"routines": [{"name": "a",\n"last_status": "ok", "kind": "shell"}]}\n'


@pytest.mark.parametrize(
    ("name", "text", "title", "gone"),
    [
        ("HANDOFF.md", f"- Current mission: ship\n{FACT}", "Remove this copy", "staging"),
        (".apc/routines.json", ROUTINES, "Remove `last_status`", "last_status"),
    ],
)
async def test_every_fix_that_takes_text_away_is_in_the_log(editor, name, text, title, gone):
    await editor.start({"STATUS.md": FACT, ".apc/project.json": "{}", name: text}, options=LIKE_VS_CODE)
    await editor.command("onehome.init")
    editor.open(name)
    await editor.run(next(each for each in await editor.actions(name, 1) if title in each.title))
    assert gone not in editor.disk(name)
    changes = (await editor.command("onehome.log"))["changes"]
    assert [change["kind"] for change in changes] == ["removal", "init"]
    assert (await editor.command("onehome.undo", {"change": changes[0]["id"]}))["done"]
    assert (editor.disk(name), (editor.folder / "BACKLOG.md").exists()) == (text, True)
