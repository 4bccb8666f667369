"""`onehome mcp`."""

import click


@click.command("mcp")
def command() -> None:
    """Serve this workspace to an agent by MCP. It uses standard input and output."""
    from lsp_server.agents.mcp_server import serve  # a second or two that no other command should pay

    serve()
