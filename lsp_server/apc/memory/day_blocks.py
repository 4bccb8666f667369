"""A memory as APX writes it: a title, then `## YYYY-MM-DD` blocks of `- note` lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsp_server.apc import javascript
from lsp_server.core.data import bundled
from lsp_server.core.text import split_keeping_ends, with_lf

_DAY = re.compile(r"## (\d{4}-\d\d-\d\d)\s*")
_BEFORE_BLOCK = re.compile(r"(?<=[\r\n])(?=## )")
_BULLET = re.compile(r"[-*+] ")
_TITLE = re.compile(r"\s*# (?:Routine memory(?: [—–-] .*)?|Memory(?: [—–-] [\w-]+)?)[ \t]*(?:\n|\Z)")
_ROUTINE_TITLE = re.compile(
    r"\s*#+\s+Routine memory(?:[ \t]+[—–-][ \t]+([^\r\n]+))?[ \t]*(?:[\r\n]|\Z)", re.IGNORECASE
)


class MemoryNote(NamedTuple):
    """One note, and the heading that it stands under."""

    heading: str
    """A whole line, such as `## 2026-07-24`."""
    text: str
    """A bullet with the lines that continue it, or other text as it stood."""


def title_for(name: str) -> str:
    """Return the first line of a new memory, as APX writes it."""
    title: str = bundled("apx")["memory"]["title"]
    return f"{title} — {' '.join(name.split())}\n" if name else f"{title}\n"


def routine_in_title(text: str) -> str | None:
    """Return the name in APX's title, empty if it has none. None if the text starts with no such title."""
    title = _ROUTINE_TITLE.match(text)
    return (title[1] or "").strip() if title else None


def notes_in(text: str, today: str) -> Iterator[MemoryNote]:
    """Yield everything but APX's title, note by note. What stands under no heading is dated `today`."""
    text = with_lf(text)
    title = _TITLE.match(text)
    for block in _BEFORE_BLOCK.split(text[title.end() :] if title else text):
        heading, _, body = block.partition("\n") if block.startswith("## ") else (f"## {today}", "", block)
        notes = [note.strip("\n") for note in _notes(body) if note.strip()]
        if not notes and block.startswith("## ") and not _DAY.fullmatch(heading):
            notes = [""]
        yield from (MemoryNote(heading.rstrip(), note) for note in notes)


def missing_from(memory: str, notes: Iterable[MemoryNote]) -> list[MemoryNote]:
    """List the notes that the memory does not hold under the same heading, as often as they are given."""
    held = Counter(line for note in notes_in(memory, "") for line in _lines_of(note))
    headings = {line.rstrip() for line in split_keeping_ends(memory)}
    missing = []
    for note in notes:
        lines = Counter(_lines_of(note))
        if all(held[line] >= times for line, times in lines.items()) and (lines or note.heading in headings):
            held.subtract(lines)
        else:
            missing.append(note)
    return missing


def appended(memory: str, notes: Iterable[MemoryNote]) -> str:
    """Add notes as APX does: to the last block with just that heading, or else in a new block at the end."""
    new: dict[str, str] = {}
    for heading, text in notes:
        new[heading] = new.get(heading, "") + (f"{text}\n" if text else "")
    if not new:
        return memory
    blocks = _BEFORE_BLOCK.split(memory if memory.endswith("\n") or not memory else memory + "\n")
    last_with = {block.partition("\n")[0]: index for index, block in enumerate(blocks)}
    for heading, added in new.items():
        if heading in last_with:
            block = blocks[last_with[heading]]
            end = block.find("\n", len(block.rstrip())) + 1 or len(block)
            blocks[last_with[heading]] = block[:end] + added + block[end:]
        else:
            blocks.append(("\n" if blocks[-1] else "") + f"{heading}\n{added}")
    return "".join(blocks)


def merged(memory: str, notes: Iterable[MemoryNote]) -> str:
    """Add a copy's notes to a memory, which may have some of them already."""
    return appended(memory, missing_from(memory, notes))


class ArchiveSplit(NamedTuple):
    kept: str
    taken: list[MemoryNote]


def without_oldest(memory: str, limit: int, target: int) -> ArchiveSplit:
    """Take whole days out, oldest first, down to `target` units.

    The newest day loses notes only if the rest would still exceed `limit`.
    """
    blocks = _BEFORE_BLOCK.split(memory)
    dated = {
        n: day[1]
        for n, block in enumerate(blocks)
        if (day := _DAY.fullmatch(split_keeping_ends(block[:40] or " ")[0]))
    }
    order = sorted(dated, key=dated.__getitem__)
    size = javascript.length(javascript.trim(memory))
    taken: list[MemoryNote] = []
    for index in order[:-1]:
        if size > target:
            size -= javascript.length(blocks[index])
            taken += notes_in(blocks[index], "")
            blocks[index] = ""
    if order and javascript.length(javascript.trim("".join(blocks))) > limit:
        heading, *lines = split_keeping_ends(blocks[order[-1]])
        notes, count = _notes("".join(lines)), 0
        while size > target and count < len(notes) - 1:
            size -= javascript.length(notes[count])
            count += 1
        taken += notes_in(heading + "".join(notes[:count]), "")
        blocks[order[-1]] = heading + "".join(notes[count:])
    return ArchiveSplit("".join(blocks), taken)


def _lines_of(note: MemoryNote) -> list[tuple[str, str]]:
    return [(note.heading, line) for line in note.text.split("\n") if line.strip()]


def _notes(body: str) -> list[str]:
    """Cut the text before each bullet, leaving nothing out."""
    notes: list[list[str]] = []
    for line in split_keeping_ends(body):
        if not notes or _BULLET.match(line):
            notes.append([])
        notes[-1].append(line)
    return ["".join(note) for note in notes]
