"""Send each block of a file to its home, all in one plan."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from lsp_server.core.digests import version_of
from lsp_server.core.file import File
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.spelling import did_you_mean
from lsp_server.core.text import counted
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.homes.owned import ensure_stays
from lsp_server.handoff.move.extract.moved_item import Choice
from lsp_server.handoff.move.pipeline import MoveResult, Progress, no_progress, plan_of
from lsp_server.handoff.move.planners.move_or_discard import file_names, move_without_copies
from lsp_server.handoff.move.preconditions import homes_of, readable
from lsp_server.handoff.split.index_line import INDEXED_ROLES, with_index
from lsp_server.handoff.split.proposal import (
    DISCARD,
    KEEP,
    lines_label,
)
from lsp_server.handoff.split.receipt import receipt_for
from lsp_server.markdown.document import document_of
from lsp_server.markdown.ranges import items_touching, sections_touching, with_nested

CHOICES = (KEEP, *Role, DISCARD)

_LINES = re.compile(r"(\d{1,9})(?:[-–](\d{1,9}))?")


def plan_split(
    workspace: Workspace,
    path: Path,
    sha256: str,
    choices: Mapping[str, str],
    report: Progress = no_progress,
) -> Plan:
    """`choices` says what becomes of lines such as `12-18` of the version of the file with that hash."""
    file, homes = readable(workspace, path), homes_of(workspace, path)
    ensure_unchanged(file, sha256)
    staying = {KEEP, homes.members[path], *(role for role in Role if homes.destinations[role].path == path)}
    blocks = sorted((*block_named(file, lines), known_choice(word)) for lines, word in choices.items())
    for above, below in pairwise(blocks):
        if above[1] >= below[0]:
            raise Refusal(f"Lines {lines_label(*above[:2])} and {lines_label(*below[:2])} overlap.")
    leaving = [
        Choice(first, last, None if word == DISCARD else Role(word), by_hand=False)
        for first, last, word in blocks
        if word not in staying
    ]
    if not leaving:
        raise Refusal(f"Every block stays in {workspace.name_of(path)}, so there is nothing to do.")
    ensure_stays(file, homes, ((each.first, each.last) for each in leaving))
    result, held_back = move_without_copies(workspace, file, leaving, with_lead_ins=False, report=report)
    if homes.members[path] in INDEXED_ROLES:
        result = with_index(workspace, homes, result)
    report("Checking every block")
    kept = [(first, last) for first, last, word in blocks if word in staying]
    plan = plan_of(workspace, result, "split", _summary(workspace, result, leaving) + held_back)
    discarded = ("\n".join(file.lines[each.first : each.last + 1]) for each in leaving if not each.home)
    return replace(
        plan, discarded=(*discarded, *plan.discarded), receipt=receipt_for(workspace, result, kept)
    )


def ensure_unchanged(file: File, sha256: str) -> None:
    if sha256.lower() != version_of(file):
        raise Refusal(f"{file.path.name} has changed since this split was proposed. Propose it again.")


def known_choice(word: str) -> str:
    if word.lower() not in CHOICES:
        advice = did_you_mean(word, CHOICES) or f" Write one of {', '.join(CHOICES)}."
        raise Refusal(f"`{word[:40]}` is not a home.{advice}")
    return word.lower()


def parse_lines(file: File, lines: str) -> tuple[int, int]:
    """From `12` or `12-18` to the first and last line, counted from 0."""
    found = _LINES.fullmatch(lines)
    if not found:
        raise Refusal(f"`{lines[:40]}` is not a line or a range of lines, such as 12 or 12-18.")
    first, last = int(found[1]) - 1, int(found[2] or found[1]) - 1
    if not 0 <= first <= last < len(file.lines):
        raise Refusal(f"{file.path.name} has no lines {lines}: its last is {len(file.lines)}.")
    return first, last


def block_named(file: File, lines: str) -> tuple[int, int]:
    """As `parse_lines`, for lines that hold whole items, or one that is nested."""
    first, last = parse_lines(file, lines)
    document = document_of(file)
    sections = sections_touching(document, first, last)
    items = [item for section in sections for item in items_touching(section.items, first, last)]
    for item in items:
        is_nested = any((child.first, child.last) == (first, last) for child in with_nested(item.children))
        if (item.first < first or last < item.last) and not is_nested:
            raise Refusal(
                f"{lines} takes only a part of the item on lines {lines_label(item.first, item.last)}."
            )
    headed = (each for each in sections if each.body.heading_lines and first <= each.first)
    if not items and not any(document.last_line(each) <= last for each in headed):
        raise Refusal(f"There is no item at {lines} of {file.path.name}.")
    return first, last


def _summary(workspace: Workspace, result: MoveResult, leaving: Sequence[Choice]) -> str:
    source = result.source
    # A block that had to stay is not counted, and one that was cut around such an item counts once.
    firsts = [choice.first for choice in leaving]
    moved = len({bisect_right(firsts, each.first) for each in result.extraction.items if each.choice.home})
    discarded = sum(choice.home is None for choice in leaving)
    outcomes = [f"{counted(moved, 'block')} went to {file_names(workspace, result.edits)}"] if moved else []
    outcomes += [f"{discarded:,} discarded"] if discarded else []
    lines = f"{counted(len(source.lines), 'line')} to {len(result.extraction.remainder.file.lines):,}"
    return f"Split {workspace.name_of(source.path)} from {lines}: {'; '.join(outcomes)}"


def plan_split_request(workspace: Workspace, arguments: Mapping[str, Any]) -> Plan:
    """`choices` gives a role, `keep` or `discard` for ids of `propose_split`. Blocks left out stay."""
    return plan_split(workspace, Path(arguments["path"]), arguments["sha256"], arguments["choices"])
