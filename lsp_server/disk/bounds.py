"""Keep reading within a workspace, for a caller whose user has granted no more than that."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.settings import CONFIG_NAMES


class Bounds(NamedTuple):
    root: Path
    """With its links followed."""
    apx_home: Path


_bounds: ContextVar[Bounds | None] = ContextVar("bounds", default=None)


@contextmanager
def confined_to(bounds: Bounds) -> Iterator[None]:
    token = _bounds.set(bounds)
    try:
        yield
    finally:
        _bounds.reset(token)


def is_out_of_bounds(path: Path) -> bool:
    """Whether the path leads out of the workspace, by a link or by `..`, while reading is confined.

    Two things out there belong to it: a configuration above it, and its routines' storage.
    """
    if (bounds := _bounds.get()) is None:
        return False
    named, target = Path(os.path.normpath(path)), Path(os.path.realpath(path))
    if named.is_relative_to(bounds.apx_home) and target.is_relative_to(os.path.realpath(bounds.apx_home)):
        return False
    governs = named.name in CONFIG_NAMES and named.parent in bounds.root.parents
    return not governs and not target.is_relative_to(bounds.root)
