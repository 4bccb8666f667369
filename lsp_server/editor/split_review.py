"""A split from the editor. VS Code reviews it block by block; other editors get a summary to confirm.

vscode-client/src/protocol.ts describes the answers.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from lsp_server.core.finding import Request
from lsp_server.core.plan import Refusal
from lsp_server.core.text import counted
from lsp_server.core.workspace import Workspace
from lsp_server.disk.snapshot import Snapshot
from lsp_server.editor.commands import Arguments, add_command
from lsp_server.editor.messages import ask
from lsp_server.editor.overview import Json, budget_of
from lsp_server.editor.session import Session
from lsp_server.editor.writing import Outcome, perform
from lsp_server.handoff.homes.sets import destination_name
from lsp_server.handoff.move.preconditions import homes_of
from lsp_server.handoff.split.planner import split_request
from lsp_server.handoff.split.proposal import DISCARD, KEEP, propose_split
from lsp_server.rules.planners import plan_request


def register(server: Session) -> None:
    add_command(server, "split", _confirm_and_split)
    add_command(server, "proposeSplit", partial(_for_review, _proposal))
    add_command(server, "previewSplit", partial(_for_review, _preview))


async def _confirm_and_split(server: Session, path: Path, _arguments: Arguments) -> Outcome:
    workspace = _own_workspace(server, path)
    proposal = await asyncio.to_thread(propose_split, workspace, path)
    name, labels = workspace.name_of(path), _labels(workspace, path)
    by_hand = f"To choose each block's home, run `onehome split {name} --plan PLAN`."
    leaving = Counter(block.choice for block in proposal.blocks if block.choice != KEEP)
    if not leaving:
        raise Refusal(f"Every block of {name} would stay. {by_hand}")
    homes = ", ".join(f"{count} to {labels[choice]}" for choice, count in leaving.most_common())
    question = f"Split {name}? Of {counted(len(proposal.blocks), 'block')}: {homes}. {by_hand}"
    if not server.supports("window.show_message"):  # no buttons, as in Helix
        raise Refusal(f"Run `onehome split {name}` to see the split, and add --apply to carry it out.")
    if await ask(server, question, "Apply", "Cancel") != "Apply":
        return Outcome(done=False, message="Nothing has been moved.")
    request = split_request(proposal.file, proposal.choices)
    return await perform(server, path, lambda workspace: plan_request(workspace, request))


async def _for_review(
    answer: Callable[[Workspace, Path, Arguments], Json], server: Session, path: Path, arguments: Arguments
) -> Json:
    """A refusal is shown on the review's page, so it raises no message."""
    try:
        return await asyncio.to_thread(answer, _own_workspace(server, path), path, arguments)
    except Refusal as refusal:
        return {"refusal": str(refusal)}


def _proposal(workspace: Workspace, path: Path, _arguments: Arguments) -> Json:
    file, _, sha256, blocks = propose_split(workspace, path)
    return {
        "path": str(path),
        "name": workspace.name_of(path),
        "sha256": sha256,
        "lines": len(file.lines),
        "choices": _labels(workspace, path),
        "blocks": [
            {
                "id": block.id,
                "first": block.first,
                "last": block.last,
                "headings": " › ".join(block.headings),
                "text": "\n".join(file.lines[block.first : block.last + 1]),
                "choice": block.choice,
                "reason": block.reason,
            }
            for block in blocks
        ],
    }


def _preview(workspace: Workspace, path: Path, arguments: Arguments) -> Json:
    if all(choice == KEEP for choice in arguments["choices"].values()):
        return {"linesLeft": len(workspace.file(path).lines), "budget": [], "files": []}
    plan = plan_request(workspace, Request("applySplit", arguments))
    left = replace(workspace.file(path), text=plan.sources[0].after or "")
    return {
        "linesLeft": len(left.lines),
        "budget": budget_of(left, homes_of(workspace, path)),
        "files": [
            {
                "path": str(change.path),
                "name": workspace.name_of(change.path),
                "before": change.before.text if change.before else None,
                "after": change.after or "",
            }
            for change in (plan.sources[0], *plan.destinations, *plan.sources[1:])
        ],
    }


def _labels(workspace: Workspace, path: Path) -> dict[str, str]:
    homes = homes_of(workspace, path)
    elsewhere = {
        role.value: destination_name(destination, workspace.root)
        for role, destination in homes.destinations.items()
        if role is not homes.members[path] and destination.path != path
    }
    return {KEEP: "Keep here", **elsewhere, DISCARD: "Discard"}


def _own_workspace(server: Session, path: Path) -> Workspace:
    """With a snapshot of its own, since a large split is planned in another thread."""
    workspace = server.projects.workspace_for(path)
    if workspace is None:
        raise Refusal(f"{path.name} is in none of the open folders.")
    return replace(workspace, disk=Snapshot(server.projects.open_files()))
