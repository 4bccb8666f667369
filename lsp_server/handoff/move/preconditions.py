"""Look up the files that a move works on, and refuse those that it cannot use."""

from pathlib import Path

from lsp_server.core.config import ensure_usable
from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.markdown.document import document_of


def readable(workspace: Workspace, path: Path) -> File:
    """The file, empty if it is not there. Refuses one whose text cannot be trusted."""
    file = workspace.file(path)
    if problem := document_of(file).problem:
        raise Refusal(f"{workspace.name_of(path)} cannot be used. {problem}")
    return file


def homes_of(workspace: Workspace, path: Path) -> HomeSet:
    if homes := workspace.set_of(path):
        return homes
    ensure_usable(workspace.settings_for(path))
    raise Refusal(
        f"{workspace.name_of(path)} is not a hand-off file. "
        "Name it under [files] in onehome.toml to make it one."
    )
