"""Which home each item belongs in."""
