"""The lines that the user chose, and an item on its way to another file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.move.comparison import TextBlock
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.lists import marker_of, with_marker
from lsp_server.markdown.ranges import is_blank, own_part
from lsp_server.markdown.references import LinkRewriter
from lsp_server.markdown.shapes import Shape, shapes_of


class Choice(NamedTuple):
    """Lines of the source, and the home that they should go to."""

    first: int
    last: int
    home: Role | None
    """None discards the lines."""
    by_hand: bool = True
    """False for a block of a split, whose bounds the user did not draw."""
    columns: tuple[int, int] | None = None
    """For selected text: where it starts in the first line, and ends in the last."""


class KnownCopy(NamedTuple):
    """A block of another file that states an item's fact."""

    file: File
    block: TextBlock


@dataclass(eq=False)
class MovedItem:
    """An item of the source that moves, with what goes along with it."""

    section: Section
    item: Item | None
    """None for a heading that owns nothing."""
    choice: Choice
    lines: Sequence[str] = ()
    shapes: Sequence[Shape | None] = ()
    above: Sequence[Item] = ()
    """The comments and rules before it that go along."""
    is_spaced: bool = False
    """A blank line parts it from the next item of its list."""
    copy: KnownCopy | None = None
    """It says all that the item does, which then only leaves."""

    @property
    def kind(self) -> Kind | None:
        return self.item.kind if self.item else None

    @property
    def first(self) -> int:
        return self.item.first if self.item else self.section.first

    def follows(self, other: "MovedItem") -> bool:
        """Whether it starts on the line after `other` in the source."""
        return other.item is not None and other.item.last + 1 == self.first

    def lines_with(self, links: LinkRewriter) -> list[str]:
        """Its lines, outdented, with links as the destination must spell them."""
        lines = self.lines
        if self.kind is Kind.LIST_ITEM:
            lines = with_marker(lines, marker_of(lines[0])._replace(indent=""))
        return links.rewritten_lines(lines)

    def table_head_with(self, links: LinkRewriter) -> list[str]:
        """For a row, the two lines that head its table, with links as the destination must spell them."""
        if not self.item or self.kind is not Kind.ROW:
            return []
        return links.rewritten_lines(links.source.lines[self.item.group : self.item.group + 2])


def moved_item(file: File, section: Section, item: Item, choice: Choice) -> MovedItem:
    shapes = shapes_of(file)[item.first : item.last + 1]
    if depth := shapes[0].depth if shapes[0] else 0:
        shapes = [shape and shape._replace(depth=shape.depth - depth) for shape in shapes]
    is_spaced = item.last + 1 < len(file.lines) and is_blank(file.lines[item.last + 1])
    below = shapes_of(file)[item.last + 2 : item.last + 3]
    is_spaced = is_spaced and list(below) == [Shape(Kind.LIST_ITEM, depth)]
    return MovedItem(
        section, item, choice, file.lines[item.first : item.last + 1], shapes, is_spaced=is_spaced
    )


def split_from_children(file: File, moved: MovedItem) -> list[MovedItem]:
    """The item without its children, then each child. Empty if other text lies among or below them."""
    item = moved.item
    if not item or not item.children:
        return []
    own = own_part(file, item)
    parts = [moved_item(file, moved.section, each, moved.choice) for each in (own, *item.children)]
    texts = [
        [line for each in group for line in each.lines if not is_blank(line)] for group in (parts, [moved])
    ]
    return parts if texts[0] == texts[1] else []


def is_within(document: Document, section: Section, choice: Choice) -> bool:
    """Whether the choice takes the heading with all that it owns. A file never loses its title."""
    is_title = section is title_of(document)
    return not is_title and choice.first <= section.first and document.last_line(section) <= choice.last
