"""The `onehome` command that does in a terminal what a fix does in an editor."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix, Request
from lsp_server.core.vocabulary import Command
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.move.address import digest_of
from lsp_server.handoff.move.requests import requested_block
from lsp_server.operations.paths import shown_path


def fix_of(finding: Finding, workspace: Workspace) -> list[str] | None:
    """The arguments for the finding's best fix. None if it has no fix, or one that needs an editor."""
    fix = next(iter(finding.fixes()), None)
    return fix and arguments_for(fix, workspace)


def arguments_for(fix: Fix, workspace: Workspace) -> list[str] | None:
    if not isinstance(fix.action, Request):
        return None
    name, arguments = fix.action
    path = path_argument(Path(arguments["path"]))
    match name:
        case Command.MOVE | Command.DISCARD:
            place = place_of(*requested_block(workspace, arguments))
            return ["move", place, "--to", arguments.get("role", "discard")]
        case Command.SPLIT:
            return ["split", path]
        case Command.SHOW_COMMITS:
            return ["commits", path]
        case Command.MOVE_TO_STORAGE:
            return ["move", path, "--to", "apx"]
        case Command.MOVE_NOTES:
            home = "discard" if arguments.get("discard") else "apx"
            return ["move", f"{path}:{arguments['line'] + 1}@{arguments['digest']}", "--to", home]
        case Command.INSTALL_ROUTINE | Command.EXPORT_ROUTINE | Command.ARCHIVE_MEMORY if (
            routine := arguments.get("name")
        ):
            verb = {Command.INSTALL_ROUTINE: "install", Command.EXPORT_ROUTINE: "export"}.get(name, "archive")
            return ["routines", verb, *(["--"] if routine.startswith("-") else []), routine]
        case _:
            return None


def place_of(file: File, first: int, last: int) -> str:
    """`FILE:LINE@DIGEST` for the block on these lines, which are counted from 0."""
    return f"{path_argument(file.path)}:{first + 1}@{digest_of(file, first, last)}"


def command_line(arguments: Sequence[str]) -> str:
    return shlex.join(["onehome", *arguments])


def path_argument(path: Path) -> str:
    """The path in a form that no command takes for an option."""
    shown = shown_path(path)
    return f"./{shown}" if shown.startswith("-") else shown
