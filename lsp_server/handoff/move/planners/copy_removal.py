"""Of two copies of a fact, keep one: remove the other, or put a pointer in its place."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.file import File
from lsp_server.core.finding import Fix, Request
from lsp_server.core.plan import Change, Plan, Refusal
from lsp_server.core.text import Edit, Position, Span, apply_edits, counted, quoted
from lsp_server.core.vocabulary import Command
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.facts.differences import own_words, repeated_sentence, says_all
from lsp_server.handoff.facts.grouping import LineRange
from lsp_server.handoff.model.item import id_defined_by, read_item
from lsp_server.handoff.model.outline import enclosing
from lsp_server.handoff.model.state import bullet_length
from lsp_server.handoff.move.bookmark import bookmark, find_again
from lsp_server.handoff.move.extract.remainder import orphaned_lines, remove_lines
from lsp_server.handoff.move.preconditions import readable
from lsp_server.handoff.move.requests import Arguments, drops_words
from lsp_server.markdown.anchors import anchors_of
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import PSEUDO, Item, Kind
from lsp_server.markdown.links import link_to

# A removal is tried before it is offered. That parses the file again, which in a longer one delays the menu.
_MOST_LINES_TO_TRY = 400
_QUOTE_WIDTH = 44
_MARKUP = re.compile(r"\]\([^()]*\)|[\[\]<>`*]")
_END_OF_SUBJECT = re.compile(r"[.;:](?:\s|$)| [—–-] |\n")


class Copy(NamedTuple):
    file: File
    first: int
    last: int

    @property
    def lines(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def text(self) -> str:
        return "\n".join(self.file.lines[self.first : self.last + 1])


class Removal(NamedTuple):
    gone: Copy
    kept: Copy

    @property
    def kept_text(self) -> str:
        """The text that stays, without the copy that goes, which may be nested in it."""
        gone = self.gone.lines if self.gone.file.path == self.kept.file.path else ()
        return "\n".join(self.kept.file.lines[line] for line in self.kept.lines if line not in gone)

    @property
    def is_lossless(self) -> bool:
        return says_all(self.kept_text, self.gone.text)


def removal_fixes(workspace: Workspace, pairs: Sequence[tuple[LineRange, LineRange]]) -> Iterator[Fix]:
    """Offer to keep either of a flagged copy and its canonical one. What loses nothing comes first."""
    removals = _removals(workspace, pairs)
    lossless = [removal for removal in removals if removal.is_lossless]
    fixes = []
    if lossless:
        place = _place(workspace, lossless[0].kept, lossless[0].gone)
        is_one = len(removals) == 1
        title = f"Remove {counted(len(lossless), 'duplicate')} that {place} has in full"
        fixes.append(_fix(f"Remove this copy (keep {place})" if is_one else title, lossless))
        if is_one and _can_point(lossless[0].gone):
            fixes.append(_fix(f"Replace with a pointer to {place}", lossless, pointer=True))
    elif len(removals) == 1 and _sentence_to_remove(removals[0]):
        place = _place(workspace, removals[0].kept, removals[0].gone)
        fixes.append(_fix(f"Remove the repeated sentence (keep {place})", removals))
    if len(lossless) < len(removals):
        place = _place(workspace, removals[0].kept, removals[0].gone)
        these = "this copy" if len(removals) == 1 else f"these {len(removals)} copies"
        fixes.append(_fix(f"Keep {place}, remove {these}{_drops(removals)}", removals, may_drop=True))
    if reverse := _compatible(Removal(kept, gone) for gone, kept in removals):
        place = _place(workspace, reverse[0].gone, reverse[0].kept)
        these, those = (
            ("this copy", "that") if len(reverse) == 1 else (f"these {len(reverse)} copies", "those")
        )
        title = (
            f"Keep {these}, remove {those} {'on' if _is_local(reverse[0]) else 'in'} {place}{_drops(reverse)}"
        )
        fixes.append(_fix(title, reverse, may_drop=bool(_drops(reverse))))
    return iter(sorted(filter(None, fixes), key=drops_words))


def outdated_fix(
    workspace: Workspace, title: str, outdated: Sequence[tuple[LineRange, LineRange]]
) -> Fix | None:
    """Remove the first of each pair, which the second has made untrue."""
    removals = _removals(workspace, outdated)
    return _fix(title, removals, may_drop=True) if removals else None


def plan_removal_request(workspace: Workspace, arguments: Arguments) -> Plan:
    """Finds both copies again by their content, and checks again that the one that stays says it all."""

    def found(path: str, block: Mapping[str, Any]) -> Copy:
        file = readable(workspace, Path(path))
        return _whole(Copy(file, *find_again(file, block)))

    removals = [
        Removal(
            found(each.get("path", arguments["path"]), each["block"]), found(each["home"], each["original"])
        )
        for each in arguments["copies"]
    ]
    as_pointer, may_drop = bool(arguments.get("pointer")), bool(arguments.get("may_drop"))
    changes = tuple(_changes(removals, as_pointer, may_drop))
    names = " and ".join(workspace.name_of(change.path) for change in changes)
    dropped = tuple(each.gone.text for each in removals if may_drop and not each.is_lossless)
    summary = f"Removed {counted(len(removals), 'item' if dropped else 'duplicate')} from {names}"
    return Plan(
        kind="removal",
        summary=f"Replaced a copy in {names} by a pointer"
        if as_pointer
        else summary + "; the journal keeps the text" * bool(dropped),
        sources=changes,
        relies_on=tuple(
            {each.kept.file: None for each in removals}.keys() - {each.before for each in changes}
        ),
        discarded=dropped,
    )


def _changes(removals: Sequence[Removal], as_pointer: bool, may_drop: bool) -> Iterator[Change]:
    first, file = removals[0], removals[0].gone.file
    is_allowed = may_drop or all(removal.is_lossless for removal in removals)
    if len(_compatible(removals)) < len(removals) or (as_pointer and not _can_point(first.gone)):
        raise Refusal("These copies have changed places, so nothing was removed. Choose the fix again.")
    if is_allowed and as_pointer:
        start = Position(first.gone.first, bullet_length(file.lines[first.gone.first]))
        end = Position(first.gone.last, len(file.lines[first.gone.last]))
        yield _edited(file, Edit(Span(start, end), _pointer(first)))
    elif is_allowed:
        for file in dict.fromkeys(removal.gone.file for removal in removals):
            lines = {line for each in removals if each.gone.file is file for line in each.gone.lines}
            lines |= _emptied_code_blocks(file, lines)
            yield Change(file.path, file, remove_lines(file, lines | orphaned_lines(file, lines)).file.text)
    elif len(removals) == 1 and not as_pointer and (sentence := _sentence_to_remove(first)):
        yield _edited(file, Edit(sentence, ""))
    else:
        raise Refusal("The other copy no longer says all that this one does, so nothing was removed.")


def _removals(workspace: Workspace, pairs: Sequence[tuple[LineRange, LineRange]]) -> list[Removal]:
    copies = (
        (_whole(Copy(workspace.file(path), first, last)) for path, first, last in pair) for pair in pairs
    )
    return _compatible(Removal(*pair) for pair in copies)


def _whole(copy: Copy) -> Copy:
    """With what cannot stay without it: the items nested in an item, or the text under a heading."""
    document, item = document_of(copy.file), _item_at(copy)
    section = document.section_at(copy.first)
    if item and item.first == copy.first and (item.kind is Kind.LIST_ITEM or item.children):
        return copy._replace(last=item.last)
    is_heading = section and copy.first < section.first + section.body.heading_lines
    return copy._replace(last=document.last_line(section)) if section and is_heading else copy


def _compatible(removals: Iterable[Removal]) -> list[Removal]:
    """Leave out any that would take away what an earlier one keeps, or rely on what that takes away."""
    gone: set[tuple[Path, int]] = set()
    kept: set[tuple[Path, int]] = set()
    found = []
    for removal in removals:
        going, staying = ({(copy.file.path, line) for line in copy.lines} for copy in removal)
        holds_other = (removal.kept.file.path, removal.kept.first) in going
        if not holds_other and going.isdisjoint(gone) and going.isdisjoint(kept) and staying.isdisjoint(gone):
            found.append(removal)
            gone |= going
            kept |= staying
    return found


def _item_at(copy: Copy) -> Item | None:
    items = document_of(copy.file).items_at(copy.first)
    return items[-1] if items else None


def _emptied_code_blocks(file: File, gone: set[int]) -> set[int]:
    """The lines of each block that would keep nothing but its fences."""
    lines: set[int] = set()
    for item in {
        item for line in gone for item in document_of(file).items_at(line) if item.kind is Kind.CODE
    }:
        own = range(item.first, item.last + 1)
        if all(n in gone or re.fullmatch(r"\s*(?:[`~]{3,}\w*)?\s*", file.lines[n]) for n in own):
            lines.update(own)
    return lines


def _sentence_to_remove(removal: Removal) -> Span | None:
    item, (file, first, last) = _item_at(removal.gone), removal.gone
    if not item or item.kind not in (Kind.LIST_ITEM, Kind.PARAGRAPH):
        return None
    text = "\n".join(file.lines[first : item.children[0].first if item.children else last + 1]).rstrip()
    offsets = repeated_sentence(text, removal.kept_text)
    if offsets is None:
        return None
    return Span(
        *(Position(first + text.count("\n", 0, at), at - text.rfind("\n", 0, at) - 1) for at in offsets)
    )


def _can_point(copy: Copy) -> bool:
    item = _item_at(copy)
    return item is not None and item.kind in (Kind.LIST_ITEM, Kind.PARAGRAPH) and item[1:3] == copy[1:]


def _pointer(removal: Removal) -> str:
    """What the fact is about, and a link to the section that has it."""
    gone, (home, line, _) = removal
    above = enclosing(document_of(home).section_at(line))
    section = next((each for each in above if each.body.level != PSEUDO), None)
    name, target = ("", "") if _is_local(removal) else (home.path.name, link_to(home.path, gone.file.path))
    if section and section.body.title and (section.parent or not name or section.body.level > 1):
        name = ": ".join(filter(None, (name, _MARKUP.sub("", section.body.title))))
        target += f"#{anchors_of(home)[section.first][0]}"
    return f"{_subject(removal)} → [{name or home.path.name}]({target or link_to(home.path, home.path)})"


def _subject(removal: Removal) -> str:
    """The label of the copy that goes, or else its first words, after the ID of the one that stays."""
    item = _item_at(removal.gone)
    assert item, "only an item is replaced by a pointer"
    subject = _END_OF_SUBJECT.split(read_item(item).text, maxsplit=1)[0]
    if len(subject) > _QUOTE_WIDTH:
        subject = _MARKUP.sub("", subject[: _QUOTE_WIDTH - 1]).rsplit(maxsplit=1)[0] + "…"
    backlog_id = id_defined_by(removal.kept.file.lines[removal.kept.first].lstrip("# ")) or ""
    return f"{backlog_id * (backlog_id not in subject)} {subject}".strip()


def _edited(file: File, edit: Edit) -> Change:
    after = replace(file, text=apply_edits(file.text, [edit]))
    shapes = [[item.kind for item in document_of(each).items] for each in (file, after)]
    if shapes[0] != shapes[1]:
        raise Refusal(f"That would change how the rest of {file.path.name} reads. Edit it by hand.")
    return Change(file.path, file, after.text)


def _is_local(removal: Removal) -> bool:
    return removal.gone.file.path == removal.kept.file.path


def _place(workspace: Workspace, copy: Copy, seen_from: Copy) -> str:
    is_local = copy.file.path == seen_from.file.path
    return f"line {copy.first + 1}" if is_local else workspace.name_of(copy.file.path)


def _drops(removals: Sequence[Removal]) -> str:
    """What only the copies that go say, for a title."""
    lossy = [removal for removal in removals if not removal.is_lossless]
    words = " … ".join(run for each in lossy for run in own_words(each.gone.text, each.kept_text))
    return f" (drops {quoted(words, _QUOTE_WIDTH)})" if lossy else ""


def _fix(
    title: str, removals: Sequence[Removal], pointer: bool = False, may_drop: bool = False
) -> Fix | None:
    """None if it could not be carried out."""
    copies = [
        {
            "path": str(gone.file.path),
            "block": bookmark(*gone)._asdict(),
            "home": str(kept.file.path),
            "original": bookmark(*kept)._asdict(),
        }
        for gone, kept in removals
    ]
    arguments = {"path": copies[0]["path"], "copies": copies, "pointer": pointer, "may_drop": may_drop}
    with suppress(Refusal):
        if all(len(each.gone.file.lines) <= _MOST_LINES_TO_TRY for each in removals):
            tuple(_changes(removals, pointer, may_drop))
        return Fix(title, Request(Command.REMOVE_COPY, arguments))
    return None
