"""What the parser need not see: most of a long stretch of plain items or rows, and the prose of each line.

It is shown only the start of a stretch. If it takes that for an outermost item or a row, each of the others
is one too.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple

from lsp_server.markdown.items import Item, Kind

# A line that opens no list, quote, footnote or rule, so that nothing is nested in its item.
_PLAIN = r"(?>[A-Za-z]|(?![-*+_][-*_\s]*\n|[-*+]\s|\d+[.)]\s|\[\^)[^\s>]).*+\n"
_WRAPPED = rf"{_PLAIN}(?:  ++{_PLAIN})*+\n*+"
_STRETCH = re.compile(
    rf"^(?:(?P<bullet>[-*+] ){_WRAPPED}(?P<bullets>(?:(?P=bullet){_WRAPPED})+)(?=(?P=bullet){_PLAIN})"
    rf"|\d{{1,9}}\. {_PLAIN}(?P<steps>(?:\d{{1,9}}\. {_PLAIN})+)(?=\d{{1,9}}\. {_PLAIN})"
    r"|(?:\|.*+\n){3}(?P<rows>(?:\|.*+\n)++))",
    re.MULTILINE,
)
# A line up to its first sign that can only be text. Further on, only `|` and `>` can begin or end a block.
_OPENING = re.compile(
    r"^(?:(?:[ \t>]|[-*+][ \t]|\d++[.)][ \t])*+"
    r"(?:[A-Za-z\[(\"]|[^\s\x00-\x7f]|\*\*\w|`[^`|>\n]|\d++[-:/ ])(?=[^|>\n]*+$)|.*+)",
    re.MULTILINE,
)


class Stretch(NamedTuple):
    first: int
    hidden: range
    """The lines that the parser need not see. They reach to its end."""
    kind: Kind


def without_prose(text: str) -> str:
    """A text with the same blocks on the same lines, unless it has an underlined heading."""
    # A link's definition and a suppression comment may go on over several lines.
    return text if "]:" in text or "onehome" in text else "\n".join(_OPENING.findall(text))


def stretches_in(text: str) -> Iterator[Stretch]:
    line = offset = 0
    for found in _STRETCH.finditer(text):
        first = line + text.count("\n", offset, found.start())
        start = first + text.count("\n", found.start(), found.start(found.lastgroup or 0))
        line, offset = start + found[found.lastgroup or 0].count("\n"), found.end()
        if "onehome" not in found[0]:  # the parser tells a comment from an example of one
            yield Stretch(first, range(start, line), Kind.ROW if found["rows"] else Kind.LIST_ITEM)


def list_items_of(stretch: Stretch, lines: Sequence[str], group: int) -> list[Item]:
    kind, numbers = stretch.kind, range(stretch.first, stretch.hidden.stop)
    own = lines[numbers.start : numbers.stop]
    if all(own) and " " not in map(itemgetter(0), own):
        return line_items(kind, lines, numbers, group)
    items: list[Item] = []
    for number, line in zip(numbers, own, strict=True):
        if line[:1] == " ":
            items[-1] = Item(kind, items[-1].first, number, f"{items[-1].text}\n{line}", group)
        elif line:
            items.append(Item(kind, number, number, line, group))
    return items


def line_items(kind: Kind, lines: Sequence[str], numbers: range, group: int, header: str = "") -> list[Item]:
    """An item for each of these lines. `Item(...)` is written in Python, and takes thrice as long."""
    texts, rest = lines[numbers.start : numbers.stop], map(repeat, (group, (), header, False))
    return list(map(tuple.__new__, repeat(Item), zip(repeat(kind), numbers, numbers, texts, *rest)))
