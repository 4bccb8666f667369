"""Hover, go to definition and completion for routines."""

from typing import TYPE_CHECKING

from lsprotocol import types

from lsp_server.core.text import TOP
from lsp_server.editor.session import Session, Spot

if TYPE_CHECKING:
    from lsp_server.apc.routines.mentions import RoutineMention

# `apc` is imported on first use: most workspaces have no routines, and must start no slower for them.


def register(server: Session) -> None:
    server.hovers.append(_hover)
    server.definitions.append(_definition)

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=['"']))
    def completion(params: types.CompletionParams) -> list[types.CompletionItem] | None:
        is_ours = params.text_document.uri.endswith("routines.json")
        spot = server.spot(params.text_document, params.position) if is_ours else None
        return _completions(server, spot) if spot else None


def _hover(server: Session, spot: Spot) -> types.Hover | None:
    mention = _mention(spot)
    if not mention:
        return None
    from lsp_server.apc.routines.rendering import as_markdown, as_text

    contents = server.hover_text(as_markdown(mention.report), as_text(mention.report))
    return types.Hover(contents, server.range(spot.file, mention.span))


def _definition(server: Session, spot: Spot) -> list[types.Location] | None:
    mention = _mention(spot)
    if not mention or not mention.memory_path:
        return None
    return [server.location(spot.workspace.file(mention.memory_path), TOP)]


def _mention(spot: Spot) -> "RoutineMention | None":
    if not spot.workspace.apc_folders and spot.file.path.name != "routines.json":
        return None
    from lsp_server.apc.routines.mentions import mention_at

    return mention_at(spot.workspace, spot.file.path, spot.position)


def _completions(server: Session, spot: Spot) -> list[types.CompletionItem]:
    from lsp_server.apc.routines.completion import completions_at

    return [
        types.CompletionItem(
            label,
            kind=types.CompletionItemKind.Property if is_key else types.CompletionItemKind.EnumMember,
            documentation=about or None,
            sort_text=f"{index:03}",
            # Editors match this against what the edit replaces, opening quote included.
            filter_text=edit.text,
            text_edit=server.text_edits(spot.file, [edit])[0],
        )
        for index, (label, about, edit, is_key) in enumerate(
            completions_at(spot.workspace, spot.file.path, spot.position)
        )
    ]
