"""List the changes that onehome has made in a workspace, and show one."""

import contextlib
import difflib
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.text import split_lines
from lsp_server.disk import journal
from lsp_server.disk.journal import EntryState, JournalEntry
from lsp_server.disk.undo import interruptions
from lsp_server.operations.change import Frontend
from lsp_server.operations.paths import shown_path


class LoggedChange(NamedTuple):
    id: str
    time: datetime
    state: EntryState
    plan: Plan
    """Of a damaged entry, only the kind and the summary."""

    def diff(self, start: Path = Path()) -> list[str]:
        """Return the change as the lines of a unified diff, with paths from `start`."""
        lines: list[str] = []
        for change in (*self.plan.sources, *self.plan.destinations):
            name = shown_path(change.path, start)
            before, after = change.before.lines if change.before else [], split_lines(change.after or "")
            lines += difflib.unified_diff(before, after, name, name, lineterm="")
        for source, destination in self.plan.transfers:
            lines += [
                f"rename from {shown_path(source, start)}",
                f"rename to {shown_path(destination, start)}",
            ]
        return lines

    def as_json(self, start: Path = Path()) -> dict[str, Any]:
        return {
            "id": self.id,
            "time": self.time.isoformat(timespec="seconds"),
            "state": self.state.value,
            "kind": self.plan.kind,
            "summary": self.plan.summary,
            "files": [shown_path(path, start) for path in self.plan.paths],
        }


def log(path: Path, frontend: Frontend) -> list[LoggedChange]:
    """Return the changes of the workspace around `path`, newest first."""
    root = journal.history_root(frontend.load(path).root, path)
    for report in interruptions(root):
        frontend.warn(report)
    return [_logged(entry) for entry in journal.entries(root)]


def find_change(path: Path, change_id: str, frontend: Frontend) -> LoggedChange:
    entry = journal.find(frontend.load(path).root, change_id)
    return LoggedChange(entry.id, entry.time, entry.state, entry.plan)


def _logged(entry: JournalEntry) -> LoggedChange:
    plan = Plan(entry.header["kind"], entry.header["summary"])
    with contextlib.suppress(Refusal, OSError):  # one entry that cannot be read does not hide the others
        plan = entry.plan
    return LoggedChange(entry.id, entry.time, entry.state, plan)
