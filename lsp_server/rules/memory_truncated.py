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
from functools import partial
from pathlib import Path

from lsp_server.apc.memory.prompt_slice import Memory, given_to, read_memory
from lsp_server.apc.project import project_using, projects_of, storage_holding
from lsp_server.apc.routines.catalog import Catalog, RecordPair, catalog_of
from lsp_server.apc.routines.report import dropped_words, usage_words
from lsp_server.core.finding import Finding, Fix, Related, Request
from lsp_server.core.text import Span, shortened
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


def _in_storage(routines: Catalog) -> Iterator[Finding]:
    workspace = routines.workspace
    for pair in routines.pairs():
        path = routines.memory_path(pair) if given_to(pair.record.text("kind")) == "slice" else None
        memory = read_memory(workspace, path) if path else None
        if path and memory and memory.is_truncated:
            yield from _findings(routines, pair, path, memory)


def _findings(routines: Catalog, pair: RecordPair, path: Path, memory: Memory) -> Iterator[Finding]:
    workspace = routines.workspace
    message = (
        f"The memory of `{shortened(pair.record.name, 60)}` is at {usage_words(memory)}. APX keeps "
        f"its start, so no run sees {dropped_words(memory)}. Archive the oldest days."
    )
    file = workspace.file(path)
    cut = file.span(memory.cut_line, memory.cut_line)

    def finding(where: Path, span: Span, dimmed: Span | None = None) -> Finding:
        related = () if where == path else (Related(path, cut, "The memory is cut here"),)
        fixes = partial(_fixes, workspace, where, path, pair.record.name)
        return Finding(
            Code.MEMORY_TRUNCATED, Severity.WARNING, message, where, span, None, related, dimmed, fixes
        )

    if routines.definitions and pair.definition:
        yield finding(routines.definitions.path, routines.definitions.tree.span_of(pair.definition.label))
    if routines.store and pair.stored and routines.store.path in workspace.opened:
        yield finding(routines.store.path, routines.store.tree.span_of(pair.stored.label))
    if path in workspace.opened:
        yield finding(path, cut, dimmed=file.span(memory.cut_line, len(file.lines)))
    elif not pair.definition:
        yield finding(path, cut)


def _fixes(workspace: Workspace, start: Path, path: Path, name: str) -> Iterator[Fix]:
    from lsp_server.apc.memory.archive import archivable, archive_name

    if archivable(workspace.file(path)):
        request = Request(Command.ARCHIVE_MEMORY, {"path": str(start), "memory": str(path), "name": name})
        yield Fix(f"Move the oldest days to {archive_name()}", request)
