"""The MCP tools. Each only translates to and from `operations/`, and its docstring is what an agent reads."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from lsp_server.agents import mcp_results as results
from lsp_server.agents.mcp_questions import ADVICE, QUESTIONS
from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Severity
from lsp_server.disk.bounds import is_out_of_bounds
from lsp_server.disk.loading import absolute, apx_home
from lsp_server.handoff.brief.forms import as_json
from lsp_server.handoff.brief.sources import set_meant
from lsp_server.handoff.loop.planners import FieldName
from lsp_server.handoff.split.audit import Result
from lsp_server.handoff.split.proposal import KEEP, Proposal, ProposedBlock
from lsp_server.operations import brief as briefing
from lsp_server.operations import loop, routines, split
from lsp_server.operations import move as moving
from lsp_server.operations import undo as undoing
from lsp_server.operations.advice import command_line, path_argument
from lsp_server.operations.audit import audit_split
from lsp_server.operations.change import Frontend
from lsp_server.operations.check import check_paths, finding_as_json
from lsp_server.operations.log import LoggedChange, find_change, log
from lsp_server.operations.paths import shown_path

# Neither `discard` nor `apx`: the one takes text out of the files, and the other out of the workspace.
Home = Literal["session", "runs", "backlog", "inbox", "status", "rules"]
Session = Annotated[str, Field(description="A session file or its folder, if there are several.")]
Confirmed = Annotated[bool, Field(description="Only after a warning that the user has accepted.")]

_MOST_FINDINGS = 40
# Hosts cut a tool's result at about 25,000 tokens.
_MOST_CHARACTERS = 40_000
_CHARACTERS_AROUND_A_BLOCK = 200
_LINES_OF_A_PLACE = re.compile(r":\d[^/\\]*$")


def brief(path: Session = ".") -> results.Brief:
    """Get the mission, the next gate, what can start now, and whether the state is out of date."""
    return results.Brief(**as_json(briefing.brief(_inside(path))))


def check(path: str = ".") -> results.Findings:
    """List what is misplaced, duplicated, stale or too large in the hand-off files at or below `path`.

    A `fix` of ["move", PLACE, "--to", HOME] is a call of `move`, and ["split", FILE] one of `propose_split`.
    """
    result = check_paths([_inside(path)])
    found = [pair for pair in result.findings.items() if pair[0].severity is not Severity.HINT]
    found.sort(key=lambda pair: list(Severity).index(pair[0].severity))
    failures = (f"A fault in onehome stopped {code}: {error}" for code, error in result.failures.items())
    return results.Findings(
        findings=[results.Finding(**finding_as_json(*pair)) for pair in found[:_MOST_FINDINGS]],
        omitted=len(found[_MOST_FINDINGS:]),
        warnings=[*result.interruptions, *failures],
    )


def propose_split(
    path: Annotated[str, Field(description="A hand-off file. By default the session file.")] = ".",
    from_line: Annotated[int, Field(description="The `next_line` of a long file's last answer.")] = 1,
) -> results.Proposal:
    """Get a file's blocks, to judge where each belongs. Changes nothing.

    Each has its text and our guess of its `home`, which is often wrong. Read them all, decide which of the
    `questions` each answers, and give your decisions to `apply_split`.
    """
    proposal = split.propose(_file_to_split(path), Frontend()).proposal
    blocks: list[results.Block] = []
    room, next_line = _MOST_CHARACTERS, None
    for block in (each for each in proposal.blocks if each.last + 1 >= from_line):
        shown = _block(proposal, block)
        room -= len(shown.text) + _CHARACTERS_AROUND_A_BLOCK
        if blocks and room < 0:
            next_line = block.first + 1
            break
        blocks.append(shown)
    return results.Proposal(
        path=shown_path(proposal.file.path),
        sha256=proposal.sha256,
        questions=QUESTIONS,
        advice=ADVICE,
        blocks=blocks,
        next_line=next_line,
    )


def apply_split(
    path: str,
    sha256: Annotated[str, Field(description="From `propose_split`. A file that has changed is refused.")],
    homes: Annotated[
        dict[str, Home | Literal["keep"]],
        Field(description='By line or range, as in {"8-40": "runs", "21": "inbox", "52-55": "backlog"}.'),
    ],
    review: Annotated[
        bool, Field(description="Move nothing, and write a plan for the user to approve.")
    ] = False,
    confirmed: Confirmed = False,
) -> results.Split:
    """Move the lines that you name to their homes, all or nothing, and audit that nothing was lost.

    Lines that you leave out stay, whatever our guess. A range may span many blocks, or take whole items or
    rows out of one, and it overrides a longer range around it. Headings follow their text.
    """
    frontend, warnings = _frontend(confirmed)
    judged = split.propose_with(_file_to_split(path), sha256, homes, frontend)
    source, choices = judged.proposal.file.path, judged.proposal.choices
    if review:
        split.preview_split(source, sha256, choices, frontend)  # a plan that would be refused is not offered
        plan = shown_path(split.write_plan_beside(judged))
        message = (
            f"Wrote {plan} and moved nothing. The user can open it in VS Code and choose Review Split Plan, "
            f"or run: {command_line(['split', path_argument(source), '--plan', plan, '--apply'])}"
        )
        return results.Split(done=False, message=message, change=None, files=[], warnings=[], plan=plan)
    outcome = split.apply_split(source, sha256, choices, frontend)
    answer = results.Split(**outcome.as_json(), warnings=warnings)
    if outcome.change_id:
        audit = audit_split(outcome.plan)
        faults = [f"{each.lines}: {each.place}" for each in audit.blocks if each.result is not Result.OK]
        answer.audit = results.Audit(passed=audit.passed, blocks=len(audit.blocks), faults=faults)
    return answer


def move(
    place: Annotated[str, Field(description="FILE:LINE@DIGEST from `check`, FILE:LINE or FILE:FIRST-LAST.")],
    to: Home,
    confirmed: Confirmed = False,
) -> results.Change:
    """Move one item, or the section whose heading is at that line, to another home."""
    for name in (place, _LINES_OF_A_PLACE.sub("", place)):
        _inside(name)
    frontend, warnings = _frontend(confirmed)
    return results.Change(**moving.move(place, to, frontend).as_json(), warnings=warnings)


def add(
    text: str,
    when: Annotated[str | None, Field(description='The start condition, such as "B-2 is done".')] = None,
    path: Session = ".",
    confirmed: Confirmed = False,
) -> results.TaskChange:
    """Add a task to the backlog under the next free ID."""
    frontend, warnings = _frontend(confirmed)
    return results.TaskChange(
        **loop.task_json(loop.add(_inside(path), text, when, frontend)), warnings=warnings
    )


def start(id: str, path: Session = ".", confirmed: Confirmed = False) -> results.TaskChange:
    """Make a backlog entry the current mission. An unfinished mission goes back to the backlog.

    For an entry with no ID, give some of its words.
    """
    frontend, warnings = _frontend(confirmed)
    return results.TaskChange(**loop.task_json(loop.start(_inside(path), id, frontend)), warnings=warnings)


def done(
    id: str | None = None,
    note: Annotated[str | None, Field(description="The result.")] = None,
    path: Session = ".",
    confirmed: Confirmed = False,
) -> results.Finished:
    """Record the current mission, or the entry with this ID, as finished. Returns what can start now."""
    frontend, warnings = _frontend(confirmed)
    return results.Finished(
        **loop.done(_inside(path), id or None, note, frontend).as_json(), warnings=warnings
    )


def set_field(
    field: Literal["mission", "gate", "status"], text: str, path: Session = ".", confirmed: Confirmed = False
) -> results.TaskChange:
    """Replace the current mission, the next gate (the approval or check that comes next), or the status.

    The old one is recorded in the history.
    """
    frontend, warnings = _frontend(confirmed)
    outcome = loop.set_field(_inside(path), FieldName(field), text, frontend)
    return results.TaskChange(**loop.task_json(outcome), warnings=warnings)


def undo(
    change: Annotated[str | None, Field(description="The `change` that a tool returned.")] = None,
) -> results.Change:
    """Reverse that change. With none, the latest in this workspace, which may be another agent's."""
    frontend, warnings = _frontend(confirmed=False)
    changes = [find_change(Path(), change, frontend)] if change else _undoable(frontend)
    for chosen in changes[:1]:
        # Undoing an undo makes the change again, and that may have discarded text.
        if chosen.plan.kind == "undo":
            raise Refusal("That change is itself an undo. Only the user can make a change again.")
        for path in chosen.plan.paths:
            _inside(str(path))
        change = chosen.id
    return results.Change(**undoing.undo(Path(), change, frontend).as_json(), warnings=warnings)


