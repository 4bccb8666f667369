"""The fixes of a duplicate, and the planner of those that cannot be plain edits."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsp_server.core.diff import edits_between
from lsp_server.core.file import File
from lsp_server.core.finding import Fix, Request
from lsp_server.core.plan import Change, Plan, Refusal
from lsp_server.core.text import counted
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.move.blocks import readable
from lsp_server.handoff.move.bookmark import bookmark, find_again
from lsp_server.handoff.move.duplicate_removal import (
    Copy,
    Removal,
    can_point,
    removal_of,
    with_pointer,
    without_copies,
)

# An edit is checked by parsing the file again, which in a longer one would delay the menu.
_MOST_LINES_FOR_AN_EDIT = 400


def removal_fixes(workspace: Workspace, file: File, copies: Sequence[Copy]) -> Iterator[Fix]:
    removal = removal_of(file, copies)
    if removal is None:
        return
    homes = {copy.home for copy in removal.copies} - {file}
    is_planned = any(home.unsaved for home in homes) or len(file.lines) > _MOST_LINES_FOR_AN_EDIT
    for as_pointer in (False, True) if can_point(removal) else (False,):
        title = _title(workspace, file, removal, as_pointer)
        if is_planned:
            yield Fix(title, _request(file, removal, as_pointer))
            continue
        with suppress(Refusal):
            after = (with_pointer if as_pointer else without_copies)(file, removal)
            yield Fix(title, tuple(edits_between(file.text, after)))


def plan_removal_request(workspace: Workspace, arguments: Mapping[str, Any]) -> Plan:
    """Finds both copies again by their content, and checks again that the one that stays says it all."""
    file = readable(workspace, Path(arguments["path"]))
    copies = []
    for stored in arguments["copies"]:
        home = readable(workspace, Path(stored["home"]))
        copies.append(
            Copy(find_again(file, stored["block"])[0], home, find_again(home, stored["original"])[0])
        )
    removal = removal_of(file, copies)
    as_pointer = bool(arguments.get("pointer"))
    if removal is None or len(removal.copies) != len(copies) or (as_pointer and not can_point(removal)):
        raise Refusal("The other copy no longer says all that this one does, so nothing was removed.")
    name = workspace.name_of(file.path)
    return Plan(
        kind="removal",
        summary=f"Replaced a copy in {name} by a pointer"
        if as_pointer
        else f"Removed {counted(len(copies), 'duplicate')} from {name}",
        sources=(Change(file.path, file, (with_pointer if as_pointer else without_copies)(file, removal)),),
        relies_on=tuple(dict.fromkeys(copy.home for copy in copies if copy.home.path != file.path)),
    )


def _title(workspace: Workspace, file: File, removal: Removal, as_pointer: bool) -> str:
    _, home, line = removal.copies[0]
    place = f"line {line + 1}" if home.path == file.path else workspace.name_of(home.path)
    if as_pointer:
        return f"Replace with a pointer to {place}"
    if len(removal.items) > 1:
        return f"Remove {len(removal.items)} copies that say nothing new"
    return f"Remove {'the repeated sentence' if removal.sentence else 'this copy'} (keep {place})"


def _request(file: File, removal: Removal, as_pointer: bool) -> Request:
    copies = [
        {
            "block": bookmark(file, line, line)._asdict(),
            "home": str(home.path),
            "original": bookmark(home, home_line, home_line)._asdict(),
        }
        for line, home, home_line in removal.copies
    ]
    return Request("removeCopy", {"path": str(file.path), "copies": copies, "pointer": as_pointer})
