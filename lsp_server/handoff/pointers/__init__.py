"""What points to what: backlog IDs, links and paths, and those that lead nowhere."""
