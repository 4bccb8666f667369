"""The bullets, numbering, spacing and checkboxes that a destination's lists use."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.handoff.model.state import checkbox_in
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.lists import Marker, marker_of


class ListStyle(NamedTuple):
    marker: Marker | None = None
    """None leaves each item its own."""
    step: int = 1
    """From one number to the next: 0 in a list that says `1.` throughout."""
    is_loose: bool = False
    checkboxes: bool = False


def style_of_list(file: File, items: Sequence[Item], before: int) -> ListStyle:
    """The style for items that join the list before the one with index `before`, or at its end."""
    markers = [marker_of(file.lines[item.first]) for item in items]
    marker = markers[min(before, len(items) - 1)]
    # Renumbering the others is not our business, so an item amid them repeats a number.
    counts = before == len(items) and (len(items) == 1 or markers[-1].number != markers[-2].number)
    if counts and marker.number is not None:
        marker = marker.numbered(marker.number + 1)
    return ListStyle(
        marker,
        step=int(counts),
        is_loose=any(above.last + 1 < below.first for above, below in pairwise(items)),
        checkboxes=all(checkbox_in(file.lines[item.first]) for item in items),
    )


def style_of_file(file: File) -> ListStyle:
    """The style for a new list: the bullet that the file uses most."""
    lines = [file.lines[item.first] for item in document_of(file).items if item.kind is Kind.LIST_ITEM]
    bullets = Counter(marker._replace(indent="") for marker in map(marker_of, lines) if marker.number is None)
    return ListStyle(
        marker=bullets.most_common(1)[0][0] if bullets else None,
        checkboxes=bool(lines) and all(map(checkbox_in, lines)),
    )


def bullet_of(file: File) -> str:
    """What opens an item of a new list in this file, with its space."""
    marker = style_of_file(file).marker
    return marker.text if marker else "- "
