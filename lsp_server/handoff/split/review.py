"""A proposal as the user gets to see it: with what must stay kept, and the doubtful blocks first."""

import re
from collections.abc import Sequence

from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.brief.mission import mission_of
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.move.extract.moved_item import Choice
from lsp_server.handoff.move.known_copies import known_copies, without_items
from lsp_server.handoff.placement.choice import CONFIDENT
from lsp_server.handoff.split.proposal import KEEP, Proposal, ProposedBlock
from lsp_server.markdown.document import document_of
from lsp_server.markdown.ranges import items_within

_NUMBER = r"(\d{1,2}(?:\.\d{1,2})?)(?!\d)"
_SECTION_NUMBER = re.compile(rf"\W*{_NUMBER}[.)]?\s")
# After the name of another file, it is that file's section.
_CITATION = re.compile(
    rf"(?i)(?<!md )(?<!md` )(?:(?:§|\bsection|섹션) ?{_NUMBER}|(?<![\d.]){_NUMBER} ?(?:절|번 섹션))"
)


def with_what_must_stay(workspace: Workspace, homes: HomeSet, proposal: Proposal) -> Proposal:
    """Keep the mission that the brief gives, what the staying text cites, and what a move would repeat."""
    if all(block.choice == KEEP for block in proposal.blocks):
        return proposal
    file = proposal.file
    mission = _mission_line(workspace, homes, proposal)
    holders = (each for each in proposal.blocks if mission is not None and each.first <= mission <= each.last)
    with_mission = {(each.headings, each.reason) for each in holders}  # those that were judged as one with it
    copies = known_copies(workspace, file, leaving(proposal.blocks)).partial
    cited = _cited_lines(proposal)
    blocks = []
    for block in proposal.blocks:
        items = [item for _, item in items_within(file, block.first, block.last)] if copies else []
        copy = next((copies[item.first] for item in items if item.first in copies), None)
        if block.choice != KEEP and (block.headings, block.reason) in with_mission:
            block = block._replace(home=Role.SESSION, choice=KEEP, reason="it holds the mission")
        elif block.choice == Role.INBOX and not cited.isdisjoint(range(block.first, block.last + 1)):
            block = block._replace(choice=KEEP, reason="text that stays refers to it")
        elif copy and not without_items(file, leaving([block]), copies):
            place = f"{workspace.name_of(copy.file.path)}:{copy.block.first + 1}"
            block = block._replace(choice=KEEP, reason=f"{place} says much the same; merge the two")
        blocks.append(block)
    return proposal._replace(blocks=blocks)


def leaving(blocks: Sequence[ProposedBlock]) -> list[Choice]:
    """What an unedited split would move."""
    return [
        Choice(block.first, block.last, Role(block.choice), by_hand=False)
        for block in blocks
        if block.choice != KEEP
    ]


def doubtful_first(blocks: Sequence[ProposedBlock]) -> list[ProposedBlock]:
    """Doubtful moves, least sure first; then doubtful blocks that stay; then the rest in file order."""
    doubtful = sorted(filter(is_doubtful, blocks), key=lambda block: (block.choice == KEEP, block.confidence))
    return [*doubtful, *(block for block in blocks if not is_doubtful(block))]


def is_doubtful(block: ProposedBlock) -> bool:
    return block.confidence < CONFIDENT


def _cited_lines(proposal: Proposal) -> set[int]:
    """The lines of the numbered sections that the staying text names, as in "see §3"."""
    lines, document = proposal.file.lines, document_of(proposal.file)
    staying = (block for block in proposal.blocks if block.choice == KEEP)
    text = "\n".join(line for block in staying for line in lines[block.first : block.last + 1])
    numbers = {"".join(found) for found in _CITATION.findall(text)}
    return {
        line
        for section in document.sections
        if (number := _SECTION_NUMBER.match(section.body.title)) and number[1] in numbers
        for line in range(section.first, document.last_line(section) + 1)
    }


def _mission_line(workspace: Workspace, homes: HomeSet, proposal: Proposal) -> int | None:
    """The line of the mission's words, which for a heading are those of the first item below it."""
    if proposal.role is not Role.SESSION:
        return None
    document = document_of(proposal.file)
    mission = mission_of(document, options_of(workspace, homes))
    return mission and next(
        (item.first for item in document.items if item.last >= mission.line), mission.line
    )
