"""Add onehome to an agent tool's settings and rules, leaving the rest of each file as it was typed."""
