"""Plan the move of runtime files, or of pasted notes, to where APX reads them. Nothing is overwritten."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.apc.day_blocks import Entry, entries_in, merged, title_for
from lsp_server.apc.json_edits import dumps
from lsp_server.apc.json_tree import tree_of
from lsp_server.apc.layout import Stray
from lsp_server.apc.listing import routines_of
from lsp_server.apc.pasted import Pasted
from lsp_server.apc.project import Project, flaw_of, stays_inside
from lsp_server.apc.records import composed
from lsp_server.core.file import File
from lsp_server.core.finding import Fix, Request
from lsp_server.core.plan import Change, Plan, Refusal, Transfer
from lsp_server.core.text import apply_edits, counted, shortened, with_lf
from lsp_server.core.workspace import Workspace


class Target(NamedTuple):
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
        request = Request("installRoutine", {"path": str(start), "name": self.name})
        return Fix("Install the routine in APX (disabled)", request)


def plan_storage(workspace: Workspace, project: Project, files: Sequence[tuple[Stray, Path]]) -> Plan:
    """Files that APX has no place for stay, unless they are all there is."""
    targets, refusals = {}, []
    for stray, path in files:
        try:
            targets[path] = stray, target_of(workspace, project, stray, path)
        except Refusal as refusal:
            refusals.append(refusal)
    if not targets:
        raise refusals[0]
    shared = Counter(target.path for _, target in targets.values()).most_common(1)[0]
    if shared[1] > 1:
        raise Refusal(f"Several of these files would become {shared[0]}. Move them one at a time.")
    plans = [_plan_file(workspace, path, stray, target) for path, (stray, target) in targets.items()]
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


def plan_notes(workspace: Workspace, project: Project, file: File, pasted: Pasted) -> Plan:
    target = memory_for(workspace, project, file.path, pasted)
    today = _today(workspace)
    entries = [Entry(f"## {note.day or today}", f"- {note.text}") for note in pasted.notes]
    memory = editable(workspace, target.path)
    after = merged(memory.text if memory else target.title, entries)
    is_there = memory and memory.text == after
    return Plan(
        "move",
        f"Moved {counted(len(entries), 'note')} to {target.path}",
        destinations=() if is_there else (Change(target.path, memory, after),),
        sources=(Change(file.path, file, apply_edits(file.text, pasted.removal)),),
        relies_on=(memory,) if memory and is_there else (),
        discarded=(pasted.label,) if pasted.label else (),
    )


def target_of(workspace: Workspace, project: Project, stray: Stray, path: Path) -> Target:
    """Where APX reads one file of the stray. Raises `Refusal` with the reason if that is nowhere."""
    place = stray.category.storage
    if not place or not fnmatch(path.name, stray.category.only):
        raise Refusal(f"APX has no place for {workspace.name_of(path)}.")
    if place == "routine":
        return _routine_memory(workspace, project, path.parent.name, by_id=True)
    return _within_storage(
        workspace, project, path.relative_to(project.folder) if place == "=" else Path(place), ""
    )


def memory_for(workspace: Workspace, project: Project, path: Path, pasted: Pasted) -> Target:
    """The memory of the routine that the notes are about, else that of the agent, else the project's."""
    top, *rest = path.relative_to(project.folder).parts
    if pasted.routine is not None:
        return _routine_memory(workspace, project, pasted.routine)
    if top == "agents":
        return _within_storage(workspace, project, Path(top, path.stem, "memory.md"), "the agent's memory")
    routines = routines_of(workspace, project).pairs() if top == "routines" else []
    names = (pair.record.name for pair in routines if pair.record.name in (path.stem, rest[0]))
    if name := next(names, None):
        return _routine_memory(workspace, project, name)
    return _within_storage(workspace, project, Path("memory.md"), "the project's local memory")


def editable(workspace: Workspace, path: Path) -> File | None:
    """A file of APX's that is to be changed, or None if there is none yet."""
    file = workspace.disk.read(path)
    if file and (file.problem or file.encoding != "utf-8"):
        cause = (
            file.problem
            or f"It is in {file.encoding.upper()}, but APX reads and writes UTF-8. Convert it first."
        )
        raise Refusal(f"{path} cannot be changed safely. {cause}")
    return file


def _routine_memory(workspace: Workspace, project: Project, key: str, by_id: bool = False) -> Target:
    project.writable_storage()
    routines = routines_of(workspace, project)
    # People name the folder after the routine, or after an id that APX has since replaced.
    pair = (routines.find(routine_id=key) if by_id else None) or routines.find(name=composed(key))
    if caveat := routines.store is None and routines.caveat():
        raise Refusal(caveat)
    if not pair:
        raise Refusal(
            f"APX has no routine `{shortened(key, 60)}` on this machine, so it would never read this."
        )
    name = pair.record.name
    if not pair.stored:
        raise NotInstalled(name)
    path = routines.memory_path(pair)
    if not path:
        raise Refusal("The routine's `id` leads outside APX's storage, so nothing is written there.")
    return Target(path, "the routine's memory", title_for(name))


def _within_storage(workspace: Workspace, project: Project, relative: Path, owner: str) -> Target:
    folder = project.writable_storage().folder
    if not stays_inside(workspace, folder / relative, folder):
        raise Refusal(f"{folder / relative} leads outside APX's storage, so nothing is written there.")
    return Target(folder / relative, owner)


def _plan_file(workspace: Workspace, path: Path, stray: Stray, target: Target) -> Plan:
    if workspace.disk.resolve(path) != workspace.disk.resolve(path.parent) / path.name:
        raise Refusal(f"{workspace.name_of(path)} is a link. Move what it leads to by hand.")
    merge = stray.category.merge
    if not workspace.disk.exists(target.path):
        source = workspace.file(path) if merge in ("memory", "json") else File(path)
        # APX reads only UTF-8, and finds neither a heading that ends in CR nor JSON after a BOM.
        if not source.bom and source.encoding == "utf-8" and not (merge == "memory" and "\r" in source.text):
            return Plan("move", "", transfers=(Transfer(path, target.path),))
        destination = Change(target.path, None, with_lf(source.text))
        return Plan("move", "", destinations=(destination,), sources=(Change(path, source, None),))
    source, existing = workspace.file(path), editable(workspace, target.path)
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
    if source.text == existing.text:
        return existing.text
    if merge == "memory":
        return merged(existing.text, entries_in(source.text, _today(workspace)))
    if merge == "lines" and source.path.suffix == ".jsonl":
        lines = list((Counter(filter(None, source.lines)) - Counter(existing.lines)).elements())
        ending = "\n" if lines and existing.text and not existing.text.endswith("\n") else ""
        return existing.text + ending + "".join(f"{line}\n" for line in lines)
    if merge == "json" and not flaw_of(source) and not flaw_of(existing):
        theirs = tree_of(existing).root.value
        union = _union(theirs, tree_of(source).root.value, existing.path, "")
        return existing.text if union == theirs else dumps(union) + "\n"
    raise Refusal(
        f"{existing.path} exists already with other contents, and is never overwritten. Rename one of them."
    )


def _union(theirs: Any, ours: Any, path: Path, key: str) -> Any:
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
