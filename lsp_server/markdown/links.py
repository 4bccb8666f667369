"""Find and rewrite the targets of links and images, leaving code alone."""

import posixpath
import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

_INLINE = re.compile(
    r"(?<!\\)\]\(\s*+(?:<(?P<bracketed>[^<>\n]*)>|(?P<bare>(?:[^\s()\\]|\\.|\([^\s()]*+\))++))"
    r"(?=\s*+(?:\"[^\"]{0,999}\"|'[^']{0,999}'|\([^()]{0,999}\))?\s*+\))"
)
_DEFINITION = re.compile(
    r"^[ \t>]*+\[(?!\^)[^\[\]\n]++\]:\s*+(?:<(?P<bracketed>[^<>\n]*)>|(?P<bare>\S++))"
    r"(?=[ \t]*+(?:[\"'(].*[\"')][ \t]*)?$)",
    re.MULTILINE,
)
_TAG = re.compile(r"<[a-zA-Z][^<>]*+>")
_ATTRIBUTE = re.compile(r"\s(?:href|src|srcset|poster)\s*=\s*(?:\"([^\"]*)\"|'([^']*)'|([^\s\"'>]+))", re.I)
_MAY_LINK = re.compile(r"\][(:]|(?:href|src|srcset|poster)\s*=", re.I)
_TICKS = re.compile(r"`+")
# A scheme, a root, a home folder or a template's variable.
_NOT_RELATIVE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|[/\\~${]|www\.")
_ESCAPED = str.maketrans({" ": "%20", "(": "%28", ")": "%29", "#": "%23", "?": "%3F", "%": "%25"})


def with_targets(text: str, change: Callable[[str], str]) -> str:
    """The text, with LF endings, after `change` has seen each link's target."""
    pieces, done = [], 0
    for start, end in _target_spans(text):
        pieces += [text[done:start], change(text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


def targets_in(text: str) -> list[str]:
    return [text[start:end] for start, end in _target_spans(text)]


def rebased(target: str, source: Path, destination: Path) -> str:
    """The target as another file must spell it."""
    path, rest = _parted(target)
    if not target or target == "#" or _NOT_RELATIVE.match(target):
        return target
    if not path:
        return target if source == destination else link_to(source, destination) + rest
    if source.parent == destination.parent:
        return target
    absolute = posixpath.join(_as_link(source.parent), path)
    slash = "/" if path.endswith("/") else ""
    return posixpath.relpath(absolute, _as_link(destination.parent)) + slash + rest


def link_to(path: Path, holder: Path) -> str:
    return posixpath.relpath(_as_link(path), _as_link(holder.parent))


def resolved(target: str, holder: Path) -> tuple[str, str]:
    """The file, as `comparable` gives it, and the anchor that a target in `holder` leads to."""
    path, rest = _parted(target)
    file = (
        Path(posixpath.normpath(posixpath.join(holder.parent.as_posix(), unquote(path)))) if path else holder
    )
    return comparable(file), unicodedata.normalize("NFC", unquote(rest.partition("#")[2])).lower()


def comparable(path: Path) -> str:
    return unicodedata.normalize("NFC", path.as_posix())


def without_code(text: str) -> str:
    """The text with each character of its code, fenced, indented or inline, turned into a NUL."""
    lines = text.split("\n")
    if "`" not in text and "~~~" not in text and "    " not in text and "\t" not in text:
        return text
    if len(lines) == 1 and not text.lstrip("-*+ ").startswith(("```", "~~~")):
        return _without_spans(text)
    for token in _parser().parse(text):
        first, end = token.map or (0, 0)
        if token.type in ("fence", "code_block"):
            lines[first:end] = ["\0" * len(line) for line in lines[first:end]]
        elif token.type == "inline" and first < end:
            lines[first:end] = _without_spans("\n".join(lines[first:end])).split("\n")
    return "\n".join(lines)


def code_spans(text: str) -> Iterator[tuple[int, int]]:
    runs = [found.span() for found in _TICKS.finditer(text)]
    by_length = defaultdict(list)
    for start, end in runs:
        by_length[end - start].append(start)
    done = 0
    for start, end in runs:
        start += text[start - 1 : start] == "\\"
        closers = by_length[end - start]
        if start >= done and (index := bisect_right(closers, start)) < len(closers):
            done = closers[index] + end - start
            yield start, done


def ticks_around(text: str, least: int) -> str:
    """The backticks for a code span or a fence that the text cannot close."""
    return "`" * max([least, *(len(run) + 1 for run in _TICKS.findall(text))])


def _without_spans(text: str) -> str:
    pieces, done = [], 0
    for start, end in code_spans(text):
        pieces += [text[done:start], re.sub(r"[^\n]", "\0", text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


def _target_spans(text: str) -> list[tuple[int, int]]:
    if not _MAY_LINK.search(text):
        return []
    prose = without_code(text)
    found = [*_INLINE.finditer(prose), *_DEFINITION.finditer(prose)]
    found += [each for tag in _TAG.finditer(prose) for each in _ATTRIBUTE.finditer(prose, *tag.span())]
    spans: list[tuple[int, int]] = []
    for start, end in sorted(each.span(each.lastindex or 0) for each in found):
        if not spans or spans[-1][1] <= start:
            spans.append((start, end))
    return spans


def _parted(target: str) -> tuple[str, str]:
    """The path, and the query and anchor after it."""
    path = re.split(r"[#?]", target, maxsplit=1)[0]
    return path, target[len(path) :]


def _as_link(path: Path) -> str:
    return "/" + path.as_posix().lstrip("/").translate(_ESCAPED)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    return parser.use(footnote_plugin, inline=False, move_to_end=False).disable(["inline", "text_join"])
