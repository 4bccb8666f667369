from lsprotocol import types

FILES = {
    "SESSION_STATE.md": "# Now\n- 😀 다음: B-7을 시작\n",
    "BACKLOG.md": "- [ ] B-6 Charts, after B-7\n- [ ] B-07 Tides ![x](https://x.example/x.png)\n  - ```\n",
}
ON_THE_ID = types.Position(1, 10)


def starts(locations):
    return [
        (each.uri.rpartition("/")[2], each.range.start.line, each.range.start.character) for each in locations
    ]


async def test_hover_definition_and_references(editor):
    await editor.start(FILES)
    editor.open("SESSION_STATE.md")
    client, document = editor.client, types.TextDocumentIdentifier(editor.uri("SESSION_STATE.md"))

    hover = await client.text_document_hover_async(types.HoverParams(document, ON_THE_ID))
    entry = FILES["BACKLOG.md"].partition("\n")[2]
    assert hover.contents.value == f"````markdown\nBACKLOG.md:2\n{entry}````"
    assert await client.text_document_hover_async(types.HoverParams(document, types.Position(0, 2))) is None

    definition = await client.text_document_definition_async(types.DefinitionParams(document, ON_THE_ID))
    assert starts(definition) == [("BACKLOG.md", 1, 6)]

    context = types.ReferenceContext(include_declaration=False)
    references = await client.text_document_references_async(
        types.ReferenceParams(context, document, ON_THE_ID)
    )
    assert starts(references) == [("SESSION_STATE.md", 1, 9), ("BACKLOG.md", 0, 24)]
