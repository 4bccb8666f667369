"""Suggestions for a misspelt name."""

import difflib
from collections.abc import Iterable


def closest(word: str, choices: Iterable[str], least_likeness: float = 0.6) -> str | None:
    close = difflib.get_close_matches(word.lower(), list(choices), n=1, cutoff=least_likeness)
    return close[0] if close else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing."""
    suggestion = closest(word, choices)
    return f" Did you mean `{suggestion}`?" if suggestion else ""
