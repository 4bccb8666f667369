"""Locate the items for one destination: first under which headings, then at which lines."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from lsp_server.core.file import File
from lsp_server.core.text import newline_of
from lsp_server.handoff.move.comparison import TextBlock
from lsp_server.handoff.move.context.heading_meaning import HeadingMeanings
from lsp_server.handoff.move.context.language import writes_for
from lsp_server.handoff.move.extract.moved_item import MovedItem
from lsp_server.handoff.move.locate.heading_tree import HeadingTree
from lsp_server.handoff.move.locate.line import Insertion, insertions_for
from lsp_server.handoff.move.locate.section import DestinationOutline
from lsp_server.handoff.move.route import Route
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.references import LinkRewriter


class Location(NamedTuple):
    file: File
    """The destination, with a title if it is new. Lines are counted in this."""
    links: LinkRewriter
    insertions: Sequence[Insertion]
    copies: Mapping[MovedItem, TextBlock]
    """The items that the destination has already."""
    matched: Mapping[Section, Section]
    """From headings of the source to the same ones in the destination."""


def locate(
    source: File,
    destination: File,
    routed: Sequence[tuple[MovedItem, Route]],
    meanings: HeadingMeanings,
    unrecorded: Collection[Section],
    writes: Mapping[str, Any] | None = None,
) -> Location:
    """The words of the `unrecorded` headings are kept in a note where the headings themselves do not fit.

    A heading that has to be made is in the language of `writes`, by default that of the source.
    """
    links = LinkRewriter(source, destination)
    file = with_title(destination, links.rewritten(routed[0][1].title), newline_of(source.text))
    tree = HeadingTree(
        DestinationOutline(file, meanings, writes or writes_for(source)), links, set(unrecorded)
    )
    tree.add(routed)
    return Location(file, links, insertions_for(tree), tree.copies, tree.matched)


def with_title(destination: File, title: str, newline: str) -> File:
    """The file, with this title if it is new or empty."""
    if any(
        section.body.heading_lines or section.items or section.trivia
        for section in document_of(destination).sections
    ):
        return destination
    ending = newline_of(destination.text + " " + newline)
    start = destination.text + ending * (destination.text[-1:] not in ("", "\n", "\r"))
    return File(destination.path, f"{start}# {title}{ending}")
