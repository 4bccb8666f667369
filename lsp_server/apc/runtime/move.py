"""Plan the move of runtime files, or of pasted notes, to where APX reads them. Nothing is overwritten."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.apc.json.edits import dumps
from lsp_server.apc.json.tree import tree_of
from lsp_server.apc.layout import RuntimePath, agents_of
from lsp_server.apc.memory.day_blocks import (
    MemoryNote,
    appended,
    merged,
    missing_from,
    notes_in,
    routine_in_title,
    title_for,
)
from lsp_server.apc.project import ApcProject, read_for_change, stays_inside
from lsp_server.apc.routines.catalog import catalog_of
from lsp_server.apc.routines.install import why_not_installable
from lsp_server.apc.routines.records import nfc
from lsp_server.apc.runtime.pasted import PastedNotes
from lsp_server.core.file import File
from lsp_server.core.finding import Fix, Request
from lsp_server.core.plan import Change, Plan, Refusal, Transfer
from lsp_server.core.text import apply_edits, counted, shortened, with_lf
from lsp_server.core.vocabulary import Command
from lsp_server.core.workspace import Workspace


class StorageTarget(NamedTuple):
    path: Path
    owner: str
    """For a memory, whose it is: `the agent's memory`."""
    title: str = ""
    """What the file starts with, should it be new."""


class NotInstalled(Refusal):
    """APX keeps a memory only for a routine that it has stored."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"APX has no routine `{shortened(name, 60)}` yet. Install it first, which gives it a memory."
        )
        self.name = name

    def fix(self, start: Path) -> Fix:
        request = Request(Command.INSTALL_ROUTINE, {"path": str(start), "name": self.name})
        return Fix("Install the routine in APX (disabled)", request)


def plan_storage(
    workspace: Workspace, project: ApcProject, files: Sequence[tuple[RuntimePath, Path]]
) -> Plan:
    """Plan to move runtime files into APX's storage. Those that have no place there stay."""
    targets, refusals = {}, []
    for runtime_path, path in files:
        try:
            targets[path] = runtime_path, target_of(workspace, project, runtime_path, path)
        except Refusal as refusal:
            refusals.append(refusal)
    if not targets:
        raise refusals[0]
    shared = Counter(target.path for _, target in targets.values()).most_common(1)[0]
    if shared[1] > 1:
        raise Refusal(f"Several of these files would become {shared[0]}. Move them one at a time.")
    plans = [
        _plan_file(workspace, path, runtime_path, target) for path, (runtime_path, target) in targets.items()
    ]
    _, target = next(iter(targets.values()))
    what = counted(len(targets), "file") if len(targets) > 1 else workspace.name_of(next(iter(targets)))
    where = project.writable_storage().folder if len(targets) > 1 else target.path
    left = f"; {counted(len(refusals), 'file')} stayed. {refusals[0]}" if refusals else ""
    return Plan(
        "move",
        f"Moved {what} to {where}{left}",
        destinations=tuple(change for plan in plans for change in plan.destinations),
        sources=tuple(change for plan in plans for change in plan.sources),
        transfers=tuple(transfer for plan in plans for transfer in plan.transfers),
        relies_on=tuple(file for plan in plans for file in plan.relies_on),
    )


def plan_notes(workspace: Workspace, project: ApcProject, file: File, pasted: PastedNotes) -> Plan:
    """Plan to move pasted notes into the memory that they belong to."""
    if pasted.why_it_stays:
        raise Refusal(f"{pasted.what} was not moved. {pasted.why_it_stays}")
    target = memory_for(workspace, project, file.path, pasted)
    today = _today(workspace)
    notes = [MemoryNote(f"## {note.day or today}", f"- {note.text}") for note in pasted.notes]
    memory = read_for_change(workspace, target.path)
    before = memory.text if memory else target.title
    missing = missing_from(before, notes)
    known = f", which had {len(notes) - len(missing):,} already" if len(missing) < len(notes) else ""
    return Plan(
        "move",
        f"Moved {counted(len(notes), 'note')} to {target.path}{known}",
        destinations=(Change(target.path, memory, appended(before, missing)),) if missing else (),
        sources=(Change(file.path, file, apply_edits(file.text, pasted.removal)),),
        relies_on=(memory,) if memory and not missing else (),
        discarded=(pasted.label,) if pasted.label else (),
    )


def plan_discard(workspace: Workspace, file: File, pasted: PastedNotes) -> Plan:
    """Plan to take pasted notes out of their file, and keep them only in the journal."""
    if pasted.why_it_stays:
        raise Refusal(f"{pasted.what} was not discarded. {pasted.why_it_stays}")
    return Plan(
        "discard",
        f"Discarded {counted(len(pasted.notes), 'note')} from {workspace.name_of(file.path)}",
        sources=(Change(file.path, file, apply_edits(file.text, pasted.removal)),),
        discarded=tuple(filter(None, (pasted.label, *(note.text for note in pasted.notes)))),
    )


def target_of(
    workspace: Workspace, project: ApcProject, runtime_path: RuntimePath, path: Path
) -> StorageTarget:
    """Return where APX reads a runtime file, or raise `Refusal` with the reason why that is nowhere."""
    place = runtime_path.category.storage
    if not place or not fnmatch(path.name, runtime_path.category.only):
        raise Refusal(f"APX has no place for {workspace.name_of(path)}.")
    if place == "routine":
        # Ids differ between machines, so a teammate's folder is known only by the name in its title.
        names = (routine_in_title(workspace.file(path).text), path.parent.name)
        return _routine_memory(workspace, project, list(filter(None, names)), path.parent.name)
    return _within_storage(
        workspace, project, path.relative_to(project.folder) if place == "=" else Path(place), ""
    )


