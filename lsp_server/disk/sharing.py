"""Rename and remove files on Windows too, where a virus scanner holds each new one for a moment."""

import os
import time
from collections.abc import Callable
from pathlib import Path

# About two seconds in all. Elsewhere an open file is in nobody's way, so a refusal is final.
_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1) if os.name == "nt" else ()


def rename(source: Path, target: Path) -> Path:
    """Rename a file, in place of any that has that name."""
    _when_free(lambda: source.replace(target))
    return target


def remove(path: Path) -> None:
    """Remove a file, if it is there."""
    _when_free(lambda: path.unlink(missing_ok=True))


def _when_free(operation: Callable[[], object]) -> None:
    for seconds in _WAITS:
        try:
            operation()
        except PermissionError:
            time.sleep(seconds)
        else:
            return
    operation()
