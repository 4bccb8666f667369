"""The fields of a routine that record its past, and so do not belong in a definition."""

from collections.abc import Iterator
from typing import Any

from lsp_server.apc.json.edits import dumps, removals
from lsp_server.apc.json.tree import Node
from lsp_server.apc.memory.run_notes import notes_from
from lsp_server.apc.routines.records import Record, records_of
from lsp_server.core.data import bundled
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.text import Edit, split_lines


def run_state_in(record: Record) -> list[Node]:
    """List the members that APX writes as it runs, such as `last_run_at`."""
    names = bundled("apx")["routine"]["run_state"]
    return [member for member in record.node.children if member.name in names]


@cached_on
def run_state_removals(file: File) -> tuple[Edit, ...]:
    """Return the edits that remove all run state from a `routines.json`."""
    records = records_of(file)
    whole = (record for record in records.all if not record.node.broken)
    return tuple(
        edit for each in whole for edit in removals(records.tree, each.node, set(run_state_in(each)))
    )


def holds_memory(member: Node) -> bool:
    """Whether the member is one in which people or agents keep a routine's past."""
    known = bundled("apx")["routine"]
    if not isinstance(member.value, str | list | dict):
        return False
    if member.name in ("note", "notes"):  # often a remark for the reader
        return any(note.day for note in notes_from(text_lines(member.value)))
    return member.name in known["inline_memory"]


def text_lines(value: Any) -> Iterator[str]:
    """Yield a JSON string, list or object as lines of text."""
    if isinstance(value, str):
        yield from split_lines(value)
    elif isinstance(value, list):
        for entry in value:
            yield from split_lines(entry if isinstance(entry, str) else dumps(entry, None))
    else:
        for key, entry in value.items():
            yield from split_lines(f"{key}: {entry if isinstance(entry, str) else dumps(entry, None)}")
