"""Plans that carry text from one home to another, and the proof that they lose nothing."""
