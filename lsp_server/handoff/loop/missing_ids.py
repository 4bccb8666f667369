"""Give an ID to each open entry of a backlog that has none."""

from collections.abc import Iterator
from dataclasses import replace

from lsp_server.core.file import File
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.text import Edit, Position, Span, apply_edits, counted
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.brief.listed_entries import ListedEntry, listed_entries, name_column
from lsp_server.handoff.loop.draft import Draft
from lsp_server.handoff.loop.entry_style import EntryStyle, numbered
from lsp_server.handoff.loop.new_ids import free_ids
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.state import CLOSED, marker_length
from lsp_server.handoff.pointers.backlog_ids import id_of_line
from lsp_server.markdown.anchors import anchors_of
from lsp_server.markdown.document import document_of
from lsp_server.markdown.inline import cells_of, written_cells
from lsp_server.markdown.items import Kind

# An ID is read only in the first cells of a row.
_LAST_ID_COLUMN = 2


def plan_missing_ids(workspace: Workspace, homes: HomeSet, file: File) -> Plan:
    draft = Draft(workspace, homes)
    entries = list(listed_entries(file.path, document_of(file), draft.options))
    lacking = list(entries_without_id(file, draft.options))
    if not lacking:
        raise Refusal(f"Every open entry of {workspace.name_of(file.path)} has an ID.")
    style = EntryStyle(file, entries, draft.writes(Role.BACKLOG))
    given = list(zip(lacking, free_ids(draft, entries), strict=False))
    edits = (_numbering(style, listed, backlog_id) for listed, backlog_id in given)
    after = replace(file, text=apply_edits(file.text, edits))
    draft.put(after, loses_text=True)  # only such a file is edited in an open buffer, where the user looks
    renamed = zip(anchors_of(file).values(), anchors_of(after).values(), strict=False)
    draft.redirect(file.path, {old[0]: (file.path, new[0]) for old, new in renamed if old != new})
    ids = given[0][1] if len(given) == 1 else f"{given[0][1]} to {given[-1][1]}"
    return draft.plan("ids", f"Gave {counted(len(given), 'ID')} in {workspace.name_of(file.path)}: {ids}")


def entries_without_id(file: File, options: Options) -> Iterator[ListedEntry]:
    for listed in listed_entries(file.path, document_of(file), options):
        if not listed.entry.id and listed.entry.progress not in CLOSED and not id_of_line(listed.name):
            yield listed


def _numbering(style: EntryStyle, listed: ListedEntry, backlog_id: str) -> Edit:
    line, item = style.file.lines[listed.first], listed.item
    if item and item.kind is Kind.ROW:
        cells = written_cells(line)
        column = min(name_column(cells_of(item.header), cells_of(line)), _LAST_ID_COLUMN)
        if column and not cells[0]:
            start = line.index("|") + 1
            return _edit(listed.first, start, line.index("|", start), f" {backlog_id} ")
        start = 0
        for cell in cells[: column + 1]:
            start = line.index(cell, start) + len(cell)
        return _edit(
            listed.first, start - len(cells[column]), start, numbered(cells[column], backlog_id, style)
        )
    start = marker_length(line) if item else max(line.find(listed.section.body.title[:20]), 0)
    end = len(line.rstrip()) if item else start + len(listed.section.body.title)
    return _edit(listed.first, start, min(end, len(line)), numbered(line[start:end], backlog_id, style))


def _edit(line: int, start: int, end: int, text: str) -> Edit:
    return Edit(Span(Position(line, start), Position(line, end)), text)
