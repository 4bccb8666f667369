"""A small editor, talking to the real server process over stdio."""

import asyncio
import os
import sys

import pytest
from lsprotocol import types
from pytest_lsp import ClientServerConfig, make_test_lsp_client

from lsp_server.core.text import Edit, Position, Span, apply_edits
from tests.inline import write_files


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.texts, self.versions = {}, {}
        self.questions, self.answers = [], []
        self.on_edit = self.apply
        # lsprotocol would take every action that has a command for a bare command.
        converter = client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction, lambda action, _: converter.structure(action, types.CodeAction)
        )
        client.feature(types.WORKSPACE_APPLY_EDIT)(lambda params: self.on_edit(params))
        client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda params: self.answer(params))
        client.feature("onehome/save")(lambda params: self.save(params.uri))

    async def start(self, files, *, folders=("",), encoding="utf-16", options=None):
        write_files(self.folder, files)
        capabilities = types.ClientCapabilities(
            general=types.GeneralClientCapabilities(position_encodings=[encoding]),
            text_document=types.TextDocumentClientCapabilities(
                publish_diagnostics=types.PublishDiagnosticsClientCapabilities(),
                hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown]),
                code_action=types.CodeActionClientCapabilities(
                    code_action_literal_support=types.ClientCodeActionLiteralOptions(
                        types.ClientCodeActionKindOptions(list(types.CodeActionKind))
                    )
                ),
            ),
            window=types.WindowClientCapabilities(show_message=types.ShowMessageRequestClientCapabilities()),
            workspace=types.WorkspaceClientCapabilities(
                apply_edit=True, workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True)
            ),
        )
        roots = [types.WorkspaceFolder(self.uri(name), name) for name in folders]
        await self.client.initialize_session(
            types.InitializeParams(capabilities, workspace_folders=roots, initialization_options=options)
        )

    def uri(self, name):
        return name if "://" in name else (self.folder / name).as_uri()

    def disk(self, name):
        return (self.folder / name).read_bytes().decode()

    def text(self, name):
        return self.texts[self.uri(name)]

    def open(self, name, text=None):
        uri = self.uri(name)
        self.texts[uri], self.versions[uri] = self.disk(name) if text is None else text, 1
        document = types.TextDocumentItem(uri, "markdown", 1, self.texts[uri])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(document))

    def close(self, name):
        self.client.text_document_did_close(
            types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(self.uri(name)))
        )

    def type(self, name, text):
        uri = self.uri(name)
        self.texts[uri] = text
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(uri=uri, version=self.versions[uri])
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save(self, uri):
        name = uri.removeprefix(self.folder.as_uri() + "/")
        write_files(self.folder, {name: self.texts[uri]})
        return True

    def apply(self, params):
        (change,) = params.edit.document_changes
        uri = change.text_document.uri
        assert change.text_document.version == self.versions[uri]
        spans = [
            [Position(at.line, at.character) for at in (edit.range.start, edit.range.end)]
            for edit in change.edits
        ]
        edits = [Edit(Span(*span), edit.new_text) for span, edit in zip(spans, change.edits, strict=True)]
        self.type(uri, apply_edits(self.texts[uri], edits))
        return types.ApplyWorkspaceEditResult(applied=True)

    def answer(self, params):
        self.questions.append(params.message)
        wanted = self.answers[0] if self.answers else None
        chosen = next((action for action in params.actions if action.title == wanted), None)
        if chosen:
            self.answers.pop(0)
        return chosen

    async def until(self, condition):
        async with asyncio.timeout(30):
            while not (result := condition()):
                await asyncio.sleep(0.01)
        return result

    def diagnostics(self, name, code):
        return [each for each in self.client.diagnostics.get(self.uri(name), ()) if each.code == code]

    async def squiggles(self, name, code):
        return await self.until(lambda: self.diagnostics(name, code))

    async def cleared(self, name, code):
        await self.until(lambda: not self.diagnostics(name, code))

    async def actions(self, name, line, column=2, end=None, only=None):
        start = types.Position(line, column)
        where = types.Range(start, types.Position(*end) if end else start)
        document = types.TextDocumentIdentifier(self.uri(name))
        context = types.CodeActionContext([], only=only)
        return await self.client.text_document_code_action_async(
            types.CodeActionParams(document, where, context)
        )

    async def action(self, name, line, title):
        return next(action for action in await self.actions(name, line) if action.title.startswith(title))

    async def run(self, action):
        return await self.command(action.command.command, *action.command.arguments)

    async def command(self, name, *arguments):
        return await self.client.workspace_execute_command_async(
            types.ExecuteCommandParams(name, list(arguments))
        )


@pytest.fixture
async def editor(tmp_path, private_folders):
    command = [sys.executable, "-m", "lsp_server", "server", "--stdio"]
    client = await ClientServerConfig(
        command, client_factory=make_test_lsp_client, server_env=dict(os.environ)
    ).start()
    yield Editor(client, tmp_path)
    await client.shutdown_session()
    await client.stop()
