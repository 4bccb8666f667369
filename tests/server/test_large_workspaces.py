"""What a keystroke does not wait for is still checked."""

from datetime import date, timedelta

from lsprotocol import types

from tests.inline import write_files

LATER = "# State\n\n## Backlog\n\n- [ ] Someday, rewrite the importer\n"
PACKAGES = ("api", "auth", "billing", "cli", "mail", "maps", "search", "shop", "sync", "web")


async def test_other_sets_and_old_runs_are_checked_and_cleared(editor):
    files = {f"{name}/HANDOFF.md": LATER for name in PACKAGES}
    files |= {f"runs/{date(2024, 1, 1) + timedelta(days)}.md": "- Fixed it\n" for days in range(60)}
    conflict = "<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> topic\n"
    await editor.start(files | {"HANDOFF.md": LATER, "runs/2024-01-01.md": conflict})
    editor.open("HANDOFF.md")
    assert await editor.squiggles("runs/2024-01-01.md", "merge-conflict")
    for name in PACKAGES:
        assert await editor.squiggles(f"{name}/HANDOFF.md", "misplaced-item")
    editor.type("HANDOFF.md", "# State\n")
    await editor.cleared("HANDOFF.md", "misplaced-item")
    editor.save(uri := editor.uri("HANDOFF.md"))
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(uri)))
    write_files(editor.folder, {"cli/HANDOFF.md": "# State\n"})
    await editor.cleared("cli/HANDOFF.md", "misplaced-item")
    assert editor.diagnostics("web/HANDOFF.md", "misplaced-item")


async def test_a_large_file_is_checked_after_each_edit(editor):
    log = "\n## Output\n\n```\n" + f"{'x' * 999}\n" * 1001 + "```\n"
    await editor.start({"HANDOFF.md": LATER + log})
    editor.open("HANDOFF.md")
    assert await editor.squiggles("HANDOFF.md", "misplaced-item")
    assert await editor.action("HANDOFF.md", 4, "Move to BACKLOG.md")
    editor.type("HANDOFF.md", "# State\n" + log)
    await editor.until(
        lambda: all(
            each.range.start.line != 2 or "BACKLOG" not in each.message
            for each in editor.diagnostics("HANDOFF.md", "misplaced-item")
        )
    )
