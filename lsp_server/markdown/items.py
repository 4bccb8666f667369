"""What a hand-off file is made of."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import wraps
from itertools import chain
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from lsp_server.core.memo import cached_on

PREAMBLE = 0
"""The level of what stands before the first heading."""
PSEUDO = 7
"""The level of a bold line that acts as a heading: below all real ones."""
_ITEMS_A_SLICE = 64

T = TypeVar("T")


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
_slices: WeakValueDictionary[tuple[Item, ...], SectionBody] = WeakValueDictionary()


def cached_by_slices(
    derive: Callable[[SectionBody], tuple[T, ...]],
) -> Callable[[SectionBody], tuple[T, ...]]:
    """`cached_on`, for what each item adds to by itself. Typing in a long section then repeats one slice."""

    @cached_on
    @wraps(derive)
    def joined(body: SectionBody) -> tuple[T, ...]:
        if len(body.items) <= _ITEMS_A_SLICE:
            return derive(body)
        return tuple(chain.from_iterable(map(joined, _slices_of(body))))

    return joined


@cached_by_slices
def interned_items(body: SectionBody) -> tuple[InternedItem, ...]:
    """Each item without its position: its lines count from its own first."""
    found = []
    for kind, first, last, text, _, children, header, introduces in body.items:
        nested = children and tuple([child.shifted(-first) for child in children])
        interned = _interned.get(key := (kind, text, nested, header, introduces))
        if interned is None:
            item = Item(kind, 0, last - first, text, 0, nested, header, introduces)
            interned = _interned[key] = InternedItem(item)
        found.append(interned)
    return tuple(found)


@cached_on
def _slices_of(body: SectionBody) -> list[SectionBody]:
    """Bodies that hold nothing but its title, some of its items or its trivia, on the same lines."""
    bare, size = SectionBody(PREAMBLE, "", 0, 0, (), ()), _ITEMS_A_SLICE
    cuts = (body.items[start : start + size] for start in range(0, len(body.items), size))
    inner = [_slices.get(items) or _slices.setdefault(items, replace(bare, items=items)) for items in cuts]
    return [replace(bare, title=body.title), *inner, replace(bare, trivia=body.trivia)]
