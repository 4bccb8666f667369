"""The routine that the text at a position names."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lsp_server.apc.project import project_holding, projects_near
from lsp_server.apc.routines.catalog import Catalog, RecordPair, catalog_of
from lsp_server.apc.routines.records import RoutinesFile, nfc, records_of, routines_file_at
from lsp_server.apc.routines.report import RoutineReport, report_on, report_on_orphan
from lsp_server.core.text import Position, Span
from lsp_server.core.workspace import Workspace

# ASCII only, so that a Korean particle may follow an id.
_WORD = re.compile(r"[\w-]+", re.ASCII)
_CODE_SPAN = re.compile(r"(?<!`)(`++)([^`]++)\1(?!`)")
# An id that is an ordinary word counts only in a code span.
_UNLIKE_A_WORD = re.compile(r"[a-z].*[_0-9]|[0-9].*[a-z_]", re.IGNORECASE)
_REACH = 500


class RoutineMention(NamedTuple):
    span: Span
    report: RoutineReport
    memory_path: Path | None
    """Only if there is a memory to open."""


def mention_at(workspace: Workspace, path: Path, position: Position) -> RoutineMention | None:
    """Find the routine whose name or id is at the position, in a `routines.json` or in Markdown."""
    if found := routines_file_at(workspace, path):
        return _in_routines_file(workspace, found, position)
    is_ours = workspace.set_of(path) or (
        path.suffix.lower() in (".md", ".mdc") and project_holding(workspace, path)
    )
    return _in_markdown(workspace, path, position) if is_ours and workspace.apc_folders else None


def _in_routines_file(workspace: Workspace, found: RoutinesFile, position: Position) -> RoutineMention | None:
    records = records_of(found.file)
    offset = records.tree.offset(position)
    for record in (record for record in records.all if record.node.start <= offset <= record.node.end):
        for node in filter(None, map(record.node.member, ("name", "id"))):
            if node.outer_start <= offset <= node.end:
                routines = catalog_of(workspace, found.project, found.storage)
                if found.is_stored:
                    # Also while the file is half typed, when APX would find nothing in it.
                    routines = Catalog(workspace, found.project, found.storage, routines.definitions, records)
                    pair = RecordPair(routines.definition_for(record), record)
                else:
                    pair = RecordPair(record, routines.stored_for(record))
                start = node.start if offset >= node.start else node.outer_start
                return _mention(records.tree.span(start, node.end), routines, pair)
    return None


def _in_markdown(workspace: Workspace, path: Path, position: Position) -> RoutineMention | None:
    lines = workspace.file(path).lines
    for span, text, is_code in _words_at(
        lines[position.line] if position.line < len(lines) else "", position
    ):
        for project in projects_near(workspace, path):
            routines = catalog_of(workspace, project)
            if pair := routines.find(name=text if is_code else None, routine_id=text):
                return _mention(span, routines, pair)
            if orphan := next((orphan for orphan in routines.orphans() if orphan.id == text), None):
                return RoutineMention(span, report_on_orphan(orphan), orphan.memory_path)
    return None


def _words_at(line: str, position: Position) -> Iterator[tuple[Span, str, bool]]:
    """Yield the code span and the id-like word under the cursor, and whether each is code."""
    number, column = position
    start, end = max(0, column - _REACH), column + _REACH
    for pattern, group in ((_CODE_SPAN, 2), (_WORD, 0)):
        for found in pattern.finditer(line, start, end):
            text = nfc(found[group].strip())
            if found.start() <= column <= found.end() and (group or _UNLIKE_A_WORD.match(text)):
                yield (
                    Span(Position(number, found.start(group)), Position(number, found.end(group))),
                    text,
                    bool(group),
                )


def _mention(span: Span, routines: Catalog, pair: RecordPair) -> RoutineMention:
    routine = routines.routine(pair)
    return RoutineMention(span, report_on(routine, routines), routine.memory_path if routine.memory else None)
