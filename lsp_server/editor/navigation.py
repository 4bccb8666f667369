"""Hover and go to definition: ask each feature that offers one, until one answers."""

from lsprotocol import types

from lsp_server.editor.session import Session, Spot


def register(server: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        spot = _fresh_spot(server, params)
        return next(filter(None, (answer(server, spot) for answer in server.hovers)), None) if spot else None

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        spot = _fresh_spot(server, params)
        answers = (answer(server, spot) for answer in server.definitions) if spot else ()
        return next(filter(None, answers), None)


def _fresh_spot(server: Session, params: types.HoverParams | types.DefinitionParams) -> Spot | None:
    # APX may have written a moment ago, before any watcher could tell.
    if server.projects.files_changed():
        server.reload()
    return server.spot(params.text_document, params.position)
