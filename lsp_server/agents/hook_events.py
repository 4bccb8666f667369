"""Read each agent tool's hook input as one kind of event, and answer in that tool's form."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.agent_tools import AgentTool, agent_tools

_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add File|Update File|Move to): *(.*\S)", re.MULTILINE)
_SLASH_BEFORE_DRIVE = re.compile(r"^/(?=[A-Za-z]:/)")


class HookEvent(NamedTuple):
    """The start of a session, or an edit."""

    tool: AgentTool
    name: str
    folders: Sequence[Path]
    """The agent's working directory, and then any other folder that its window has open."""
    edited: Sequence[Path] = ()
    """Empty at the start of a session."""


def read_event(payload: Mapping[str, Any]) -> HookEvent | None:
    """Return the event, or None for one that is neither a start nor an edit of a named file."""
    name = payload.get("hook_event_name") or payload.get("hookEventName")
    places = payload.get("cwd") or payload.get("workspace_roots") or "."
    folders = [_path(str(each)).absolute() for each in (places if isinstance(places, list) else [places])]
    for tool in agent_tools().values():
        if name == tool.start_event:
            return HookEvent(tool, name, folders)
        is_edit = name == tool.edit_event and re.fullmatch(tool.edit_tools, str(payload.get("tool_name")))
        if is_edit and (names := _edited_names(tool, payload.get("tool_input"))):
            return HookEvent(tool, tool.edit_event, folders, [folders[0] / _path(each) for each in names])
    return None


def answer_to(event: HookEvent, context: str) -> dict[str, Any]:
    """Return the JSON that adds this text to what the agent reads."""
    if event.tool.answer_key:
        return {event.tool.answer_key: context}
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}}


def _edited_names(tool: AgentTool, tool_input: object) -> list[str]:
    patches = _strings_under(tool.patch_keys, tool_input)
    patched = (name for patch in patches for name in _PATCHED_FILE.findall(patch))
    return list(dict.fromkeys([*_strings_under(tool.path_keys, tool_input), *patched]))


def _strings_under(keys: Collection[str], value: object, key: str | None = None) -> Iterator[str]:
    """Yield the strings that stand under one of the keys, at any depth, alone or in a list."""
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from _strings_under(keys, inner, inner_key)
    elif isinstance(value, list):
        for inner in value:
            yield from _strings_under(keys, inner, key)
    elif isinstance(value, str) and key in keys:
        yield value


def _path(name: str) -> Path:
    # On Windows, an editor gives a folder as the path of its URI: `/c:/project`.
    return Path(_SLASH_BEFORE_DRIVE.sub("", name) if os.name == "nt" else name)
