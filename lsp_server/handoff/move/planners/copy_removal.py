"""Take a copy out of its file, or put a pointer in its place, dropping nothing that only it says."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.file import File
from lsp_server.core.finding import Fix, Request
from lsp_server.core.plan import Change, Plan, Refusal
from lsp_server.core.text import Edit, Position, Span, apply_edits, counted
from lsp_server.core.vocabulary import Command
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.model.item import id_defined_by, read_text
from lsp_server.handoff.model.state import State, bullet_length, marker_length
from lsp_server.handoff.move.bookmark import bookmark, find_again
from lsp_server.handoff.move.extract.remainder import orphaned_lines, remove_lines
from lsp_server.handoff.move.preconditions import readable
from lsp_server.language.lexicon import listed
from lsp_server.language.tokens import sentences_of
from lsp_server.markdown.anchors import anchors_of
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import PSEUDO, Item, Kind
from lsp_server.markdown.links import link_to
from lsp_server.markdown.ranges import lines_of

# A removal is tried before it is offered. That parses the file again, which in a longer one delays the menu.
_MOST_LINES_TO_TRY = 400

# Words, numbers with their sign, and symbols that mean something. Markup and ticks do not.
_MEANINGFUL = re.compile(r"(?<![\w-])-?\d+(?:\.\d+)*|[^\W_]+|[^\w\s*_`.,;:!()\[\]|\"'“”‘’—–✅✓✔☑\ufe0f-]")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")


class Copy(NamedTuple):
    line: int
    home: File
    """Where the copy that stays is."""
    home_line: int


class Removal(NamedTuple):
    items: tuple[Item, ...]
    """Those that go as a whole."""
    sentence: Span | None
    """Or else the one sentence that goes, with the space that parts it from the next."""
    copies: tuple[Copy, ...]
    """Those of the copies that this removes."""


def removal_of(file: File, copies: Iterable[Copy]) -> Removal | None:
    """What can go because the copy that stays says all of it."""
    items, removed = [], []
    gone: set[int] = set()
    kept: set[int] = set()
    partial = None
    for copy in copies:
        item, original = _item_at(file, copy.line), _item_at(copy.home, copy.home_line)
        if not item or not original or item.first in gone or not kept.isdisjoint(lines_of(item)):
            continue
        is_local = copy.home.path == file.path
        staying = [n for n in lines_of(original) if not is_local or not (n in gone or n in lines_of(item))]
        said = "\n".join(copy.home.lines[line] for line in staying)
        if _says_all(said, "\n".join(file.lines[item.first : item.last + 1])):
            items.append(item)
            removed.append(copy)
            gone.update(lines_of(item))
            kept.update(staying if is_local else ())
        elif not partial and (sentence := _repeated_sentence(file, item, said)):
            partial = Removal((), sentence, (copy,))
    return Removal(tuple(items), None, tuple(removed)) if items else partial


def without_copies(file: File, removal: Removal) -> str:
    """Headings stay, emptied or not: the other place may not say what they do."""
    if removal.sentence:
        return _checked(file, Edit(removal.sentence, ""))
    gone = {line for item in removal.items for line in lines_of(item)}
    sections = document_of(file).sections
    headings = {section.first + line for section in sections for line in range(section.body.heading_lines)}
    idle = {line for line in orphaned_lines(file, gone) if line not in headings and line + 1 not in headings}
    return remove_lines(file, gone | idle).file.text


def can_point(removal: Removal) -> bool:
    return len(removal.items) == 1 and removal.items[0].kind in (Kind.LIST_ITEM, Kind.PARAGRAPH)


def with_pointer(file: File, removal: Removal) -> str:
    (item,), (copy,) = removal.items, removal.copies
    start = Position(item.first, bullet_length(file.lines[item.first]))
    end = Position(item.last, len(file.lines[item.last]))
    return _checked(file, Edit(Span(start, end), _pointer(file, item, copy)))


def _item_at(file: File, line: int) -> Item | None:
    items = document_of(file).items_at(line)
    return items[-1] if items and items[-1].kind is not Kind.HTML else None


def _says_all(original: str, copy: str) -> bool:
    """Whether the original has every word of the copy, in the same order and with the same ticks."""
    if any(code not in original for code in _CODE_SPAN.findall(copy)):  # in code, case and symbols count
        return False
    wanted, offered = _meaningful(copy), _meaningful(original)
    negations = listed("negations")
    if negations.isdisjoint(wanted) != negations.isdisjoint(offered) and len(offered) < 2 * len(wanted):
        return False
    rest, ticks = iter(offered), iter(map(_mark, original.split("\n")))
    own_ticks = filter(None, map(_mark, copy.split("\n")))
    return bool(wanted) and all(word in rest for word in wanted) and all(tick in ticks for tick in own_ticks)


def _mark(line: str) -> State | None:
    return read_text(line).marked


def _meaningful(text: str) -> Sequence[str]:
    lines = unicodedata.normalize("NFC", text).replace("•", "-").split("\n")
    plain = " ".join(line[marker_length(line) :] for line in lines).lower()
    return [word for word in _MEANINGFUL.findall(plain) if word not in listed("articles")]


def _repeated_sentence(file: File, item: Item, original: str) -> Span | None:
    if item.kind not in (Kind.LIST_ITEM, Kind.PARAGRAPH):
        return None
    text = "\n".join(
        file.lines[item.first : item.children[0].first if item.children else item.last + 1]
    ).rstrip()
    end = marker_length(text)
    sentences = sentences_of(text[end:])
    spans = []
    for sentence in sentences:
        start = text.index(sentence, end)
        spans.append((start, end := start + len(sentence)))
    for index, (start, end) in enumerate(spans if len(spans) > 1 and "```" not in text else ()):
        cut = (start, spans[index + 1][0]) if index + 1 < len(spans) else (spans[index - 1][1], end)
        is_whole = all(
            part.count(mark) % 2 == 0 for mark in ("`", "**") for part in (text[:start], text[slice(*cut)])
        )
        if is_whole and text.count(" ", start, end) >= 3 and _says_all(original, text[start:end]):
            return Span(*(_position(text, offset, item.first) for offset in cut))
    return None


def _position(text: str, offset: int, first_line: int) -> Position:
    return Position(first_line + text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1)


def _pointer(file: File, item: Item, copy: Copy) -> str:
    document = document_of(copy.home)
    section = document.section_at(copy.home_line)
    while section and section.body.level == PSEUDO:
        section = section.parent
    is_local = copy.home.path == file.path
    name, target = ("", "") if is_local else (copy.home.path.name, link_to(copy.home.path, file.path))
    if section and section.body.title and (section.parent or is_local or section.body.level > 1):
        title = re.sub(r"\]\([^()]*\)|[\[\]<>]", "", section.body.title)
        name = f"{name}: {title}" if name else title
        target += f"#{anchors_of(copy.home)[section.first][0]}"
    link = f"[{name or file.path.name}]({target or link_to(file.path, file.path)})"
    backlog_id = id_defined_by(copy.home.lines[copy.home_line])
    return f"{backlog_id} → {link}" if backlog_id else f"→ {link}"


def _checked(file: File, edit: Edit) -> str:
    after = replace(file, text=apply_edits(file.text, [edit]))
    shapes = [[item.kind for item in document_of(each).items] for each in (file, after)]
    if shapes[0] != shapes[1]:
        raise Refusal(f"That would change how the rest of {file.path.name} reads. Edit it by hand.")
    return after.text


def removal_fixes(workspace: Workspace, file: File, copies: Sequence[Copy]) -> Iterator[Fix]:
    removal = removal_of(file, copies)
    if removal is None:
        return
    for as_pointer in (False, True) if can_point(removal) else (False,):
        with suppress(Refusal):
            if len(file.lines) <= _MOST_LINES_TO_TRY:
                (with_pointer if as_pointer else without_copies)(file, removal)
            yield Fix(_title(workspace, file, removal, as_pointer), _request(file, removal, as_pointer))


def plan_removal_request(workspace: Workspace, arguments: Mapping[str, Any]) -> Plan:
    """Finds both copies again by their content, and checks again that the one that stays says it all."""
    file = readable(workspace, Path(arguments["path"]))
    copies = []
    for stored in arguments["copies"]:
        home = readable(workspace, Path(stored["home"]))
        copies.append(
            Copy(find_again(file, stored["block"])[0], home, find_again(home, stored["original"])[0])
        )
    removal = removal_of(file, copies)
    as_pointer = bool(arguments.get("pointer"))
    if removal is None or len(removal.copies) != len(copies) or (as_pointer and not can_point(removal)):
        raise Refusal("The other copy no longer says all that this one does, so nothing was removed.")
    name = workspace.name_of(file.path)
    return Plan(
        kind="removal",
        summary=f"Replaced a copy in {name} by a pointer"
        if as_pointer
        else f"Removed {counted(len(copies), 'duplicate')} from {name}",
        sources=(Change(file.path, file, (with_pointer if as_pointer else without_copies)(file, removal)),),
        relies_on=tuple(dict.fromkeys(copy.home for copy in copies if copy.home.path != file.path)),
    )


def _title(workspace: Workspace, file: File, removal: Removal, as_pointer: bool) -> str:
    _, home, line = removal.copies[0]
    place = f"line {line + 1}" if home.path == file.path else workspace.name_of(home.path)
    if as_pointer:
        return f"Replace with a pointer to {place}"
    if len(removal.items) > 1:
        return f"Remove {len(removal.items)} copies that say nothing new"
    return f"Remove {'the repeated sentence' if removal.sentence else 'this copy'} (keep {place})"


def _request(file: File, removal: Removal, as_pointer: bool) -> Request:
    copies = [
        {
            "block": bookmark(file, line, line)._asdict(),
            "home": str(home.path),
            "original": bookmark(home, home_line, home_line)._asdict(),
        }
        for line, home, home_line in removal.copies
    ]
    return Request(Command.REMOVE_COPY, {"path": str(file.path), "copies": copies, "pointer": as_pointer})
