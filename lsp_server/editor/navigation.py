"""Hover and go to definition: ask each feature that offers one, until one answers."""

from inspect import isawaitable

from lsprotocol import types

from lsp_server.editor.session import Session, Spot


def register(server: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        spot = _fresh_spot(server, params)
        for answer in (feature(server, spot) for feature in server.hovers) if spot else ():
            if found := await answer if isawaitable(answer) else answer:
                return found
        return None

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        spot = _fresh_spot(server, params)
        answers = (answer(server, spot) for answer in server.definitions) if spot else ()
        return next(filter(None, answers), None)


def _fresh_spot(server: Session, params: types.HoverParams | types.DefinitionParams) -> Spot | None:
    # APX may have written a moment ago, before any watcher could tell.
    if server.projects.files_changed(ignored=server.analysis.not_at_hand()):
        server.reload()
    return server.spot(params.text_document, params.position)
