"""How results and refusals name a file."""

import os
from pathlib import Path


def shown_path(path: Path, start: Path = Path()) -> str:
    """Return the path relative to `start`, by default the working directory, with `/`."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:  # another drive
        return path.as_posix()
