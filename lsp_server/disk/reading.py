"""Read one file, whatever it turns out to be."""

import os
import stat
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.workspace import Ends
from lsp_server.disk.bounds import is_out_of_bounds
from lsp_server.disk.encoding import decode

MOST_BYTES = 5 * 1024 * 1024
_END_BYTES = 128 * 1024

Stamp = tuple[int, ...] | None


def read_file(path: Path) -> File | None:
    """None if there is nothing at the path. A file that cannot be used says why in its `problem`."""
    try:
        if is_out_of_bounds(path):
            problem = "It lies outside the workspace, where an agent's tools do not read."
            return File(path, problem=problem) if os.path.lexists(path) else None
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            return File(path, problem=f"It is {kind}, not a file. Replace or rename it.")
        if status.st_size > MOST_BYTES:
            return too_large(path, status.st_size)
        data = read_head(path, status.st_size + 1)
        if len(data) > status.st_size:  # it is growing. Asking for this much at once is slow.
            data = read_head(path, MOST_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return File(path, problem="It is a link to nothing. Mend the link.") if os.path.islink(path) else None  # noqa: PTH114
    except ValueError:  # a NUL in the path
        return None
    except OSError as error:
        return File(path, problem=f"It could not be read: {error.strerror}.")
    return too_large(path, len(data)) if len(data) > MOST_BYTES else decode(path, data)


def read_head(path: Path, size: int) -> bytes:
    # Should the file become a pipe after it was looked at, opening it must not wait for a writer.
    flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
    with os.fdopen(os.open(path, flags), "rb") as stream:
        return stream.read(size) or b""


@cached_on
def read_ends(file: File) -> Ends | None:
    try:
        status = file.path.stat()
        if not stat.S_ISREG(status.st_mode) or is_out_of_bounds(file.path):
            return None
        if status.st_size <= 2 * _END_BYTES:
            return Ends(read_head(file.path, 2 * _END_BYTES), b"", status.st_size)
        with file.path.open("rb") as stream:
            head = stream.read(_END_BYTES)
            stream.seek(-_END_BYTES, os.SEEK_END)
            return Ends(head, stream.read(_END_BYTES), status.st_size)
    except OSError:
        return None


def too_large(path: Path, size: int) -> File:
    problem = (
        f"It is {size / 1024**2:,.1f} MiB, over the limit of {MOST_BYTES // 1024**2} MiB. "
        "Move its older part into an archive/ folder to have the rest checked."
    )
    return File(path, problem=problem)


def stamp_of(path: Path) -> Stamp:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve` on Python 3.11, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))
