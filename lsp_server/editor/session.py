"""One editor's session: its state, and the conversions that every feature needs."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from lsp_server import __version__
from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Request
from lsp_server.core.plan import Refusal
from lsp_server.core.text import Edit, Position, Span
from lsp_server.core.workspace import Workspace
from lsp_server.disk.history import HistoryReader
from lsp_server.disk.snapshot import Snapshot
from lsp_server.editor import uris
from lsp_server.editor.analysis import Analysis
from lsp_server.editor.positions import from_units, to_units
from lsp_server.editor.projects import Projects
from lsp_server.editor.transport import Protocol
from lsp_server.markdown.links import ticks_around

_log = logging.getLogger(__name__)

Arguments = Mapping[str, Any]
Handler = Callable[["Session", Path, Arguments], Awaitable[object]]
"""Answers an LSP command, given the `path` among its arguments."""


class Spot(NamedTuple):
    """Where the cursor is."""

    workspace: Workspace
    file: File
    position: Position


class Session(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("onehome", __version__, protocol_cls=Protocol)
        self.projects = Projects()
        self.client_name = ""
        self.options: dict[str, Any] = {}
        """The client's `initializationOptions`."""
        self.spellings: dict[Path, str] = {}
        """The client's own URIs for its folders and files."""
        # LSP allows one handler a method. Features add theirs here, and the first answer wins.
        self.hovers: list[Callable[[Session, Spot], Awaitable[types.Hover | None] | types.Hover | None]] = []
        self.definitions: list[Callable[[Session, Spot], list[types.Location] | None]] = []
        self.after_analysis: list[Callable[[Session], None]] = []
        self.background: list[Callable[[Session], Coroutine[Any, Any, None]]] = []
        """Loops that start once the editor is ready."""
        self.history_readers: dict[Path, HistoryReader] = {}
        self.asking_git = asyncio.Lock()
        self.writing = asyncio.Lock()
        self.last_change: tuple[Request | None, float] = None, 0
        """The latest request that was carried out, and when."""
        self.search_wanted = asyncio.Event()
        self.steps_wanted = asyncio.Event()
        self.analysis = Analysis()
        self._analysis_due = False
        self._tasks: set[asyncio.Task[None]] = set()

    def current_analysis(self) -> Analysis:
        self.analysis.update(self.projects.workspaces())
        if self.analysis.next_step():
            self.steps_wanted.set()
        return self.analysis

    def findings_in(self, path: Path) -> list[Finding]:
        """The findings of the file's latest text, in file order. There are none while it awaits its check."""
        analysis = self.current_analysis()
        return [] if path in analysis.awaited() else analysis.findings().get(path, [])

    def analyse_soon(self) -> None:
        """Once the messages that have already arrived are handled: no delay, and no work on old text."""
        if not self._analysis_due:
            self._analysis_due = True
            asyncio.get_running_loop().call_soon(self._analyse)

    def reload(self, *, search: bool = False) -> None:
        """The disk has changed. With `search`, files may also have come or gone at any depth."""
        self.projects.reload()
        self.analyse_soon()
        if search:
            self.search_wanted.set()

    def private_workspace(self, path: Path) -> Workspace:
        """Return the workspace around the path with a snapshot of its own, for use in another thread."""
        workspace = self.projects.workspace_for(path)
        if workspace is None:
            raise Refusal("Open the folder that holds your hand-off files first.")
        return replace(workspace, disk=Snapshot(self.projects.open_files()))

    def spot(self, document: types.TextDocumentIdentifier, position: types.Position) -> Spot | None:
        path = uris.path_of(document.uri)
        workspace = path and self.projects.workspace_for(path)
        if not path or not workspace:
            return None
        file = workspace.file(path)
        return Spot(workspace, file, self.position(file, position))

    def position(self, file: File, position: types.Position) -> Position:
        line = file.lines[position.line] if position.line < len(file.lines) else ""
        return Position(position.line, from_units(line, position.character, self.encoding))

    def range(self, file: File, span: Span) -> types.Range:
        start, end = (types.Position(at.line, to_units(file.lines, at, self.encoding)) for at in span)
        return types.Range(start, end)

    def location(self, file: File, span: Span) -> types.Location:
        return types.Location(self.uri(file.path), self.range(file, span))

    def text_edits(self, file: File, edits: Iterable[Edit]) -> list[types.TextEdit]:
        return [types.TextEdit(self.range(file, edit.span), edit.text) for edit in edits]

    def hover_text(self, markdown: str, plain: str) -> types.MarkupContent:
        """Choose Markdown only for a client that says it shows it."""
        if types.MarkupKind.Markdown in (self._capability("text_document.hover.content_format") or ()):
            return types.MarkupContent(types.MarkupKind.Markdown, markdown)
        return types.MarkupContent(types.MarkupKind.PlainText, plain)

    def hover_verbatim(self, text: str, language: str) -> types.MarkupContent:
        """Show a user's text in a fence that it cannot close, so that it loads no image and offers no link.

        Plain text would not do: VS Code turns its web addresses into links.
        """
        fence = ticks_around(text, 3)
        return self.hover_text(f"{fence}{language}\n{text}\n{fence}", text)

    def uri(self, path: Path) -> str:
        return uris.uri_of(path, self.spellings)

    @property
    def encoding(self) -> str:
        encoding = self.workspace.position_encoding or "utf-16"
        return str(getattr(encoding, "value", encoding))

    def supports(self, capability: str) -> bool:
        """Whether the client has a capability, given by its dotted name, as in `workspace.apply_edit`."""
        return bool(self._capability(capability))

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run something that no request waits for. The loop itself holds tasks only weakly."""
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def report_server_error(self, error: Exception, source: Any) -> None:
        """Log the error. pygls would raise a popup, even for a message that merely came late."""
        _log.error("%s", error, exc_info=error.__context__ or error)

    def _capability(self, dotted_name: str) -> Any:
        found: object = self.client_capabilities
        for name in dotted_name.split("."):
            found = getattr(found, name, None)
        return found

    def _analyse(self) -> None:
        self._analysis_due = False
        for listener in self.after_analysis:
            try:
                listener(self)
            except Exception:
                _log.exception("Publishing failed")

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _log.error("Background work failed", exc_info=error)
