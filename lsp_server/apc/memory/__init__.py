"""Memory files: their notes, the part that reaches a prompt, and their archive."""
