"""The MCP server: the tools of `mcp_tools.py`, confined to the workspace that it starts in."""

import functools
import inspect
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from lsp_server import __version__
from lsp_server.agents import mcp_tools as tools
from lsp_server.core.plan import Refusal, UndoRefused, Unfinished
from lsp_server.disk.bounds import Bounds, confined_to
from lsp_server.disk.loading import apx_home
from lsp_server.disk.reading import real_path
from lsp_server.disk.roots import root_for
from lsp_server.operations.change import NeedsConsent

Tool = Callable[..., Any]

_INSTRUCTIONS = (
    "onehome keeps each fact of this project's hand-off files in one home. Call `brief` first. "
    "Use `add`, `start`, `done` and `set` rather than editing the session file or the backlog. "
    "When the session file has grown, call `propose_split` and then `apply_split`."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
# These keep all the text that they take out of a file, in another.
_WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_REVERSES = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)
_TOOLS: dict[str, tuple[Tool, ToolAnnotations]] = {
    "brief": (tools.brief, _READS),
    "check": (tools.check, _READS),
    "propose_split": (tools.propose_split, _READS),
    "apply_split": (tools.apply_split, _WRITES),
    "move": (tools.move, _WRITES),
    "add": (tools.add, _WRITES),
    "start": (tools.start, _WRITES),
    "done": (tools.done, _WRITES),
    "set": (tools.set_field, _WRITES),
    "undo": (tools.undo, _REVERSES),
    "routine_memory": (tools.routine_memory, _READS),
}
# The SDK runs each call in a thread, and what is derived from a file is cached without locks.
_one_at_a_time = threading.Lock()


def serve() -> None:
    bounds = Bounds(real_path(root_for(Path.cwd()).folder), apx_home())
    server: MCPServer[Any] = MCPServer(
        "onehome", instructions=_INSTRUCTIONS, version=__version__, log_level=None
    )
    for name, (tool, annotations) in _TOOLS.items():
        description = " ".join((inspect.getdoc(tool) or "").split())
        server.add_tool(_guarded(tool, bounds), name, description=description, annotations=annotations)
    server.run("stdio")


def _guarded(tool: Tool, bounds: Bounds) -> Tool:
    """Confine the tool, and turn a failure into an error whose message the agent sees."""

    @functools.wraps(tool)
    def run(**arguments: Any) -> Any:
        try:
            with _one_at_a_time, confined_to(bounds):
                return tool(**arguments)
        except NeedsConsent as warning:
            advice = "Nothing was changed. If the user agrees, call again with `confirmed`."
            raise ToolError(f"{warning} {advice}") from None
        except (Unfinished, UndoRefused) as refusal:
            raise ToolError(f"{refusal} Its ID is {refusal.change_id}.") from None
        except Refusal as refusal:
            raise ToolError(str(refusal)) from None
        except OSError as error:
            raise ToolError(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from None
        except Exception as error:
            raise ToolError(f"A fault in onehome stopped the job ({type(error).__name__}: {error})") from None

    return run
