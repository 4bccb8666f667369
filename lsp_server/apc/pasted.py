"""Runtime data inside a file that does belong in `.apc/`, and how to take it out."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import accumulate
from typing import Any, NamedTuple

from lsp_server.apc.json_edits import dumps, removal_of, removals
from lsp_server.apc.json_tree import Node, Tree
from lsp_server.apc.notes import InternedItem, Note, notes_from, passages_in
from lsp_server.apc.records import Record, records_of
from lsp_server.core.data import bundled
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.text import Edit, Position, Span, split_keeping_ends, split_lines
from lsp_server.core.workspace import Workspace


class Pasted(NamedTuple):
    what: str
    """`This transcript`, as the subject of a sentence."""
    span: Span
    notes: tuple[Note, ...]
    removal: tuple[Edit, ...]
    routine: str | None
    """The name of the routine whose past it is."""
    label: str = ""
    """Text that is removed with it, and is not worth keeping in a memory."""

    @property
    def digest(self) -> str:
        """Finds it again after the file has been edited."""
        return hashlib.sha256(ascii((self.routine, self.notes)).encode()).hexdigest()[:16]


def latest_day(workspace: Workspace) -> date:
    """That a note of a past run can bear. APX dates its notes in UTC, which may be a day ahead."""
    return workspace.now.date() + timedelta(days=1)


def run_state_in(record: Record) -> list[Node]:
    names = bundled("apx")["routine"]["run_state"]
    return [member for member in record.node.children if member.name in names]


@cached_on
def run_state_removals(file: File) -> tuple[Edit, ...]:
    records = records_of(file)
    whole = (record for record in records.all if not record.node.broken)
    return tuple(
        edit for each in whole for edit in removals(records.tree, each.node, set(run_state_in(each)))
    )


def holds_memory(member: Node) -> bool:
    known = bundled("apx")["routine"]
    if not isinstance(member.value, str | list | dict):
        return False
    if member.name in ("note", "notes"):  # often a remark for the reader
        return any(note.day for note in notes_from(_lines_of(member.value)))
    return member.name in known["inline_memory"]


@cached_on
def pasted_in(file: File, latest: date) -> list[Pasted]:
    if file.path.suffix != ".json":
        return list(_in_markdown(file, latest))
    records = records_of(file)
    found = list(_fields(records.tree, records.tree.root, None))
    for record in (record for record in records.all if not record.node.broken):
        found += _in_record(records.tree, record, latest)
    return found


def _in_markdown(file: File, latest: date) -> Iterator[Pasted]:
    lines = file.lines
    for passage in passages_in(lines, latest):
        first, last = _with_a_gap(lines, passage)
        if passage.column:
            start = Position(first, len(lines[first][: passage.column].rstrip()))
            removed = Span(start, Position(first, len(lines[first])))
        else:
            removed = Span(Position(first, 0), Position(last + 1, 0))
        span = file.span(passage.first, passage.last)
        span = Span(Position(passage.first, passage.column), span.end) if passage.column else span
        yield _from_passage(lines, passage, span, removed, passage.routine)


def _in_record(tree: Tree, record: Record, latest: date) -> Iterator[Pasted]:
    for holder in filter(None, (record.node, record.node.member("spec"))):
        yield from _fields(tree, holder, record.name)
    prompt = record.option("prompt")
    if not prompt or not isinstance(prompt.value, str):
        return
    lines = split_lines(prompt.value)
    passages = list(passages_in(lines, latest))
    offsets = tree.offsets_in(prompt) if passages else []
    starts = [0, *accumulate(map(len, split_keeping_ends(prompt.value)))]
    for passage in passages:
        start, end = starts[passage.first] + passage.column, starts[passage.last] + len(lines[passage.last])
        span = tree.span(offsets[start], offsets[end])
        first, last = _with_a_gap(lines, passage)
        if passage.column or last == len(lines) - 1:
            start = len(prompt.value[:start].rstrip())
        else:
            start, end = starts[first], starts[last + 1]
        yield _from_passage(lines, passage, span, tree.span(offsets[start], offsets[end]), record.name)


def _fields(tree: Tree, holder: Node, routine: str | None) -> Iterator[Pasted]:
    for index, member in enumerate(() if holder.broken else holder.children):
        if not holds_memory(member):
            continue
        notes = tuple(notes_from(_lines_of(member.value)))
        span = tree.span(member.outer_start, member.end)
        removal = (removal_of(tree, holder, index, index),)
        yield Pasted(f"The `{member.name}` field", span, notes, removal, routine)


def _from_passage(
    lines: Sequence[str], passage: InternedItem, span: Span, removed: Span, routine: str | None
) -> Pasted:
    body = passage.first + passage.label_lines
    notes = tuple(notes_from([lines[body][passage.column :], *lines[body + 1 : passage.last + 1]]))
    what = "This transcript" if passage.is_transcript else "This log of past runs"
    return Pasted(
        what, span, notes, (Edit(removed, ""),), routine, "\n".join(lines[passage.first : body]).strip()
    )


def _with_a_gap(lines: Sequence[str], passage: InternedItem) -> tuple[int, int]:
    """The passage's lines and one of the blank ones around it, so that no double gap is left."""
    first, last = passage.first, passage.last
    if passage.column or (first and lines[first - 1].strip()):
        return first, last
    if last + 1 == len(lines):
        return max(0, first - 1), last
    return first, last + (not lines[last + 1].strip())


def _lines_of(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from split_lines(value)
    elif isinstance(value, list):
        for entry in value:
            yield from split_lines(entry if isinstance(entry, str) else dumps(entry, None))
    else:
        for key, entry in value.items():
            yield from split_lines(f"{key}: {entry if isinstance(entry, str) else dumps(entry, None)}")
