"""What a hand-off file is made of."""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import compress, count
from operator import itemgetter, not_
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from lsp_server.core.memo import cached_on

PREAMBLE = 0
"""The level of what stands before the first heading."""
PSEUDO = 7
"""The level of a bold line that acts as a heading: below all real ones."""


class Kind(Enum):
    __hash__ = object.__hash__  # Enum's own is written in Python, and each item of a section is hashed

    LIST_ITEM = auto()
    PARAGRAPH = auto()
    """Or one `**Label:** value` field of a paragraph made of such lines."""
    ROW = auto()
    CODE = auto()
    QUOTE = auto()
    HTML = auto()
    # The rest is trivia: it states no fact of its own.
    TABLE_HEAD = auto()
    RULE = auto()
    COMMENT = auto()
    DEFINITION = auto()
    """Of a link reference or a footnote."""


TRIVIA = frozenset({Kind.TABLE_HEAD, Kind.RULE, Kind.COMMENT, Kind.DEFINITION})


class Item(NamedTuple):
    """The smallest thing that moves."""

    kind: Kind
    first: int
    last: int
    """Inclusive, and never a blank line."""
    text: str
    """Its lines, children included, joined by LF, in NFC, with plain bullets and spaces. For reading only."""
    group: int
    """The first line of the list, table or paragraph that it shares with its siblings."""
    children: tuple["Item", ...] = ()
    """The list items nested directly in it."""
    header: str = ""
    """For a row, its table's header line."""
    introduces: bool = False
    """A paragraph that ends in a colon, directly above a list, table or code block."""

    def shifted(self, lines: int) -> "Item":
        kind, first, last, text, group, children, header, introduces = self
        children = children and tuple(child.shifted(lines) for child in children)
        return Item(kind, first + lines, last + lines, text, group + lines, children, header, introduces)


class Directive(NamedTuple):
    """A suppression comment."""

    line: int
    """The first line of the block that it stands before, or in."""
    whole_file: bool
    codes: frozenset[str]
    """Empty for every rule."""


@dataclass(frozen=True, eq=False)
class SectionBody:
    """A heading and the lines up to the next one, numbered from the heading.

    A body does not know where it stands, so it survives edits elsewhere in the file. Whatever is costly
    to derive from its items should be kept with it (`cached_on`).
    """

    level: int
    title: str
    """Empty for the preamble, and for what follows a rule that ended a pseudo-heading."""
    heading_lines: int
    length: int
    """In lines, trailing blank ones included."""
    items: tuple[Item, ...]
    trivia: tuple[Item, ...]
    directives: tuple[Directive, ...] = ()


@dataclass(frozen=True, eq=False)
class InternedItem:
    """An item apart from its place. Equal items share one, so it survives an edit of its neighbours."""

    item: Item


_interned: WeakValueDictionary[Hashable, InternedItem] = WeakValueDictionary()
_key_of = itemgetter(*map(Item._fields.index, ("kind", "text", "children", "header", "introduces")))


@cached_on
def interned_items(body: SectionBody) -> tuple[InternedItem, ...]:
    """Each item without its position: its lines count from its own first."""
    # Most items are found at the first try: all that are known and have no children.
    found: list[Any] = list(map(_interned.get, map(_key_of, body.items)))
    for index in compress(count(), map(not_, found)):
        item = body.items[index]
        item = item._replace(group=item.first).shifted(-item.first)
        found[index] = _interned.setdefault(_key_of(item), InternedItem(item))
    return tuple(found)
