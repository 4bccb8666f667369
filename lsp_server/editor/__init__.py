"""The language server: thin handlers, and the only code that speaks LSP."""
