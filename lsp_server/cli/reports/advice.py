"""The command that does in a terminal what a fix does in an editor."""

import shlex
from pathlib import Path

from lsp_server.cli.terminal import shown_path
from lsp_server.core.finding import Finding, Fix, Request
from lsp_server.core.vocabulary import Command
from lsp_server.core.workspace import Workspace
from lsp_server.markdown.document import document_of
from lsp_server.markdown.ranges import block_at


def command_for(finding: Finding, fix: Fix, workspace: Workspace) -> str | None:
    if not isinstance(fix.action, Request):
        return None
    name, arguments = fix.action
    path = shown_path(Path(arguments["path"]))
    path = f"./{path}" if path.startswith("-") else path
    match name:
        case Command.MOVE:
            words = ["move", f"{path}:{_lines_of(finding, workspace)}", "--to", arguments["role"]]
        case Command.SPLIT:
            words = ["split", path]
        case Command.MOVE_TO_STORAGE:
            words = ["move", path, "--to", "apx"]
        case Command.MOVE_NOTES:
            words = ["move", f"{path}:{finding.span.start.line + 1}", "--to", "apx"]
        case Command.INSTALL_ROUTINE | Command.ARCHIVE_MEMORY if routine := arguments.get("name"):
            verb = "install" if name is Command.INSTALL_ROUTINE else "archive"
            words = ["routines", verb, *(["--"] if routine.startswith("-") else []), routine]
        case _:
            return None
    return shlex.join(["onehome", *words])


def _lines_of(finding: Finding, workspace: Workspace) -> str:
    first, last = finding.span.start.line, finding.span.end.line
    is_one_block = block_at(document_of(workspace.file(finding.path)), first) == (first, last)
    return f"{first + 1}" if is_one_block else f"{first + 1}-{last + 1}"
