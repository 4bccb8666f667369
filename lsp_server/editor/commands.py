"""`workspace/executeCommand`. Each command takes one object, whose `path` says which workspace is meant."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lsp_server.core.plan import Refusal
from lsp_server.core.text import counted
from lsp_server.core.vocabulary import Command, Role
from lsp_server.disk.discovery import discover
from lsp_server.editor.background import all_checked
from lsp_server.editor.history import catch_up
from lsp_server.editor.messages import ask, tell, tell_refusal
from lsp_server.editor.overview import overview, problems
from lsp_server.editor.progress import progress
from lsp_server.editor.session import Arguments, Handler, Session
from lsp_server.handoff.brief.forms import as_json, as_text
from lsp_server.operations.brief import brief
from lsp_server.operations.explain import explain
from lsp_server.operations.history import commits_since

_MOST_LINES_TOLD = 11
_WORKS_WITH = {
    Command.BRIEF: [Role.SESSION],
    Command.SET_FIELD: [Role.SESSION],
    Command.ADD_TASK: [Role.SESSION, Role.BACKLOG],
}
"""The palette's commands that need a file, with the roles of which any will do."""


def register(server: Session) -> None:
    for command in Command:
        _add_command(server, command)


def _add_command(server: Session, command: Command) -> None:
    """Offer `onehome.<command>`. A `Refusal` becomes a message to the user."""

    @server.command(f"onehome.{command}")
    async def run(*given: Any) -> object:
        arguments = given[0] if given and isinstance(given[0], dict) else {}
        path = Path(str(arguments.get("path") or next(iter(server.projects.roots()), Path.cwd())))
        try:
            if command is Command.PROPOSE_SPLIT:
                await _search_unless_known(server, path)
            if server.options.get("views") and not await _has_or_gets_homes(server, path, command):
                return {"done": False, "message": "There is no session file."}
            return await _handler_of(command)(server, path, {**arguments, "path": str(path)})
        except Refusal as refusal:
            tell_refusal(server, refusal)
            return {"done": False, "message": str(refusal)}


def _handler_of(command: Command) -> Handler:
    if command in _READING:
        return _READING[command]
    # Loading the planners would add a sixth to the server's start.
    from lsp_server.editor.write_commands import HANDLERS

    return HANDLERS[command]


async def _has_or_gets_homes(server: Session, path: Path, command: Command) -> bool:
    """Offer to create what the command needs, so that what the user has typed is not in vain."""

    def has_homes() -> bool:
        sets = server.private_workspace(path).sets
        return any(homes.paths(role) for homes in sets for role in _WORKS_WITH[command])

    if command not in _WORKS_WITH or has_homes():
        return True
    await _search(server)
    server.analyse_soon()
    question = "This needs a session file. Create it, and the other missing homes?"
    if not has_homes() and await ask(server, question, "Create Homes"):
        await _handler_of(Command.INIT)(server, path, {})
        await _search(server)
        server.analyse_soon()
    return has_homes()


async def _search_unless_known(server: Session, path: Path) -> None:
    """A review that is restored with its window asks for its file before the first search has ended."""
    workspace = server.projects.workspace_for(path)
    if not workspace or not workspace.set_of(path):
        await _search(server)
        server.analyse_soon()


async def _search(server: Session) -> None:
    for root in server.projects.roots_to_search():
        server.projects.searched(root, await asyncio.to_thread(discover, root))


async def _check(server: Session, _path: Path, _arguments: Arguments) -> dict[str, Any]:
    async with progress(server, "Checking"):
        await _search(server)
        await catch_up(server)
        server.reload()
        await all_checked(server)
        findings = problems(server)
    counts = Counter(finding.severity.value for found in findings.values() for finding in found)
    message = f"{counted(counts.total(), 'finding')} in {counted(len(findings), 'file')}."
    return {"done": True, "message": message if findings else "No findings.", "counts": dict(counts)}


async def _brief(server: Session, path: Path, _arguments: Arguments) -> dict[str, Any]:
    workspace = server.private_workspace(path)
    result = await asyncio.to_thread(brief, path, workspace)
    return {"done": True, "text": as_text(result), **as_json(result)}


async def _show_commits(server: Session, path: Path, _arguments: Arguments) -> dict[str, Any]:
    text = (await asyncio.to_thread(commits_since, path, server.private_workspace(path))).as_text()
    if not server.options.get("views"):  # an editor with our views opens the text as a page
        tell(server, " · ".join(text.split("\n")[:_MOST_LINES_TOLD]))
    return {"done": True, "text": text}


async def _explain(_server: Session, _path: Path, arguments: Arguments) -> dict[str, str]:
    return {"markdown": explain(str(arguments.get("code")))}


async def _overview(server: Session, _path: Path, _arguments: Arguments) -> dict[str, Any]:
    return overview(server)


_READING: Mapping[Command, Handler] = {
    Command.CHECK: _check,
    Command.BRIEF: _brief,
    Command.SHOW_COMMITS: _show_commits,
    Command.EXPLAIN: _explain,
    Command.OVERVIEW: _overview,
}
