"""Run notes inside a file that does belong in `.apc/`, and the edits that take them out."""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from lsp_server.apc.json.edits import removal_of
from lsp_server.apc.json.tree import JsonTree, Node
from lsp_server.apc.memory.note_lines import RunNote, end_of_first_date, notes_from
from lsp_server.apc.memory.run_notes import note_blocks_in
from lsp_server.apc.routines.records import Record, check_each, records_of
from lsp_server.apc.routines.run_state import holds_memory, text_lines
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.text import Edit, LineIndex, Span, split_lines
from lsp_server.core.workspace import Workspace

_END_OF_LINE = re.compile(r"[ \t]*(?:\r\n?|\n)")
_BULLET = re.compile(r"\s*[-*+•] ")

_UNCLEAR_END = "Where it ends is unclear. Select just the notes in an editor, which then offers a fix."
WHOLE_PROMPT = "It is all that the prompt holds, so write the instructions first."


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
    why_it_stays: str | None = None
    """Why the removal could damage the definition."""

    @property
    def digest(self) -> str:
        """Identifies the notes by content, so that they are found again after an edit."""
        return hashlib.sha256(ascii((self.routine, self.notes)).encode()).hexdigest()[:16]


class _Prose(NamedTuple):
    """Text in which notes may stand: a Markdown file, or the value of a routine's prompt."""

    text: str
    file: LineIndex | JsonTree
    """Gives the positions of the file's offsets."""
    offsets: Sequence[int]
    """Where in the file each character of the text stands, and where the last one ends."""
    routine: str | None = None

    def span(self, start: int, end: int) -> Span:
        return self.file.span(self.offsets[start], self.offsets[end])


def latest_day(workspace: Workspace) -> date:
    """Return the latest date that a past run can bear. APX's dates are UTC, which may be a day ahead."""
    return workspace.now.date() + timedelta(days=1)


@cached_on
def pasted_in(file: File, latest: date) -> list[PastedNotes]:
    """Find the run notes in a `routines.json`, an agent definition or a rule."""
    if file.path.suffix != ".json":
        return list(_in_prose(_markdown(file), latest))
    records = records_of(file)
    in_records = check_each(records.all, "notes", partial(_in_record, records.tree, latest), latest)
    return [*_in_fields(records.tree, records.tree.root, None), *in_records]


def selected_in(file: File, selection: Span) -> PastedNotes | None:
    """Take a selection as notes. None unless it is a part, with words, of one prompt or Markdown file."""
    if file.path.suffix == ".json":
        records = records_of(file)
        texts = filter(None, (_prompt(records.tree, each) for each in records.all if not each.node.broken))
    else:
        texts = filter(None, [_markdown(file)])
    for prose in texts:
        start, end = map(prose.file.offset, selection)
        if prose.offsets[0] <= start < end <= prose.offsets[-1]:
            start, end = bisect_left(prose.offsets, start), bisect_left(prose.offsets, end)
            chosen = prose.text[start:end]
            start, end = end - len(chosen.lstrip()), start + len(chosen.rstrip())
            pasted = _cut(prose, start, start, end, "The selection", None)
            is_everything = not (prose.text[:start] + prose.text[end:]).strip()
            return pasted if pasted.notes and not is_everything else None
    return None


def _markdown(file: File) -> _Prose:
    return _Prose(file.text, LineIndex(file.text), range(len(file.text) + 1))


def _prompt(tree: JsonTree, record: Record) -> _Prose | None:
    node = record.option("prompt")
    if not node or not isinstance(node.value, str):
        return None
    return _Prose(node.value, tree, tree.offsets_in(node), record.name)


def _in_record(tree: JsonTree, latest: date, record: Record) -> Iterator[PastedNotes]:
    for holder in filter(None, (record.node, record.node.member("spec"))):
        yield from _in_fields(tree, holder, record.name)
    if prompt := _prompt(tree, record):
        yield from _in_prose(prompt, latest)


def _in_fields(tree: JsonTree, holder: Node, routine: str | None) -> Iterator[PastedNotes]:
    for index, member in enumerate(() if holder.broken else holder.children):
        if holds_memory(member):
            notes = tuple(notes_from(text_lines(member.value)))
            span = tree.span(member.outer_start, member.end)
            removal = (removal_of(tree, holder, index, index),)
            yield PastedNotes(f"The `{member.name}` field", span, notes, removal, routine)


def _in_prose(prose: _Prose, latest: date) -> Iterator[PastedNotes]:
    for block in note_blocks_in(prose.text, latest):
        what = "This transcript" if block.is_transcript else "This log of past runs"
        pasted = _cut(prose, block.start, block.body, block.end, what, block.routine)
        if not block.is_certain:
            # Only its opening is marked: editors offer what is underlined as a selection.
            line = split_lines(prose.text[block.start : block.end])[0]
            opening = prose.span(block.start, block.start + (end_of_first_date(line) or len(line)))
            pasted = pasted._replace(span=opening, why_it_stays=_UNCLEAR_END)
        yield pasted


def _cut(prose: _Prose, start: int, body: int, end: int, what: str, routine: str | None) -> PastedNotes:
    text, is_prompt = prose.text, prose.routine is not None
    first, last = _with_its_space(text, start, end)
    return PastedNotes(
        what,
        prose.span(end - len(text[start:end].lstrip()), end),
        notes=tuple(notes_from(split_lines(text[body:end]))),
        removal=(Edit(prose.span(first, last), ""),),
        routine=prose.routine if is_prompt else routine,
        label=text[start:body].strip(),
        why_it_stays=WHOLE_PROMPT if is_prompt and not (text[:first] + text[last:]).strip() else None,
    )


def _with_its_space(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen what is to be removed, so that it leaves no double space, empty line or double gap."""
    before, after = text[:start], text[end:]
    line_start = max(before.rfind("\n"), before.rfind("\r")) + 1
    if not after.strip():
        return (len(before.rstrip()), end) if before.strip() else (0, len(text))
    line_end = _END_OF_LINE.match(text, end)
    if not line_end:  # the rest of the line stays, and keeps the bullet
        bullet = _BULLET.match(text, start, end) if start == line_start else None
        return bullet.end() if bullet else start, len(text) - len(after.lstrip())
    if before[line_start:].strip():
        return len(before.rstrip()), end
    follows_a_gap = not line_start or not split_lines(text[:line_start])[-1].strip()
    gap = _END_OF_LINE.match(text, line_end.end()) if follows_a_gap else None
    return line_start, (gap or line_end).end()
