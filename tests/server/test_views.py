"""Code lenses, the overview behind the extension's views, and a split from the editor."""

import pytest
from lsprotocol import types

from tests.editors import samples
from tests.editors.samples import BACKLOG, HOMES, ITEM, NOW, OVERSIZE, SESSION
from tests.inline import write_files


async def run(editor, command, **arguments):
    path = editor.folder / "SESSION_STATE.md"
    return await editor.command(f"onehome.{command}", {"path": str(path), **arguments})


async def projects_of(editor):
    await run(editor, "check")  # which waits for the search
    return (await run(editor, "overview"))["projects"]


async def lenses_of(editor):
    params = types.CodeLensParams(types.TextDocumentIdentifier(editor.uri("SESSION_STATE.md")))
    lenses = await editor.client.text_document_code_lens_async(params)
    return [(lens.range.start.line + 1, lens.command.title) for lens in lenses]


async def test_a_lens_stands_on_each_section_that_should_leave(editor):
    await editor.start({"SESSION_STATE.md": OVERSIZE})
    lenses = await lenses_of(editor)
    assert lenses[0] == (11, "3 lines of future work · Move to BACKLOG.md")
    assert lenses[-1] == (19, "52 lines of history · Move to runs/")


async def test_a_suppressed_section_has_no_lens(editor):
    await editor.start(
        {"SESSION_STATE.md": SESSION.replace("## Backlog", "<!-- onehome: ignore -->\n## Backlog")}
    )
    assert await lenses_of(editor) == []


async def test_a_lone_item_has_a_squiggle_but_no_lens(editor):
    await editor.start(
        {"SESSION_STATE.md": f"{SESSION}- Blocked right now: we are waiting for the API key.\n"}
    )
    assert (await projects_of(editor))[0]["homes"][0]["findingCount"] == 1
    assert await lenses_of(editor) == []


async def test_the_overview_lists_every_home_made_or_not(editor):
    await editor.start(HOMES | {"runs/2026-03-01.md": "# Run\n", "runs/2026-03-02.md": b"\xff\xfe\xff"})
    (project,) = await projects_of(editor)
    assert [
        (home["name"], home["exists"] and home["size"], home["canSplit"]) for home in project["homes"]
    ] == [
        ("SESSION_STATE.md", "13 lines", True),
        ("BACKLOG.md", "3 lines", True),
        ("STATUS.md", False, False),
        ("runs/", "2 files", False),
        ("inbox/", False, False),
        ("AGENTS.md", False, False),
    ]
    session, _, _, runs, *_ = project["homes"]
    assert session["budget"][0] == {"unit": "line", "used": 13, "limit": 60}
    assert [(finding["code"], finding["line"]) for finding in session["findings"]] == [("misplaced-item", 10)]
    assert [file["name"] for file in runs["files"]] == ["runs/2026-03-02.md"]


async def test_routines_and_other_findings_join_the_set_beside_them(editor, private_folders):
    write_files(private_folders / "apx", samples.APX_HOME)
    await editor.start({"docs/HANDOFF.md": NOW, "onehome.toml": "colour = 1\n"} | samples.APC)
    (project,) = await projects_of(editor)
    (routine,) = project["routines"]
    assert (routine["name"], routine["status"], routine["failed"]) == ("stock-check", "ok", False)
    assert routine["memory"] == {"unit": "unit", "used": len(samples.MEMORY.strip()), "limit": 1500}
    assert [file["name"] for file in project["others"]] == ["onehome.toml"]


async def test_a_routine_is_measured_only_against_a_limit_that_it_has(editor, private_folders):
    store = private_folders / "apx" / samples.STORAGE / "routines.json"
    write_files(private_folders / "apx", samples.APX_HOME)
    store.write_text(store.read_text().replace("super_agent", "exec_agent"))
    await editor.start(samples.APC)
    (project,) = await projects_of(editor)
    assert project["routines"][0]["memory"] is None


async def test_a_broken_store_is_not_called_an_empty_one(editor, private_folders):
    write_files(private_folders / "apx", {f"{samples.STORAGE}/routines.json": "{"})
    await editor.start(samples.APC)
    (project,) = await projects_of(editor)
    assert project["routines"][0]["status"] == "APX's store is broken"


async def test_a_set_in_two_overlapping_folders_is_listed_once(editor):
    await editor.start({"SESSION_STATE.md": NOW, "till/HANDOFF.md": NOW}, folders=("", "till"))
    assert [project["name"] for project in await projects_of(editor)] == [editor.folder.name, "till"]


