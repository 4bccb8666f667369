"""The SHA-256 of each item and heading of a file."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lsp_server.core.digests import sha256
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.handoff.move.comparison import is_distinctive, text_blocks
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import Kind
from lsp_server.markdown.lists import content_of


class Fingerprint(NamedTuple):
    sha256: str
    first: int
    last: int
    section: int
    is_distinctive: bool


@cached_on
def fingerprints_of(file: File) -> Sequence[Fingerprint]:
    """Hash each item and heading in file order, an item before those nested in it."""
    found = []
    for section, first, last, kind in text_blocks(file):
        text = content_of(file.lines[first : last + 1], kind is Kind.LIST_ITEM)
        specific = kind is not Kind.CODE and is_distinctive(text)
        found.append(Fingerprint(sha256(text), first, last, section.index, specific))
    return found


@cached_on
def by_digest(file: File) -> Mapping[str, Sequence[Fingerprint]]:
    found: dict[str, list[Fingerprint]] = {}
    for each in fingerprints_of(file):
        found.setdefault(each.sha256, []).append(each)
    return found


@cached_on
def openings(file: File, length: int) -> Mapping[str, int]:
    """The line of each longer item, by the SHA-256 that its first lines would have alone."""
    return {
        sha256(content_of(file.lines[first : first + length], kind is Kind.LIST_ITEM)): first
        for _, first, last, kind in text_blocks(file)
        if last - first >= length
    }


@cached_on
def heading_lines(file: File) -> Mapping[str, int]:
    """The line of each heading, by the SHA-256 of its title."""
    return {sha256(each.body.title): each.first for each in reversed(document_of(file).sections)}
