"""What every command needs in order to print safely."""

import os
from pathlib import Path

from lsp_server.core.text import inert

__all__ = ["inert", "shown_path"]


def shown_path(path: Path) -> str:
    """Relative to the working directory, with `/`."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # another drive
        return path.as_posix()
