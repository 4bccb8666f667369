"""Copy a definition into APX's storage, or the stored definitions back into the repository."""

import hashlib
import re
import string
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from lsp_server.apc.credentials import has_credential
from lsp_server.apc.javascript import is_truthy
from lsp_server.apc.json.edits import addition, replacement
from lsp_server.apc.json.tree import JsonTree
from lsp_server.apc.project import ApcProject, Storage
from lsp_server.apc.routines.definition import definition_of, differences
from lsp_server.apc.routines.records import ParsedRoutines, Record, nfc, records_at, records_of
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
    stored = store.by_name.get(definition.name)
    shown = shortened(definition.name, 60)
    if stored and not differences(definition, stored):
        return Plan("install", f"APX already has this definition of {shown}")
    routine_id = (stored and stored.id) or _new_id(workspace, storage, store, definition)
    record = _stored_form(workspace, definition, stored, routine_id)
    edit = replacement(store.tree, stored.node, record) if stored else _appending(store, [record])
    return Plan(
        "install",
        f"{'Updated' if stored else 'Installed'} {shown} in APX, disabled. "
        "Read its commands, then turn it on with `apx routine enable`",
        destinations=(Change(storage.routines_path, file, apply_edits(store.tree.text, [edit])),),
    )


def plan_export(workspace: Workspace, project: ApcProject) -> Plan:
    """Plan to copy APX's definitions into the repository, changing only the fields that differ."""
    if not project.storage:
        raise Refusal(project.why_no_storage)
    _, store = _to_change(workspace, project.storage.routines_path, is_stored=True)
    if not store.by_name:
        raise Refusal(f"APX has no routine to export in {project.storage.routines_path}.")
    file, repository = _to_change(workspace, project.definitions_path, is_stored=False)
    text, new = repository.tree.text, []
    updates: list[Edit] = []
    for name, stored in store.by_name.items():
        if definition := repository.by_name.get(name):
            updates += _updates(repository.tree, definition, stored)
        else:
            new.append(definition_of(stored) | {"enabled": is_truthy(stored.fields.get("enabled"))})
    text = apply_edits(text, [*updates, *([_appending(repository, new)] if new else [])])
    text = apply_edits(text, run_state_removals(File(project.definitions_path, text)))
    if file and text == file.text:
        return Plan("export", ".apc/routines.json already has APX's definitions")
    summary = (
        f"Exported {counted(len(store.by_name), 'routine')} to {workspace.name_of(project.definitions_path)}"
    )
    if has_credential(text):
        summary += ". It holds a credential: run `onehome check` before you commit it"
    return Plan("export", summary, destinations=(Change(project.definitions_path, file, text),))


def why_not_installable(records: ParsedRoutines, definition: Record) -> str | None:
    from lsp_server.apc.routines.validation import errors_in  # pydantic is slow to load

    schedule = parse_schedule(definition.fields.get("schedule"), None)
    if definition.node.broken:
        return "Its JSON is not valid."
    errors = errors_in(records, definition)
    if not errors and schedule.kind == "invalid":
        return f"Its schedule is invalid. {schedule.problem}"
    return errors[0] if errors else None


def _installable(workspace: Workspace, project: ApcProject, name: str) -> Record:
    records = records_at(workspace, project.definitions_path)
    if not records:
        raise Refusal("There is no .apc/routines.json to install from.")
    definition = records.by_name.get(name)
    if records.unusable and (records.tree.errors or not definition):
        raise Refusal(f".apc/routines.json {records.unusable}. Mend it first.")
    if not definition:
        raise Refusal(f".apc/routines.json has no routine `{name}`.{did_you_mean(name, records.by_name)}")
    if reason := why_not_installable(records, definition):
        raise Refusal(f"`{shortened(name, 60)}` was not installed. {reason}")
    return definition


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
        **({"name": before["name"]} if old else {}),  # APX's history knows it by this spelling
        **{key: before.get(key) for key in ("origin", "origin_hash")},
        "enabled": False,
        **{key: before.get(key) for key in ("last_run_at", "last_status", "last_error")},
        "next_run_at": stamp(due) if due else None,
        "created_at": before.get("created_at") or stamp(now),
        "updated_at": stamp(now),
    }
    return record | {key: value for key, value in before.items() if key not in record}


def _new_id(workspace: Workspace, storage: Storage, store: ParsedRoutines, definition: Record) -> str:
    """Choose an id: the definition's own if it has APX's form, since a memory may already go by it."""
    taken = {record.id for record in store.all}
    if definition.id and _ID.fullmatch(definition.id) and definition.id not in taken:
        return definition.id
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
