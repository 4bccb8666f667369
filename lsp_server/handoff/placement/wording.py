"""An item's text without its Markdown: its checkbox, its label and what it says."""

import re
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.handoff.placement.lexicon import fold, words
from lsp_server.markdown.items import InternedItem, Item, Kind, SectionBody, interned_items

# The start of an item says what kind it is, and a bound keeps one huge line from costing more.
_MOST_READ = 1200

_BULLET = re.compile(r"[\s>]*(?:(?:[-*+]|\d{1,9}[.)])(?:\s+|$))?(?:\[([ xX✓✔~/>-])\](?!\())?\s*")
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\n]*\)")
_COMMENT = re.compile(r"<!--.*?(?:-->|$)", re.DOTALL)
_CODE_SPAN = re.compile(r"`[^`]*`|https?://\S+")
_LABEL = re.compile(
    r"[^\w\[`\"“(]{0,8}(?:\[(?P<tag>[^\[\]\n]{1,24})\]:?"
    r"|(?P<name>[^\W_][^:：\n`]{0,48}?) ?(?::(?=\s|$|[^\x00-\x7f])|：))\s*"
)
_BOLD_LABEL = re.compile(r"[^\w*]{0,4}\*\*(?P<name>[^*\n]{1,40})\*\* ?(?:[—–-] |\n|$)\s*")
_ASIDE = re.compile(r"\([^()]*\)")
_REMARK = re.compile(r"[.—–]| [-(]")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class Wording(NamedTuple):
    box: str
    """What stands in its checkbox; empty if it has none."""
    label: str
    """Of `**Label:** value`, `Label: value` or `[label] value`."""
    value: str
    """What follows the label, children included."""
    text: str
    """Label and value together."""
    cells: tuple[str, ...] = ()


@cached_on
def wordings_of(body: SectionBody) -> tuple[Wording, ...]:
    return tuple(map(wording_in, interned_items(body)))


@cached_on
def wording_in(passage: InternedItem) -> Wording:
    return wording_of(passage.item)


def wording_of(item: Item) -> Wording:
    source = item.text[:_MOST_READ]
    if item.kind is Kind.CODE:
        return Wording("", "", "", "")
    if item.kind is Kind.ROW:
        cells = cells_of(source)
        text = " | ".join(cells)
        return Wording("", "", text, text, cells)
    return line_wording(source)


def line_wording(source: str) -> Wording:
    bullet = _BULLET.match(source)
    assert bullet, "every part of the pattern is optional"
    box, source = bullet[1] or "", source[bullet.end() :]
    text = plain(source)
    if label := _LABEL.match(text):
        return Wording(box, label["tag"] or label["name"], text[label.end() :], text)
    if "**" in source and (label := _BOLD_LABEL.match(source)):
        return Wording(box, label["name"], plain(source[label.end() :]), text)
    return Wording(box, "", text, text)


def cells_of(row: str) -> tuple[str, ...]:
    return tuple(plain(cell) for cell in _CELL_BORDER.split(row.strip().removeprefix("|").removesuffix("|")))


def plain(source: str) -> str:
    """Without emphasis, comments and the targets of links. Code spans keep their backticks."""
    if "](" in source:
        source = _LINK.sub(r"\1", source)
    if "<!--" in source:
        source = _COMMENT.sub("", source)
    return source.replace("**", "").strip()


def prose(text: str) -> str:
    """With a blank for each code span and URL, whose words are not the author's."""
    return _CODE_SPAN.sub("0", text) if "`" in text or "://" in text else text


def is_placeholder(text: str) -> bool:
    """`None.`, `없음`, `None - milestone complete`, or no word at all."""
    opening = fold(_REMARK.split(text[:80], maxsplit=1)[0])
    return bool(words("placeholder").key_of(opening)) or not any(map(str.isalnum, text[:80]))


def without_asides(text: str) -> str:
    return _ASIDE.sub(" ", text) if "(" in text else text
