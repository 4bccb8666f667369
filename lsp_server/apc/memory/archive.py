"""Make room in a memory, so that its newest notes reach the prompt again."""

from pathlib import Path

from lsp_server.apc.memory.day_blocks import ArchiveSplit, appended, without_oldest
from lsp_server.apc.memory.prompt_slice import memory_of, prompt_limit
from lsp_server.apc.project import read_for_change, stays_inside, storage_holding
from lsp_server.core.data import bundled
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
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
        raise Refusal("This memory has no old days whose archiving would make it fit. Shorten it by hand.")
    archive_path = path.with_name(archive_name())
    archive = read_for_change(workspace, archive_path)
    # Not merged: a routine may write the same note again after the first was archived.
    after = appended(archive.text if archive else _ARCHIVE_TITLE, archived.taken)
    return Plan(
        "move",
        f"Moved the oldest {counted(len(archived.taken), 'note')} to {archive_path}",
        destinations=(Change(archive_path, archive, after),),
        sources=(Change(path, file, archived.kept),),
    )


@cached_on
def archivable(file: File) -> ArchiveSplit | None:
    """Choose the notes to archive. None if that would not help: the excess is undated, or one note."""
    archived = without_oldest(file.text, prompt_limit(), bundled("apx")["memory"]["archive_down_to"])
    return archived if archived.taken and not memory_of(archived.kept).is_truncated else None


def archive_name() -> str:
    name: str = bundled("apx")["memory"]["archive"]
    return name
