"""Stage 5, splice: put the rendered lines into each destination, and redirect links to moved headings."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.model.outline import enclosing
from lsp_server.handoff.move.extract.moved_item import MovedItem
from lsp_server.handoff.move.locate.location import Location
from lsp_server.handoff.move.render.rendering import Rendering
from lsp_server.markdown.anchors import anchors_of, redirected
from lsp_server.markdown.document import Section
from lsp_server.markdown.editing import Spliced, edit_lines
from lsp_server.markdown.links import comparable

_Line = tuple[Path, int]


class DestinationEdit(NamedTuple):
    spliced: Spliced
    spans: Mapping[MovedItem, tuple[int, int]]
    """The first and last line of each item in the result. One that joined its copy is listed by parts."""
    already_there: Collection[MovedItem]
    headings: Mapping[Section, int]
    """The line in the result of each source heading that was made or matched."""

    def then(self, edit: Spliced) -> "DestinationEdit":
        """This edit and a further one of its result, as one."""
        lines = edit.kept
        return DestinationEdit(
            self.spliced.then(edit),
            {moved: (lines[first], lines[last]) for moved, (first, last) in self.spans.items()},
            self.already_there,
            {section: lines[line] for section, line in self.headings.items() if line in lines},
        )


def splice(location: Location, rendering: Rendering) -> DestinationEdit:
    """Edit one destination, and record where each item and heading is in it now."""
    spliced = edit_lines(location.file, inserted=rendering.inserted, gaps=rendering.gaps)
    kept, placed = spliced.kept, spliced.placed.items()
    spans = {moved: (kept[copy.first], kept[copy.last]) for moved, copy in location.copies.items()}
    spans |= {
        name: (line, line + len(name.lines) - 1) for name, line in placed if isinstance(name, MovedItem)
    }
    headings = {ours: kept[theirs.first] for ours, theirs in location.matched.items()}
    headings |= {name: line for name, line in placed if isinstance(name, Section)}
    return DestinationEdit(spliced, spans, location.copies, headings)


def redirect_links(
    workspace: Workspace, source: File, remainder: Spliced, edits: Mapping[Path, DestinationEdit]
) -> dict[Path, File]:
    """The final text of the source, the destinations, and any other file of the set whose links change."""
    redirects = dict(_redirects(workspace, source, remainder, edits))
    edited = {source.path: remainder.file} | {path: each.spliced.file for path, each in edits.items()}
    members = {
        path: None for homes in workspace.sets if source.path in homes.members for path in homes.members
    }
    others = [workspace.file(path) for path in members if redirects and path not in edited]
    return {path: redirected(file, redirects) for path, file in edited.items()} | {
        file.path: new for file in others if (new := redirected(file, redirects)) is not file
    }


def _redirects(
    workspace: Workspace, source: File, remainder: Spliced, edits: Mapping[Path, DestinationEdit]
) -> Iterator[tuple[tuple[str, str], tuple[Path, str]]]:
    """Each anchor that is now in another file or has another name, with where it is."""
    now = {path: anchors_of(each.spliced.file) for path, each in edits.items()}
    now[source.path] = anchors_of(remainder.file)
    places = _new_lines(source, remainder, edits)
    for file in (source, *map(workspace.file, edits)):
        for line, anchors in anchors_of(file).items():
            if (file.path, line) not in places:
                continue
            path, new_line = places[file.path, line]
            new_anchors = now[path].get(new_line, [""])
            for anchor in anchors:
                new = anchor if anchor in new_anchors else new_anchors[0]
                if (path, new) != (file.path, anchor):
                    yield (comparable(file.path), anchor.lower()), (path, new)


def _new_lines(source: File, remainder: Spliced, edits: Mapping[Path, DestinationEdit]) -> dict[_Line, _Line]:
    """From lines of the source and the destinations to where they are after the move."""
    places = {(source.path, old): (source.path, new) for old, new in remainder.kept.items()}
    for path, edit in edits.items():
        places |= {(path, old): (path, new) for old, new in edit.spliced.kept.items()}
        for old, new in _moved_lines(edit):
            places.setdefault((source.path, old), (path, new))
    for path, edit in edits.items():
        # A heading that did not come along leads to the file that has its text.
        for moved in edit.spans:
            for section in enclosing(moved.section):
                places.setdefault((source.path, section.first), (path, -1))
    return places


def _moved_lines(edit: DestinationEdit) -> Iterator[tuple[int, int]]:
    """Lines of the source, each with the line that it became."""
    yield from ((section.first, line) for section, line in edit.headings.items())
    for moved, (first, last) in edit.spans.items():
        yield from enumerate(range(first, last + 1), moved.first) if len(moved.lines) > last - first else ()
