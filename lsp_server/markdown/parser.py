"""Turn a chunk of Markdown into bodies and items, on top of markdown-it's block parser."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, lheading
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from lsp_server.markdown.items import PREAMBLE, PSEUDO, TRIVIA, Directive, Item, Kind, SectionBody
from lsp_server.markdown.skimming import Stretch, line_items, list_items_of, stretches_in, without_prose

MOST_NESTING = 40
"""Lists within lists. markdown-it counts two levels for each, and drops in silence what lies deeper."""

_PARSER = (
    MarkdownIt("commonmark", {"maxNesting": 2 * MOST_NESTING + 2, "inline_definitions": True})
    .enable("table")
    .use(footnote_plugin, inline=False, move_to_end=False)
    .disable(["inline", "text_join"])
)
_UNDERLINE = re.compile(r"\n(?<!\n\n)[ \t>]*+(?:-++|=++)[ \t]*+(?![^\n])")
_KINDS = {
    "fence": Kind.CODE,
    "code_block": Kind.CODE,
    "blockquote_open": Kind.QUOTE,
    "html_block": Kind.HTML,
    "hr": Kind.RULE,
    "definition": Kind.DEFINITION,
    "footnote_reference_open": Kind.DEFINITION,
}
_LISTS = ("bullet_list_open", "ordered_list_open")
_INTRODUCED = (*_LISTS, "table_open", "fence", "code_block")

_TYPED_BULLET = re.compile(r"^([ \t]*)[•◦▪▫‣∙·●○■□ㆍ・](?=[ \t])", re.MULTILINE)
# Within a line only: alone on one, a no-break space is text, and at its start it is no indentation.
_PASTED_SPACE = re.compile(r"(?<=\S)[\xa0\u202f]")
_BOLD_LINE = re.compile(
    r"\s*[^\w\s*_`\[(]{0,4}\s?(\*\*|__)(?P<title>(?:(?!\1).){1,100})\1\s*(?:\([^()]*\))?[:：]?\s*$"
)
_FIELD = re.compile(
    r"\s*(?:[^\w\s*]{1,3} ?)?(\*\*|__)[^*_\n][^*\n]{0,60}?(?:[:：]\1|\1 ?[:：])|\s*[✅❌⬜☐☑✔⏳🔄🚧]"
)
_PLAIN_FIELD = re.compile(r"\s*[^\W\d][\w /-]{0,30}[:：](?: |$)")
_COMMENTS = re.compile(r"(?:\s*<!--(?:(?!-->).)*+-->)+\s*", re.DOTALL)
_DIRECTIVE = re.compile(
    r"(?<!`)<!--\s*onehome\s*:\s*ignore(-file)?\s*(?:\[([^\]]*)\])?(?!-?\w)[^>]{0,200}-->"
)


@dataclass(frozen=True, eq=False)
class ParsedChunk:
    bodies: tuple[SectionBody, ...]
    open_ended: bool
    """It ends inside a fence or an HTML block, which would swallow a heading that came next."""
    too_deep: bool


class _Node(NamedTuple):
    token: Token
    lines: tuple[int, int]
    children: list["_Node"]


@dataclass
class _Draft:
    first: int
    level: int = PREAMBLE
    title: str = ""
    heading_lines: int = 0
    parts: list[Item] = field(default_factory=list)


def parse_chunk(text: str, *, skim: bool = True) -> ParsedChunk:
    """Parse text with LF line endings that begins at the top level of a file. `skim` only saves time."""
    if not text.isascii():
        text = _TYPED_BULLET.sub(r"\1-", unicodedata.normalize("NFC", _PASTED_SPACE.sub(" ", text)))
    lines = text.removesuffix("\n").split("\n")
    stretches = list(stretches_in(text)) if skim else []
    while True:
        # Whether an added heading comes out as one tells if the chunk is closed.
        tokens, numbers = _tokens([*lines, "#"], stretches, skim)
        nodes = _tree(tokens, numbers)
        if _are_as_they_look(stretches, nodes):
            break
        stretches = []
    closed = bool(nodes) and nodes[-1].token.type == "heading_open" and nodes[-1].lines[0] == len(lines)
    drafts = _drafts(nodes[:-1] if closed else nodes, lines, {each.first: each for each in stretches})
    directives = list(_directives(tokens, numbers, lines)) if "onehome" in text else []
    ends = [draft.first for draft in drafts[1:]] + [len(lines)]
    return ParsedChunk(
        bodies=tuple(_body(draft, end, directives) for draft, end in zip(drafts, ends, strict=True) if end),
        open_ended=not closed,
        too_deep=any(token.level > 2 * MOST_NESTING for token in tokens if token.nesting == 1),
    )


def _tokens(lines: list[str], stretches: Sequence[Stretch], skim: bool) -> tuple[Sequence[Token], list[int]]:
    """Parse without the hidden lines. Also returns the true number of each line that the tokens count."""
    ends = [0, *(end for each in stretches for end in (each.hidden.start, each.hidden.stop)), len(lines)]
    shown = [number for gap in map(range, ends[::2], ends[1::2]) for number in gap]
    text = "\n".join([lines[number] for number in shown])
    has_underline = bool(_UNDERLINE.search(text))
    text = without_prose(text) if skim and not has_underline else text
    return _parse(text, has_underline), [*shown, len(lines)]


@lru_cache(maxsize=4)
def _parse(text: str, has_underline: bool) -> Sequence[Token]:
    """Without its prose, a section is mostly the same from one keystroke to the next."""
    return _PARSER.parse(text, {"has_underline": has_underline})


def _underlined_heading(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """markdown-it's own rule reads each paragraph to its end in search of an underline."""
    return bool(state.env["has_underline"]) and lheading(state, first, end, silent)


