"""Runtime state found under `.apc/`, and the plans that take it out of the repository."""
