"""A routine's memory whose newest notes no longer reach the prompt.

Default: warning.

APX adds notes at the end of a memory, but gives a run only the first 1,500 UTF-16 units of it. Once the file
is longer, the routine keeps its oldest notes and never sees what it has written since. Only `super_agent`
and `watch` routines are given their memory, so only they are reported.

The finding stands on the routine's name in `.apc/routines.json`. For a routine that only APX has, and while
the memory is open, it stands on the line where the memory is cut.

The quick fix moves the oldest days to `memory.archive.md` beside the memory. So does this:

```sh
onehome routines archive late-orders
```
"""

from collections.abc import Iterator
from pathlib import Path

from lsp_server.apc.memory.archive import archivable, archive_name
from lsp_server.apc.memory.prompt_slice import Memory, given_to, memory_in, memory_of, read_memory
from lsp_server.apc.project import Storage, project_using, projects_of, storage_holding
from lsp_server.apc.routines.catalog import Catalog, RecordLocation, RecordPair, catalog_of
from lsp_server.apc.routines.records import ParsedRoutines, Record, records_at
from lsp_server.apc.routines.report import dropped_words, usage_words
from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix, Related, Request
from lsp_server.core.memo import cached_on
from lsp_server.core.text import Span, counted, shortened
from lsp_server.core.vocabulary import Code, Command, Severity
from lsp_server.core.workspace import Workspace


def find(workspace: Workspace) -> Iterator[Finding]:
    for project in projects_of(workspace):
        yield from _in_storage(catalog_of(workspace, project))
    for path in workspace.opened:
        storage = storage_holding(workspace, path)
        if storage and not project_using(workspace, storage):
            findings = _in_storage(catalog_of(workspace, None, storage))
            yield from (finding for finding in findings if finding.path == path)


def _in_storage(catalog: Catalog) -> Iterator[Finding]:
    workspace = catalog.workspace
    suspects = _ids_to_look_at(catalog)
    for pair in catalog.pairs() if suspects else ():
        is_suspect = pair.record.id in suspects and given_to(pair.record.text("kind")) == "slice"
        if not (path := catalog.memory_path(pair) if is_suspect else None):
            continue
        saved, memory = workspace.disk.read_saved(path), read_memory(workspace, path)
        if saved and memory and memory.is_truncated:
            for place in _places(catalog, pair):
                yield _finding(pair.record, saved, memory, place)
        # The cut is marked in the text that the editor shows, so that one can see when it fits again.
        if path in workspace.opened or not pair.definition:
            shown = workspace.file(path)
            if (memory := memory_in(workspace, shown)) and memory.is_truncated:
                dimmed = shown.span(memory.cut_line, len(shown.lines)) if path in workspace.opened else None
                yield _finding(pair.record, shown, memory, dimmed=dimmed)


def _ids_to_look_at(catalog: Catalog) -> set[str | None]:
    """Return the ids whose memory may be too long. Each keystroke asks, so this is only a rough sieve."""
    read, storage = catalog.workspace.disk.read, catalog.storage
    if not storage:
        return set()
    paths = _memory_paths(catalog.store, storage) if catalog.store else {}
    with_ids = catalog.definitions.by_id.items() if catalog.definitions else ()
    uninstalled = (each for each, holders in with_ids if not catalog.stored_for(holders[0]))
    paths = paths | {each: storage.memory_path(each) for each in uninstalled}
    return {each for each, path in paths.items() if (file := path and read(path)) and _may_be_cut(file)}


@cached_on
def _may_be_cut(file: File) -> bool:
    is_what_apx_reads = not file.unsaved and not file.problem and file.encoding == "utf-8"
    return not is_what_apx_reads or memory_of(file.text).is_truncated


@cached_on
def _memory_paths(store: ParsedRoutines, storage: Storage) -> dict[str | None, Path | None]:
    return {record.id: storage.memory_path(record.id) for record in store.all}


def _places(catalog: Catalog, pair: RecordPair) -> Iterator[RecordLocation]:
    """Yield the routine's name in the repository, and in APX's store while that is open."""
    if catalog.definitions and pair.definition:
        yield RecordLocation(
            catalog.definitions.path, catalog.definitions.tree.span_of(pair.definition.label)
        )
    if catalog.store and catalog.store.path in catalog.workspace.opened:
        shown = records_at(catalog.workspace, catalog.store.path)
        if shown and (record := shown.by_name.get(pair.record.name)):
            yield RecordLocation(shown.path, shown.tree.span_of(record.label))


def _finding(
    record: Record,
    file: File,
    memory: Memory,
    place: RecordLocation | None = None,
    dimmed: Span | None = None,
) -> Finding:
    """Report a memory at a place, or else where it is cut."""
    cut = file.span(memory.cut_line, memory.cut_line)
    path, span = place or (file.path, cut)
    related = (Related(file.path, cut, "The memory is cut here"),) if place else ()
    advice, fixes = "It has no old days to archive, so shorten it by hand.", []
    if archived := archivable(file):
        request = Request(
            Command.ARCHIVE_MEMORY, {"path": str(path), "memory": str(file.path), "name": record.name}
        )
        title = f"Move the oldest {counted(len(archived.taken), 'note')} to {archive_name()}"
        advice, fixes = "Archive the oldest days.", [Fix(title, request)]
    message = (
        f"No run of `{shortened(record.name, 60)}` sees {dropped_words(memory)} of its memory, "
        f"at {usage_words(memory)}. {advice}"
    )
    return Finding(
        Code.MEMORY_TRUNCATED, Severity.WARNING, message, path, span, None, related, dimmed, lambda: fixes
    )
