"""Path patterns as `.gitignore` spells them."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache


@lru_cache(maxsize=256)
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool | None]:
    """True for a path that matches, False if a `!` pattern takes it back, None if none speaks of it."""
    from pathspec import GitIgnoreSpec  # slow to load, and most workspaces have no pattern

    # Like git, pass over a line that is no pattern.
    spec = GitIgnoreSpec.from_lines(
        unicodedata.normalize("NFC", line) for line in patterns if is_pattern(line)
    )
    return lambda relative: spec.check_file(relative).include


def is_pattern(line: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
