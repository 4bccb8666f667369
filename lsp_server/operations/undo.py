"""Reverse a change."""

from pathlib import Path

from lsp_server.disk import journal
from lsp_server.disk import undo as undoing
from lsp_server.operations.change import Frontend


def undo(path: Path, change_id: str | None, frontend: Frontend) -> str:
    """Reverse that change, or else the latest in the workspace around `path`. Return what was done."""
    with journal.locked():
        workspace = frontend.load(path)
        undoing.recover(workspace.root)  # so that a change which never began is not the one undone
        return undoing.undo(workspace, frontend.editor, change_id) + "."
