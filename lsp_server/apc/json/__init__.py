"""JSON with positions: read it while it is half typed, and edit it in place."""
