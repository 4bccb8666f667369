"""Write moved items as lines, in the style of the list or table that they join."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.item import read_text
from lsp_server.handoff.model.state import CLOSED
from lsp_server.handoff.move.context.language import writes_for
from lsp_server.handoff.move.context.parents import note_of
from lsp_server.handoff.move.extract.moved_item import MovedItem
from lsp_server.handoff.move.locate.heading_tree import LocatedItem
from lsp_server.handoff.move.render.list_style import ListStyle
from lsp_server.markdown.editing import Gap, InsertedLines
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.lists import marker_of, text_after_marker, with_marker
from lsp_server.markdown.references import LinkRewriter
from lsp_server.markdown.shapes import Shape, block_shapes, closer_of

# Not a mark of its own such as ✅ or `[o]`, and not a block that a checkbox would turn into plain text.
_PLAIN_START = re.compile(r"(?!\d+[.)] |```|\[.\] )(?:[\w`\[\"'“(]|\*+[\w`\[])")


@dataclass
class ItemWriter:
    links: LinkRewriter
    usual: ListStyle
    """The destination's style for a new list."""

    def items(self, items: Sequence[LocatedItem], joined: ListStyle | None = None) -> Iterator[InsertedLines]:
        """Consecutive items. `joined` is given if the first continues a list or table that is there."""
        style, previous = joined, None
        is_joining, parent = joined is not None, ""
        joins_table = is_joining and items[0].moved.kind is Kind.ROW
        for located in items:
            moved = located.moved
            if is_joining := is_joining and moved.kind is Kind.LIST_ITEM:
                located = located._replace(lost_headings=(), lost_parents=located.lost_context)
            if located.new_parent and previous and previous.new_parent == located.new_parent:
                yield from self.children([located], parent, 1)
                continue
            continues = _is_one_group(previous, located) if previous else joined is not None
            trivia = [] if joins_table else list(self._trivia(located, previous))
            yield from trivia
            lines = moved.lines_with(self.links)
            is_tight = continues and moved.kind is Kind.ROW
            if moved.kind is Kind.LIST_ITEM:
                if not continues or style is None:
                    style = self._new_list(moved)
                lines, style = _styled(
                    [f"- {located.new_parent}"] if located.new_parent else lines, moved, style
                )
                is_tight = continues and not style.is_loose
            if moved.kind is Kind.ROW and (trivia or not continues):
                yield InsertedLines(
                    moved.table_head_with(self.links), block_shapes(Shape(Kind.TABLE_HEAD), 2)
                )
                is_tight = True
            elif trivia:
                is_tight = bool(moved.above) and moved.above[-1].last + 1 == moved.first
            elif previous and not continues:
                is_tight = moved.follows(previous.moved)
            gap = Gap.NONE if is_tight else Gap.BLANK
            if located.new_parent:
                parent = lines[0]
                yield InsertedLines(lines, [Shape(Kind.LIST_ITEM)], gap)
                yield from self.children([located], parent, 1)
            else:
                yield self._item(located, lines, gap)
            previous = located

    def children(
        self, items: Sequence[LocatedItem], parent: str, depth: int, style: ListStyle | None = None
    ) -> Iterator[InsertedLines]:
        """List items nested in the one whose first line is `parent`. `style` is their siblings'."""
        indent = " " * marker_of(parent).column
        for located in items:
            lines = located.moved.lines_with(self.links)
            style = style or ListStyle(marker_of(lines[0])._replace(indent=indent))
            lines, style = _styled(lines, located.moved, style)
            item = self._item(located, lines, Gap.BLANK if style.is_loose else Gap.NONE)
            yield item._replace(
                shapes=[each and each._replace(depth=each.depth + depth) for each in item.shapes]
            )

    def note(self, steps: Sequence[str]) -> InsertedLines:
        """A comment that says what the text stood under."""
        return InsertedLines([self._note_text(steps)], [Shape(Kind.COMMENT)])

    def copied(self, part: Item) -> InsertedLines:
        """A comment or rule of the source, as it is."""
        lines = self.links.source.lines[part.first : part.last + 1]
        return InsertedLines(lines, block_shapes(Shape(part.kind), len(lines)))

    def _item(self, located: LocatedItem, lines: Sequence[str], gap: Gap) -> InsertedLines:
        moved = located.moved
        if located.lost_parents:
            ending = [" " * marker_of(lines[0]).column + self._note_text(located.lost_parents)]
        else:
            ending = closer_of(lines, moved.kind)
        shapes = [*moved.shapes, *[None] * len(ending)]
        if moved.kind is Kind.PARAGRAPH and gap is Gap.BLANK:
            shapes[0] = Shape(Kind.PARAGRAPH)
            lines = [lines[0].lstrip(" \t"), *lines[1:]]  # below a blank line, indented text is code
        return InsertedLines([*lines, *ending], shapes, gap, moved)

    def _trivia(self, located: LocatedItem, previous: LocatedItem | None) -> Iterator[InsertedLines]:
        """The note, comments and rules above an item."""
        if located.lost_headings and not (previous and previous.lost_headings == located.lost_headings):
            yield self.note(located.lost_headings)
        yield from (
            self.copied(part) for part in located.moved.above if part.kind is not Kind.RULE or previous
        )

    def _new_list(self, moved: MovedItem) -> ListStyle:
        """The style of a list that this item starts."""
        own = marker_of(moved.lines[0])._replace(indent="")
        is_alone = moved.choice[:2] == (moved.first, moved.first + len(moved.lines) - 1)
        usual = self.usual._replace(is_loose=moved.is_spaced)
        if own.number is None or (usual.marker and is_alone and moved.choice.by_hand):
            return usual._replace(marker=usual.marker or own)
        return ListStyle(is_loose=usual.is_loose)  # the text may refer to these numbers

    def _note_text(self, steps: Sequence[str]) -> str:
        return note_of(writes_for(self.links.source)["from"], steps)


def _is_one_group(previous: LocatedItem, located: LocatedItem) -> bool:
    """Whether the two make one list or one table."""
    if previous.moved.kind is located.moved.kind is Kind.ROW:
        return previous.columns == located.columns
    if previous.moved.kind is located.moved.kind is Kind.LIST_ITEM:
        above, below = (marker_of(each.moved.lines[0]).number for each in (previous, located))
        return (above is None) == (below is None)
    return False


def _styled(lines: Sequence[str], moved: MovedItem, style: ListStyle) -> tuple[list[str], ListStyle]:
    """A list item's lines in this style, and the style for the item after it."""
    marker = style.marker or marker_of(lines[0])._replace(indent="")
    styled = with_marker(lines, marker)
    text = text_after_marker(styled[0])
    if style.checkboxes and moved.choice.home is Role.BACKLOG and _takes_a_checkbox(text):
        styled[0] = f"{styled[0].removesuffix(text)}[ ] {text}"
    if style.marker and marker.number is not None:
        style = style._replace(marker=marker.numbered(marker.number + style.step))
    return styled, style


def _takes_a_checkbox(text: str) -> bool:
    """Whether `[ ]` before it would leave the item with one mark, and the meaning that it had."""
    reading = read_text(text)
    return bool(_PLAIN_START.match(text)) and not reading.checkbox and reading.marked not in CLOSED
