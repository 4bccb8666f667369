"""Split a whole file into its homes: the proposal, its plan file, the plan itself, and the audit."""
