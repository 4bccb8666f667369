"""Move a block, named by its file and line, to another home."""

import re
from pathlib import Path

from lsp_server.core.finding import Request
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Command, Role
from lsp_server.core.workspace import Workspace
from lsp_server.disk.loading import absolute
from lsp_server.handoff.move.preconditions import homes_of
from lsp_server.handoff.move.requests import discard_request, move_request
from lsp_server.markdown.document import document_of
from lsp_server.markdown.ranges import block_at
from lsp_server.operations.change import Frontend, Outcome
from lsp_server.operations.fix import apply_request

_PLACE = re.compile(r"(?P<path>.+?):(?P<first>\d{1,9})(?:-(?P<last>\d{1,9})|:\d+)?", re.DOTALL)


def move(place: str, home: str | None, frontend: Frontend) -> Outcome:
    """Move what is at `FILE:LINE` or `FILE:FIRST-LAST` to `home`: a role, `apx` or `discard`.

    The request names the block by its content, so the same block moves even if other writers go first.
    """
    parts = None if Path(place).exists() else _PLACE.fullmatch(place)
    path = absolute(Path(parts["path"] if parts else place))
    if not path.exists():
        raise Refusal(f"{parts['path'] if parts else place} does not exist.")
    lines = (int(parts["first"]) - 1, int(parts["last"] or parts["first"]) - 1) if parts else None
    workspace = frontend.load(path)
    if home == "apx" or (".apc" in path.parts and not workspace.set_of(path)):
        request = _storage_request(path, lines, home)
    else:
        request = _home_request(workspace, path, lines, home)
    return apply_request(request, frontend)


def _storage_request(path: Path, lines: tuple[int, int] | None, home: str | None) -> Request:
    if ".apc" not in path.parts or home not in (None, "apx"):
        raise Refusal("What lies under .apc/, and nothing else, moves with `--to apx`.")
    if lines and (lines[0] > 0 or path.name == "routines.json"):
        return Request(Command.MOVE_NOTES, {"path": str(path), "line": lines[0]})
    return Request(Command.MOVE_TO_STORAGE, {"path": str(path)})


def _home_request(
    workspace: Workspace, path: Path, lines: tuple[int, int] | None, home: str | None
) -> Request:
    if lines is None:
        raise Refusal(f"Say which line to move, as in {path.name}:12.")
    if home is None:
        raise Refusal(f"Say where to move it, with --to and one of {', '.join(Role)}.")
    homes_of(workspace, path)
    file = workspace.file(path)
    document = document_of(file)
    if document.problem:
        raise Refusal(f"{path.name} cannot be changed safely. {document.problem}")
    if not 0 <= lines[0] <= lines[1] < len(file.lines):
        raise Refusal(f"{path.name} has lines 1 to {len(file.lines)}; give a line or a rising range of them.")
    blocks = [block for line in range(lines[0], lines[1] + 1) if (block := block_at(document, line))]
    if not blocks:
        raise Refusal(f"There is no item or heading at line {lines[0] + 1} of {path.name}.")
    first, last = min(first for first, _ in blocks), max(last for _, last in blocks)
    return (
        discard_request(file, first, last)
        if home == "discard"
        else move_request(file, first, last, Role(home))
    )
