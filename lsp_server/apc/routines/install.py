"""Copy a definition into APX's storage, or the stored definitions back into the repository."""

import hashlib
import re
import string
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from lsp_server.apc.credentials import has_credential
from lsp_server.apc.javascript import is_truthy
from lsp_server.apc.json.edits import addition, replacement
from lsp_server.apc.json.tree import JsonTree
from lsp_server.apc.layout import agents_of
from lsp_server.apc.project import ApcProject, Storage
from lsp_server.apc.routines.catalog import Catalog, catalog_of
from lsp_server.apc.routines.definition import definition_of, differences
from lsp_server.apc.routines.records import ParsedRoutines, Record, check_each, nfc, records_at, records_of
from lsp_server.apc.routines.run_state import run_state_removals
from lsp_server.apc.schedule.dates import stamp, zone_of
from lsp_server.apc.schedule.schedule import next_run, parse_schedule
from lsp_server.core.file import File
from lsp_server.core.plan import Change, Plan, Refusal
from lsp_server.core.spelling import did_you_mean
from lsp_server.core.text import Edit, apply_edits, counted, shortened
from lsp_server.core.workspace import Workspace

_ID = re.compile(r"r_[0-9a-z]{6}")
_ID_DIGITS = string.digits + string.ascii_lowercase
_EMPTY = '{\n  "routines": []\n}\n'


def plan_install(workspace: Workspace, project: ApcProject, name: str) -> Plan:
    """Plan to copy a definition into APX's storage.

    It is disabled there: APX would run an enabled copy, shell commands and all, within seconds.
    """
    storage = project.writable_storage()
    definition = _installable(workspace, project, nfc(name))
    file, store = _to_change(workspace, storage.routines_path, is_stored=True)
    catalog = _catalog(workspace, project, store)
    stored = catalog.stored_for(definition)
    shown = shortened(definition.name, 60)
    if stored and not differences(definition, stored):
        return Plan("install", f"APX already has this definition of {shown}")
    routine_id = (stored and stored.id) or _new_id(workspace, storage, catalog, definition)
    record = _stored_form(workspace, definition, stored, routine_id)
    edit = replacement(store.tree, stored.node, record) if stored else _appending(store, [record])
    if stored and stored.name != definition.name:
        done = f"Renamed {shortened(stored.name, 60)} to {shown}"
    else:
        done = f"{'Updated' if stored else 'Installed'} {shown}"
    summary = f"{done} in APX, disabled. Read its commands, then turn it on with `apx routine enable`"
    if not stored and (warning := lookalike_warning(catalog, definition)):
        summary += f". {warning}"
    return Plan(
        "install",
        summary,
        destinations=(Change(storage.routines_path, file, apply_edits(store.tree.text, [edit])),),
        discarded=(store.tree.text[stored.node.start : stored.node.end],) if stored else (),
    )


def plan_export(workspace: Workspace, project: ApcProject, name: str | None = None) -> Plan:
    """Plan to copy APX's definitions, or that one, into the repository. Only fields that differ change."""
    if not project.storage:
        raise Refusal(project.why_no_storage)
    _, store = _to_change(workspace, project.storage.routines_path, is_stored=True)
    file, repository = _to_change(workspace, project.definitions_path, is_stored=False)
    pairs = _to_export(_catalog(workspace, project, store), name)
    changed = [(ours, stored) for ours, stored in pairs if ours and differences(ours, stored)]
    edits = [edit for ours, stored in changed for edit in _updates(repository.tree, ours, stored)]
    new = [
        definition_of(stored) | {"enabled": is_truthy(stored.fields.get("enabled"))}
        for ours, stored in pairs
        if not ours
    ]
    text = apply_edits(repository.tree.text, [*edits, *([_appending(repository, new)] if new else [])])
    if name is None:
        text = apply_edits(text, run_state_removals(records_of(File(project.definitions_path, text))))
    if file and text == file.text:
        return Plan(
            "export", f".apc/routines.json already has APX's {'definition' if name else 'definitions'}"
        )
    summary = f"Exported {counted(len(pairs), 'routine')} to {workspace.name_of(project.definitions_path)}"
    if has_credential(text):
        summary += ". It holds a credential, so do not commit it as it is"
    return Plan(
        "export",
        summary,
        destinations=(Change(project.definitions_path, file, text),),
        discarded=tuple(repository.tree.text[ours.node.start : ours.node.end] for ours, _ in changed),
    )


def lookalike_warning(catalog: Catalog, definition: Record) -> str | None:
    """Warn that a definition which APX lacks may be a rename."""
    if not (stored := catalog.lookalike(definition)):
        return None
    keeps = "keeps its memory" + " and stays enabled" * is_truthy(stored.fields.get("enabled"))
    return f"APX's `{shortened(stored.name, 60)}` has the same `spec`; if this is a rename, that one {keeps}."


