"""The light bulb. A move is a command with no edit: it is planned when it is chosen."""

from lsprotocol import types

from lsp_server.core.file import File
from lsp_server.core.finding import Request
from lsp_server.core.text import Span
from lsp_server.core.workspace import Workspace
from lsp_server.editor.diagnostics import diagnostic_of
from lsp_server.editor.session import Session
from lsp_server.rules.actions import Action, actions_at
from lsp_server.rules.text_removal import as_request, journalled

_KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorMove]


def register(server: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=_KINDS))
    def code_actions(params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
        spot = server.spot(params.text_document, params.range.start)
        if spot is None:
            return []
        workspace, file, start = spot
        selection = Span(start, server.position(file, params.range.end))
        actions = actions_at(workspace, file, selection, server.findings_in(file.path))
        wanted = [str(getattr(kind, "value", kind)) for kind in params.context.only or [""]]
        takes_literals = server.supports("text_document.code_action.code_action_literal_support")
        return [
            _code_action(server, workspace, file, action)
            if takes_literals
            else command_for(action.fix.title, as_request(file, action.fix))
            for action in actions
            if any(not kind or f"{_kind(action).value}.".startswith(f"{kind}.") for kind in wanted)
        ]


def command_for(title: str, request: Request) -> types.Command:
    return types.Command(title=title, command=f"onehome.{request.name}", arguments=[dict(request.arguments)])


def _kind(action: Action) -> types.CodeActionKind:
    return types.CodeActionKind.QuickFix if action.finding else types.CodeActionKind.RefactorMove


def _code_action(server: Session, workspace: Workspace, file: File, action: Action) -> types.CodeAction:
    fix, finding, preferred = action
    title, work = journalled(file, fix)
    result = types.CodeAction(title, _kind(action), is_preferred=preferred or None)
    if finding:
        plain = diagnostic_of(server, workspace, finding)
        result.diagnostics = [server.protocol._converter.structure(plain, types.Diagnostic)]
    if isinstance(work, Request):
        result.command = command_for(title, work)
    else:
        result.edit = types.WorkspaceEdit(changes={server.uri(file.path): server.text_edits(file, work)})
    return result
