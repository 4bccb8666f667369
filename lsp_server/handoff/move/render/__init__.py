"""Stage 4, render: write the items in their destination's style."""
