"""The IDs that no file of a set has used."""

from collections import Counter
from collections.abc import Iterator, Sequence

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.brief.listed_entries import ListedEntry
from lsp_server.handoff.loop.draft import Draft
from lsp_server.handoff.loop.slots import mission_slot
from lsp_server.handoff.pointers.backlog_ids import id_of_line
from lsp_server.language.ids import stem_and_number, unused_ids

_FIRST_ID = "B-1"


def free_ids(draft: Draft, entries: Sequence[ListedEntry]) -> Iterator[str]:
    """Unused IDs in the backlog's usual series and padding, from above the highest that any file mentions."""
    files = _files_to_search(draft)
    own = [each.entry.id for each in entries if each.entry.id] or _ids_that_left(draft, files) or [_FIRST_ID]
    stem = Counter(stem for stem, _ in map(stem_and_number, reversed(own))).most_common(1)[0][0]
    padded = (
        number for its_stem, number in map(stem_and_number, own) if its_stem == stem and number[0] == "0"
    )
    width = max(map(len, padded), default=1)
    return unused_ids(stem, width, (file.text for file in files))


def _files_to_search(draft: Draft) -> list[File]:
    """Those of each set that shares this backlog, and all of the history, which git may ignore."""
    workspace, backlog = draft.workspace, draft.path_of(Role.BACKLOG)
    sets = (homes for homes in workspace.sets if homes is draft.homes or backlog in homes.members)
    paths = {path for homes in sets for path in homes.members}
    for path, is_folder in draft.homes.destinations.values():
        inside = workspace.disk.files_under(path) if is_folder else [path]
        paths.update(each for each in inside if each.suffix.lower() == ".md")
    files = list(map(workspace.file, sorted(paths)))
    for file in files:
        if file.problem and draft.homes.members.get(file.path) in (Role.SESSION, Role.BACKLOG, Role.RUNS):
            name = workspace.name_of(file.path)
            raise Refusal(f"{name} cannot be read, so no ID is sure to be free. {file.problem}")
    return files


def _ids_that_left(draft: Draft, files: Sequence[File]) -> list[str]:
    """With no ID in the backlog, the mission's and those of finished tasks still show the series."""
    history = (file for file in files if draft.homes.members.get(file.path) is Role.RUNS)
    ticked = (id_of_line(line) for file in history for line in file.lines if "[x]" in line[:12])
    slot = mission_slot(draft.workspace.file(draft.path_of(Role.SESSION)), draft.options)
    return list(filter(None, [*ticked, slot and slot.task and slot.task.id]))
