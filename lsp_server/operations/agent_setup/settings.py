"""Register our hook and our MCP server in an agent tool's JSON or TOML settings."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from lsp_server.apc.json.edits import addition, dumps
from lsp_server.apc.json.tree import JsonTree, parse
from lsp_server.core.agent_tools import AgentTool
from lsp_server.core.text import apply_edits, with_paragraph
from lsp_server.operations.agent_setup.drafts import Drafts, left_alone

_SERVER_NAME = "onehome"
_SERVER = {"command": "onehome", "args": ["mcp"]}
_PROGRAM_KEYS = ("command", "exec", "bash", "powershell")


def add_hooks(drafts: Drafts, tool: AgentTool) -> str | None:
    """Add the hook for each event that lacks it. Return a sentence if any did."""
    additions = []
    if preamble := dict(tool.hooks_preamble):
        additions.append(_add(drafts, tool, tool.hooks_file, (), preamble, set(preamble).issubset))
    for event, matcher in ((tool.start_event, None), (tool.edit_event, tool.matcher)):
        entry = {
            **({"matcher": matcher} if matcher else {}),
            **({"hooks": [tool.handler]} if tool.groups_handlers else tool.handler),
        }
        additions.append(_add(drafts, tool, tool.hooks_file, ("hooks", event), [entry], _has_hook))
    return f"Added the hook to {tool.hooks_file}" if any(additions) else None


def add_mcp_server(drafts: Drafts, tool: AgentTool) -> str | None:
    """Add the server unless it is there, under whatever name. Return a sentence if it was not."""
    server = {**tool.mcp_fields, **_SERVER}
    if tool.mcp_file.endswith(".toml"):
        is_added = _add_table(drafts, tool.mcp_file, tool.mcp_key, server)
    else:
        is_added = _add(drafts, tool, tool.mcp_file, (tool.mcp_key,), {_SERVER_NAME: server}, _has_server)
    return f"Added the MCP server to {tool.mcp_file}" if is_added else None


def settings_tree(drafts: Drafts, tool: AgentTool, name: str) -> JsonTree:
    """Return the JSON file, or an empty object for a missing one. Refuses what the tool could not read."""
    file = drafts.read(name)
    tree = parse(file.text if file and file.text.strip() else "{}\n")
    for error in tree.errors:
        if not (error.is_recoverable and name in tool.with_comments):
            raise left_alone(name, f"Line {tree.position(error.start).line + 1} is not JSON. {error.message}")
    return tree


def _add(
    drafts: Drafts,
    tool: AgentTool,
    name: str,
    keys: Sequence[str],
    new: list[Any] | dict[str, Any],
    is_there: Callable[[Any], bool],
) -> bool:
    """Add to the list or object under `keys`, creating those on the way. Return whether it was missing."""
    tree = settings_tree(drafts, tool, name)
    node, rest = tree.root, list(keys)
    while True:
        shape = dict if rest else type(new)
        if not isinstance(node.value, shape):
            where = ".".join(keys[: len(keys) - len(rest)])
            subject = f"`{where}`" if where else "The whole"
            raise left_alone(name, f"{subject} should be {'a list' if shape is list else 'an object'}.")
        if not rest or (member := node.member(rest[0])) is None:
            break
        node, rest = member, rest[1:]
    if not rest and is_there(node.value):
        return False
    for key in reversed(rest):
        new = {key: new}
    drafts.write(name, apply_edits(tree.text, [addition(tree, node, new)]))
    return True


def _add_table(drafts: Drafts, name: str, key: str, server: Mapping[str, Any]) -> bool:
    """Append the server's table to a TOML file. Return whether it was missing."""
    text = file.text if (file := drafts.read(name)) else ""
    try:
        servers = tomllib.loads(text).get(key, {})
    except tomllib.TOMLDecodeError as error:
        raise left_alone(name, f"It is not TOML: {error}.") from None
    if not isinstance(servers, dict):
        raise left_alone(name, f"`{key}` should be a table.")
    if _has_server(servers):
        return False
    fields = (f"{field} = {dumps(value, None)}\n" for field, value in server.items())
    text = with_paragraph(text, f"[{key}.{_SERVER_NAME}]\n{''.join(fields)}")
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise left_alone(
            name,
            f"`{key}` is an inline table, which cannot be added to. Write each server as `[{key}.NAME]`.",
        ) from None
    drafts.write(name, text)
    return True


def _has_hook(entries: object) -> bool:
    return _runs("hook", entries)


def _has_server(servers: Mapping[str, object]) -> bool:
    return _SERVER_NAME in servers or _runs("mcp", servers)


def _runs(subcommand: str, settings: object) -> bool:
    """Tell whether any entry runs it: by whatever path or launcher, in one string or with `args`."""
    ours = re.compile(rf"""\b(?:onehome(?:\.exe|@\S+)?|lsp_server)["']?\s+{subcommand}\b""")
    return any(map(ours.search, _command_lines(settings)))


def _command_lines(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        arguments = value["args"] if isinstance(value.get("args"), list) else []
        yield from (" ".join(map(str, [value[key], *arguments])) for key in _PROGRAM_KEYS if key in value)
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _command_lines(inner)
