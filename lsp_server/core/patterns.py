"""Path patterns as `.gitignore` spells them."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache


@lru_cache(maxsize=256)
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool | None]:
    """Return a test of a relative path: True if it matches, False if a `!` takes it back, else None."""
    from pathspec import GitIgnoreSpec  # slow to load, and most workspaces have no pattern

    # Like git, pass over a line that is no pattern.
    spec = GitIgnoreSpec.from_lines(
        unicodedata.normalize("NFC", line) for line in patterns if is_pattern(line)
    )
    return lambda relative: spec.check_file(unicodedata.normalize("NFC", relative)).include


def is_pattern(line: str) -> bool:
    """Whether git could use the line: a lone `!` or a trailing backslash it passes over."""
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
