"""The one line that a split leaves in its file, with each place where text went, and what went there."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from lsp_server.core.file import File
from lsp_server.core.text import shortened
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.move.context.heading_path import path_to, title_key
from lsp_server.handoff.move.context.language import in_every_language, writes_for
from lsp_server.handoff.move.extract.moved_item import MovedItem
from lsp_server.handoff.move.locate.section_end import end_of
from lsp_server.handoff.move.pipeline import MoveResult, finish_move
from lsp_server.markdown.document import document_of
from lsp_server.markdown.editing import Gap, InsertedLines, edit_lines
from lsp_server.markdown.inline import plain
from lsp_server.markdown.items import PREAMBLE, Item, Kind
from lsp_server.markdown.links import link_to
from lsp_server.markdown.ranges import lines_of
from lsp_server.markdown.shapes import Shape, closer_of

INDEXED_ROLES = frozenset({Role.SESSION, Role.RULES})
"""An agent starts from these, and would not know what else to read."""

# No rule reports the line, and no split proposes to move it.
_IGNORE = "<!-- onehome: ignore -->"
_PLACE = re.compile(r"\[[^\[\]\n]+\]\((\S+)\)(?: \(([^()\n]+)\))?")
_INDEX = re.compile(rf"(?P<label>[^:\n]+):(?:[ ·]+{_PLACE.pattern})+ {_IGNORE} *")
# Of one folder. Beyond that, and for days, a link to the folder says as much.
_MOST_FILES_NAMED = 6
_MOST_HEADINGS_NAMED = 5
_HEADING_WIDTH = 36
_AND_MORE = "…"
_REMARK = re.compile(r"[(（—–:：]| - ")
_WORD = re.compile(r"[^\W_][\w.+#/'-]*|(?<= )[/&](?= )")  # no markup


def with_index(workspace: Workspace, homes: HomeSet, result: MoveResult) -> MoveResult:
    """Add the line to the source, or bring the one that it has up to date."""
    if not result.edits:
        return result
    remainder = result.extraction.remainder
    file, old = remainder.file, _index_in(remainder.file)
    headings = defaultdict[Path, list[str]](list, _linked(workspace, file, old) if old else {})
    for path, destination in result.edits.items():
        headings[path] += _headings_gone(result, destination.spans)
    places = defaultdict[tuple[Path, bool], list[str]](list)
    for place, names in zip(_shortened(homes, list(headings)), headings.values(), strict=True):
        places[place] += names
    links = " · ".join(sorted(_link(file, *place) + _remark(place[0], places[place]) for place in places))
    label = writes_for(result.source)["index"]
    line = InsertedLines([f"{label}: {links} {_IGNORE}"], [Shape(Kind.PARAGRAPH)])
    at = old.first if old else _end_of_opening(file)
    edit = edit_lines(
        file, lines_of(old) if old else (), {at: [line]}, {at: Gap.BLANK, at + bool(old): Gap.BLANK}
    )
    extraction = result.extraction._replace(remainder=remainder.then(edit))
    return finish_move(workspace, result.source, extraction, result.edits)


def _index_in(file: File) -> Item | None:
    """A line with words of the user's own is no longer ours to write anew."""
    for item in document_of(file).items:
        found = _INDEX.fullmatch(item.text) if item.kind is Kind.PARAGRAPH else None
        if found and found["label"] in in_every_language("index"):
            return item
    return None


def _linked(workspace: Workspace, file: File, index: Item) -> dict[Path, list[str]]:
    """The files and folders of an earlier index that are still there, with the headings that it names."""
    linked = {}
    for target, names in _PLACE.findall(index.text):
        path = Path(posixpath.normpath((file.path.parent / unquote(target.strip("<>"))).as_posix()))
        if workspace.disk.exists(path):
            linked[path] = names.split(", ")
    return linked


def _headings_gone(result: MoveResult, items: Iterable[MovedItem]) -> Iterator[str]:
    """The outermost headings that left with these items, so that "see section 3" still leads somewhere."""
    title, kept = title_of(document_of(result.source)), result.extraction.remainder.kept
    for section in sorted({moved.section for moved in items}, key=lambda section: section.first):
        gone = (
            each.title for each in path_to(section, title) if each.section and each.section.first not in kept
        )
        name = _REMARK.split(plain(next(gone, "")).lstrip("(（"))[0]
        yield " ".join(_WORD.findall(name))


def _remark(path: Path, headings: Iterable[str]) -> str:
    """The first few, without one that the file's name says already."""
    others = (each for each in headings if each and title_key(each) != title_key(path.stem))
    names = list(dict.fromkeys(shortened(each, _HEADING_WIDTH) for each in others))
    shown = names[:_MOST_HEADINGS_NAMED] + [_AND_MORE] * (len(names) > _MOST_HEADINGS_NAMED)
    return f" ({', '.join(shown)})" if shown else ""


def _shortened(homes: HomeSet, paths: Sequence[Path]) -> Iterator[tuple[Path, bool]]:
    """Each path, or its home's folder, and whether it is a folder."""
    folders = {each.path: role for role, each in homes.destinations.items() if each.is_folder}
    for path in paths:
        folder = next((each for each in folders if path.is_relative_to(each)), None)
        inside = [each for each in paths if folder and each.is_relative_to(folder)]
        if folder and (folders[folder] is Role.RUNS or folder in inside or len(inside) > _MOST_FILES_NAMED):
            yield folder, True
        else:
            yield path, False


def _link(file: File, path: Path, is_folder: bool) -> str:
    target = link_to(path, file.path) + "/" * is_folder
    name = unquote(target).replace("[", "(").replace("]", ")")
    return f"[{name}]({target})"


def _end_of_opening(file: File) -> int:
    """Below the text under the title and above the first section, so that it is part of none."""
    document = document_of(file)
    opening = title_of(document) or next(iter(document.sections), None)
    if not opening:
        return len(file.lines)
    if opening is not title_of(document) and opening.body.level != PREAMBLE:
        return opening.first
    for last in opening.items[-1:]:
        if closer_of(file.lines[last.first : last.last + 1], last.kind):
            return last.first  # an open fence would swallow it
    return end_of(file, [opening])
