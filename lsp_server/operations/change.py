"""The way from a planner to the disk, which every operation that writes takes."""

import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.editor import Editor
from lsp_server.core.plan import ChangedMeanwhile, Plan, Refusal
from lsp_server.core.workspace import Workspace
from lsp_server.disk import journal
from lsp_server.disk.guards import plan_warnings
from lsp_server.disk.loading import load_workspace
from lsp_server.disk.undo import recover
from lsp_server.disk.writer import carry_out
from lsp_server.operations.paths import shown_path

_MOST_ATTEMPTS = 5
_SECONDS_BETWEEN_ATTEMPTS = 0.1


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
    unsaved: tuple[str, ...] = ()
    """The names of sources that have changed in an editor, and not yet on disk."""

    @property
    def message(self) -> str:
        notes = (
            f" {name} is not saved yet, so on disk it still has the text. Save it to finish."
            for name in self.unsaved
        )
        return self.plan.summary.removesuffix(".") + "." + "".join(notes)

    def as_json(self) -> dict[str, Any]:
        return {
            "done": self.change_id is not None,
            "message": self.message,
            "change": self.change_id,
            "files": [shown_path(path) for path in self.plan.paths],
        }


def apply_change(path: Path, planner: Callable[[Workspace], Plan], frontend: Frontend) -> Outcome:
    """Wait for the write lock, plan from the workspace around `path` as it is then, and write the plan.

    The planner is called again if another program writes one of the files meanwhile, and after a question.
    A plan that changes nothing is not journalled.
    """
    accepted: set[str] = set()
    attempts = itertools.count(1)
    while True:
        with journal.locked(lambda: frontend.warn("Waiting for another onehome to finish its change.")):
            workspace = frontend.load(path)
            for report in recover(journal.history_root(workspace.root, path)):
                frontend.warn(report)
            plan = planner(workspace)
            if not plan.paths and not plan.reverses:
                return Outcome(plan, None)
            warnings = [each for each in plan_warnings(plan, workspace) if each not in accepted]
            if not warnings:
                try:
                    entry, unsaved = carry_out(plan, workspace, frontend.editor)
                    return Outcome(plan, entry.id, tuple(map(workspace.name_of, unsaved)))
                except ChangedMeanwhile:
                    if next(attempts) == _MOST_ATTEMPTS:
                        raise
                    time.sleep(_SECONDS_BETWEEN_ATTEMPTS)
        # Nobody waits for the lock while a question stands. The files may change, so a yes plans again.
        for warning in warnings:
            frontend.confirm(warning)
        accepted.update(warnings)
