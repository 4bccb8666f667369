"""Which lines make a block: something that can move as a whole."""

from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.document import Document, document_of
from lsp_server.handoff.items import Kind


def block_at(document: Document, line: int) -> tuple[int, int] | None:
    """The innermost item at the line, the section whose heading is there, or the table whose head is."""
    section = document.section_at(line)
    if not section:
        return None
    if line < section.first + section.body.heading_lines:
        return section.first, document.last_line(section)
    if items := document.items_at(line):
        return items[-1].first, items[-1].last
    rows = [item for item in section.items if item.kind is Kind.ROW and line - item.group in (0, 1)]
    return (rows[0].group, rows[-1].last) if rows else None


def readable(workspace: Workspace, path: Path) -> File:
    """The file, empty if it is not there. Refuses one whose text cannot be trusted."""
    file = workspace.file(path)
    if problem := document_of(file).problem:
        raise Refusal(f"{workspace.name_of(path)} cannot be used. {problem}")
    return file
