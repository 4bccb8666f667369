"""A proposal with the homes that a reader has chosen, for whole blocks or for parts of them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.split.planner import known_choice, parse_lines
from lsp_server.handoff.split.proposal import DISCARD, KEEP, Proposal, ProposedBlock, label_of, lines_label
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.items import Item
from lsp_server.markdown.ranges import (
    folds_in,
    is_bare,
    is_blank,
    items_touching,
    lines_of,
    sections_touching,
)

_MOST_NAMED = 12


class _Part(NamedTuple):
    first: int
    last: int
    choice: str | None
    """None if its lines were given different homes, and cannot part."""
    section: Section | None
    """None for a nested item, which is always a block of its own."""


def judged(proposal: Proposal, homes: Mapping[str, str]) -> Proposal:
    """`homes` has choices for lines such as `12-18`. A range overrides a longer one, and the rest stays.

    Where the reader and the proposal disagree, a block counts as doubtful.
    """
    file = proposal.file
    chosen = _choice_of_each_line(proposal, homes)
    parts = [list(_parts(file, block, chosen)) for block in proposal.blocks]
    torn = [part[:2] for own in parts for part in own if part.choice is None]
    for section in document_of(file).sections:
        torn += [(first, last) for first, last in folds_in(section) if chosen[first] != chosen[last]]
    if torn:
        named = ", ".join(lines_label(*lines) for lines in torn[:_MOST_NAMED])
        raise Refusal(
            f"These lines cannot be parted, so give each range one home: {named}. "
            "A nested list item can leave by itself only if its parent stays. Nothing was changed."
        )
    blocks = (
        each
        for block, own in zip(proposal.blocks, parts, strict=True)
        for each in _blocks(proposal, block, own)
    )
    return proposal._replace(blocks=list(blocks))


def _choice_of_each_line(proposal: Proposal, homes: Mapping[str, str]) -> list[str]:
    ranges = [
        (*parse_lines(proposal.file, lines.strip()), known_choice(word)) for lines, word in homes.items()
    ]
    chosen = [KEEP] * len(proposal.file.lines)
    for first, last, choice in sorted(ranges, key=lambda each: each[0] - each[1]):
        chosen[first : last + 1] = [KEEP if choice == proposal.role else choice] * (last - first + 1)
    return chosen


def _parts(file: File, block: ProposedBlock, chosen: Sequence[str]) -> Iterator[_Part]:
    document = document_of(file)
    for section in sections_touching(document, block.first, block.last):
        if is_bare(document, section) and block.first <= section.first:
            yield _Part(
                section.first, section.first + section.body.heading_lines - 1, chosen[section.first], section
            )
        yield from _items(file, items_touching(section.items, block.first, block.last), chosen, section)


def _items(
    file: File, items: Sequence[Item], chosen: Sequence[str], section: Section | None
) -> Iterator[_Part]:
    for item in items:
        lines = [line for line in lines_of(item) if not is_blank(file.lines[line])]
        nested = {line for child in item.children for line in lines_of(child)}
        if len({chosen[line] for line in lines}) == 1:
            yield _Part(item.first, item.last, chosen[item.first], section)
        elif all(chosen[line] == KEEP for line in lines if line not in nested):
            yield from _items(file, item.children, chosen, None)
        else:
            yield _Part(item.first, item.last, None, section)


def _blocks(proposal: Proposal, block: ProposedBlock, parts: Sequence[_Part]) -> Iterator[ProposedBlock]:
    choices = {part.choice for part in parts}
    if len(choices) == 1 and all(part.section for part in parts):
        yield _with_choice(proposal, block, str(choices.pop()))
        return
    for (choice, _), run in groupby(parts, lambda part: (part.choice, part.section or part.first)):
        first, *others = run
        text, headings = label_of(proposal.file, first.first)
        own = block._replace(first=first.first, last=[first, *others][-1].last, text=text, headings=headings)
        yield _with_choice(proposal, own, str(choice))


def _with_choice(proposal: Proposal, block: ProposedBlock, choice: str) -> ProposedBlock:
    if choice == block.choice:
        return block._replace(confidence=1)
    home = proposal.role if choice in (KEEP, DISCARD) else Role(choice)
    reason = f"the plan's choice; onehome proposed `{block.choice}`"
    return block._replace(home=home, choice=choice, reason=reason, confidence=0)
