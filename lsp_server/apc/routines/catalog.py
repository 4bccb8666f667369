"""A project's routines: both routines files joined, each routine with its memory."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lsp_server.apc.javascript import is_truthy
from lsp_server.apc.memory.prompt_slice import Memory, given_to, prompt_limit, read_memory
from lsp_server.apc.project import ApcProject, Storage, stays_inside
from lsp_server.apc.routines.definition import differences
from lsp_server.apc.routines.records import ParsedRoutines, Record, records_at, stored_records
from lsp_server.apc.schedule.dates import parse_date, zone_of
from lsp_server.apc.schedule.schedule import next_run, parse_schedule
from lsp_server.core.text import Span
from lsp_server.core.workspace import Workspace


class RecordLocation(NamedTuple):
    path: Path
    span: Span


@dataclass(frozen=True)
class Routine:
    """All that is known of a routine: from its stored record, which is what runs, or else its definition."""

    name: str
    id: str | None
    kind: str | None
    schedule: str | None
    schedule_words: str
    enabled: bool
    why_idle: str | None
    """Why APX does not run it whatever its schedule, in a few words: `disabled`, `not installed`."""
    next_run: datetime | None
    """As stored, or else computed. It comes only if the routine is stored and enabled."""
    last_run: datetime | None
    last_status: str | None
    last_error: str | None
    defined_at: RecordLocation | None
    """In `.apc/routines.json`."""
    stored_at: RecordLocation | None
    differs_in: tuple[str, ...]
    """The fields in which those two disagree."""
    memory_path: Path | None
    memory: Memory | None
    why_no_memory: str | None
    caveat: str | None

    @property
    def place(self) -> RecordLocation:
        """Where to edit the routine."""
        place = self.defined_at or self.stored_at
        assert place
        return place

    @property
    def is_given_memory(self) -> bool:
        return given_to(self.kind) == "slice"

    @property
    def memory_units(self) -> int:
        return self.memory.units if self.memory else 0

    @property
    def memory_limit(self) -> int:
        return prompt_limit()


class OrphanedMemory(NamedTuple):
    """A memory folder that no routine owns. APX leaves one behind whenever a routine is deleted."""

    id: str
    memory_path: Path
    memory: Memory | None


class RecordPair(NamedTuple):
    """One routine's records in the two files. At least one is there."""

    definition: Record | None
    stored: Record | None

    @property
    def record(self) -> Record:
        record = self.stored or self.definition
        assert record
        return record


