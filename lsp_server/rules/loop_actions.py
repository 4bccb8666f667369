"""`add`, `start`, `done` and `set` as code actions on a block."""

from collections.abc import Iterator

from lsp_server.core.file import File
from lsp_server.core.finding import Fix, Request
from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Command, Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.brief.listed_entries import listed_entries
from lsp_server.handoff.loop.missing_ids import entries_without_id
from lsp_server.handoff.loop.slots import gate_slot, mission_slot
from lsp_server.handoff.model.options import Options, options_of
from lsp_server.handoff.move.requests import block_request, with_extent
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import Kind

Lines = tuple[int, int]


def loop_actions(workspace: Workspace, homes: HomeSet, file: File, block: Lines) -> Iterator[Fix]:
    options = options_of(workspace, homes)
    if homes.members[file.path] is Role.BACKLOG:
        yield from _in_backlog(file, block, options)
    elif file.path == homes.destinations[Role.SESSION].path:
        yield from _in_session(file, block, options, homes.destinations[Role.BACKLOG].path.name)


def _in_backlog(file: File, block: Lines, options: Options) -> Iterator[Fix]:
    entries = listed_entries(file.path, document_of(file), options)
    # On an entry's start condition, or another of its details, the entry is meant.
    task = next(((each.first, each.last) for each in entries if each.first <= block[0] <= each.last), None)
    if task or _is_item(file, block):
        task = task or block
        yield Fix(
            with_extent("Make this the current mission", *task),
            block_request(Command.MAKE_MISSION, file, *task),
        )
        yield Fix(with_extent("Record as done", *task), block_request(Command.FINISH, file, *task))
    if lacking := sum(1 for _ in entries_without_id(file, options)):
        title = (
            "Give an ID to the entry that has none" if lacking == 1 else f"Give IDs to {lacking:,} entries"
        )
        yield Fix(title, Request(Command.GIVE_IDS, {"path": str(file.path)}))


def _in_session(file: File, block: Lines, options: Options, backlog: str) -> Iterator[Fix]:
    mission, has_task, gate = _slot_lines(file, options)
    is_mission, is_gate = (
        lines is not None and lines.start <= block[1] and block[0] < lines.stop for lines in (mission, gate)
    )
    if is_mission and mission and has_task and block[1] < mission.stop:
        yield Fix("Record the mission as done", block_request(Command.FINISH, file, *block))
    if not is_mission and not is_gate and _is_item(file, block):
        yield Fix(f"Add to {backlog} with a new ID", block_request(Command.ADD_TASK, file, *block))
        yield Fix("Make this the current mission", block_request(Command.MAKE_MISSION, file, *block))
        yield Fix("Make this the next gate", block_request(Command.SET_FIELD, file, *block, field="gate"))


@cached_on
def _slot_lines(file: File, options: Options) -> tuple[range | None, bool, range | None]:
    """The mission's lines, whether they hold a task, and the gate's. Each move of the cursor asks."""
    mission, gate = mission_slot(file, options), gate_slot(file, options)
    return mission and mission.lines, bool(mission and mission.task), gate and gate.lines


def _is_item(file: File, block: Lines) -> bool:
    items = document_of(file).items_at(block[0])
    return bool(items) and items[-1].kind in (Kind.LIST_ITEM, Kind.PARAGRAPH)
