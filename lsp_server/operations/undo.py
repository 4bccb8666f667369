"""Reverse a change."""

from pathlib import Path

from lsp_server.core.plan import Plan, Refusal, UndoRefused, Unfinished, UnsavedEdits
from lsp_server.core.workspace import Workspace
from lsp_server.disk import journal
from lsp_server.disk.journal import EntryState
from lsp_server.disk.undo import plan_undo
from lsp_server.operations.change import Frontend, Outcome, apply_change


def undo(path: Path, change_id: str | None, frontend: Frontend) -> Outcome:
    """Reverse that change, or else the latest that still stands in the workspace around `path`."""
    chosen = None

    def plan(workspace: Workspace) -> Plan:
        nonlocal chosen
        if change_id is not None:
            entry = journal.find(workspace.root, change_id)
        elif latest := journal.latest(journal.history_root(workspace.root, path)):
            entry = latest
        else:
            raise Refusal("There is nothing to undo in this workspace.")
        if entry.state is EntryState.UNDONE:
            raise Refusal(f"Change {entry.id} has been undone already.")
        chosen = entry.id
        return plan_undo(entry, workspace, in_editor=frontend.editor is not None)

    try:
        return apply_change(path, plan, frontend)
    except Refusal as refusal:
        if chosen is None or isinstance(refusal, UnsavedEdits | Unfinished):
            raise
        raise UndoRefused(f"Change {chosen} cannot be undone. {refusal}", chosen) from refusal
