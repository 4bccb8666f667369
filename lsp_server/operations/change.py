"""The way from a planner to the disk, which every operation that writes takes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.workspace import Workspace
from lsp_server.disk import journal
from lsp_server.disk.guards import plan_warnings
from lsp_server.disk.loading import load_workspace
from lsp_server.disk.undo import recover
from lsp_server.disk.writer import Editor, carry_out
from lsp_server.operations.paths import shown_path


class NeedsConsent(Refusal):
    """The change has a risk that the user has not accepted. The message describes it."""


def _refuse(warning: str) -> None:
    raise NeedsConsent(warning)


def _ignore(_message: str) -> None:
    pass


@dataclass(frozen=True)
class Frontend:
    """What an operation needs from its caller. The defaults read the disk and ask nobody."""

    load: Callable[[Path], Workspace] = load_workspace
    """Reads the workspace around a path as it is now."""
    confirm: Callable[[str], None] = _refuse
    """Returns if the user accepts the warning, and raises `Refusal` if not."""
    warn: Callable[[str], None] = _ignore
    """Shows news that is not the operation's result, such as an earlier change that was interrupted."""
    progress: Callable[[str], None] = _ignore
    """Shows the current step of a long job. An empty step ends the display."""
    editor: Editor | None = None


class Outcome(NamedTuple):
    plan: Plan
    change_id: str | None
    """Names the change in the journal. None if there was nothing to change."""

    @property
    def message(self) -> str:
        return self.plan.summary.removesuffix(".") + "."

    def as_json(self) -> dict[str, Any]:
        return {
            "done": self.change_id is not None,
            "message": self.message,
            "change": self.change_id,
            "files": [shown_path(path) for path in self.plan.paths],
        }


def apply_change(path: Path, planner: Callable[[Workspace], Plan], frontend: Frontend) -> Outcome:
    """Wait for the write lock, plan from the workspace around `path` as it is then, and write the plan.

    The planner may be called more than once. A plan that changes nothing is not journalled.
    """
    accepted: set[str] = set()
    while True:
        with journal.locked():
            workspace = frontend.load(path)
            for report in recover(workspace.root):
                frontend.warn(report)
            plan = planner(workspace)
            if not plan.paths:
                return Outcome(plan, None)
            warnings = [each for each in plan_warnings(plan, workspace) if each not in accepted]
            if not warnings:
                return Outcome(plan, carry_out(plan, workspace, frontend.editor).id)
        # Nobody waits for the lock while a question stands. The files may change, so a yes plans again.
        for warning in warnings:
            frontend.confirm(warning)
        accepted.update(warnings)
