"""All input and output: discovery, loading, git, the journal, carrying out a plan."""
