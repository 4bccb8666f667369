"""Which lines `<!-- onehome: ignore -->` comments silence."""

import sys
from collections.abc import Iterator

from lsp_server.core.memo import cached_on
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import Kind


def is_ignored(document: Document, line: int, code: str) -> bool:
    """Whether a finding that starts on this line is silenced."""
    return any(line in lines and (not codes or code in codes) for lines, codes in _silenced(document))


@cached_on
def _silenced(document: Document) -> list[tuple[range, frozenset[str]]]:
    return list(_scopes(document))


def _scopes(document: Document) -> Iterator[tuple[range, frozenset[str]]]:
    for section in document.sections:
        for line, whole_file, codes in section.body.directives:
            yield range(sys.maxsize) if whole_file else _block_at(document, section.first + line), codes


def _block_at(document: Document, line: int) -> range:
    section = document.section_at(line)
    if section and line < section.first + section.body.heading_lines:
        return range(section.first, document.subtree(section)[-1].end)
    if items := document.items_at(line):
        return range(items[-1].first, items[-1].last + 1)
    rows = [item for item in section.items if item.kind is Kind.ROW and item.group == line] if section else []
    return range(line, rows[-1].last + 1 if rows else line + 1)
