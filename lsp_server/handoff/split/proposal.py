"""A file as a list of blocks, each with the home that a split would give it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.text import shortened
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.move.bookmark import version_of
from lsp_server.handoff.move.context.heading_path import path_to
from lsp_server.handoff.move.preconditions import homes_of, readable
from lsp_server.handoff.placement.blocks import proposed_blocks
from lsp_server.handoff.placement.classify import CONFIDENT, classify
from lsp_server.handoff.placement.owned_blocks import within_layout
from lsp_server.handoff.placement.runs import KEPT, Block
from lsp_server.language.dates import date_in
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.lists import content_of
from lsp_server.markdown.ranges import is_bare, items_touching, sections_touching, tags_opened_by

KEEP = "keep"
DISCARD = "discard"

# Up to this many items, each gets a line. A longer file lists its history and knowledge by section.
_MOST_LISTED_SINGLY = 100
_ALWAYS_SINGLY = (Role.BACKLOG, Role.RULES)
_READ_AS_A_WHOLE = (Role.RUNS, Role.INBOX)
_TEXT_WIDTH = 100


class ProposedBlock(NamedTuple):
    first: int
    last: int
    text: str
    """Its first line, shortened."""
    headings: tuple[str, ...]
    home: Role | None
    """None if it is unclassified."""
    choice: str
    """What a split does with it unless told otherwise: a role, or `keep`."""
    reason: str
    confidence: float
    """That `home` is right, from 0 to 1."""

    @property
    def id(self) -> str:
        """Its lines as a person counts them: `12` or `12-18`."""
        return lines_label(self.first, self.last)


class Proposal(NamedTuple):
    file: File
    role: Role
    sha256: str
    blocks: Sequence[ProposedBlock]

    @property
    def choices(self) -> dict[str, str]:
        return {block.id: block.choice for block in self.blocks}


def propose_split(workspace: Workspace, path: Path) -> Proposal:
    if workspace.disk.read(path) is None:
        raise Refusal(f"{workspace.name_of(path)} does not exist.")
    file, homes = readable(workspace, path), homes_of(workspace, path)
    role, document = homes.members[path], document_of(file)
    is_long = len(document.items) > _MOST_LISTED_SINGLY
    options = options_of(workspace, homes)
    blocks = []
    judged = zip(document.sections, classify(document, role, options), strict=True)
    verdicts = {
        item.first: each for section, own in judged for item, each in zip(section.items, own, strict=True)
    }
    runs = list(_with_their_sections(file, proposed_blocks(document, role, options), role))
    for run in within_layout(_with_lead_ins(file, runs, role), file, homes):
        stays = run.home in (None, role) or (run.home and homes.destinations[run.home].path == path)
        by_section = is_long and (stays or run.home not in _ALWAYS_SINGLY)
        for first, last in _sections(file, run) if by_section else _single_items(file, run):
            text, headings = label_of(file, first)
            choice = KEEP if stays else str(run.home)
            own = None if by_section or run.reason == KEPT.reason else verdicts.get(first)
            reason = own.reason if own and own.home is run.home else run.reason
            blocks.append(
                ProposedBlock(first, last, text, headings, run.home, choice, reason, run.confidence)
            )
    return Proposal(file, role, version_of(file), _with_folds_whole(file, blocks))


def lines_label(first: int, last: int) -> str:
    return str(first + 1) if first == last else f"{first + 1}-{last + 1}"


def label_of(file: File, line: int) -> tuple[str, tuple[str, ...]]:
    """The text at the start of a block, and the headings above it."""
    document = document_of(file)
    section = document.section_at(line)
    if not section:
        return "", ()
    headings = tuple(each.title for each in path_to(section, title_of(document)) if each.title)
    if line < section.first + section.body.heading_lines:
        return shortened(section.body.title[: 4 * _TEXT_WIDTH], _TEXT_WIDTH), headings[:-1]
    items = items_touching(section.items, line, line)
    kind = items[0].kind if items else None
    lines = file.lines[line : line + 2] if kind is Kind.CODE else [file.lines[line]]
    text = content_of([each[: 4 * _TEXT_WIDTH] for each in lines], kind is Kind.LIST_ITEM)
    return shortened(text, _TEXT_WIDTH), headings


def _with_their_sections(file: File, runs: Sequence[Block], role: Role) -> Iterator[Block]:
    """When most of a section is history, or knowledge, the odd line makes no sense apart from it."""
    document = document_of(file)
    for section, members in groupby(runs, key=lambda run: document.section_at(run.first)):
        own = list(members)
        sizes: Counter[Role | None] = Counter()
        for run in own:
            sizes[run.home] += run.last - run.first + 1
        home = max(_READ_AS_A_WHOLE, key=sizes.__getitem__)
        has_heading = section is not None and section.body.title and section is not title_of(document)
        holds_together = has_heading and not sizes[role] and 2 * sizes[home] >= sizes.total()
        for run in own:
            is_weak = run.home in (None, *_READ_AS_A_WHOLE) and run.confidence < CONFIDENT
            if holds_together and is_weak and run.home is not home:
                run = run._replace(home=home, reason="goes with the rest of its section")
            yield run


def _with_lead_ins(file: File, runs: Sequence[Block], role: Role) -> Iterator[Block]:
    """A lone `Still to do:` goes where its list begins to go, if none of the list stays."""
    document = document_of(file)
    for index, run in enumerate(runs):
        section = document.section_at(run.last)
        items = items_touching(section.items, run.first, section.end) if section else ()
        if run.home is None and len(items) > 1 and items[0][1:3] == run[:2] and items[0].introduces:
            end = max(item.last for item in items if item.group == items[1].group)
            stop = bisect_right(runs, end, key=lambda each: each.first)
            homes = [each.home for each in runs[index + 1 : stop]]
            if homes and None not in homes and role not in homes:
                run = run._replace(home=homes[0], reason="introduces what follows")
        yield run


def _with_folds_whole(file: File, blocks: Sequence[ProposedBlock]) -> list[ProposedBlock]:
    """A `<details>` that parted from its closing tag would fold away all the rest of a file."""
    document = document_of(file)
    whole: list[ProposedBlock] = []
    opened: list[ProposedBlock] = []
    depth = 0
    for block in blocks:
        sections = sections_touching(document, block.first, block.last)
        items = (item for each in sections for item in items_touching(each.items, block.first, block.last))
        depth = max(depth + sum(map(tags_opened_by, items)), 0)
        opened.append(block)
        if not depth:
            # The tags say nothing, so what lies between them decides.
            inner = [each for each in opened if each.home] or opened
            staying = (each for each in inner if each.choice == KEEP)
            decisive = next(staying, None) or max(inner, key=lambda each: each.last - each.first)
            first, _, text, headings, *_ = opened[0]
            whole.append(decisive._replace(first=first, last=block.last, text=text, headings=headings))
            opened = []
    return whole + opened


def _sections(file: File, run: Block) -> Iterator[tuple[int, int]]:
    """Each outermost section or log entry of the run, and the items that stand beside them."""
    document = document_of(file)
    done = run.first - 1
    for section in sections_touching(document, run.first, run.last):
        last = document.last_line(section)
        is_whole = section.body.heading_lines and done < section.first and last <= run.last
        if is_whole and not _holds_entries(document, section):
            yield section.first, last
            done = last
        elif items := items_touching(section.items, done + 1, run.last):
            yield items[0].first, items[-1].last
            done = items[-1].last


def _holds_entries(document: Document, section: Section) -> bool:
    dated = [bool(date_in(each.body.title)) for each in document.subtree(section)]
    return any(dated) and not dated[0]


def _single_items(file: File, run: Block) -> Iterator[tuple[int, int]]:
    document = document_of(file)
    for section in sections_touching(document, run.first, run.last):
        if is_bare(document, section) and run.first <= section.first:
            yield section.first, section.first + section.body.heading_lines - 1
        for unit in _units(items_touching(section.items, run.first, run.last)):
            yield unit[0].first, unit[-1].last


def _units(items: Sequence[Item]) -> list[list[Item]]:
    """Code stays with the text above it, and a lead-in with all that it introduces."""
    units: list[list[Item]] = []
    for _, members in groupby(items, key=lambda item: item.group):
        group = list(members)
        if units and (units[-1][-1].introduces or group[0].kind is Kind.CODE):
            units[-1] += group
        else:
            units += [[item] for item in group]
    return units
