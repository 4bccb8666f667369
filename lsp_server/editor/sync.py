"""Follow the editor's buffers and folders, and what other programs do to the disk."""

import asyncio
import logging
import sys
from collections.abc import Callable, Iterable

from lsprotocol import types

from lsp_server.core.settings import CONFIG_NAMES
from lsp_server.disk.discovery import discover
from lsp_server.disk.loading import apx_home
from lsp_server.disk.undo import interruptions
from lsp_server.editor.buffers import Buffer
from lsp_server.editor.messages import tell
from lsp_server.editor.session import Session
from lsp_server.editor.transport import watch_process
from lsp_server.editor.uris import path_of
from lsp_server.handoff.homes.names import may_be_home

_log = logging.getLogger(__name__)

# Watchers miss files that are created with their folder, and some editors have no watchers.
_SECONDS_BETWEEN_LOOKS = 1
_LOOKS_BETWEEN_SEARCHES = 60
_WATCHED = ("**/*.[mM][dD]", "**/.apc/**", "**/.gitignore", *(f"**/{name}" for name in CONFIG_NAMES))


def register(server: Session) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        server.client_name = params.client_info.name if params.client_info else ""
        options = params.initialization_options
        server.options = options if isinstance(options, dict) else {}
        folders = [folder.uri for folder in params.workspace_folders or ()]
        _add_folders(server, folders or filter(None, [server.workspace.root_uri]))
        server.spawn(_keep_looking(server, watch_process(params.process_id)))

    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        _ask_for_watchers(server)
        for loop in (_search_when_wanted, *server.background):
            server.spawn(loop(server))
        server.reload(search=True)

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {path_of(folder.uri) for folder in params.event.removed}
        server.projects.folders = [folder for folder in server.projects.folders if folder not in removed]
        _add_folders(server, [folder.uri for folder in params.event.added])
        server.reload(search=True)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(params: types.DidChangeWatchedFilesParams) -> None:
        events = [(path, event.type) for event in params.changes if (path := path_of(event.uri))]
        search = any(
            path.name == ".gitignore" or (kind != types.FileChangeType.Changed and _may_matter(path.parts))
            for path, kind in events
        )
        changed = {path for path, _ in events if server.projects.matters(path)}
        if search or len(changed) > 1 or any(kind != types.FileChangeType.Changed for _, kind in events):
            server.reload(search=search)
        elif changed:
            server.projects.written(*changed)
            server.analyse_soon()

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        if (path := path_of(params.text_document.uri)) and server.projects.matters(path):
            server.projects.written(path)
            server.analyse_soon()

    _register_buffers(server)


def _register_buffers(server: Session) -> None:
    for method in (
        types.TEXT_DOCUMENT_DID_OPEN,
        types.TEXT_DOCUMENT_DID_CHANGE,
        types.TEXT_DOCUMENT_DID_CLOSE,
    ):
        del server.protocol.fm.builtin_features[method]  # they only keep pygls's copy of the text

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        if path := path_of(document.uri):
            roots = server.projects.roots()
            server.spellings[path] = document.uri
            server.projects.open(Buffer(path, document.version, document.text.removeprefix("\ufeff")))
            server.analyse_soon()
            if server.projects.roots() != roots:
                server.search_wanted.set()

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        path = path_of(params.text_document.uri)
        buffer = server.projects.buffers.get(path) if path else None
        if buffer is None or params.text_document.version < buffer.version:
            return
        is_repeat = params.text_document.version == buffer.version
        for change in params.content_changes:
            if not (is_repeat and isinstance(change, types.TextDocumentContentChangePartial)):
                buffer.change(change, server.encoding)
        buffer.version = params.text_document.version
        server.projects.edited(buffer.path)
        if server.projects.matters(buffer.path):
            server.analyse_soon()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if path := path_of(params.text_document.uri):
            server.projects.close(path)
            server.analyse_soon()


def _may_matter(parts: tuple[str, ...]) -> bool:
    return may_be_home("/".join(parts[-4:])) or ".apc" in parts or parts[-1] in CONFIG_NAMES


def _add_folders(server: Session, uris: Iterable[str]) -> None:
    for uri in uris:
        if path := path_of(uri):
            server.projects.folders.append(path)
            server.spellings[path] = uri


def _ask_for_watchers(server: Session) -> None:
    if not server.supports("workspace.did_change_watched_files.dynamic_registration"):
        return
    watchers = [types.FileSystemWatcher(pattern) for pattern in _WATCHED]
    storage = apx_home() / "projects"
    if server.supports("workspace.did_change_watched_files.relative_pattern_support") and storage.is_dir():
        pattern = types.RelativePattern(storage.as_uri(), "*/{routines.json,routines/*/memory.md}")
        watchers.append(types.FileSystemWatcher(pattern))
    options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
    registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
    server.client_register_capability(types.RegistrationParams([registration]))


async def _search_when_wanted(server: Session) -> None:
    """Discovery runs in a thread, so that a large repository never holds up an open file."""
    while await server.search_wanted.wait():
        server.search_wanted.clear()
        for root in server.projects.roots_to_search():
            try:
                found = await asyncio.to_thread(discover, root)
                reports = await asyncio.to_thread(interruptions, root)
            except Exception:
                _log.exception("Searching %s failed", root)
                continue
            roots = server.projects.roots()
            if server.projects.searched(root, found):
                server.analyse_soon()
            if server.projects.roots() != roots:
                server.search_wanted.set()
            for report in reports:
                tell(server, report, types.MessageType.Warning)


async def _keep_looking(server: Session, editor_is_gone: Callable[[], bool]) -> None:
    looks = 0
    while not editor_is_gone():
        came_or_went = server.projects.folders_changed()
        if came_or_went or server.projects.files_changed():
            server.reload()
        looks += 1
        if came_or_went or looks % _LOOKS_BETWEEN_SEARCHES == 0:
            server.search_wanted.set()
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
    sys.exit(1)
