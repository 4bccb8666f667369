"""Findings in each of the formats that `onehome check` prints."""
