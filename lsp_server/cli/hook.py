"""`onehome hook`. It must never get in the agent's way: whatever happens, it exits with 0."""

import json
import sys

import click

from lsp_server.agents.hook import answer
from lsp_server.cli.terminal import print_json, warn
from lsp_server.core.plan import Refusal


@click.command("hook", context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def command() -> None:
    """Answer an agent tool's hook. Its JSON is read from standard input.

    The start of a session gets the brief, and an edit of a hand-off file its surest findings.
    It knows the events of Claude Code, Codex, Cursor, Gemini CLI and Copilot.
    """
    try:
        payload = None if sys.stdin.isatty() else json.loads(sys.stdin.buffer.read())
        if isinstance(payload, dict) and (output := answer(payload)):
            print_json(output)
    except Exception as error:
        # With status 0 this reaches the tool's debug log, and neither the agent nor the user.
        warn(str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}")
