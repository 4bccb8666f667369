"""Propose a home for every block of a file, and carry the proposal out."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count, groupby
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.text import counted, escape_controls
from lsp_server.core.width import padded
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.disk.atomic import replace_file
from lsp_server.disk.encoding import encode
from lsp_server.disk.loading import absolute
from lsp_server.disk.reading import read_file
from lsp_server.handoff.homes.budgets import budget_for
from lsp_server.handoff.homes.owned import owned_in
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.move.extract.extraction import extract
from lsp_server.handoff.move.preconditions import homes_of
from lsp_server.handoff.placement.budget import Use, budget_use
from lsp_server.handoff.split.judgement import judged
from lsp_server.handoff.split.overflow import SectionUse, section_uses
from lsp_server.handoff.split.plan_file import is_for, is_plan, plan_text, read_plan, source_of
from lsp_server.handoff.split.planner import ensure_unchanged, plan_split
from lsp_server.handoff.split.proposal import KEEP, Proposal, propose_split
from lsp_server.handoff.split.review import doubtful_first, is_doubtful, leaving, with_what_must_stay
from lsp_server.operations.advice import place_of
from lsp_server.operations.change import Frontend, Outcome, apply_change
from lsp_server.operations.paths import shown_path

_TEXT_COLUMNS = 60
_PART_TITLES = {True: "Doubtful: check these first", False: "The rest, in file order"}


class OverBudget(NamedTuple):
    file: File
    use: Use
    sections: list[SectionUse]

    def command_for(self, section: SectionUse) -> list[str] | None:
        """The arguments of the `onehome` command that would move it next."""
        if section.next_home is None:
            return None
        return ["move", place_of(self.file, section.first, section.last), "--to", section.next_home]

    def as_json(self) -> dict[str, Any]:
        sections = [
            {"title": each.title, "size": each.size, "fix": self.command_for(each)} for each in self.sections
        ]
        return {**self.use._asdict(), "sections": sections}


class ProposedSplit(NamedTuple):
    proposal: Proposal
    homes: HomeSet
    workspace: Workspace

    def as_json(self) -> dict[str, Any]:
        """`sha256`, and a choice for each `id`, are what `apply_split` takes."""
        file = self.proposal.file
        blocks = [
            {
                "id": block.id,
                "line": block.first + 1,
                "end_line": block.last + 1,
                "place": place_of(file, block.first, block.last),
                "headings": block.headings,
                "text": "\n".join(file.lines[block.first : block.last + 1]),
                "home": block.home,
                "choice": block.choice,
                "confidence": round(block.confidence, 2),
                "doubtful": is_doubtful(block),
                "reason": block.reason,
            }
            for block in self.proposal.blocks
        ]
        over = self.over_budget()
        return {
            "path": shown_path(file.path),
            "sha256": self.proposal.sha256,
            "blocks": blocks,
            "over_budget": over and over.as_json(),
        }

    def over_budget(self) -> OverBudget | None:
        """For the file as an unedited split would leave it, not counting the index."""
        file, choices = self.proposal.file, leaving(self.proposal.blocks)
        frame = owned_in(file, self.homes).frame
        left = extract(file, choices, with_lead_ins=False, staying=frame).remainder.file if choices else file
        return _over_budget(self.workspace, self.homes, left)


class SplitPreview(NamedTuple):
    remainder: File
    """The source as the split would leave it."""
    homes: HomeSet
    workspace: Workspace
    plan: Plan | None
    """None if every block stays."""


def propose(path: Path, frontend: Frontend) -> ProposedSplit:
    path = absolute(path)
    workspace = frontend.load(path)
    frontend.progress(f"Reading {path.name}")
    try:
        proposal, homes = propose_split(workspace, path), homes_of(workspace, path)
        return ProposedSplit(with_what_must_stay(workspace, homes, proposal), homes, workspace)
    finally:
        frontend.progress("")


def propose_with(path: Path, sha256: str, homes: Mapping[str, str], frontend: Frontend) -> ProposedSplit:
    """The proposal with a reader's homes for ranges of lines, of the version of the file with that hash."""
    split = propose(path, frontend)
    ensure_unchanged(split.proposal.file, sha256)
    return split._replace(proposal=judged(split.proposal, homes))


def propose_for_review(path: Path, frontend: Frontend) -> ProposedSplit:
    """The proposal for a hand-off file or, if `path` is a plan, the split that it describes."""
    workspace = frontend.load(path)
    plan = workspace.file(path)
    if not is_plan(plan):
        return propose(path, frontend)
    name = source_of(plan) or ""
    sources = [absolute(folder / name) for folder in (workspace.root, *path.parents)]
    source = next((each for each in sources if each.is_file()), None)
    if source is None:
        raise Refusal(f"{path.name} is a plan for `{name}`, which is not in this workspace.")
    split = propose(source, frontend)
    return split._replace(proposal=judged(split.proposal, read_plan(plan, split.proposal.file, path.name)))


