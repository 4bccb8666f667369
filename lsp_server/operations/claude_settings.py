"""Add our hook to a project's Claude Code settings, leaving the rest of the file as it was typed."""

from pathlib import Path
from typing import Any

from lsp_server.apc.json.edits import addition, dumps
from lsp_server.apc.json.tree import Node, tree_of
from lsp_server.core.file import File
from lsp_server.core.plan import Change, Refusal
from lsp_server.core.text import apply_edits
from lsp_server.core.workspace import Workspace

_HOOK = {"hooks": [{"type": "command", "command": "onehome hook"}]}
_EVENTS: dict[str, dict[str, Any]] = {
    "SessionStart": _HOOK,
    "PostToolUse": {"matcher": "Edit|MultiEdit|Write", **_HOOK},
}


def hook_change(workspace: Workspace, folder: Path) -> Change | None:
    """None if the hook is there already."""
    path = folder / ".claude" / "settings.json"
    before = workspace.disk.read(path)
    if before and before.problem:
        raise Refusal(f"{workspace.name_of(path)} was left alone. {before.problem}")
    text = before.text if before and before.text.strip() else dumps({}) + "\n"
    for event, entry in _EVENTS.items():
        text = _with_entry(File(path, text), event, entry)
    return None if before and text == before.text else Change(path, before, text)


def _with_entry(file: File, event: str, entry: dict[str, Any]) -> str:
    tree = tree_of(file)
    if tree.errors:
        line = tree.position(tree.errors[0].start).line + 1
        raise Refusal(
            f"{file.path.name} was left alone, as line {line} is not JSON. {tree.errors[0].message}"
        )
    hooks = _shaped(tree.root, dict, "The whole").member("hooks")
    entries = _shaped(hooks, dict, "`hooks`").member(event) if hooks else None
    if hooks is None:
        edit = addition(tree, tree.root, {"hooks": {event: [entry]}})
    elif entries is None:
        edit = addition(tree, hooks, {event: [entry]})
    elif "onehome hook" not in dumps(_shaped(entries, list, f"`hooks.{event}`").value):
        edit = addition(tree, entries, [entry])
    else:
        return file.text
    return apply_edits(file.text, [edit])


def _shaped(node: Node, shape: type, name: str) -> Node:
    if not isinstance(node.value, shape):
        raise Refusal(
            f"settings.json was left alone. {name} should be {'a list' if shape is list else 'an object'}."
        )
    return node
