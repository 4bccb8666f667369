"""The fields of a routine that record its past, and so do not belong in a definition."""

import re
from collections.abc import Iterator
from typing import Any

from lsp_server.apc.json.edits import dumps, removals
from lsp_server.apc.json.tree import Node
from lsp_server.apc.memory.note_lines import mentions_an_outcome, notes_from
from lsp_server.apc.routines.records import ParsedRoutines, Record
from lsp_server.core.data import bundled
from lsp_server.core.text import Edit, split_lines

# A path, a file's name, an address, a size or a switch, alone or after its key.
_SETTING = re.compile(
    r"(?:\w+: )?(?:(?=\S*[^\W\d])\S*[/\\]\S*|\S+\.[a-z]{2,5}|\d+ ?[kmg]i?b?|true|false|on|off)", re.IGNORECASE
)


def run_state_in(record: Record) -> list[Node]:
    """List the members that APX writes as it runs, such as `last_run_at`."""
    names = bundled("apx")["routine"]["run_state"]
    return [member for member in record.node.children if member.name in names]


def run_state_removals(records: ParsedRoutines) -> tuple[Edit, ...]:
    """Return the edits that remove all run state from a `routines.json`."""
    whole = (record for record in records.all if not record.node.broken)
    return tuple(
        edit for each in whole for edit in removals(records.tree, each.node, set(run_state_in(each)))
    )


def holds_memory(member: Node) -> bool:
    """Whether the member is one in which people or agents keep a routine's past."""
    known, name, value = bundled("apx")["routine"], member.name, member.value
    is_remark = name in ("note", "notes")
    is_likely = name in known["inline_memory"]
    if not (is_remark or is_likely or name in known["maybe_inline_memory"]):
        return False
    if not isinstance(value, str | list | dict):
        return False
    if not value:
        return not is_remark and (is_likely or value == [])
    lines = [line for line in text_lines(value) if not _SETTING.fullmatch(line)]
    if is_likely or any(note.day for note in notes_from(lines)):
        return bool(lines)
    return (
        not is_remark
        and not isinstance(value, dict)
        and any(" " in line and mentions_an_outcome(line) for line in lines)
    )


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
