"""Labels and their values, in all the shapes that people give them."""

import re
from collections.abc import Iterator, Sequence

from lsp_server.handoff.placement.wording import cells_of, line_wording, plain, wordings_of
from lsp_server.markdown.items import Kind, SectionBody

_INLINE = re.compile(r"[:：—–]| - ")
_CHILD = re.compile(r"(:?) ?\n ?(?:[-*+]|\d+[.)]) (?:\[.\] )?")
_BLANKS = re.compile(r"[ \t]+")
_MOST_LINES = 60


def labelled_in(body: SectionBody) -> Iterator[tuple[str, str]]:
    """Fields, also nested or quoted ones, table cells, and lead-ins with the item that follows."""
    wordings = wordings_of(body)
    for index, (item, wording) in enumerate(zip(body.items, wordings, strict=True)):
        if len(wording.cells) == 2:
            yield wording.cells[0], wording.cells[1]
        if wording.cells and item.first == item.group + 2 and body.items[-1].last == item.last:
            yield from zip(cells_of(item.header[:400]), wording.cells, strict=False)
        if item.introduces and index + 1 < len(wordings):
            yield wording.text.rpartition("\n")[2][-100:].rstrip(":："), wordings[index + 1].text
        if wording.label:
            yield wording.label, wording.value
        if item.last > item.first and item.kind is not Kind.CODE and not wording.box.strip():
            yield from labelled_lines(item.text.split("\n", _MOST_LINES)[1:_MOST_LINES])


def labelled_lines(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    wordings = (line_wording(line[:400]) for line in lines if ":" in line or "：" in line)
    return ((wording.label, wording.value.strip("\"'")) for wording in wordings if wording.label)


def split_title(title: str) -> tuple[str, str]:
    """`Status: active` as its label and its value, which is empty for most headings."""
    label, *inline = _INLINE.split(plain(title[:300]), maxsplit=1)
    return label.strip(), "".join(inline).strip()


def one_line(text: str) -> str:
    """With a semicolon where a list item began."""
    text = _BLANKS.sub(" ", text.replace("\n>", "\n"))
    joined = _CHILD.sub(lambda found: ": " if found[1] else "; ", text)
    return " ".join(joined.replace(".; ", ". ").split()).removeprefix("- ")
