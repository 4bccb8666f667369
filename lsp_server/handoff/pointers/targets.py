"""What a section points to, and the anchors by which a document can be pointed to."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import unquote

from lsp_server.core.memo import cached_on
from lsp_server.handoff.homes.names import plain_name
from lsp_server.language.lexicon import pattern
from lsp_server.markdown.document import Document
from lsp_server.markdown.inline import is_fence
from lsp_server.markdown.items import Item, Kind, SectionBody, cached_by_slices
from lsp_server.markdown.links import targets_in

LINES_REMEMBERED = 4096
"""A keystroke changes one line of its section. What was read from the others is kept, for this many."""

_MAY_POINT = re.compile(r"#|\.[mM][dD]")
_MAY_NAME_ANCHOR = re.compile("[={]")
_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]{0,20}:|[~$\\{<]|//|www\.")
_BARE_PATH = re.compile(
    r"(?<![\w/.~$@:\\*{}<>-])(?:[\w.-]{1,80}/){0,8}[\w.-]{1,80}\.md(?:#[\w-]+)?(?![A-Za-z0-9/*]|\.\w)"
)
_LINK = re.compile(r"\[[^\[\]]{0,300}\]\([^()]{0,500}\)")
_TEMPLATE = re.compile(r"[*<>{}$]|YYYY|XX|NN|\.\.\.|…")
_EXPLICIT_ANCHOR = re.compile(r"""<\w+[^<>]{0,200}?\s(?:id|name)\s*=\s*["']?([^"'\s<>]+)|\{:? ?#([\w-]+)""")
_NOT_SHOWN = re.compile(r"\]\([^()]*\)|<[^<>]*>")


class Pointer(NamedTuple):
    line: int
    written: str
    path: str
    """Empty for a place in the same file."""
    name: str
    """The file's name, as `plain_name` gives it."""
    anchor: str
    is_link: bool
    """Otherwise a path in a sentence that sends the reader there."""


@cached_by_slices
def pointers_in(body: SectionBody) -> tuple[Pointer, ...]:
    """The pointers to Markdown files and their headings, with lines counted from the section's heading."""
    lines = prose_lines(body, _MAY_POINT)
    return tuple(pointer._replace(line=number) for number, line in lines for pointer in _pointers_on(line))


def prose_lines(body: SectionBody, sign: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """The lines of a section that show this sign and are neither code nor comments. Most items show none."""
    if sign.search(body.title):
        yield 0, body.title
    items = (*body.items, *body.trivia)
    for item in compress(items, map(sign.search, map(attrgetter("text"), items))):
        if item.kind in (Kind.CODE, Kind.COMMENT):
            continue
        if item.first == item.last:
            yield item.first, item.text
        else:
            yield from (each for each in _unfenced(item) if sign.search(each[1]))


def has_anchor(document: Document, anchor: str) -> bool:
    """Lenient, since each renderer spells the anchor of a heading in its own way."""
    known = _loose_anchors(document)
    is_line = re.fullmatch(r"L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|top|", anchor)
    spellings = anchor, re.sub(r"^user-content-|[-_]\d{1,3}$", "", anchor)
    return bool(is_line) or any(_loose(spelling) in known for spelling in spellings)


@lru_cache(maxsize=LINES_REMEMBERED)
def _pointers_on(line: str) -> tuple[Pointer, ...]:
    found = [_pointer(target, is_link=True) for target in targets_in(line)]
    rest = _LINK.sub(" ", line)
    lower = rest.lower()
    is_cued = "→" in rest or pattern("pointing").search(lower)
    if is_cued and not pattern("absent").search(lower) and "]:" not in rest:
        found += [_pointer(path, is_link=False) for path in _BARE_PATH.findall(rest)]
    return tuple(filter(None, found))


def _pointer(written: str, is_link: bool) -> Pointer | None:
    path, _, anchor = unicodedata.normalize("NFC", unquote(written)).partition("#")
    path = path.partition("?")[0]
    if _URL.match(written) or _TEMPLATE.search(path) or "\0" in path or (path and path[-3:].lower() != ".md"):
        return None
    return Pointer(0, written, path, plain_name(path.rpartition("/")[2]), anchor, is_link)


def _unfenced(item: Item) -> Iterator[tuple[int, str]]:
    in_fence = False
    for number, line in enumerate(item.text.split("\n"), item.first):
        if is_fence(line):
            in_fence = not in_fence
        elif not in_fence:
            yield number, line


@cached_on
def _loose_anchors(document: Document) -> frozenset[str]:
    return frozenset().union(*(_anchors_in(section.body) for section in document.sections))


@cached_on
def _anchors_in(body: SectionBody) -> tuple[str, ...]:
    lines = (line for _, line in prose_lines(body, _MAY_NAME_ANCHOR))
    explicit = [named or braced for line in lines for named, braced in _EXPLICIT_ANCHOR.findall(line)]
    title = _NOT_SHOWN.sub("", body.title)
    return tuple(map(_loose, (title, title.lstrip("0123456789. "), *explicit)))


def _loose(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
