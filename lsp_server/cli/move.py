"""`onehome move`."""

import re
from pathlib import Path

import click

from lsp_server.cli.applying import apply_plan, yes_option
from lsp_server.core.finding import Request
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Workspace
from lsp_server.disk.loading import absolute, load_workspace
from lsp_server.handoff.move.requests import discard_request, move_request
from lsp_server.markdown.document import document_of
from lsp_server.markdown.ranges import block_at
from lsp_server.rules.planners import plan_request

_PLACE = re.compile(r"(?P<path>.+?):(?P<first>\d{1,9})(?:-(?P<last>\d{1,9})|:\d+)?", re.DOTALL)


@click.command("move")
@click.argument("place", metavar="FILE:LINE")
@click.option(
    "--to",
    "home",
    type=click.Choice([*(role.value for role in Role), "apx", "discard"], case_sensitive=False),
    help="A role; `apx` for APX's storage; `discard` to keep the text in the journal only.",
)
@yes_option
def command(place: str, home: str | None, yes: bool) -> None:
    """Move the item, or the section whose heading is, at that line.

    FILE:FIRST-LAST moves a run of items. A file or folder under .apc/ moves to APX's storage, and so
    do the run notes pasted at FILE:LINE there.
    """
    parts = None if Path(place).exists() else _PLACE.fullmatch(place)
    path = absolute(Path(parts["path"] if parts else place))
    if not path.exists():
        raise Refusal(f"{parts['path'] if parts else place} does not exist.")
    lines = (int(parts["first"]) - 1, int(parts["last"] or parts["first"]) - 1) if parts else None
    workspace = load_workspace(path)
    if home == "apx" or (".apc" in path.parts and not workspace.set_of(path)):
        request = _storage_request(path, lines, home)
    else:
        request = _home_request(workspace, path, lines, home)
    apply_plan(plan_request(workspace, request), workspace, yes=yes)


def _storage_request(path: Path, lines: tuple[int, int] | None, home: str | None) -> Request:
    if ".apc" not in path.parts or home not in (None, "apx"):
        raise Refusal("What lies under .apc/, and nothing else, moves with `--to apx`.")
    if lines and (lines[0] > 0 or path.name == "routines.json"):
        return Request("moveNotes", {"path": str(path), "line": lines[0]})
    return Request("moveToStorage", {"path": str(path)})


def _home_request(
    workspace: Workspace, path: Path, lines: tuple[int, int] | None, home: str | None
) -> Request:
    if lines is None:
        raise Refusal(f"Say which line to move, as in {path.name}:12.")
    if home is None:
        raise Refusal(f"Say where to move it, with --to and one of {', '.join(Role)}.")
    if workspace.set_of(path) is None:
        raise Refusal(
            f"{path.name} is not a hand-off file. Name it under [files] in onehome.toml to make it one."
        )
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
