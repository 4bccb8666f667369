"""Move what the user has selected, down to one sentence of an item."""

import re
import unicodedata
from collections.abc import Sequence

from lsp_server.core.file import File
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.text import Position, Span
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.move.extract import Choice, MovedItem
from lsp_server.handoff.move.pipeline import deliver
from lsp_server.handoff.move.planners.whole_block import move_plan, plan_move
from lsp_server.handoff.move.requests import Arguments, requested_block
from lsp_server.handoff.move.splice import remove_lines
from lsp_server.language.dates import date_in
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.editing import Gap, InsertedLines, splice
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.links import code_spans, without_code
from lsp_server.markdown.lists import marker_of
from lsp_server.markdown.ranges import block_at, is_blank
from lsp_server.markdown.references import definitions_left_idle
from lsp_server.markdown.shapes import Shape, block_shapes, shapes_of

_CHECKBOX = re.compile(r"\[[ xX]\]\s+")
_LETTER = re.compile(r"[0-9A-Za-zÀ-ɏ\u0300-\u04ff\u1100-\u11ff가-힣]")
_MARKUP = re.compile(
    r"!?\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])?|<[^<>\s][^<>]*>|\bhttps?://\S*[^\s.,;)]"
    r"|(\*\*|~~|\b__)(?=\S).{1,500}?\1|\*[^\s*][^*]{0,500}\*",
    re.DOTALL,
)
_FULL_STOPS = (".", "!", "?", "。")
_SEPARATORS = (",", ";", "·")


def plan_selection(workspace: Workspace, file: File, span: Span, role: Role) -> Plan:
    document = document_of(file)
    span = _trimmed(file, span)
    section, items = document.section_at(span.start.line), document.items_at(span.start.line)
    if section and items and (lines := _paragraph_around(file, items[-1], span)):
        before, words, after = _cut(file, items[-1], lines, span)
        if any(map(str.isalnum, _CHECKBOX.sub("", _own_text(items[-1], lines, before) + after))):
            moved = _as_item(section, items[-1], words, Choice(span.start.line, span.end.line, role))
            return _plan_words(workspace, file, moved, lines, _closed_up(items[-1], lines, before, after))
    return plan_move(workspace, file, *_whole_blocks(document, span), role)


def _plan_words(workspace: Workspace, file: File, moved: MovedItem, lines: range, remainder: str) -> Plan:
    rest = remainder.split("\n")
    idle = definitions_left_idle(file, lines, remainder)
    # Only the lines that differ are written anew.
    old = list(lines)
    while rest[1:] and old[1:] and rest[-1] == file.lines[old[-1]]:
        del rest[-1], old[-1]
    while rest and old[1:] and rest[0] == file.lines[old[0]]:
        del rest[0], old[0]
    shape = shapes_of(file)[old[0]]
    pieces = [InsertedLines(rest, block_shapes(shape, len(rest)), Gap.NONE)] if rest and shape else []
    left = splice(file, set(old), {old[0]: pieces})
    if idle:
        left = left.then(remove_lines(left.file, {left.kept[line] for line in idle}))
    return move_plan(workspace, deliver(workspace, file, [moved], left), [moved])


def _trimmed(file: File, span: Span) -> Span:
    """Without the blank lines and line ends that a drag of the mouse picks up."""
    start, end = span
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
    """Past the marker and the checkbox."""
    if item.kind is not Kind.LIST_ITEM or lines.start != item.first:
        return len(text) - len(text.lstrip(" \t"))
    start = len(marker_of(text).text)
    checkbox = _CHECKBOX.match(text, start)
    return checkbox.end() if checkbox else start


def _own_text(item: Item, lines: range, before: str) -> str:
    return before[_text_start(item, lines, before) :]


def _closed_up(item: Item, lines: range, before: str, after: str) -> str:
    """What stays, with one space or line break, and one separator, where the words were."""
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


def plan_move_request(workspace: Workspace, arguments: Arguments) -> Plan:
    file, first, last = requested_block(workspace, arguments)
    role = Role(arguments["role"])
    if "columns" not in arguments:
        return plan_move(workspace, file, first, last, role)
    start, end = arguments["columns"]
    return plan_selection(workspace, file, Span(Position(first, start), Position(last, end)), role)
