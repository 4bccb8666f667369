"""Stage 1, extract: take the chosen items out of the source. It starts in `extraction.py`."""
