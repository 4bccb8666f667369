"""Extract selected text, down to one sentence of an item."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.text import Position, Span
from lsp_server.handoff.model.state import checkbox_in, marker_length
from lsp_server.handoff.move.extract.moved_item import Choice, MovedItem
from lsp_server.handoff.move.extract.remainder import remove_lines
from lsp_server.language.dates import date_in
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.editing import Gap, InsertedLines, Spliced, edit_lines
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.links import code_spans, without_code
from lsp_server.markdown.lists import marker_of
from lsp_server.markdown.ranges import block_at, is_blank
from lsp_server.markdown.references import orphaned_definitions
from lsp_server.markdown.shapes import Shape, block_shapes, shapes_of

_LETTER = re.compile(r"[0-9A-Za-zÀ-ɏ\u0300-\u04ff\u1100-\u11ff가-힣]")
_MARKUP = re.compile(
    r"!?\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])?|<[^<>\s][^<>]*>|\bhttps?://\S*[^\s.,;)]"
    r"|(\*\*|~~|\b__)(?=\S).{1,500}?\1|\*[^\s*][^*]{0,500}\*",
    re.DOTALL,
)
_FULL_STOPS = (".", "!", "?", "。")
_SEPARATORS = (",", ";", "·")


class ExtractedWords(NamedTuple):
    moved: MovedItem
    remainder: Spliced


def extract_words(file: File, choice: Choice) -> ExtractedWords | None:
    """Cut selected words out of one paragraph, as a list item. None if they are not just a part of one."""
    document, span = document_of(file), _span_of(file, choice)
    section, items = document.section_at(span.start.line), document.items_at(span.start.line)
    if not section or not items or not (lines := _paragraph_around(file, items[-1], span)):
        return None
    item = items[-1]
    before, words, after = _cut(file, item, lines, span)
    if not any(map(str.isalnum, _own_text(item, lines, before) + after)):
        return None
    moved = _as_item(section, item, words, choice._replace(first=span.start.line, last=span.end.line))
    return ExtractedWords(moved, _with_lines_replaced(file, lines, _closed_up(item, lines, before, after)))


def lines_selected(file: File, selection: Span) -> tuple[int, int] | None:
    """The first and last line of the items that a selection takes. None if it lies within one paragraph."""
    document, span = document_of(file), _trimmed(file, selection)
    items = document.items_at(span.start.line)
    return None if items and _paragraph_around(file, items[-1], span) else _whole_blocks(document, span)


def widened_to_blocks(file: File, choice: Choice) -> Choice:
    """The choice of all the items that a selection touches."""
    first, last = _whole_blocks(document_of(file), _span_of(file, choice))
    return Choice(first, last, choice.home)


def _with_lines_replaced(file: File, lines: range, remainder: str) -> Spliced:
    rest = remainder.split("\n")
    idle = orphaned_definitions(file, lines, remainder)
    # Only the lines that differ are written anew.
    old = list(lines)
    while rest[1:] and old[1:] and rest[-1] == file.lines[old[-1]]:
        del rest[-1], old[-1]
    while rest and old[1:] and rest[0] == file.lines[old[0]]:
        del rest[0], old[0]
    shape = shapes_of(file)[old[0]]
    pieces = [InsertedLines(rest, block_shapes(shape, len(rest)), Gap.NONE)] if rest and shape else []
    left = edit_lines(file, set(old), {old[0]: pieces})
    if idle:
        left = left.then(remove_lines(left.file, {left.kept[line] for line in idle}))
    return left


def _span_of(file: File, choice: Choice) -> Span:
    assert choice.columns
    start, end = choice.columns
    return _trimmed(file, Span(Position(choice.first, start), Position(choice.last, end)))


def _trimmed(file: File, selection: Span) -> Span:
    """The selection, without the blank lines and line ends that a drag of the mouse picks up."""
    start, end = selection
    while start.line < end.line and is_blank(file.lines[start.line][start.column :]):
        start = start._replace(line=start.line + 1, column=0)
    while start.line < end.line and is_blank(file.lines[end.line][: end.column]):
        end = end._replace(line=end.line - 1, column=len(file.lines[end.line - 1]))
    return Span(start, end)


def _whole_blocks(document: Document, span: Span) -> tuple[int, int]:
    lines = range(span.start.line, span.end.line + 1)
    items = [found[-1] for line in lines if (found := document.items_at(line))]
    if items:
        return min(lines[0], *(item.first for item in items)), max(lines[-1], *(item.last for item in items))
    blocks = [block for line in lines if (block := block_at(document, line))]
    return (blocks[0][0], max(last for _, last in blocks)) if blocks else (lines[0], lines[-1])


def _paragraph_around(file: File, item: Item, span: Span) -> range | None:
    """The run of the item's own prose lines that holds the whole selection."""
    if item.kind not in (Kind.LIST_ITEM, Kind.PARAGRAPH):
        return None
    text = "\n".join(file.lines[item.first : item.last + 1])
    indent = marker_of(text).indent if item.kind is Kind.LIST_ITEM else ""
    masked = without_code(re.sub(rf"(?m)^{indent}", "", text)).split("\n")
    nested = {line for child in item.children for line in range(child.first, child.last + 1)}
    prose = {
        number
        for number, line in enumerate(masked, item.first)
        if line.strip("\0 \t") and number not in nested and not line.lstrip().startswith(("|", ">", "#"))
    }
    first, last = span.start.line, span.end.line
    if not prose.issuperset(range(first, last + 1)):
        return None
    while first - 1 in prose:
        first -= 1
    while last + 1 in prose:
        last += 1
    return range(first, last + 1)


