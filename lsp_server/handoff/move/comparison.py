"""Forms of a block's text in which two copies compare equal."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.handoff.homes.names import may_be_home
from lsp_server.handoff.move.context.parents import without_notes
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.inline import cells_of
from lsp_server.markdown.items import PSEUDO, Item, Kind
from lsp_server.markdown.links import with_targets
from lsp_server.markdown.lists import content_of
from lsp_server.markdown.ranges import own_part, with_nested
from lsp_server.markdown.shapes import closer_of

_FEWEST_DISTINCTIVE_WORDS = 3
_WORD = re.compile(r"\w+")
_EMPHASIS = re.compile(
    r"`[^`]*`|(?<![\w*/])(\*{1,3}|_{1,3})(?P<words>[^\s*_](?:[^*]{0,500}?[^\s*_])?)\1(?![a-zA-Z0-9*_/])"
)
_CELL_PADDING = re.compile(r" ?\| ?")


class TextBlock(NamedTuple):
    section: Section
    first: int
    last: int
    kind: Kind


def text_blocks(file: File) -> Iterator[TextBlock]:
    """Every item, nested ones too. A bold line counts, whether or not it acts as a heading just now."""
    for section in document_of(file).sections:
        if section.body.level == PSEUDO and section.body.heading_lines:
            yield TextBlock(section, section.first, section.first, Kind.PARAGRAPH)
        for item in with_nested(section.items):
            yield TextBlock(section, item.first, item.last, item.kind)


@cached_on
def blocks_by_text(file: File) -> Mapping[str, Sequence[TextBlock]]:
    """The file's blocks, by their `comparable_text`."""
    said: dict[str, list[TextBlock]] = {}
    for content in (*text_blocks(file), *_without_children(file)):
        lines = file.lines[content.first : content.last + 1]
        said.setdefault(comparable_text(lines, content.kind), []).append(content)
    return said


def comparable_text(lines: Sequence[str], kind: Kind | None) -> str:
    """Equal for blocks that differ only in list style, wrapping, emphasis or an anchor's file."""
    lines = without_notes(lines) if kind is Kind.LIST_ITEM else lines
    text = content_of([*lines, *closer_of(lines, kind)], kind is Kind.LIST_ITEM)
    if "#" in text:
        text = with_targets(text, _anchor_alone)
    if kind is Kind.CODE or "```" in text or "~~~" in text:
        return text
    text = loosely(text)
    return _CELL_PADDING.sub("|", text) if kind is Kind.ROW else text


def loosely(text: str) -> str:
    """The text without wrapping, emphasis, a capital at the start or a full stop at the end."""
    text = _EMPHASIS.sub(lambda found: found["words"] or found[0], " ".join(text.split())).removesuffix(".")
    return text[:1].lower() + text[1:]


def is_distinctive(text: str, item: Item | None = None) -> bool:
    """Whether the text means the same wherever it stands. `None`, `Add tests` or a command does not."""
    if item and (item.introduces or item.kind in (Kind.CODE, Kind.HTML)):
        return False
    return len(_WORD.findall(text[:200])) >= _FEWEST_DISTINCTIVE_WORDS


def _without_children(file: File) -> Iterator[TextBlock]:
    """Each item that has children, without them: a copy may have gained details."""
    for section in document_of(file).sections:
        for item in with_nested(section.items):
            if item.children:
                yield TextBlock(section, item.first, own_part(file, item).last, item.kind)


def _anchor_alone(target: str) -> str:
    path, mark, anchor = target.partition("#")
    # Headings move between homes. In any other file, one anchor may name two things.
    is_heading = mark and ":" not in path and (not path or may_be_home(path))
    return "#" + re.sub(r"-\d+$", "", anchor) if is_heading else target


def columns_of(line: str) -> tuple[str, ...]:
    """The column names of a table's header line, without case, padding or emphasis."""
    cells = cells_of(unicodedata.normalize("NFC", line).casefold())
    return tuple(" ".join(cell.split()).strip("*_") for cell in cells)
