"""A definition that this machine's APX lacks, or holds differently.

Default: info. Silent on a machine without APX, and in a project that has no `apx_id` or has declined APX.

Since 1.8.2 APX runs only the routines in its own storage, so an edit to `.apc/routines.json` changes nothing
by itself. The two are joined by name and compared with APX's defaults filled in. `enabled` is left aside:
it is each machine's choice.

```sh
onehome routines install morning-standup   # the repository's definition into APX, disabled
onehome routines export                    # APX's definitions into the repository
```
"""

from collections.abc import Iterator
from functools import partial

from lsp_server.apc.project import has_apx, projects_of
from lsp_server.apc.routines.definition import differences
from lsp_server.apc.routines.records import ParsedRoutines, Record, records_at, records_of
from lsp_server.core.data import bundled
from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix, Related, Request
from lsp_server.core.memo import cached_on
from lsp_server.core.text import shortened
from lsp_server.core.vocabulary import Code, Command, Severity
from lsp_server.core.workspace import Workspace


def find(workspace: Workspace) -> Iterator[Finding]:
    for project in projects_of(workspace):
        file = workspace.disk.read(project.definitions_path)
        if file and project.storage and not project.has_declined and has_apx(workspace):
            yield from _drift(file, records_at(workspace, project.storage.routines_path))


@cached_on
def _drift(file: File, store: ParsedRoutines | None) -> list[Finding]:
    records = records_of(file)
    definitions = [record for record in records.by_name.values() if not record.node.broken]
    if definitions and store and store.unusable:
        message = (
            f"APX runs none of these routines: its stored routines.json {store.unusable}. Mend that file."
        )
        related = (Related(store.path, store.tree.span(0, 0), "APX's stored routines"),)
        span = records.tree.span_of(definitions[0].label)
        return [Finding(Code.ROUTINE_DRIFT, Severity.INFO, message, file.path, span, related=related)]
    return [finding for definition in definitions if (finding := _compared(records, definition, store))]


def _compared(records: ParsedRoutines, definition: Record, store: ParsedRoutines | None) -> Finding | None:
    stored = store.by_name.get(definition.name) if store else None
    name = shortened(definition.name, 60)
    related: tuple[Related, ...] = ()
    if not store or not stored:
        since = bundled("apx")["storage_only_since"]
        message = (
            f"APX does not have `{name}`, and since {since} runs only what is in its storage. Install it."
        )
    elif fields := differences(definition, stored):
        listed = shortened(", ".join(f"`{field}`" for field in fields), 120)
        message = f"APX runs its own `{name}`, which differs in {listed}. Install this one, or export that."
        related = (Related(store.path, store.tree.span_of(stored.label), "APX's copy"),)
    else:
        return None
    span, fixes = records.tree.span_of(definition.label), partial(_fixes, records, definition, bool(stored))
    return Finding(
        Code.ROUTINE_DRIFT, Severity.INFO, message, records.path, span, related=related, fixes=fixes
    )


def _fixes(records: ParsedRoutines, definition: Record, is_stored: bool) -> Iterator[Fix]:
    from lsp_server.apc.routines.install import why_not_installable

    if not why_not_installable(records, definition):
        title = "Install this version in APX (disabled)" if is_stored else "Install in APX (disabled)"
        yield Fix(
            title, Request(Command.INSTALL_ROUTINE, {"path": str(records.path), "name": definition.name})
        )
