"""One module for each kind of move that a user can ask for. Each returns a `Plan`."""
