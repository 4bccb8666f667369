"""Move a block, named by its file and line, to another home."""

import re
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.finding import Request
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Command, Role
from lsp_server.core.workspace import Workspace
from lsp_server.disk.loading import absolute
from lsp_server.handoff.move.address import lines_named
from lsp_server.handoff.move.preconditions import homes_of, readable
from lsp_server.handoff.move.requests import discard_request, move_request
from lsp_server.markdown.document import document_of
from lsp_server.markdown.ranges import block_at
from lsp_server.operations.change import Frontend, Outcome
from lsp_server.operations.fix import apply_request

_PLACE = re.compile(
    r"(?P<path>.+?):(?P<first>\d{1,9})(?:-(?P<last>\d{1,9})|:\d+)?(?:@(?P<digest>\w*))?", re.DOTALL
)


class _Place(NamedTuple):
    path: Path
    lines: tuple[int, int] | None = None
    digest: str | None = None


def move(place: str, home: str | None, frontend: Frontend) -> Outcome:
    """Move what is at `FILE:LINE`, `FILE:LINE@DIGEST` or `FILE:FIRST-LAST` to a role, `apx` or `discard`.

    The request names the block by its content, so the same block moves even if other writers go first.
    """
    named = _parsed(place)
    workspace = frontend.load(named.path)
    if home == "apx" or (".apc" in named.path.parts and not workspace.set_of(named.path)):
        return apply_request(_storage_request(named, home), frontend)
    return apply_request(_home_request(workspace, named, home), frontend)


def _parsed(place: str) -> _Place:
    parts = None if Path(place).exists() else _PLACE.fullmatch(place)
    name = parts["path"] if parts else place
    path = absolute(Path(name))
    if not path.exists():
        raise Refusal(f"{name} does not exist.")
    if not parts:
        return _Place(path)
    return _Place(path, (int(parts["first"]) - 1, int(parts["last"] or parts["first"]) - 1), parts["digest"])


def _storage_request(place: _Place, home: str | None) -> Request:
    path, lines, digest = place
    if lines and home == "discard":
        arguments = {"path": str(path), "line": lines[0], "digest": digest, "discard": True}
        return Request(Command.MOVE_NOTES, arguments)
    if ".apc" not in path.parts or home not in (None, "apx"):
        raise Refusal("What lies under .apc/, and nothing else, moves with `--to apx`.")
    if lines and (digest is not None or lines[0] > 0 or path.name == "routines.json"):
        return Request(Command.MOVE_NOTES, {"path": str(path), "line": lines[0], "digest": digest})
    return Request(Command.MOVE_TO_STORAGE, {"path": str(path)})


def _home_request(workspace: Workspace, place: _Place, home: str | None) -> Request:
    path, lines, digest = place
    if lines is None:
        raise Refusal(f"Say which line to move, as in {path.name}:12.")
    if home is None or home not in (*Role, "discard"):
        raise Refusal(f"Say where to move it, with --to and one of {', '.join(Role)}.")
    homes_of(workspace, path)
    file = readable(workspace, path)
    block = _blocks_on(file, *lines) if digest is None else lines_named(file, lines[0], digest)
    return discard_request(file, *block) if home == "discard" else move_request(file, *block, Role(home))


def _blocks_on(file: File, first: int, last: int) -> tuple[int, int]:
    """The first and last line of the blocks that these lines touch."""
    name = file.path.name
    if not 0 <= first <= last < len(file.lines):
        raise Refusal(f"{name} has lines 1 to {len(file.lines)}; give a line or a rising range of them.")
    blocks = [block for line in range(first, last + 1) if (block := block_at(document_of(file), line))]
    if not blocks:
        raise Refusal(f"There is no item or heading at line {first + 1} of {name}.")
    return min(start for start, _ in blocks), max(end for _, end in blocks)
