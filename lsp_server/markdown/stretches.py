"""Long stretches of plain list items or table rows, which need no parser.

The parser is shown only the start of a stretch. If it takes that for an outermost item or a row, each of the
others is one too.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsp_server.markdown.items import Item, Kind

# A line that opens no list, quote, footnote or rule, so that nothing is nested in its item.
_PLAIN = r"(?![-*+_][-*_\s]*\n|[-*+]\s|\d+[.)]\s|\[\^)[^\s>].*+\n"
_WRAPPED = rf"{_PLAIN}(?:  ++{_PLAIN})*+\n*+"
_STRETCH = re.compile(
    rf"^(?:(?P<bullet>[-*+] ){_WRAPPED}(?P<bullets>(?:(?P=bullet){_WRAPPED})+)(?=(?P=bullet){_PLAIN})"
    rf"|\d{{1,9}}\. {_PLAIN}(?P<steps>(?:\d{{1,9}}\. {_PLAIN})+)(?=\d{{1,9}}\. {_PLAIN})"
    r"|(?:\|.*+\n){3}(?P<rows>(?:\|.*+\n)++))",
    re.MULTILINE,
)


class Stretch(NamedTuple):
    first: int
    hidden: range
    """The lines that the parser need not see. They reach to its end."""
    kind: Kind


def stretches_in(text: str) -> Iterator[Stretch]:
    line = offset = 0
    for found in _STRETCH.finditer(text):
        first = line + text.count("\n", offset, found.start())
        start = first + text.count("\n", found.start(), found.start(found.lastgroup or 0))
        line, offset = first + found[0].count("\n"), found.end()
        if "onehome" not in found[0]:  # the parser tells a comment from an example of one
            yield Stretch(first, range(start, line), Kind.ROW if found["rows"] else Kind.LIST_ITEM)


def list_items_of(stretch: Stretch, lines: Sequence[str], group: int) -> list[Item]:
    items: list[Item] = []
    kind = stretch.kind
    for number, line in enumerate(lines[stretch.first : stretch.hidden.stop], stretch.first):
        if line[:1] == " ":
            items[-1] = Item(kind, items[-1].first, number, f"{items[-1].text}\n{line}", group)
        elif line:
            items.append(Item(kind, number, number, line, group))
    return items
