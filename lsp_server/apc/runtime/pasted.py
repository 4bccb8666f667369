"""Runtime data inside a file that does belong in `.apc/`, and how to take it out."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple

from lsp_server.apc.json.edits import removal_of
from lsp_server.apc.json.tree import JsonTree, Node
from lsp_server.apc.memory.run_notes import NoteBlock, RunNote, note_blocks_in, notes_from
from lsp_server.apc.routines.records import Record, records_of
from lsp_server.apc.routines.run_state import holds_memory, text_lines
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.text import Edit, Position, Span, split_keeping_ends, split_lines
from lsp_server.core.workspace import Workspace


class PastedNotes(NamedTuple):
    """Notes of past runs in a definition, and the edit that takes them out."""

    what: str
    """`This transcript`, as the subject of a sentence."""
    span: Span
    notes: tuple[RunNote, ...]
    removal: tuple[Edit, ...]
    routine: str | None
    """The name of the routine whose past it is."""
    label: str = ""
    """Text that is removed with it, and is not worth keeping in a memory."""

    @property
    def digest(self) -> str:
        """Identifies the notes by content, so that they are found again after an edit."""
        return hashlib.sha256(ascii((self.routine, self.notes)).encode()).hexdigest()[:16]


def latest_day(workspace: Workspace) -> date:
    """Return the latest date that a past run can bear. APX's dates are UTC, which may be a day ahead."""
    return workspace.now.date() + timedelta(days=1)


@cached_on
def pasted_in(file: File, latest: date) -> list[PastedNotes]:
    """Find the run notes in a `routines.json`, an agent definition or a rule."""
    if file.path.suffix != ".json":
        return list(_in_markdown(file, latest))
    records = records_of(file)
    found = list(_fields(records.tree, records.tree.root, None))
    for record in (record for record in records.all if not record.node.broken):
        found += _in_record(records.tree, record, latest)
    return found


def _in_markdown(file: File, latest: date) -> Iterator[PastedNotes]:
    lines = file.lines
    for block in note_blocks_in(lines, latest):
        first, last = _with_a_gap(lines, block)
        if block.column:
            start = Position(first, len(lines[first][: block.column].rstrip()))
            removed = Span(start, Position(first, len(lines[first])))
        else:
            removed = Span(Position(first, 0), Position(last + 1, 0))
        span = file.span(block.first, block.last)
        span = Span(Position(block.first, block.column), span.end) if block.column else span
        yield _from_block(lines, block, span, removed, block.routine)


def _in_record(tree: JsonTree, record: Record, latest: date) -> Iterator[PastedNotes]:
    for holder in filter(None, (record.node, record.node.member("spec"))):
        yield from _fields(tree, holder, record.name)
    prompt = record.option("prompt")
    if not prompt or not isinstance(prompt.value, str):
        return
    lines = split_lines(prompt.value)
    blocks = list(note_blocks_in(lines, latest))
    offsets = tree.offsets_in(prompt) if blocks else []
    starts = [0, *accumulate(map(len, split_keeping_ends(prompt.value)))]
    for block in blocks:
        start, end = starts[block.first] + block.column, starts[block.last] + len(lines[block.last])
        span = tree.span(offsets[start], offsets[end])
        first, last = _with_a_gap(lines, block)
        if block.column or last == len(lines) - 1:
            start = len(prompt.value[:start].rstrip())
        else:
            start, end = starts[first], starts[last + 1]
        yield _from_block(lines, block, span, tree.span(offsets[start], offsets[end]), record.name)


def _fields(tree: JsonTree, holder: Node, routine: str | None) -> Iterator[PastedNotes]:
    for index, member in enumerate(() if holder.broken else holder.children):
        if not holds_memory(member):
            continue
        notes = tuple(notes_from(text_lines(member.value)))
        span = tree.span(member.outer_start, member.end)
        removal = (removal_of(tree, holder, index, index),)
        yield PastedNotes(f"The `{member.name}` field", span, notes, removal, routine)


def _from_block(
    lines: Sequence[str], block: NoteBlock, span: Span, removed: Span, routine: str | None
) -> PastedNotes:
    body = block.first + block.label_lines
    notes = tuple(notes_from([lines[body][block.column :], *lines[body + 1 : block.last + 1]]))
    what = "This transcript" if block.is_transcript else "This log of past runs"
    return PastedNotes(
        what, span, notes, (Edit(removed, ""),), routine, "\n".join(lines[block.first : body]).strip()
    )


def _with_a_gap(lines: Sequence[str], block: NoteBlock) -> tuple[int, int]:
    """Return the block's first and last line, with one blank beside it so that no double gap is left."""
    first, last = block.first, block.last
    if block.column or (first and lines[first - 1].strip()):
        return first, last
    if last + 1 == len(lines):
        return max(0, first - 1), last
    return first, last + (not lines[last + 1].strip())