@dataclass(frozen=True)
class Catalog:
    """A project's two routines files, from which routines and their memory are looked up."""

    workspace: Workspace
    project: ApcProject | None
    storage: Storage | None
    definitions: ParsedRoutines | None
    store: ParsedRoutines | None
    """None also if APX finds nothing in it."""
    why_store_is_unusable: str | None = None

    def pairs(self) -> list[RecordPair]:
        """Join the two files: the definitions in their order, then what only APX has."""
        defined = self.definitions.by_name.values() if self.definitions else ()
        pairs = [RecordPair(record, self.stored_for(record)) for record in defined]
        joined = {pair.stored for pair in pairs}
        return pairs + [
            RecordPair(None, each) for each in (self.store.all if self.store else ()) if each not in joined
        ]

    def stored_for(self, definition: Record) -> Record | None:
        """Return the stored record of that name, or else the one that the definition has renamed.

        Ids differ between machines and are copied with definitions, so an id counts only if one
        definition bears it and no other has the stored record's name.
        """
        if not self.store or not self.definitions:
            return None
        if named := self.store.by_name.get(definition.name):
            return named
        stored = self.store.first_with(definition.id) if self._is_only_holder(definition) else None
        return stored if stored and stored.name not in self.definitions.by_name else None

    def definition_for(self, stored: Record) -> Record | None:
        if not self.definitions:
            return None
        candidates = (self.definitions.by_name.get(stored.name), self.definitions.first_with(stored.id))
        return next((each for each in candidates if each and self.stored_for(each) == stored), None)

    def has_id_of_its_own(self, definition: Record) -> bool:
        """Whether the definition has an id that neither another definition nor a stored record has."""
        return self._is_only_holder(definition) and not (self.store and definition.id in self.store.by_id)

    def routines(self) -> list[Routine]:
        return [self.routine(pair) for pair in self.pairs()]

    def find(self, name: str | None = None, routine_id: str | None = None) -> RecordPair | None:
        """Look a routine up. A definition's own id counts last, since APX may have given it to another."""
        if self.definitions and (definition := self.definitions.by_name.get(name or "")):
            return RecordPair(definition, self.stored_for(definition))
        stored = self.store and (self.store.by_name.get(name or "") or self.store.first_with(routine_id))
        if stored:
            return RecordPair(self.definition_for(stored), stored)
        definition = self.definitions.first_with(routine_id) if self.definitions else None
        return RecordPair(definition, self.stored_for(definition)) if definition else None

    def memory_path(self, pair: RecordPair) -> Path | None:
        """Return where the routine's memory is or would be, if that is its own and inside the storage."""
        if not self.storage or not (pair.stored or self.has_id_of_its_own(pair.record)):
            return None
        path = self.storage.memory_path(pair.record.id)
        return path if path and stays_inside(self.workspace, path, self.storage.folder) else None

    def routine(self, pair: RecordPair) -> Routine:
        record, now = pair.record, self.workspace.now
        schedule = parse_schedule(record.fields.get("schedule"), zone_of(now))
        # Run state in the repository is some other machine's.
        state = pair.stored.text if pair.stored else lambda _: None
        last_run = _time(state("last_run_at"))
        is_timed = schedule.kind not in ("invalid", "manual")
        path = self.memory_path(pair)
        memory = read_memory(self.workspace, path) if path else None
        return Routine(
            name=(pair.definition or record).name,
            id=record.id,
            kind=record.text("kind"),
            schedule=record.text("schedule"),
            schedule_words=schedule.words,
            enabled=is_truthy(record.fields.get("enabled", not pair.stored)),
            why_idle=self._why_idle(pair),
            next_run=(_time(state("next_run_at")) or next_run(schedule, now, last_run)) if is_timed else None,
            last_run=last_run,
            last_status=state("last_status"),
            last_error=state("last_error"),
            defined_at=_place(self.definitions, pair.definition),
            stored_at=_place(self.store, pair.stored),
            differs_in=differences(pair.definition, pair.stored) if pair.definition and pair.stored else (),
            memory_path=path,
            memory=memory,
            why_no_memory=None if memory else self._why_no_memory(pair, path),
            caveat=self.caveat(),
        )

    def orphans(self) -> list[OrphanedMemory]:
        if not self.storage:
            return []
        folder = self.storage.folder / "routines"
        owned = {self.memory_path(pair) for pair in self.pairs()}
        return [
            OrphanedMemory(path.parent.name, path, read_memory(self.workspace, path))
            for path in self.workspace.disk.files_under(folder)
            if path.name == "memory.md" and path.parent.parent == folder and path not in owned
            if stays_inside(self.workspace, path, self.storage.folder)
        ]

    def lookalike(self, definition: Record) -> Record | None:
        """Return a stored routine that a definition may have been renamed from, where no id can tell."""
        return self._undefined_by_job.get(_job(definition)) if self._undefined_by_job else None

    def caveat(self) -> str | None:
        """Say why APX runs none of the project's routines, if that is so."""
        if why := self.why_store_is_unusable:
            return f"APX's stored routines.json {why}, so APX finds no routine in it."
        return self.project.caveat if self.project else None

    @cached_property
    def _undefined_by_job(self) -> dict[str, Record]:
        return {_job(stored): stored for definition, stored in self.pairs() if stored and not definition}

    def _is_only_holder(self, definition: Record) -> bool:
        return bool(self.definitions and len(self.definitions.by_id.get(definition.id or "", ())) == 1)

    def _why_idle(self, pair: RecordPair) -> str | None:
        if self.why_store_is_unusable:
            return "APX's store is broken"
        if pair.stored:
            return None if is_truthy(pair.stored.fields.get("enabled")) else "disabled"
        return "no APX here" if self.project and not self.project.has_apx else "not installed"

    def _why_no_memory(self, pair: RecordPair, path: Path | None) -> str:
        if path and self.workspace.disk.read_saved(path):
            return "The file cannot be read, so APX takes it as empty."
        if self.project and self.project.why_not_writable:
            return self.project.why_not_writable
        if self.why_store_is_unusable:
            return "APX's store, which says where it is, is broken."
        if not path and (pair.stored or self.has_id_of_its_own(pair.record)):
            return "Its `id` leads outside APX's storage, so it is not followed."
        if pair.stored:
            return "APX has not written any yet."
        if path:
            return "APX has no routine of this name, and no memory under its `id`."
        return "APX has no routine of this name, and the definition has no `id` of its own."


def catalog_of(workspace: Workspace, project: ApcProject | None, storage: Storage | None = None) -> Catalog:
    """Read a project's routines. `storage` is for a file of APX's whose project is not in the workspace."""
    storage = project.storage if project else storage
    definitions = records_at(workspace, project.definitions_path) if project else None
    store = stored_records(workspace, storage)
    unusable = store.unusable if store else None
    return Catalog(workspace, project, storage, definitions, None if unusable else store, unusable)


def _job(record: Record) -> str:
    return json.dumps([record.fields.get("kind"), record.fields.get("spec")], sort_keys=True)


def _place(records: ParsedRoutines | None, record: Record | None) -> RecordLocation | None:
    return RecordLocation(records.path, records.tree.span_of(record.label)) if records and record else None


def _time(text: str | None) -> datetime | None:
    moment = parse_date(text, UTC) if text else None
    return moment.time if moment else None
