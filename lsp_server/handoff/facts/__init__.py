"""What hand-off files state, and where two statements repeat or contradict each other."""
