"""The agent tools whose hooks and settings we know. `data/agents.toml` explains the fields."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from lsp_server.core.data import bundled


class AgentTool(NamedTuple):
    start_event: str
    edit_event: str
    edit_tools: str
    hooks_file: str
    handler: Mapping[str, str]
    mcp_file: str
    mcp_key: str
    rules_files: Sequence[str]
    matcher: str | None = None
    path_keys: Sequence[str] = ()
    patch_keys: Sequence[str] = ()
    answer_key: str | None = None
    hooks_preamble: Mapping[str, Any] = {}
    groups_handlers: bool = False
    mcp_fields: Mapping[str, Any] = {}
    with_comments: Sequence[str] = ()
    note: str | None = None
    rules_override: str | None = None
    rules_setting: Sequence[str] = ()
    rules_fallback: str | None = None


@cache
def agent_tools() -> Mapping[str, AgentTool]:
    """Return each tool by the name that `init --agent` takes."""
    return {
        name: AgentTool(**{key.replace("-", "_"): value for key, value in table.items()})
        for name, table in bundled("agents").items()
    }
