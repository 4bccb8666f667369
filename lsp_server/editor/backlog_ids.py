"""Hover, go to definition and references for backlog IDs."""

from typing import NamedTuple

from lsprotocol import types

from lsp_server.core.text import Span, escape_controls
from lsp_server.core.workspace import HomeSet
from lsp_server.editor.session import Session, Spot
from lsp_server.handoff.pointers.backlog_ids import Place, definition_of, id_at, references_to
from lsp_server.markdown.document import document_of
from lsp_server.markdown.ranges import block_at

_MOST_LINES = 20
_WIDEST_LINE = 400


class _Found(NamedTuple):
    backlog_id: str
    span: Span
    homes: HomeSet
    definition: Place | None


def register(server: Session) -> None:
    server.hovers.append(_hover)
    server.definitions.append(_definition)

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    def references(params: types.ReferenceParams) -> list[types.Location] | None:
        spot = server.spot(params.text_document, params.position)
        found = _find(spot) if spot else None
        if not spot or not found:
            return None
        places = references_to(spot.workspace, found.homes, found.backlog_id)
        wanted = (
            place for place in places if params.context.include_declaration or place != found.definition
        )
        return [server.location(*place) for place in wanted]


def _hover(server: Session, spot: Spot) -> types.Hover | None:
    found = _find(spot)
    if not found or not found.definition:
        return None
    file, span = found.definition
    first, last = block_at(document_of(file), span.start.line) or (span.start.line, span.start.line)
    lines = [f"{spot.workspace.name_of(file.path)}:{first + 1}", *file.lines[first : last + 1][:_MOST_LINES]]
    text = "\n".join(escape_controls(line[:_WIDEST_LINE]) for line in lines) + (
        "\n…" if last - first >= _MOST_LINES else ""
    )
    return types.Hover(server.hover_verbatim(text, "markdown"), server.range(spot.file, found.span))


def _definition(server: Session, spot: Spot) -> list[types.Location] | None:
    found = _find(spot)
    return [server.location(*found.definition)] if found and found.definition else None


def _find(spot: Spot) -> _Found | None:
    homes = spot.workspace.set_of(spot.file.path)
    named = id_at(spot.file, spot.position) if homes else None
    if not homes or not named:
        return None
    return _Found(*named, homes, definition_of(spot.workspace, homes, named[0]))
