"""For a file that is over its budget: which sections use it, and which could go next."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet
from lsp_server.handoff.homes.owned import owned_in
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.move.context.heading_meaning import HeadingMeanings
from lsp_server.handoff.placement.budget import Use, size_of
from lsp_server.handoff.placement.categories import HOME_OF
from lsp_server.handoff.placement.choice import MOST_CURRENT, Verdicts, likeliest, pooled
from lsp_server.handoff.placement.classify import classify
from lsp_server.markdown.document import Document, Section, document_of

# A section with more of the file than this says little, so its subsections are listed instead.
_MOST_OF_THE_FILE = 0.6


class SectionUse(NamedTuple):
    title: str
    first: int
    last: int
    size: int
    """In the budget's unit."""
    next_home: Role | None
    """Set if it is among those that could go to bring the file within its budget."""


def section_uses(file: File, homes: HomeSet, use: Use, options: Options) -> list[SectionUse]:
    """The outermost sections, largest first. None could go that holds current state, or that a tool owns."""
    role, ownership = homes.members[file.path], owned_in(file, homes)
    owned = ownership.lines | ownership.frame
    document, meanings = document_of(file), HeadingMeanings(options)
    verdicts = classify(document, role, options) if role is Role.SESSION else ()
    sized = [
        (size_of(file.lines[each.first : document.subtree(each)[-1].end], use.unit), each)
        for each in _outermost(document, title_of(document), len(file.lines))
    ]
    uses, excess = [], use.used - use.limit
    for size, section in sorted(sized, key=lambda pair: -pair[0]):
        first, last = section.first, document.last_line(section)
        guess = _guess([verdicts[part.index] for part in document.subtree(section) if verdicts])
        named = next(filter(None, map(meanings.home, reversed(section.titles[-2:]))), None)
        home = Role.SESSION if Role.SESSION in (guess, named) else guess or named or Role.INBOX
        home = Role.INBOX if home is Role.RULES else home  # every run loads the rules too
        stays = excess <= 0 or home in (role, Role.SESSION)
        stays = stays or first in owned or homes.destinations[home].path == file.path
        uses.append(SectionUse(section.body.title, first, last, size, None if stays else home))
        excess -= 0 if stays else size
    return uses


def _guess(sections: Sequence[Verdicts]) -> Role | None:
    """The likeliest home of these items together, or the session file if any may belong there."""
    chances = pooled(sections)
    if not any(chances):
        return None
    is_current = any(each.home is Role.SESSION for own in sections for each in own.distinct)
    return Role.SESSION if is_current or chances[0] > MOST_CURRENT else HOME_OF[likeliest(chances)[0]]


def _outermost(document: Document, parent: Section | None, length: int) -> Iterator[Section]:
    for section in _children(document, parent):
        is_most = document.last_line(section) - section.first > _MOST_OF_THE_FILE * length
        if is_most and len(_children(document, section)) > 1:
            yield from _outermost(document, section, length)
        else:
            yield section


def _children(document: Document, parent: Section | None) -> Sequence[Section]:
    """Under the file's title also those that stand beside it."""
    parents = (parent, None) if parent is title_of(document) else (parent,)
    return [
        each
        for each in document.sections
        if each.parent in parents and each.body.title and each is not parent
    ]