def why_not_installable(
    records: ParsedRoutines, definition: Record, agents: tuple[str, ...] | None
) -> str | None:
    """Say why APX would never run the definition, or fail on every run."""
    from lsp_server.apc.routines.validation import errors_in  # pydantic is slow to load

    def reasons(record: Record) -> Iterator[str]:
        yield from errors_in(records, record, agents)
        schedule = parse_schedule(record.fields.get("schedule"), None)
        if schedule.kind == "invalid":
            yield f"Its schedule is invalid. {schedule.problem}"

    if definition.node.broken:
        return "Its JSON is not valid."
    return next(check_each([definition], "installable", reasons, agents), None)


def _installable(workspace: Workspace, project: ApcProject, name: str) -> Record:
    records = records_at(workspace, project.definitions_path)
    if not records:
        raise Refusal("There is no .apc/routines.json to install from.")
    definition = records.by_name.get(name)
    if records.unusable and (records.tree.errors or not definition):
        raise Refusal(f".apc/routines.json {records.unusable}. Mend it first.")
    if not definition:
        raise Refusal(f".apc/routines.json has no routine `{name}`.{did_you_mean(name, records.by_name)}")
    if reason := why_not_installable(records, definition, agents_of(workspace, project)):
        raise Refusal(f"`{shortened(name, 60)}` was not installed. {reason}")
    return definition


def _to_export(catalog: Catalog, name: str | None) -> list[tuple[Record | None, Record]]:
    """List the stored records to export, each after its definition if it has one."""
    firsts = catalog.store.by_name if catalog.store else {}
    wanted = catalog.pairs() if name is None else filter(None, [catalog.find(name=nfc(name))])
    pairs = [(ours, stored) for ours, stored in wanted if stored and firsts.get(stored.name) == stored]
    if not pairs:
        which = f" `{name}`" if name else ""
        raise Refusal(f"APX has no routine{which} to export.{did_you_mean(name, firsts) if name else ''}")
    return pairs


def _catalog(workspace: Workspace, project: ApcProject, store: ParsedRoutines) -> Catalog:
    """Join the definitions to the very records that an edit will be made against."""
    return replace(catalog_of(workspace, project), store=store)


def _to_change(workspace: Workspace, path: Path, *, is_stored: bool) -> tuple[File | None, ParsedRoutines]:
    """Read a `routines.json` that is to be edited, and refuse if an edit could lose any of it."""
    file = workspace.disk.read(path)
    records = records_of(file or File(path, _EMPTY))
    if records.unusable and (is_stored or records.tree.errors or not records.array):
        raise Refusal(f"{workspace.name_of(path)} {records.unusable}, so it was left alone. Mend it first.")
    return file, records


def _appending(records: ParsedRoutines, new: list[dict[str, Any]]) -> Edit:
    if records.array:
        return addition(records.tree, records.array, new)
    return addition(records.tree, records.tree.root, {"routines": new})


def _stored_form(
    workspace: Workspace, definition: Record, old: Record | None, routine_id: str
) -> dict[str, Any]:
    """Build the record that APX would save, with the run state of the one that it replaces."""
    now, before = workspace.now, old.fields if old else {}
    due = next_run(parse_schedule(definition.fields["schedule"], zone_of(now)), now)
    record = {
        "id": routine_id,
        **definition_of(definition),
        # APX's history knows it by the stored spelling, which may be decomposed.
        **({"name": before["name"]} if old and old.name == definition.name else {}),
        **{key: before.get(key) for key in ("origin", "origin_hash")},
        "enabled": False,
        **{key: before.get(key) for key in ("last_run_at", "last_status", "last_error")},
        "next_run_at": stamp(due) if due else None,
        "created_at": before.get("created_at") or stamp(now),
        "updated_at": stamp(now),
    }
    return record | {key: value for key, value in before.items() if key not in record}


def _new_id(workspace: Workspace, storage: Storage, catalog: Catalog, definition: Record) -> str:
    """Choose an id: the definition's own if it has APX's form, since a memory may already go by it."""
    if definition.id and _ID.fullmatch(definition.id) and catalog.has_id_of_its_own(definition):
        return definition.id
    taken = catalog.store.by_id if catalog.store else {}
    seeds = (ascii((definition.name, workspace.now, attempt)).encode() for attempt in count())
    ids = (
        "r_" + "".join(_ID_DIGITS[byte % 36] for byte in hashlib.sha256(seed).digest()[:6]) for seed in seeds
    )
    return next(
        each
        for each in ids
        if each not in taken and not workspace.disk.exists(storage.folder / "routines" / each)
    )


def _updates(tree: JsonTree, definition: Record, stored: Record) -> Iterator[Edit]:
    wanted = definition_of(stored)
    changed = dict.fromkeys(field.partition(".")[0] for field in differences(stored, definition))
    yield from (
        replacement(tree, node, wanted[key]) for key in changed if (node := definition.node.member(key))
    )
    if missing := {key: wanted[key] for key in changed if key not in definition.fields}:
        yield addition(tree, definition.node, missing)