def memory_for(workspace: Workspace, project: ApcProject, path: Path, pasted: PastedNotes) -> StorageTarget:
    """Choose the memory for notes: their routine's, else the agent's, else the project's."""
    top, *rest = path.relative_to(project.folder).parts
    if pasted.routine is not None:
        return _routine_memory(workspace, project, [pasted.routine])
    if top == "agents":
        return _within_storage(workspace, project, Path(top, path.stem, "memory.md"), "the agent's memory")
    routines = catalog_of(workspace, project).pairs() if top == "routines" else []
    names = (pair.record.name for pair in routines if pair.record.name in (path.stem, rest[0]))
    if name := next(names, None):
        return _routine_memory(workspace, project, [name])
    return _within_storage(workspace, project, Path("memory.md"), "the project's local memory")


def _routine_memory(
    workspace: Workspace, project: ApcProject, names: Sequence[str], routine_id: str | None = None
) -> StorageTarget:
    """Return the memory of the routine with that id, or else with the first of these names that any has."""
    project.writable_storage()
    routines = catalog_of(workspace, project)
    found = (routines.find(routine_id=routine_id), *(routines.find(name=nfc(name)) for name in names))
    pair = next(filter(None, found), None)
    if caveat := routines.store is None and routines.caveat():
        raise Refusal(caveat)
    if not pair:
        raise Refusal(
            f"APX has no routine `{shortened(names[0], 60)}` on this machine, so it would never read this."
        )
    name = pair.record.name
    if not pair.stored:
        assert routines.definitions
        if why_not_installable(routines.definitions, pair.record, agents_of(workspace, project)):
            raise Refusal(f"APX has no routine `{shortened(name, 60)}`, and its definition has an error.")
        raise NotInstalled(name)
    path = routines.memory_path(pair)
    if not path:
        raise Refusal("The routine's `id` leads outside APX's storage, so nothing is written there.")
    return StorageTarget(path, "the routine's memory", title_for(name))


def _within_storage(workspace: Workspace, project: ApcProject, relative: Path, owner: str) -> StorageTarget:
    folder = project.writable_storage().folder
    if not stays_inside(workspace, folder / relative, folder):
        raise Refusal(f"{folder / relative} leads outside APX's storage, so nothing is written there.")
    return StorageTarget(folder / relative, owner)


def _plan_file(workspace: Workspace, path: Path, runtime_path: RuntimePath, target: StorageTarget) -> Plan:
    if workspace.disk.resolve(path) != workspace.disk.resolve(path.parent) / path.name:
        raise Refusal(f"{workspace.name_of(path)} is a link. Move what it leads to by hand.")
    merge = runtime_path.category.merge
    if not workspace.disk.exists(target.path):
        source = workspace.file(path) if merge in ("memory", "json") else File(path)
        # APX reads only UTF-8, and finds neither a heading that ends in CR nor JSON after a BOM.
        if not source.bom and source.encoding == "utf-8" and not (merge == "memory" and "\r" in source.text):
            return Plan("move", "", transfers=(Transfer(path, target.path),))
        destination = Change(target.path, None, with_lf(source.text))
        return Plan("move", "", destinations=(destination,), sources=(Change(path, source, None),))
    source, existing = workspace.file(path), read_for_change(workspace, target.path)
    if source.problem or not existing:
        raise Refusal(
            f"{target.path} exists already, and {path.name} cannot be merged into it. {source.problem}"
        )
    after = _joined(workspace, source, existing, merge)
    removal = (Change(path, source, None),)
    if after == existing.text:
        return Plan("move", "", sources=removal, relies_on=(existing,))
    return Plan("move", "", destinations=(Change(target.path, existing, after),), sources=removal)


def _joined(workspace: Workspace, source: File, existing: File, merge: str | None) -> str:
    """Merge a file's text into the one that is in its place already, or refuse."""
    if source.text == existing.text:
        return existing.text
    if merge == "memory":
        return merged(existing.text, notes_in(source.text, _today(workspace)))
    if merge == "lines" and source.path.suffix == ".jsonl":
        lines = list((Counter(filter(None, source.lines)) - Counter(existing.lines)).elements())
        ending = "\n" if lines and existing.text and not existing.text.endswith("\n") else ""
        return existing.text + ending + "".join(f"{line}\n" for line in lines)
    if merge == "json" and not tree_of(source).object_error and not tree_of(existing).object_error:
        theirs = tree_of(existing).root.value
        union = _union(theirs, tree_of(source).root.value, existing.path, "")
        return existing.text if union == theirs else dumps(union) + "\n"
    raise Refusal(
        f"{existing.path} exists already with other contents, and is never overwritten. Rename one of them."
    )


def _union(theirs: Any, ours: Any, path: Path, key: str) -> Any:
    """Merge two JSON values, and refuse where they disagree."""
    # Half of one MCP server and half of another would be neither.
    if isinstance(theirs, dict) and isinstance(ours, dict) and not key.startswith(".mcpServers."):
        return theirs | {
            name: _union(theirs[name], value, path, f"{key}.{name}") if name in theirs else value
            for name, value in ours.items()
        }
    if theirs != ours:
        raise Refusal(
            f"{path} has another value for `{key[1:]}`, and is never overwritten. Merge them by hand."
        )
    return theirs


def _today(workspace: Workspace) -> str:
    return workspace.now.astimezone(UTC).date().isoformat()
