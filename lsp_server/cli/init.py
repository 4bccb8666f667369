"""`onehome init`."""

from collections.abc import Sequence
from pathlib import Path

import click

from lsp_server.cli.terminal import output_option
from lsp_server.cli.writing import print_outcome, terminal_frontend
from lsp_server.core.agent_tools import agent_tools
from lsp_server.operations.init import init


@click.command("init")
@click.option("--language", type=click.Choice(["en", "ko"]), help="Default: that of the files already there.")
@click.option(
    "--agent",
    "agents",
    type=click.Choice(list(agent_tools()), case_sensitive=False),
    multiple=True,
    help="Also add this tool's hooks, its MCP entry and a few lines in its rules file. May be repeated.",
)
@click.option("--hook", is_flag=True, help="Also add `onehome hook` to .claude/settings.json.")
@output_option
def command(language: str | None, agents: Sequence[str], hook: bool, output_format: str) -> None:
    """Create the missing homes. Nothing is overwritten."""
    print_outcome(init(Path.cwd(), language, terminal_frontend(), hook=hook, agents=agents), output_format)
