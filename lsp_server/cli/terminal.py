"""What every command needs in order to print safely."""

import os
import re
from pathlib import Path

# Controls, line separators and the marks that reverse the direction of text.
_ACTIVE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    """Users' text on one line, with anything that a terminal would act on spelt out."""
    return _ACTIVE.sub(lambda found: found.group().encode("unicode_escape").decode(), text)


def shown_path(path: Path) -> str:
    """Relative to the working directory, with `/`."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # another drive
        return path.as_posix()