def write_plan_beside(split: ProposedSplit) -> Path:
    """Write the split as `NAME.plan` beside its file, or `NAME-2.plan` if that name is taken."""
    source = split.proposal.file.path
    names = (f"{source.stem}{f'-{number}' * (number > 1)}.plan" for number in count(1))
    path = next(each for each in map(source.with_name, names) if not os.path.lexists(each))
    write_plan_file(path, split)
    return path


def preview_split(path: Path, sha256: str, choices: Mapping[str, str], frontend: Frontend) -> SplitPreview:
    """Plan a split as `apply_split` would, and write nothing."""
    workspace = frontend.load(path)
    file, homes = workspace.file(path), homes_of(workspace, path)
    if all(choice == KEEP for choice in choices.values()):
        return SplitPreview(file, homes, workspace, None)
    plan = plan_split(workspace, path, sha256, choices)
    return SplitPreview(replace(file, text=plan.sources[0].after or ""), homes, workspace, plan)


def apply_split(path: Path, sha256: str, choices: Mapping[str, str], frontend: Frontend) -> Outcome:
    """Send each block to its choice, all or nothing. `sha256` and the keys of `choices` are a proposal's."""

    def plan(workspace: Workspace) -> Plan:
        if set(choices.values()) <= {KEEP, homes_of(workspace, path).members[path]}:
            return Plan("split", f"Every block stays in {shown_path(path)}. Nothing was changed")
        try:
            return plan_split(workspace, path, sha256, choices, frontend.progress)
        finally:
            frontend.progress("")

    return apply_change(path, plan, frontend)


def over_budget(path: Path, frontend: Frontend) -> OverBudget | None:
    """What uses the budget of the file as it is now. None if it is within it."""
    workspace = frontend.load(path)
    homes = workspace.set_of(path)
    return _over_budget(workspace, homes, workspace.file(path)) if homes else None


def _over_budget(workspace: Workspace, homes: HomeSet, file: File) -> OverBudget | None:
    budget = budget_for(homes, file.path)
    use = next((each for each in budget_use(file, budget) if each.share > 1), None) if budget else None
    return use and OverBudget(file, use, section_uses(file, homes, use, options_of(workspace, homes)))


def read_plan_file(path: Path, proposal: Proposal) -> dict[str, str]:
    """Return the choices of a plan file that was written for this proposal."""
    written = read_file(path)
    if written is None:
        raise Refusal(f"{shown_path(path)} does not exist. Leave out --apply to write it.")
    return read_plan(written, proposal.file, shown_path(path))


def write_plan_file(path: Path, split: ProposedSplit) -> None:
    """Write the proposal for the user to edit. A plan that was edited, or another file, is never replaced."""
    source = split.proposal.file
    name = escape_controls(split.workspace.name_of(source.path))
    text = plan_text(source, name, list(plan_rows(split.proposal)))
    old = read_file(path)
    if old and (old.problem or (old.text.strip() and not is_plan(old))):
        raise Refusal(f"{shown_path(path)} exists and is not a plan. Choose another name.")
    if old and is_for(old, source) and old.text != text:
        raise Refusal(
            f"{shown_path(path)} holds a plan that you have edited. "
            "Add --apply to carry it out, or delete it to start again."
        )
    replace_file(absolute(path), encode(old.text, old) if old else None, text.encode())


def plan_rows(proposal: Proposal, *, with_places: bool = False) -> Iterator[str]:
    """A line for each block, the doubtful first. `with_places` adds what `onehome move` takes."""
    id_width = max((len(block.id) for block in proposal.blocks), default=0)
    parts = [(key, list(part)) for key, part in groupby(doubtful_first(proposal.blocks), is_doubtful)]
    lines = []
    for doubtful, part in parts:
        if doubtful or len(parts) > 1:
            lines += ["", f"## {_PART_TITLES[doubtful]} ({counted(len(part), 'block')})"]
        for headings, blocks in groupby(part, lambda block: block.headings):
            lines += ["", "# " + " › ".join(headings)] if headings else [""]
            for block in blocks:
                reason = block.reason if block.home else f"unclassified: {block.reason}"
                text = padded(escape_controls(block.text), _TEXT_COLUMNS)
                place = f"  {place_of(proposal.file, block.first, block.last)}" if with_places else ""
                lines.append(f"{block.choice:<7}  {block.id:<{id_width}}  {text}  # {reason}{place}")
    return map(escape_controls, lines[1:])
