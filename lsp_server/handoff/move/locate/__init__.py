"""Stage 3, locate: find where each item belongs in its destination. It starts in `location.py`."""