async def test_a_preview_changes_nothing_and_shows_what_applying_writes(editor):
    await editor.start(HOMES | {"SESSION_STATE.md": OVERSIZE})
    proposal = await run(editor, "proposeSplit")
    assert list(proposal["choices"]) == ["keep", "backlog", "status", "runs", "inbox", "rules", "discard"]
    decision = {
        "sha256": proposal["sha256"],
        "choices": {each["id"]: each["choice"] for each in proposal["blocks"]},
    }
    preview = await run(editor, "previewSplit", **decision)
    assert (editor.disk("SESSION_STATE.md"), editor.disk("BACKLOG.md")) == (OVERSIZE, BACKLOG)

    assert (await run(editor, "applySplit", **decision))["done"]
    assert [file["after"] for file in preview["files"]] == [
        editor.disk(file["name"]) for file in preview["files"]
    ]
    assert preview["linesLeft"] == len(editor.disk("SESSION_STATE.md").splitlines())
    assert "has changed" in (await run(editor, "previewSplit", **decision))["refusal"]


@pytest.mark.parametrize("button", ["Apply", "Cancel", None])
async def test_without_a_review_a_split_waits_for_the_apply_button(editor, button):
    await editor.start(HOMES | {"SESSION_STATE.md": OVERSIZE})
    editor.answers.append(button)
    outcome = await run(editor, "split")
    assert "50 to runs/" in editor.questions[0]
    assert "onehome split SESSION_STATE.md --plan" in editor.questions[0]
    assert outcome["done"] == (ITEM in editor.disk("BACKLOG.md")) == (button == "Apply")


async def test_a_split_that_would_move_nothing_says_so(editor):
    await editor.start({"SESSION_STATE.md": NOW})
    assert "Every block of SESSION_STATE.md would stay" in (await run(editor, "split"))["message"]


@pytest.mark.parametrize("views", [True, False])
async def test_only_a_client_with_views_hears_of_changes(editor, views):
    heard = []
    editor.client.feature("onehome/changed")(lambda *params: heard.append(params))
    await editor.start(HOMES, options={"views": views})
    await editor.squiggles("SESSION_STATE.md", "misplaced-item")
    await run(editor, "overview")
    assert bool(heard) == views


@pytest.mark.parametrize("agrees", [True, False])
async def test_a_task_in_a_project_with_no_homes_offers_to_create_them(editor, agrees):
    await editor.start({"AGENTS.md": "# Rules\n"}, options={"views": True})
    editor.answers = ["Create Homes"] if agrees else []
    assert (await run(editor, "addTask", text="Paint the shed"))["done"] == agrees
    assert [(editor.folder / name).exists() for name in ("SESSION_STATE.md", "BACKLOG.md")] == [agrees] * 2


async def test_a_backlog_alone_takes_a_task_without_a_question(editor):
    await editor.start({"BACKLOG.md": "# Backlog\n"}, options={"views": True})
    assert (await run(editor, "addTask", text="Paint the shed"))["done"]
    assert not editor.questions


async def test_a_repository_within_the_folder_is_a_project_of_its_own(editor):
    await editor.start({"SESSION_STATE.md": NOW, "till/.git/HEAD": "", "till/notes/HANDOFF.md": SESSION})
    await editor.until(lambda: editor.diagnostics("till/notes/HANDOFF.md", "misplaced-item"))
    outer, inner = await projects_of(editor)
    assert (outer["name"], inner["name"]) == (editor.folder.name, "till/notes")
    assert (inner["homes"][0]["name"], inner["homes"][0]["reason"]) == ("notes/HANDOFF.md", "of its name")


async def test_a_plan_opens_as_a_proposal_with_its_choices_and_the_disagreements_first(editor):
    await editor.start(
        {"SESSION_STATE.md": "# S\n\n- Current mission: Ship it\n  - Ask Dana\n- Next gate: QA\n"}
    )
    sha256 = (await run(editor, "proposeSplit"))["sha256"]
    plan = editor.folder / "agent.plan"
    plan.write_text(f"onehome plan 1\nsource: SESSION_STATE.md\nsha256: {sha256}\n\nbacklog 4\n")
    proposal = await run(editor, "proposeSplit", path=str(plan))
    assert (proposal["name"], proposal["plan"]) == ("SESSION_STATE.md", str(plan))
    assert [(each["id"], each["choice"], each["doubtful"]) for each in proposal["blocks"]] == [
        ("4", "backlog", True),
        ("5", "keep", False),
    ]
    plan.write_text(plan.read_text().replace(sha256, "0" * 64))
    assert "has changed since agent.plan" in (await run(editor, "proposeSplit", path=str(plan)))["refusal"]
