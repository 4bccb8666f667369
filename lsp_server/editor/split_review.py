"""A split from the editor. VS Code reviews it block by block; other editors get a summary to confirm.

vscode-client/src/protocol.ts describes the answers.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lsp_server.core.plan import Refusal
from lsp_server.core.text import counted
from lsp_server.editor.messages import ask
from lsp_server.editor.overview import Json, budget_of
from lsp_server.editor.session import Arguments, Session
from lsp_server.editor.writing import Reply, perform
from lsp_server.handoff.homes.sets import destination_name
from lsp_server.handoff.split.proposal import DISCARD, KEEP
from lsp_server.handoff.split.review import doubtful_first, is_doubtful
from lsp_server.operations.change import Frontend
from lsp_server.operations.split import ProposedSplit, apply_split, preview_split, propose_for_review


async def confirm_and_split(server: Session, path: Path, _arguments: Arguments) -> Reply:
    split = await asyncio.to_thread(propose_for_review, path, _reader(server, path))
    path = split.proposal.file.path
    proposal, name, labels = split.proposal, split.workspace.name_of(path), _labels(split)
    by_hand = f"To choose each block's home, run `onehome split {name} --plan PLAN`."
    leaving = Counter(block.choice for block in proposal.blocks if block.choice != KEEP)
    if not leaving:
        raise Refusal(f"Every block of {name} would stay. {by_hand}")
    homes = ", ".join(f"{count} to {labels[choice]}" for choice, count in leaving.most_common())
    question = f"Split {name}? Of {counted(len(proposal.blocks), 'block')}: {homes}. {by_hand}"
    if not server.supports("window.show_message"):  # no buttons, as in Helix
        raise Refusal(f"Run `onehome split {name}` to see the split, and add --apply to carry it out.")
    if await ask(server, question, "Apply", "Cancel") != "Apply":
        return Reply(done=False, message="Nothing has been moved.")
    return await perform(server, path, partial(apply_split, path, proposal.sha256, proposal.choices))


async def proposal_page(server: Session, path: Path, _arguments: Arguments) -> Json:
    return await _for_review(server, path, partial(_proposal, path))


async def preview_page(server: Session, path: Path, arguments: Arguments) -> Json:
    return await _for_review(server, path, partial(_preview, path, arguments))


async def _for_review(server: Session, path: Path, answer: Callable[[Frontend], Json]) -> Json:
    """A refusal is shown on the review's page, so it raises no message."""
    try:
        return await asyncio.to_thread(answer, _reader(server, path))
    except Refusal as refusal:
        return {"refusal": str(refusal)}


def _reader(server: Session, path: Path) -> Frontend:
    workspace = server.private_workspace(path)
    return Frontend(load=lambda _: workspace)


def _proposal(path: Path, frontend: Frontend) -> Json:
    split = propose_for_review(path, frontend)
    (file, _, sha256, blocks), _, workspace = split
    return {
        "path": str(file.path),
        "plan": None if file.path == path else str(path),
        "name": workspace.name_of(file.path),
        "sha256": sha256,
        "lines": len(file.lines),
        "choices": _labels(split),
        "blocks": [
            {
                "id": block.id,
                "first": block.first,
                "last": block.last,
                "headings": " › ".join(block.headings),
                "text": "\n".join(file.lines[block.first : block.last + 1]),
                "choice": block.choice,
                "reason": block.reason,
                "doubtful": is_doubtful(block),
            }
            for block in doubtful_first(blocks)
        ],
    }


def _preview(path: Path, arguments: Arguments, frontend: Frontend) -> Json:
    left, homes, workspace, plan = preview_split(
        path, arguments.get("sha256", ""), arguments["choices"], frontend
    )
    if plan is None:
        return {"linesLeft": len(left.lines), "budget": [], "files": []}
    return {
        "linesLeft": len(left.lines),
        "budget": budget_of(left, homes),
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


def _labels(split: ProposedSplit) -> dict[str, str]:
    proposal, homes, workspace = split
    path = proposal.file.path
    elsewhere = {
        role.value: destination_name(destination, workspace.root)
        for role, destination in homes.destinations.items()
        if role is not homes.members[path] and destination.path != path
    }
    return {KEEP: "Keep here", **elsewhere, DISCARD: "Discard"}
