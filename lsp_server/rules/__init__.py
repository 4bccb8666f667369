"""One file per rule: a workspace in, findings and their fixes out. Pure."""
