"""The edge for agents: their hooks, and the MCP server."""
