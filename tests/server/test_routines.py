import json
import sys

from lsprotocol import types

from tests.apc.samples import DEFINITIONS, long_memory, routine, routines_json, stored
from tests.benchmarks.client import Client
from tests.inline import write_files

MEMORY = "routines/r_aaaaaa/memory.md"
FILES = {".apc/project.json": '{"apx_id": "abc123"}', DEFINITIONS: routines_json(routine())}
ON_THE_NAME = types.Position(3, 18)


async def started(editor, private_folders, in_storage):
    storage = private_folders / "apx/projects/abc123"
    write_files(storage, in_storage)
    await editor.start(FILES)
    editor.open(DEFINITIONS)
    return storage, types.TextDocumentIdentifier(editor.uri(DEFINITIONS))


async def test_the_hover_is_fresh_and_the_definition_is_the_memory(editor, private_folders):
    storage, document = await started(editor, private_folders, {"routines.json": routines_json(stored())})

    async def hover():
        answer = await editor.client.text_document_hover_async(types.HoverParams(document, ON_THE_NAME))
        return answer.contents.value

    assert "has not written any yet" in await hover()
    for note in ("- One.", "- Two."):
        write_files(storage, {MEMORY: note})
        assert note in await hover()
    [place] = await editor.client.text_document_definition_async(
        types.DefinitionParams(document, ON_THE_NAME)
    )
    assert place.uri == (storage / MEMORY).as_uri()


async def test_the_hover_shows_the_disk_and_not_an_open_memory(editor, private_folders):
    in_storage = {"routines.json": routines_json(stored()), MEMORY: "- Saved.\n"}
    storage, document = await started(editor, private_folders, in_storage)
    memory = (storage / MEMORY).as_uri()
    editor.open(memory, "- Saved.\n")
    editor.type(memory, "- Saved.\n- Typed.\n")
    for on_disk in ("- Saved.", "- Saved.\n- Typed.\n- Appended by a run."):
        write_files(storage, {MEMORY: on_disk})
        answer = await editor.client.text_document_hover_async(types.HoverParams(document, ON_THE_NAME))
        assert f"```text\n{on_disk}\n```" in answer.contents.value
        assert "The editor has other text" in answer.contents.value


async def test_run_state_is_removed_through_the_journal(editor):
    text = routines_json(routine(last_status="ok"))
    await editor.start(FILES | {DEFINITIONS: text}, options={"canSave": True})
    editor.open(DEFINITIONS)
    [finding] = await editor.squiggles(DEFINITIONS, "runtime-data")
    await editor.run(await editor.action(DEFINITIONS, finding.range.start.line, "Remove `last_status`"))
    assert editor.disk(DEFINITIONS) == FILES[DEFINITIONS]
    await editor.command("onehome.undo", {"path": str(editor.folder)})
    assert editor.disk(DEFINITIONS) == text


def test_a_client_that_announces_nothing_gets_plain_text_and_commands(tmp_path):
    write_files(tmp_path, FILES | {DEFINITIONS: routines_json(routine(schedule="every:5min"))})
    document = {"textDocument": {"uri": (tmp_path / DEFINITIONS).as_uri()}}
    name, schedule = {"line": 3, "character": 18}, {"line": 5, "character": 22}
    with Client([sys.executable, "-m", "lsp_server", "server"], tmp_path) as client:
        hover = client.request("textDocument/hover", document | {"position": name})["contents"]
        where = {"range": {"start": schedule, "end": schedule}, "context": {"diagnostics": []}}
        [fix] = client.request("textDocument/codeAction", document | where)
        client.request("workspace/executeCommand", {"command": fix["command"], "arguments": fix["arguments"]})
    assert (hover["kind"], "**" in hover["value"]) == ("plaintext", False)
    assert (tmp_path / DEFINITIONS).read_text() == routines_json(routine(schedule="every:5m"))


async def test_completion_in_an_unsaved_half_typed_file(editor, private_folders):
    _, document = await started(editor, private_folders, {})
    editor.type(DEFINITIONS, '{"routines": [{"name": "😀", "kind": "w')
    params = types.CompletionParams(document, types.Position(0, 39))
    offered = {
        item.label: item.text_edit for item in await editor.client.text_document_completion_async(params)
    }
    assert (offered["watch"].new_text, offered["watch"].range.start.character) == ('"watch"', 37)


async def test_installing_clears_the_drift(editor, private_folders):
    storage, _ = await started(editor, private_folders, {"routines.json": routines_json()})
    await editor.squiggles(DEFINITIONS, "routine-drift")
    await editor.run(await editor.action(DEFINITIONS, 3, "Install in APX (disabled)"))
    await editor.cleared(DEFINITIONS, "routine-drift")
    assert json.loads((storage / "routines.json").read_text())["routines"][0]["enabled"] is False


async def test_archiving_clears_the_truncation(editor, private_folders):
    in_storage = {"routines.json": routines_json(stored()), MEMORY: long_memory()}
    storage, _ = await started(editor, private_folders, in_storage)
    await editor.squiggles(DEFINITIONS, "memory-truncated")
    await editor.run(await editor.action(DEFINITIONS, 3, "Move the oldest 18 notes to memory.archive.md"))
    await editor.cleared(DEFINITIONS, "memory-truncated")
    assert "Note 1.0" in (storage / MEMORY).with_name("memory.archive.md").read_text()


async def test_a_folder_that_is_open_moves_to_the_storage(editor, private_folders):
    name = ".apc/agents/baker/sessions/one.md"
    (private_folders / "apx").mkdir()
    await editor.start(FILES | {name: "We baked.\n"})
    editor.open(name)
    await editor.squiggles(name, "runtime-file")
    await editor.run(await editor.action(name, 0, "Move to APX storage"))
    assert (private_folders / "apx/projects/abc123" / name.removeprefix(".apc/")).read_text() == "We baked.\n"
    assert not (editor.folder / ".apc/agents").exists()
