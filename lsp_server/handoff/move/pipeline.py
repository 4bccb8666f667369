"""Run the stages of a move in order: extract, route, locate, render, splice, verify."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Change, Plan
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.homes.owned import owned_in
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.move.comparison import blocks_by_text, comparable_text
from lsp_server.handoff.move.context.heading_meaning import HeadingMeanings
from lsp_server.handoff.move.extract.extraction import Extraction, extract
from lsp_server.handoff.move.extract.moved_item import Choice, KnownCopy, MovedItem
from lsp_server.handoff.move.locate.location import locate
from lsp_server.handoff.move.preconditions import homes_of, readable
from lsp_server.handoff.move.render.rendering import render
from lsp_server.handoff.move.route import route
from lsp_server.handoff.move.splice import DestinationEdit, redirect_links, splice
from lsp_server.handoff.move.verify import Rewrite, verify
from lsp_server.markdown.document import Section, document_of

Progress = Callable[[str], None]
"""Told of each step of a long job."""


def no_progress(step: str) -> None:
    """The `Progress` of a job that no one watches."""


class MoveResult(NamedTuple):
    source: File
    extraction: Extraction
    edits: Mapping[Path, DestinationEdit]
    files: Mapping[Path, File]
    """The source, the destinations, and the other files whose links changed, as they will be."""
    rewrites: Mapping[MovedItem, Sequence[Rewrite]]


def run_move(
    workspace: Workspace,
    source: File,
    choices: Sequence[Choice],
    *,
    with_lead_ins: bool = True,
    copies: Mapping[int, KnownCopy] | None = None,
    report: Progress = no_progress,
) -> MoveResult:
    """Work out, in memory, every file's text after the chosen lines have gone to their homes.

    `copies` stand in for the items that start on those lines.
    """
    homes = homes_of(workspace, source.path)
    meanings = HeadingMeanings(options_of(workspace, homes))
    extraction = extract(source, choices, with_lead_ins=with_lead_ins, staying=owned_in(source, homes).frame)
    for moved in extraction.items:
        moved.copy = (copies or {}).get(moved.first)
    routes = route(workspace, homes, source, extraction.items, meanings)
    unrecorded = _headings_to_record(source, extraction)
    edits = {}
    for number, (path, routed) in enumerate(routes.items(), 1):
        report(f"Arranging file {number} of {len(routes)}: {workspace.name_of(path)}")
        location = locate(source, readable(workspace, path), routed, meanings, unrecorded)
        rendering = render(location)
        edits[path] = splice(location, rendering)
        unrecorded.difference_update(edits[path].headings)
    return finish_move(workspace, source, extraction, edits)


def finish_move(
    workspace: Workspace, source: File, extraction: Extraction, edits: Mapping[Path, DestinationEdit]
) -> MoveResult:
    """Redirect links and verify the result. A planner that edits a file further calls this again."""
    files = redirect_links(workspace, source, extraction.remainder, edits)
    return MoveResult(source, extraction, edits, files, verify(source, edits, files))


def plan_of(workspace: Workspace, result: MoveResult, kind: str, summary: str) -> Plan:
    """The plan that writes a result: first the files that gain text, then those that lose it."""
    changes = {
        path: Change(path, workspace.disk.read(path), file.text) for path, file in result.files.items()
    }
    gaining = [path for path in result.edits if result.files[path].text != workspace.file(path).text]
    # Only the journal will have these very words.
    reworded = (
        moved.lines
        for moved in result.extraction.items
        if moved.copy and comparable_text(moved.lines, moved.kind) not in blocks_by_text(moved.copy.file)
    )
    return Plan(
        kind,
        summary,
        destinations=tuple(changes[path] for path in gaining),
        sources=tuple(change for path, change in changes.items() if path not in result.edits),
        relies_on=tuple(workspace.file(path) for path in result.edits if path not in gaining),
        discarded=tuple(map("\n".join, reworded)),
    )


def _headings_to_record(source: File, extraction: Extraction) -> set[Section]:
    """The headings that a split removes. Their words must be kept, as no user saw each of them go."""
    if all(moved.choice.by_hand for moved in extraction.items):
        return set()
    return {each for each in document_of(source).sections if each.first not in extraction.remainder.kept}
