"""What the surroundings of an item say about it: its headings, its parents and its day."""