def _cut(file: File, item: Item, lines: range, span: Span) -> tuple[str, str, str]:
    """The text before, in and after the selection, which is widened to split no word, link or emphasis."""
    text = "\n".join(file.lines[lines.start : lines.stop])
    start, end = (
        sum(len(line) + 1 for line in file.lines[lines.start : at.line])
        + min(at.column, len(file.lines[at.line]))
        for at in span
    )
    start = max(start, _text_start(item, lines, text))
    start, end = end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())
    if start >= end:
        raise Refusal("Select some text to move.")
    while start and _LETTER.match(text[start - 1]) and _LETTER.match(text[start]):
        start -= 1
    while _LETTER.match(text, end) and _LETTER.match(text[end - 1]):
        end += 1
    own = _text_start(item, lines, text)
    for first, last in [*code_spans(text), *(found.span() for found in _MARKUP.finditer(text, own))]:
        start, end = first if first < start < last else start, last if first < end < last else end
    opens_sentence = start == own or text[:start].rstrip().endswith(_FULL_STOPS)
    end += opens_sentence and text.startswith(_FULL_STOPS, end)
    return text[:start], text[start:end], text[end:]


def _text_start(item: Item, lines: range, text: str) -> int:
    """The offset at which the item's text starts, past its marker and checkbox."""
    if item.kind is not Kind.LIST_ITEM or lines.start != item.first:
        return len(text) - len(text.lstrip(" \t"))
    start = len(marker_of(text).text)
    return start + marker_length(text[start:]) if checkbox_in(text[start:]) else start


def _own_text(item: Item, lines: range, before: str) -> str:
    return before[_text_start(item, lines, before) :]


def _closed_up(item: Item, lines: range, before: str, after: str) -> str:
    """Join the text before and after the cut, with one space or line break and one separator."""
    left, right = before.rstrip(), after.lstrip()
    if not _own_text(item, lines, before).strip():
        return before + right.lstrip("".join(_SEPARATORS)).lstrip()
    if left.endswith(_SEPARATORS) and (not right or right.startswith((*_SEPARATORS, *_FULL_STOPS))):
        left = left[:-1].rstrip()
    elif left.endswith(_FULL_STOPS):
        right = right.lstrip("".join(_SEPARATORS)).lstrip()
    spaces = [after[: len(after) - len(after.lstrip())], before[len(before.rstrip()) :]]
    is_punctuation = right.startswith((*_SEPARATORS, *_FULL_STOPS, ")")) and not right[1:2].isalnum()
    space = next((each for each in spaces if "\n" in each), spaces[0] or spaces[1])
    return left + ("" if not right or is_punctuation else space) + right


def _as_item(section: Section, item: Item, words: str, choice: Choice) -> MovedItem:
    first, *rest = words.split("\n")
    lines: Sequence[str] = [f"- {first}", *(f"  {line.lstrip()}" for line in rest)]
    text = unicodedata.normalize("NFC", "\n".join(lines))
    # Words with no date of their own are of their item's day.
    part = Item(Kind.LIST_ITEM, choice.first, choice.last, text if date_in(text) else item.text, item.group)
    return MovedItem(section, part, choice, lines, block_shapes(Shape(Kind.LIST_ITEM), len(lines)))
