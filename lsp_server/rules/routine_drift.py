"""A definition that this machine's APX lacks, or holds differently.

Default: info. Silent on a machine without APX, and in a project that has no `apx_id` or has declined APX.

Since 1.8.2 APX runs only the routines in its own storage, so an edit to `.apc/routines.json` changes nothing
by itself. The two are joined by name, or by `id` after a rename, and compared with APX's defaults filled in.
`enabled` is left aside: it is each machine's choice.

```sh
onehome routines install morning-standup   # the repository's definition into APX, disabled
onehome routines export morning-standup    # APX's definition into the repository
```
"""

from collections.abc import Iterator

from lsp_server.apc.layout import agents_of
from lsp_server.apc.project import has_apx_run, projects_of
from lsp_server.apc.routines.catalog import Catalog, catalog_of
from lsp_server.apc.routines.definition import differences
from lsp_server.apc.routines.install import lookalike_warning, why_not_installable
from lsp_server.apc.routines.records import ParsedRoutines, Record, check_each
from lsp_server.core.data import bundled
from lsp_server.core.finding import Finding, Fix, Related, Request
from lsp_server.core.text import TOP, shortened
from lsp_server.core.vocabulary import Code, Command, Severity
from lsp_server.core.workspace import Workspace

_MEND_FIRST = "This one can be installed once its error is mended."


def find(workspace: Workspace) -> Iterator[Finding]:
    for project in projects_of(workspace):
        catalog = catalog_of(workspace, project)
        if catalog.definitions and not project.why_not_writable and has_apx_run(workspace):
            yield from _drift(catalog, catalog.definitions, agents_of(workspace, project))


def _drift(catalog: Catalog, records: ParsedRoutines, agents: tuple[str, ...] | None) -> Iterator[Finding]:
    definitions = records.by_name.values()
    if definitions and catalog.storage and (why := catalog.why_store_is_unusable):
        message = f"APX runs none of these routines: its stored routines.json {why}. Mend that file."
        related = Related(catalog.storage.routines_path, TOP, "APX's stored routines")
        yield _finding(records, next(iter(definitions)), message, (related,), [])
        return

    def compare(definition: Record) -> Iterator[Finding]:
        stored = catalog.stored_for(definition)
        if not stored or differences(definition, stored):
            can_install = not why_not_installable(records, definition, agents)
            if stored and catalog.store:
                yield _changed(records, definition, catalog.store, stored, can_install)
            else:
                yield _absent(catalog, records, definition, can_install)

    yield from check_each(definitions, "drift", compare, catalog.store)


def _absent(catalog: Catalog, records: ParsedRoutines, definition: Record, can_install: bool) -> Finding:
    name, since = shortened(definition.name, 60), bundled("apx")["storage_only_since"]
    sentences = (
        f"APX does not have `{name}`, and since {since} runs only what is in its storage.",
        "Install it." if can_install else _MEND_FIRST,
        lookalike_warning(catalog, definition),
    )
    install = Fix("Install in APX (disabled)", _request(Command.INSTALL_ROUTINE, records, definition))
    return _finding(records, definition, " ".join(filter(None, sentences)), (), [install] * can_install)


def _changed(
    records: ParsedRoutines, definition: Record, store: ParsedRoutines, stored: Record, can_install: bool
) -> Finding:
    name = shortened(stored.name, 60)
    listed = shortened(", ".join(f"`{field}`" for field in differences(definition, stored)), 120)
    advice = "Install this version, or take APX's." if can_install else _MEND_FIRST
    message = f"APX has its own `{name}`, which differs in {listed}. {advice}"
    renaming = f", renaming `{name}`" if stored.name != definition.name else ""
    install = Fix(
        f"Install this version in APX (disabled){renaming}",
        _request(Command.INSTALL_ROUTINE, records, definition),
    )
    export = Fix("Replace this with APX's version", _request(Command.EXPORT_ROUTINE, records, definition))
    related = Related(store.path, store.tree.span_of(stored.label), "APX's version")
    return _finding(records, definition, message, (related,), [install, export] * can_install)


def _request(command: Command, records: ParsedRoutines, definition: Record) -> Request:
    return Request(command, {"path": str(records.path), "name": definition.name})


def _finding(
    records: ParsedRoutines, definition: Record, message: str, related: tuple[Related, ...], fixes: list[Fix]
) -> Finding:
    span = records.tree.span_of(definition.label)
    return Finding(
        Code.ROUTINE_DRIFT, Severity.INFO, message, records.path, span, related=related, fixes=lambda: fixes
    )
