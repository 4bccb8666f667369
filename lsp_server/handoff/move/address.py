"""The DIGEST of `FILE:LINE@DIGEST`: a block's name that still holds after other blocks have moved.

It is three parts in hexadecimal: a hash of the first line, a hash of the block, and its number of lines.
Blank lines, link targets and link definitions do not count, since another block's move may change them.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from lsp_server.core.digests import sha256, version_of
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.plan import Refusal
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import Kind
from lsp_server.markdown.links import with_targets
from lsp_server.markdown.ranges import is_blank, items_within
from lsp_server.markdown.shapes import shapes_of

_OPENING_DIGITS = 3
_BLOCK_DIGITS = 7
_DIGEST = re.compile(
    rf"([0-9a-f]{{{_OPENING_DIGITS}}})([0-9a-f]{{{_BLOCK_DIGITS}}})([1-9a-f][0-9a-f]{{0,7}})"
)


def digest_of(file: File, first: int, last: int) -> str:
    """Name the block on these lines. One that has a twin is named by its surroundings too."""
    text = _text_of(file)
    start = bisect_left(text.numbers, first)
    length = bisect_right(text.numbers, last) - start
    opening = _opening_hash(text.lines[start])
    if (opening, length) not in text.counts:
        rivals = text.starts[opening]
        text.counts[opening, length] = Counter(
            each for rival in rivals for each in _block_hashes(file, rival, length)
        )
    hashes = _block_hashes(file, start, length)
    block = text.lines[start : start + length]
    if any(at >= 0 and text.lines[at : at + length] == block for at in (start - length, start + length)):
        hashes = hashes[-1:]  # the twin beside it would take over its surroundings
    unique = next((each for each in hashes if text.counts[opening, length][each] == 1), hashes[-1])
    return f"{opening}{unique}{length:x}"


def lines_named(file: File, line: int, digest: str) -> tuple[int, int]:
    """The first and last line of the block with this digest. `line` only chooses among later twins."""
    parts = _DIGEST.fullmatch(digest.lower())
    if not parts:
        raise Refusal(f"`{digest[:40]}` is not a digest. Copy FILE:LINE@DIGEST whole, as onehome printed it.")
    text, length = _text_of(file), int(parts[3], 16)
    found = [
        (text.numbers[start], text.numbers[start + length - 1])
        for start in text.starts.get(parts[1], ())
        if start + length <= len(text.lines) and parts[2] in _block_hashes(file, start, length)
    ]
    found = [block for block in found if block[0] == line] or found
    if len(found) > 1:
        raise Refusal(f"{file.path.name} now holds that block more than once. Nothing was changed.")
    if not found or not _is_whole(file, *found[0]):
        raise Refusal(f"That block has changed, or has already left {file.path.name}. Nothing was changed.")
    return found[0]


@dataclass
class _CountedLines:
    """The lines of a file that count."""

    lines: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    """Where each stands in the file."""
    starts: dict[str, list[int]] = field(default_factory=dict)
    """Indexes into `lines`, by their hash."""
    counts: dict[tuple[str, int], Counter[str]] = field(default_factory=dict)
    """How many blocks of that opening and length have each hash. Filled as blocks are named."""


@cached_on
def _text_of(file: File) -> _CountedLines:
    text = _CountedLines()
    for number, (line, shape) in enumerate(zip(file.lines, shapes_of(file), strict=True)):
        if not is_blank(line) and not (shape and shape.kind is Kind.DEFINITION):
            line = with_targets(unicodedata.normalize("NFC", line.rstrip()), lambda _: "")
            text.starts.setdefault(_opening_hash(line), []).append(len(text.lines))
            text.lines.append(line)
            text.numbers.append(number)
    return text


def _opening_hash(line: str) -> str:
    return sha256(line)[:_OPENING_DIGITS]


def _block_hashes(file: File, start: int, length: int) -> Sequence[str]:
    """Of the block alone, then also of its headings, its neighbours, and its place in this very text."""
    text, end = _text_of(file), start + length
    section = document_of(file).section_at(text.numbers[start])
    parts = (
        text.lines[start:end],
        section.titles if section else (),
        (*text.lines[max(start - 1, 0) : start], "", *text.lines[end : end + 1]),
        (version_of(file), str(start)),
    )
    hashes = [""]
    for part in parts:
        hashes.append(sha256("\n".join((hashes[-1], *part))))
    return [each[:_BLOCK_DIGITS] for each in hashes[1:]]


def _is_whole(file: File, first: int, last: int) -> bool:
    """False if its last item has gained lines."""
    try:
        list(items_within(file, first, last))
    except Refusal:
        return False
    return True
