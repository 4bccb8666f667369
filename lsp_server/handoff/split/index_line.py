"""The one line that a split leaves in its file, with a link to each place where the text went."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.move.context.language import in_every_language, writes_for
from lsp_server.handoff.move.locate.section_end import end_of
from lsp_server.handoff.move.pipeline import MoveResult, finish_move
from lsp_server.markdown.document import document_of
from lsp_server.markdown.editing import Gap, InsertedLines, edit_lines
from lsp_server.markdown.items import PREAMBLE, Item, Kind
from lsp_server.markdown.links import link_to, targets_in
from lsp_server.markdown.ranges import lines_of
from lsp_server.markdown.shapes import Shape, closer_of

INDEXED_ROLES = frozenset({Role.SESSION, Role.RULES})
"""An agent starts from these, and would not know what else to read."""

# No rule reports the line, and no split proposes to move it.
_IGNORE = "<!-- onehome: ignore -->"
_INDEX = re.compile(rf"(?P<label>[^:\n]+):(?:[ ·]+\[[^\[\]\n]+\]\(\S+\))+ {_IGNORE} *")
# Of one folder. Beyond that, and for days, a link to the folder says as much.
_MOST_FILES_NAMED = 6


def with_index(workspace: Workspace, homes: HomeSet, result: MoveResult) -> MoveResult:
    """Add the line to the source, or bring the one that it has up to date."""
    if not result.edits:
        return result
    remainder = result.extraction.remainder
    file, old = remainder.file, _index_in(remainder.file)
    paths = [*(_linked(workspace, file, old) if old else ()), *result.edits]
    links = " · ".join(sorted({_link(file, *place) for place in _shortened(homes, paths)}))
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


def _linked(workspace: Workspace, file: File, index: Item) -> Iterator[Path]:
    """The files and folders of an earlier index that are still there."""
    for target in targets_in(index.text):
        path = Path(posixpath.normpath((file.path.parent / unquote(target.strip("<>"))).as_posix()))
        if workspace.disk.exists(path):
            yield path


def _shortened(homes: HomeSet, paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Each path, or its home's folder, and whether it is a folder."""
    distinct = list(dict.fromkeys(paths))
    folders = {each.path: role for role, each in homes.destinations.items() if each.is_folder}
    for path in distinct:
        folder = next((each for each in folders if path.is_relative_to(each)), None)
        inside = [each for each in distinct if folder and each.is_relative_to(folder)]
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
