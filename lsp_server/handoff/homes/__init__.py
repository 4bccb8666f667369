"""Which files are hand-off files, which belong together, and where new ones go."""
