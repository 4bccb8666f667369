"""Hand-off Markdown: its items, their homes, and plans to move them. Pure."""