def routine_memory(name: str) -> results.RoutineMemory:
    """Show the memory of an APX routine of this project, by name or id, as its next run receives it."""
    found = routines.routine_memory(Path(), name).as_json()
    return results.RoutineMemory(**[*found["routines"], *found["unowned_memory"]][0])


def _undoable(frontend: Frontend) -> list[LoggedChange]:
    """Newest first."""
    return [each for each in log(Path(), frontend) if each.plan.kind != "undo" and each.state != "undone"]


def _inside(name: str) -> Path:
    path = absolute(Path(name))
    if "\0" in name or is_out_of_bounds(path) or path.is_relative_to(apx_home()):
        raise Refusal(f"{name} is outside this workspace.")
    return path


def _file_to_split(name: str) -> Path:
    path = _inside(name)
    if not path.is_dir():
        return path
    session = set_meant(Frontend().load(path), path).session
    assert session
    return session


def _frontend(confirmed: bool) -> tuple[Frontend, list[str]]:
    """The list fills with what the operation warns of."""
    warnings: list[str] = []
    frontend = Frontend(warn=warnings.append)
    return replace(frontend, confirm=warnings.append) if confirmed else frontend, warnings


def _block(proposal: Proposal, block: ProposedBlock) -> results.Block:
    return results.Block(
        lines=block.id,
        under=" › ".join(block.headings),
        text=_numbered(proposal.file, block),
        home=block.home and (proposal.role if block.choice == KEEP else block.home),
        confidence=round(block.confidence, 2),
        reason=block.reason,
    )


def _numbered(file: File, block: ProposedBlock) -> str:
    """With a number before each line, if there are several, so that a part can be named."""
    if block.first == block.last:
        return file.lines[block.first]
    lines = enumerate(file.lines[block.first : block.last + 1], block.first + 1)
    return "\n".join(f"{number}: {line}" for number, line in lines if line.strip())
