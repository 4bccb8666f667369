"""Name some lines in a request by their exact text, so that they are found again after other edits.

It serves the moment between a menu and its choice. `address.py` names a block for a later command.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from lsp_server.core.digests import sha256, version_of
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.plan import Refusal
from lsp_server.markdown.document import document_of


class Bookmark(NamedTuple):
    line: int
    length: int
    text: str
    """The digest of the lines. The next three are digests too."""
    opening: str
    headings: str
    file: str
    unique: bool
    """No other line of the file was like its first."""


@cached_on
def bookmark(file: File, first: int, last: int) -> Bookmark:
    lines = file.lines[first : last + 1]
    return Bookmark(
        line=first,
        length=len(lines),
        text=_digest(lines),
        opening=_digest(lines[:1]),
        headings=_digest(_headings(file, first)),
        file=version_of(file)[:16],
        unique=bool(lines) and file.lines.count(lines[0]) == 1,
    )


def find_again(file: File, stored: Mapping[str, Any]) -> tuple[int, int]:
    """The first and last line that a bookmark, given as JSON, now stands for."""
    mark = Bookmark(**stored)
    if mark.file == version_of(file)[:16]:
        return mark.line, mark.line + mark.length - 1
    openings = {line for line in set(file.lines) if _digest([line]) == mark.opening}
    starts = [
        number
        for number, line in enumerate(file.lines)
        if line in openings and _digest(file.lines[number : number + mark.length]) == mark.text
    ]
    if len(starts) > 1 or not mark.unique:
        starts = [start for start in starts if _digest(_headings(file, start)) == mark.headings] or (
            starts if len(starts) > 1 else []
        )
    if not starts:
        raise Refusal(f"That text has changed or is no longer in {file.path.name}. Choose it again.")
    if len(starts) > 1:
        raise Refusal(f"{file.path.name} has changed, and holds that text more than once. Choose it again.")
    return starts[0], starts[0] + mark.length - 1


def _digest(lines: Iterable[str]) -> str:
    return sha256("\n".join(lines))[:16]


def _headings(file: File, line: int) -> tuple[str, ...]:
    section = document_of(file).section_at(line)
    return section.titles if section else ()
