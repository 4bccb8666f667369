"""Stage 4, render: write the items in their destination's style. It starts in `rendering.py`."""