_PARSER.block.ruler.at("lheading", _underlined_heading)


def _are_as_they_look(stretches: Sequence[Stretch], nodes: Sequence[_Node]) -> bool:
    """Whether each stretch is part of an outermost list or table, and not of a code block, say."""
    starts = {(Kind.ROW, node.lines[0]) for node in nodes if node.token.type == "table_open"} | {
        (Kind.LIST_ITEM, entry.lines[0])
        for node in nodes
        if node.token.type in _LISTS
        for entry in node.children
    }
    return all((each.kind, each.first) in starts for each in stretches)


def _tree(tokens: Sequence[Token], numbers: Sequence[int]) -> list[_Node]:
    top: list[_Node] = []
    stack = [top]
    for token in tokens:
        if token.nesting == -1:
            stack.pop()
            continue
        first, end = token.map or (0, 0)
        node = _Node(token, (numbers[first], numbers[end]), [])
        stack[-1].append(node)
        if token.nesting == 1:
            stack.append(node.children)
    return top


def _body(draft: _Draft, end: int, directives: Sequence[Directive]) -> SectionBody:
    parts = [part.shifted(-draft.first) for part in draft.parts] if draft.first else draft.parts
    trivia = tuple([part for part in parts if part.kind in TRIVIA])
    return SectionBody(
        draft.level,
        draft.title,
        draft.heading_lines,
        length=end - draft.first,
        items=tuple([part for part in parts if part.kind not in TRIVIA] if trivia else parts),
        trivia=trivia,
        # A comment above the next heading points just past this body's end.
        directives=tuple(
            directive._replace(line=directive.line - draft.first)
            for directive in directives
            if draft.first <= directive.line <= end
        ),
    )


def _drafts(nodes: Sequence[_Node], lines: Sequence[str], stretches: Mapping[int, Stretch]) -> list[_Draft]:
    drafts = [_Draft(0)]
    for index, node in enumerate(nodes):
        first, end = node.lines
        following = nodes[index + 1].token.type if index + 1 < len(nodes) else "heading_open"
        if node.token.type == "heading_open":
            title = " ".join(node.children[0].token.content.split())
            drafts.append(_Draft(first, int(node.token.tag[1]), title, end - first))
        elif node.token.type == "paragraph_open":
            if title := _pseudo_title(lines[first:end], following):
                drafts.append(_Draft(first, PSEUDO, title, 1))
                first += 1
            drafts[-1].parts += _paragraph(lines, first, end, following)
        else:
            if node.token.type == "hr" and drafts[-1].level == PSEUDO:
                drafts.append(_Draft(first, PSEUDO))
            drafts[-1].parts += _parts(node, lines, stretches)
    return drafts


