"""A file as a list of blocks, each with the home that a split would give it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.digests import version_of
from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.text import shortened
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.move.context.heading_path import path_to
from lsp_server.handoff.move.preconditions import homes_of, readable
from lsp_server.handoff.placement.blocks import proposed_blocks
from lsp_server.handoff.placement.owned_blocks import within_layout
from lsp_server.handoff.placement.runs import KEPT, Block
from lsp_server.handoff.placement.split_verdicts import split_verdicts
from lsp_server.handoff.placement.wholes import wholes_of
from lsp_server.language.dates import date_in
from lsp_server.language.lexicon import phrases, words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.items import Kind
from lsp_server.markdown.lists import content_of
from lsp_server.markdown.ranges import is_bare, items_touching, sections_touching, tags_opened_by

KEEP = "keep"
DISCARD = "discard"

# Up to this many items, each gets a line. A longer file lists its history and knowledge by section.
_MOST_LISTED_SINGLY = 100
_ALWAYS_SINGLY = (Role.BACKLOG, Role.RULES)
_TEXT_WIDTH = 100
_MOST_RULE_LINES = 15
_TOO_MANY_RULES = "standing rules, but too many to add unasked to a file that every run loads"
_PASSING_RULES = "rules, but perhaps only for one task"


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
    judged = zip(document.sections, split_verdicts(document, role, options), strict=True)
    verdicts = {
        item.first: each for section, own in judged for item, each in zip(section.items, own, strict=True)
    }
    for run in within_layout(proposed_blocks(document, role, options), file, homes):
        stays = run.home in (None, role) or (run.home and homes.destinations[run.home].path == path)
        by_section = is_long and (stays or run.home not in _ALWAYS_SINGLY)
        for first, last in _sections(file, run) if by_section else _wholes(file, run):
            text, headings = label_of(file, first)
            choice = KEEP if stays else str(run.home)
            own = None if by_section or run.reason == KEPT.reason else verdicts.get(first)
            reason, confidence = (
                (own.reason, own.confidence) if own and own.home is run.home else (run.reason, run.confidence)
            )
            blocks.append(ProposedBlock(first, last, text, headings, run.home, choice, reason, confidence))
    return Proposal(
        file, role, version_of(file), list(_with_few_rules(file, _with_folds_whole(file, blocks)))
    )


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


def _with_few_rules(file: File, blocks: Sequence[ProposedBlock]) -> Iterator[ProposedBlock]:
    """The rules under one heading go together, while they fit into what a split may add to a rules file."""
    room = _MOST_RULE_LINES
    for (choice, _), members in groupby(blocks, key=lambda block: (block.choice, block.headings)):
        alike = list(members)
        rules = [
            line for each in alike if choice == Role.RULES for line in file.lines[each.first : each.last + 1]
        ]
        if _names_one_task("\n".join(rules)):
            yield from (block._replace(choice=KEEP, reason=_PASSING_RULES) for block in alike)
        elif len(rules) > room:
            yield from (block._replace(choice=KEEP, reason=_TOO_MANY_RULES) for block in alike)
        else:
            room -= len(rules)
            yield from alike


def _names_one_task(text: str) -> bool:
    """As "in this commit" and "before phase 2" do."""
    folded = fold(text)
    is_numbered = (folded[match.end :].lstrip()[:1].isdigit() for match in phrases("series").within(folded))
    return any(words("this-task").within(folded)) or any(is_numbered)


def _with_folds_whole(file: File, blocks: Sequence[ProposedBlock]) -> list[ProposedBlock]:
    """A `<details>` that parted from its closing tag would fold away all the rest of a file."""
    document = document_of(file)
    if not any(map(tags_opened_by, document.items)):
        return list(blocks)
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


def _wholes(file: File, run: Block) -> Iterator[tuple[int, int]]:
    """Each whole of the run, or as much of it as the run takes, and each heading that owns nothing."""
    document = document_of(file)
    for section in sections_touching(document, run.first, run.last):
        if is_bare(document, section) and run.first <= section.first:
            yield section.first, section.first + section.body.heading_lines - 1
        for whole in wholes_of(section.body):
            if items := items_touching(section.items[whole.start : whole.stop], run.first, run.last):
                yield items[0].first, items[-1].last
