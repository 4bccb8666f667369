"""Change part of a JSON text and leave the rest as it was typed."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import Any

from lsp_server.apc.json.tree import JsonTree, Node
from lsp_server.core.text import Edit, newline_of

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_INDENT = re.compile(r"[\r\n]([ \t]+)[^\s*]")  # the stars of a block comment are no indentation
_COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)


def removals(tree: JsonTree, container: Node, unwanted: Collection[Node]) -> list[Edit]:
    """Remove members or items, each with one comma."""
    children = container.children
    runs = groupby(range(len(children)), key=lambda index: children[index] in unwanted)
    indexes = (list(run) for is_unwanted, run in runs if is_unwanted)
    return [removal_of(tree, container, run[0], run[-1]) for run in indexes]


def removal_of(tree: JsonTree, container: Node, first: int, last: int) -> Edit:
    """Remove the children from index `first` to `last`, with their commas."""
    children = container.children
    if last + 1 < len(children):
        return Edit(tree.span(children[first].outer_start, children[last + 1].outer_start), "")
    return Edit(tree.span(children[first - 1].end if first else container.start + 1, children[last].end), "")


def replacement(tree: JsonTree, node: Node, value: Any) -> Edit:
    """Replace a value, in the file's own indentation and line endings."""
    return Edit(
        tree.span_of(node), _indented(tree, dumps(value, _indent_unit(tree)), _indent_at(tree, node.start))
    )


def addition(tree: JsonTree, container: Node, new: Sequence[Any] | Mapping[str, Any]) -> Edit:
    """Add items to the end of an array, or members to the end of an object, after any comments there."""
    last = container.children[-1] if container.children else None
    start = last.end if last else container.start + 1
    tail = "" if container.broken else tree.text[start : container.end - 1].rstrip()
    if not last and not tail:
        return replacement(tree, container, new)
    # A file that ends its lists with a comma keeps that habit.
    before, after = ("", ",") if "," in _COMMENT.sub("", tail) else ("," if last else "", "")
    step = _indent_unit(tree)
    is_inline = last and tree.position(last.outer_start).line == tree.position(container.start).line
    if is_inline and "//" not in tail:
        added = " " + dumps(new, None)[1:-1]
    else:
        indent = _indent_at(tree, last.outer_start) if last else _indent_at(tree, container.start) + step
        added = _indented(tree, dumps(new, step)[1:-2].replace("\n" + step, "\n"), indent)
    return Edit(tree.span(start, start + len(tail)), before + tail + added + after)


def dumps(value: Any, indent: str | None = "  ") -> str:
    """Serialise a value as `JSON.stringify` does."""
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    return _SURROGATE.sub(lambda half: f"\\u{ord(half.group()):04x}", text)


def _indented(tree: JsonTree, text: str, indent: str) -> str:
    return text.replace("\n", newline_of(tree.text) + indent)


def _indent_unit(tree: JsonTree) -> str:
    """Return the file's unit of indentation."""
    first = _INDENT.search(tree.text)
    return first[1] if first else "  "


def _indent_at(tree: JsonTree, offset: int) -> str:
    before = tree.text[offset - tree.position(offset).column : offset]
    return before[: len(before) - len(before.lstrip())]
