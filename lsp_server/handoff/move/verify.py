"""Stage 6, verify: compare each item with its copy, and refuse the move if it did not arrive intact."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.text import quoted, shortened
from lsp_server.handoff.move.comparison import loosely
from lsp_server.handoff.move.context.parents import without_notes
from lsp_server.handoff.move.extract.moved_item import MovedItem
from lsp_server.handoff.move.splice import DestinationEdit
from lsp_server.markdown.items import Kind
from lsp_server.markdown.links import targets_in, with_targets
from lsp_server.markdown.lists import content_of, marker_of
from lsp_server.markdown.references import rebased_definitions
from lsp_server.markdown.shapes import closer_of, shapes_of

_LABEL = re.compile(r"\[\^[^\[\]]*\]|(?<=\])\[[^\[\]]*\]")
_BRACKETS = re.compile(r"\[[^\[\]]*\](?:\[(?!\^)[^\[\]]*\])?")


class Rewrite(NamedTuple):
    kind: str
    """`link`, `label`, `heading level`, `list marker`, `closed`, `heading`, `note` or `already there`."""
    before: str
    after: str


def verify(
    source: File, edits: Mapping[Path, DestinationEdit], files: Mapping[Path, File]
) -> dict[MovedItem, list[Rewrite]]:
    """How each item differs from its copy in `files`. Refuses a difference that is no known rewrite."""
    return {
        moved: [
            *_rewrites_of(moved, files[path], span, was_there=moved in edit.already_there),
            *(Rewrite("link", *targets) for targets in rebased_definitions(source, moved.lines, path)),
        ]
        for path, edit in edits.items()
        for moved, span in edit.spans.items()
    }


def _rewrites_of(moved: MovedItem, result: File, span: tuple[int, int], was_there: bool) -> list[Rewrite]:
    lines, shape = result.lines[span[0] : span[1] + 1], shapes_of(result)[span[0]]
    is_item, is_still_item = moved.kind is Kind.LIST_ITEM, bool(shape and shape.kind is Kind.LIST_ITEM)
    rewrites = []
    if is_item and is_still_item:
        signs = marker_of(moved.lines[0]).sign, marker_of(lines[0]).sign
        rewrites += [Rewrite("list marker", *signs)] if signs[0] != signs[1] else []
    if closer := closer_of(moved.lines, moved.kind):
        rewrites.append(Rewrite("closed", "", closer[0]))
        lines = lines[: len(moved.lines)]
    below = result.lines[span[1] : span[1] + 2]
    if not was_there and len(without_notes(below)) < len(below):
        rewrites.append(Rewrite("note", "", below[1].strip()))
    before = content_of(without_notes(moved.lines), is_item)
    after = content_of(without_notes(lines), is_still_item)
    if before == after:
        return rewrites
    if moved.copy:
        return [Rewrite("already there", shortened(before, 200), shortened(after, 200))]
    bare_before, bare_after = _bare(before), _bare(after)
    if was_there and bare_before != bare_after:
        rewrites.append(Rewrite("already there", "", "spelt a little differently"))
        bare_before, bare_after = (loosely(each).replace(" ", "") for each in (bare_before, bare_after))
    if bare_before != bare_after:
        raise Refusal(
            f"{quoted(before, 60)} would not arrive intact in {result.path.name}. Nothing was changed."
        )
    return [*rewrites, *link_rewrites(before, after)]


def link_rewrites(before: str, after: str) -> Iterator[Rewrite]:
    for kind, find in (("link", targets_in), ("label", _BRACKETS.findall)):
        pairs = zip(find(before), find(after), strict=False)
        yield from (Rewrite(kind, old, new) for old, new in pairs if old != new)


def _bare(text: str) -> str:
    """The text without link targets and reference labels."""
    return _LABEL.sub("", with_targets(text, lambda _: "_"))
