"""A day's work: add a task, start it, finish it, and set the mission, the gate or the status.

`path` is a folder or a file of the set that is meant, as for the brief.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.disk.loading import absolute
from lsp_server.handoff.brief.forms import ready_as_json, ready_in_words
from lsp_server.handoff.brief.open_work import OpenWork, open_work
from lsp_server.handoff.loop.planners import FieldName, homes_at, plan_add, plan_done, plan_set, plan_start
from lsp_server.operations.change import Frontend, Outcome, apply_change


class Finished(NamedTuple):
    outcome: Outcome
    work: OpenWork
    """As it is afterwards."""
    root: Path

    @property
    def can_start(self) -> str:
        return ready_in_words(self.work)

    def as_json(self) -> dict[str, Any]:
        return task_json(self.outcome) | ready_as_json(self.work, self.root)


def add(path: Path, text: str, condition: str | None, frontend: Frontend) -> Outcome:
    return _apply(path, lambda workspace, homes: plan_add(workspace, homes, text, condition), frontend)


def start(path: Path, name: str, frontend: Frontend) -> Outcome:
    """`name` is an entry's ID, or some of its words."""
    return _apply(path, lambda workspace, homes: plan_start(workspace, homes, name), frontend)


def done(path: Path, name: str | None, note: str | None, frontend: Frontend) -> Finished:
    """Finish the entry of that name, or else the mission."""
    outcome = _apply(path, lambda workspace, homes: plan_done(workspace, homes, name, note), frontend)
    workspace = frontend.load(path)
    return Finished(outcome, open_work(workspace, homes_at(workspace, absolute(path))), workspace.root)


def set_field(path: Path, name: FieldName, text: str, frontend: Frontend) -> Outcome:
    return _apply(path, lambda workspace, homes: plan_set(workspace, homes, name, text), frontend)


def task_json(outcome: Outcome) -> dict[str, Any]:
    """The outcome of one of these operations, with the `id` of its task."""
    return outcome.as_json() | {"id": outcome.plan.receipt["id"]}


def _apply(path: Path, planner: Callable[[Workspace, HomeSet], Plan], frontend: Frontend) -> Outcome:
    if not path.exists():
        raise Refusal(f"{path} does not exist.")
    path = absolute(path)
    return apply_change(path, lambda workspace: planner(workspace, homes_at(workspace, path)), frontend)
