"""The open entries of a set's backlogs, and which of them can start now."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.brief.backlog import can_start
from lsp_server.handoff.brief.listed_entries import ListedEntry, listed_entries
from lsp_server.handoff.brief.sources import own_files, readable_document
from lsp_server.handoff.facts.compared_files import ids_named_in
from lsp_server.handoff.facts.finished_work import backlog_ids_finished_in
from lsp_server.handoff.model.item import id_defined_by, read_text
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.model.state import CLOSED, State
from lsp_server.language.ids import ids_in, plain_id
from lsp_server.markdown.document import document_of


class OpenWork(NamedTuple):
    ready: tuple[ListedEntry, ...]
    """The entries that can start now."""
    open_entries: int

    @property
    def ready_ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.entry.id for each in self.ready if each.entry.id))


def open_work(workspace: Workspace, homes: HomeSet) -> OpenWork:
    entries = list(backlog_entries(workspace, homes))
    logs = _logs_about(entries, workspace, homes)
    # That the log calls an ID done outright outweighs a box left unticked in the backlog.
    reported = {name for log in logs for name in backlog_ids_finished_in(log, workspace.now.date())}
    still_open = [
        each
        for each in entries
        if each.entry.progress not in CLOSED and plain_id(each.entry.id or "") not in reported
    ]
    finished = {
        *reported,
        *_recorded_as_done([*logs, *map(workspace.file, homes.paths(Role.SESSION))], homes),
        *(plain_id(each.entry.id or "") for each in entries if each.entry.progress is State.DONE),
    }
    finished -= {plain_id(each.entry.id or "") for each in still_open}
    today = options_of(workspace, homes).today
    ready = tuple(each for each in still_open if can_start(each.entry, finished, today))
    return OpenWork(ready, len(still_open))


def backlog_entries(workspace: Workspace, homes: HomeSet) -> Iterator[ListedEntry]:
    own, options = own_files(homes, Role.BACKLOG), options_of(workspace, homes)
    for path in own:
        yield from listed_entries(path, readable_document(workspace, path), options)
    # A layout may keep its backlog in a file with another role, where only an ID tells an entry.
    path, is_folder = homes.destinations[Role.BACKLOG]
    if path not in own and not is_folder:
        yield from (
            each
            for each in listed_entries(path, readable_document(workspace, path), options)
            if each.entry.id
        )


def _logs_about(entries: Iterable[ListedEntry], workspace: Workspace, homes: HomeSet) -> list[File]:
    """The logs that name an entry which may be open, or one that it waits for. The others need no parse."""
    unclosed = (each.entry for each in entries if each.entry.progress not in CLOSED)
    wanted = {plain_id(name) for entry in unclosed for name in ids_in(f"{entry.id} {entry.condition}")}
    logs = map(workspace.file, homes.paths(Role.RUNS) if wanted else ())
    return [log for log in logs if not wanted.isdisjoint(ids_named_in(log))]


def _recorded_as_done(files: Iterable[File], homes: HomeSet) -> Iterator[str]:
    """The IDs of entries that have moved to the log, or to the session file and are ticked there."""
    for file in files:
        finished = (State.DONE, None) if homes.members[file.path] is Role.RUNS else (State.DONE,)
        for section in document_of(file).sections:
            for text in (section.body.title, *(item.text for item in section.body.items)):
                if (entry_id := id_defined_by(text)) and read_text(text[:400]).marked in finished:
                    yield plain_id(entry_id)