def _pseudo_title(paragraph: Sequence[str], following: str) -> str:
    bold = _BOLD_LINE.match(paragraph[0].strip()[:200])
    if not bold or len(paragraph[0]) > 200:
        return ""
    title = " ".join(re.sub(r"\*\*|__", "", paragraph[0]).split()).rstrip(":： ")
    if len(paragraph) > 1:
        # Without a colon, a bold first line is as likely the start of a wrapped sentence.
        owns_text = paragraph[0].rstrip("*_ \t").endswith((":", "：")) and not _FIELD.match(paragraph[1])
        # `4. …` cannot interrupt a paragraph, and would turn into a list if it parted from this line.
        owns_text = owns_text and not re.match(r" *\d+[.)] ", paragraph[1])
    elif re.search(r"[:：] \S", title):
        owns_text = following in _INTRODUCED  # `**Status: green**` alone is a field
    else:
        owns_text = following not in ("heading_open", "hr")
    return title if owns_text and not title.endswith((".", "!", "。")) else ""


def _paragraph(lines: Sequence[str], first: int, end: int, following: str) -> list[Item]:
    if first == end:
        return []
    starts = [first]
    if end - first > 1:
        rest = range(first + 1, end)
        if _FIELD.match(lines[first]):
            starts += [line for line in rest if _FIELD.match(lines[line])]
        elif all(_PLAIN_FIELD.match(line) for line in lines[first:end]):
            starts += rest
    items = [_item(Kind.PARAGRAPH, lines, start, stop, first) for start, stop in pairwise([*starts, end])]
    if following in _INTRODUCED and items[-1].text.rstrip("*_ \t").endswith((":", "：")):
        items[-1] = items[-1]._replace(introduces=True)
    return items


def _parts(node: _Node, lines: Sequence[str], stretches: Mapping[int, Stretch]) -> list[Item]:
    first, end = node.lines
    if node.token.type in _LISTS:
        return _list_items(node, lines, stretches)
    if node.token.type == "table_open":
        rows = line_items(Kind.ROW, lines, range(first + 2, end), first, header=lines[first])
        return [_item(Kind.TABLE_HEAD, lines, first, first + 2, first), *rows]
    is_comment = node.token.type == "html_block" and _COMMENTS.fullmatch(node.token.content)
    return [_item(Kind.COMMENT if is_comment else _KINDS[node.token.type], lines, first, end, first)]


def _list_items(node: _Node, lines: Sequence[str], stretches: Mapping[int, Stretch]) -> list[Item]:
    items = []
    for entry in node.children:
        first, end = entry.lines
        if first in stretches:
            items += list_items_of(stretches[first], lines, node.lines[0])
            continue
        nested = [
            child
            for inner in entry.children
            # In `- - a` the inner item has no line of its own to take along.
            if inner.token.type in _LISTS and inner.lines[0] > first
            for child in _list_items(inner, lines, {})
        ]
        items.append(_item(Kind.LIST_ITEM, lines, first, end, node.lines[0], tuple(nested)))
    return items


def _item(
    kind: Kind, lines: Sequence[str], first: int, end: int, group: int, children: tuple[Item, ...] = ()
) -> Item:
    last = min(end, len(lines)) - 1
    while last > first and not lines[last].strip(" \t"):
        last -= 1
    return Item(kind, first, last, "\n".join(lines[first : last + 1]), group, children)


def _directives(tokens: Sequence[Token], numbers: Sequence[int], lines: Sequence[str]) -> Iterator[Directive]:
    for token in tokens:
        if token.type not in ("html_block", "inline") or not token.map:
            continue
        for comment in _DIRECTIVE.finditer(token.content):
            line = numbers[token.map[0]] + token.content.count("\n", 0, comment.start())
            while line < len(lines) and (not lines[line].strip() or _COMMENTS.fullmatch(lines[line])):
                line += 1
            codes = frozenset((comment[2] or "").replace(",", " ").split())
            yield Directive(line, whole_file=bool(comment[1]), codes=codes)
