"""How results and refusals name a file."""

import os
from pathlib import Path


def shown_path(path: Path, start: Path = Path()) -> str:
    """Return the path relative to `start`, by default the working directory, with `/`."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:  # another drive
        return path.as_posix()


def repository_path(path: Path) -> str:
    """Return the path as a code host knows it: from the root of the repository, if there is one."""
    # The working directory's repository comes first, so that a file in a submodule keeps its whole path.
    around_both = (folder for folder in (Path.cwd(), *Path.cwd().parents) if path.is_relative_to(folder))
    roots = (folder for folder in (*around_both, *path.parents) if os.path.lexists(folder / ".git"))
    return shown_path(path, next(roots, Path()))
