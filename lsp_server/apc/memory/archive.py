"""Make room in a memory, so that its newest notes reach the prompt again."""

from pathlib import Path

from lsp_server.apc.memory.day_blocks import ArchiveSplit, merged, without_oldest
from lsp_server.apc.memory.prompt_slice import memory_of, prompt_limit
from lsp_server.apc.project import read_for_change, stays_inside, storage_holding
from lsp_server.core.data import bundled
from lsp_server.core.file import File
from lsp_server.core.plan import Change, Plan, Refusal
from lsp_server.core.text import counted
from lsp_server.core.workspace import Workspace

_ARCHIVE_TITLE = "# Routine memory archive\n"


def plan_archive(workspace: Workspace, path: Path) -> Plan:
    """Plan the move of a truncated memory's oldest days to the archive beside it."""
    storage = storage_holding(workspace, path)
    is_memory = storage and path == storage.memory_path(path.parent.name)
    file = (
        read_for_change(workspace, path)
        if storage and is_memory and stays_inside(workspace, path, storage.folder)
        else None
    )
    if not file:
        raise Refusal(f"{path} is not the memory of a routine.")
    if not memory_of(file.text).is_truncated:
        raise Refusal("The whole memory reaches the prompt already.")
    archived = archivable(file)
    if not archived:
        raise Refusal("Archiving old days would not make this memory fit. Shorten it by hand.")
    archive_path = path.with_name(archive_name())
    archive = read_for_change(workspace, archive_path)
    after = merged(archive.text if archive else _ARCHIVE_TITLE, archived.entries)
    return Plan(
        "move",
        f"Moved the oldest {counted(len(archived.entries), 'note')} to {archive_path}",
        destinations=(Change(archive_path, archive, after),),
        sources=(Change(path, file, archived.kept),),
    )


def archivable(file: File) -> ArchiveSplit | None:
    """Choose the notes to archive. None if that would not help: the excess is undated, or one note."""
    archived = without_oldest(file.text, prompt_limit(), bundled("apx")["memory"]["archive_down_to"])
    return archived if archived.entries and not memory_of(archived.kept).is_truncated else None


def archive_name() -> str:
    name: str = bundled("apx")["memory"]["archive"]
    return name
