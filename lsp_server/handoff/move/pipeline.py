"""The one way that text moves: take it out, land it, mend the links, and check the result."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.plan import Change, Plan, Refusal
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.move.context.heading_meaning import HeadingMeanings
from lsp_server.handoff.move.extract import Extraction, MovedItem
from lsp_server.handoff.move.landing import Landing, land
from lsp_server.handoff.move.preconditions import homes_of, readable
from lsp_server.handoff.move.route import Route, routes_for
from lsp_server.handoff.move.splice import remove_lines
from lsp_server.handoff.move.verify import Rewrite, rewrites_between
from lsp_server.markdown.anchors import Redirects, anchors_of, redirected
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.editing import Spliced
from lsp_server.markdown.links import comparable
from lsp_server.markdown.references import definitions_left_idle, rebased_definitions

Report = Callable[[str], None]
"""Told of each step of a long job."""

_Line = tuple[Path, int]


def silently(step: str) -> None:
    """The `Report` of a job that no one watches."""


@dataclass(frozen=True)
class MoveResult:
    source: File
    left: Spliced
    landings: Mapping[Path, Landing]
    results: Mapping[Path, File]
    """The source, the destinations, and the other files whose links changed, as they will be."""
    rewrites: Mapping[MovedItem, Sequence[Rewrite]]

    def as_plan(self, workspace: Workspace, kind: str, summary: str) -> Plan:
        changes = {
            path: Change(path, workspace.disk.read(path), result.text)
            for path, result in self.results.items()
        }
        # The others only lose text or have links mended, which must wait until the text has arrived.
        gaining = [path for path in self.landings if self.results[path].text != workspace.file(path).text]
        return Plan(
            kind,
            summary,
            destinations=tuple(changes[path] for path in gaining),
            sources=tuple(change for path, change in changes.items() if path not in self.landings),
            relies_on=tuple(workspace.file(path) for path in self.landings if path not in gaining),
        )


def carry(
    workspace: Workspace, source: File, extraction: Extraction, report: Report = silently
) -> MoveResult:
    left = remove_lines(source, {*extraction.gone, *definitions_left_idle(source, extraction.gone)})
    return deliver(workspace, source, extraction.moved_items, left, report)


def deliver(
    workspace: Workspace,
    source: File,
    moved_items: Sequence[MovedItem],
    left: Spliced,
    report: Report = silently,
) -> MoveResult:
    """`left` is the source without the moved_items."""
    homes = homes_of(workspace, source.path)
    meanings = HeadingMeanings(options_of(workspace, homes))
    by_path: dict[Path, list[tuple[MovedItem, Route]]] = {}
    for moved, route in routes_for(workspace, homes, source, moved_items, meanings):
        by_path.setdefault(route.path, []).append((moved, route))
    is_split = not all(moved.choice.by_hand for moved in moved_items)
    unsaid = {each for each in document_of(source).sections if is_split and each.first not in left.kept}
    landings = {}
    for number, (path, routed) in enumerate(by_path.items(), 1):
        report(f"Arranging file {number} of {len(by_path)}: {workspace.name_of(path)}")
        if workspace.disk.resolve(path) == workspace.disk.resolve(source.path):
            raise Refusal(f"That is already in {workspace.name_of(path)}.")
        landings[path] = land(source, readable(workspace, path), routed, meanings, unsaid)
        unsaid.difference_update(landings[path].headings)
    return finish(workspace, source, left, landings)


def finish(workspace: Workspace, source: File, left: Spliced, landings: Mapping[Path, Landing]) -> MoveResult:
    redirects = dict(_redirects(workspace, source, left, landings))
    results = {source.path: left.file} | {path: each.spliced.file for path, each in landings.items()}
    results = {path: redirected(file, redirects) for path, file in results.items()}
    results |= _others_redirected(workspace, source.path, results, redirects)
    rewrites = {
        moved: [
            *rewrites_between(moved, results[path], span, was_there=moved in landing.were_there),
            *(Rewrite("link", *targets) for targets in rebased_definitions(source, moved.lines, path)),
        ]
        for path, landing in landings.items()
        for moved, span in landing.spans.items()
    }
    return MoveResult(source, left, landings, results, rewrites)


def _redirects(
    workspace: Workspace, source: File, left: Spliced, landings: Mapping[Path, Landing]
) -> Iterator[tuple[tuple[str, str], tuple[Path, str]]]:
    now = {path: anchors_of(each.spliced.file) for path, each in landings.items()}
    now[source.path] = anchors_of(left.file)
    places = _new_places(source, left, landings)
    for file in (source, *map(workspace.file, landings)):
        for line, anchors in anchors_of(file).items():
            if (file.path, line) not in places:
                continue
            path, new_line = places[file.path, line]
            new_anchors = now[path].get(new_line, [""])
            for anchor in anchors:
                new = anchor if anchor in new_anchors else new_anchors[0]
                if (path, new) != (file.path, anchor):
                    yield (comparable(file.path), anchor.lower()), (path, new)


def _new_places(source: File, left: Spliced, landings: Mapping[Path, Landing]) -> dict[_Line, _Line]:
    places = {(source.path, old): (source.path, new) for old, new in left.kept.items()}
    for path, landing in landings.items():
        places |= {(path, old): (path, new) for old, new in landing.spliced.kept.items()}
        for old, new in _arrivals(landing):
            places.setdefault((source.path, old), (path, new))
    for path, landing in landings.items():
        # A heading that did not come along leads to the file that has its text.
        for moved in landing.spans:
            for section in _enclosing(moved.section):
                places.setdefault((source.path, section.first), (path, -1))
    return places


def _arrivals(landing: Landing) -> Iterator[tuple[int, int]]:
    """Lines of the source, each with the line that it became."""
    yield from ((section.first, line) for section, line in landing.headings.items())
    for moved, (first, last) in landing.spans.items():
        yield from enumerate(range(first, last + 1), moved.first) if len(moved.lines) > last - first else ()


def _enclosing(section: Section | None) -> Iterator[Section]:
    while section:
        yield section
        section = section.parent


def _others_redirected(
    workspace: Workspace, source: Path, done: Collection[Path], redirects: Redirects
) -> dict[Path, File]:
    paths = {path: None for homes in workspace.sets if source in homes.members for path in homes.members}
    files = [workspace.file(path) for path in paths if redirects and path not in done]
    return {file.path: new for file in files if (new := redirected(file, redirects)) is not file}
