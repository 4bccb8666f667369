"""`onehome hook`. It must never get in the agent's way: whatever happens, it exits with 0."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from lsp_server.cli.terminal import json_text, warn
from lsp_server.core.plan import Refusal


@click.command("hook", context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def command() -> None:
    """Answer an agent tool's hook, reading its JSON from standard input.

    SessionStart gets the brief, and PostToolUse on a hand-off file its surest findings.
    """
    try:
        event = None if sys.stdin.isatty() else json.loads(sys.stdin.buffer.read())
        if not isinstance(event, dict):
            return
        os.chdir(str(event.get("cwd") or "."))  # paths and commands are for the agent's working directory
        if context := _context_for(event):
            answer = {"hookEventName": event["hook_event_name"], "additionalContext": context}
            click.echo(json_text({"hookSpecificOutput": answer}))
    except Exception as error:
        # With status 0 this reaches the tool's debug log, and neither the agent nor the user.
        cause = str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
        warn(cause)


def _context_for(event: Mapping[str, Any]) -> str | None:
    # The hook runs after every edit of any file, so each branch loads only what it needs.
    folder = Path.cwd()
    match event:
        case {"hook_event_name": "SessionStart"}:
            from lsp_server.operations.brief import brief_at_start

            return brief_at_start(folder)
        case {"hook_event_name": "PostToolUse", "tool_input": {"file_path": str(name)}}:
            from lsp_server.disk.discovery import could_be_ours

            if event.get("tool_name") != "Read" and could_be_ours(folder / name):
                from lsp_server.cli.agent_context import after_edit

                return after_edit(folder / name)
    return None
