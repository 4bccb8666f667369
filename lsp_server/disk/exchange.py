"""The two system calls that let a file be replaced while other programs write it."""

import contextlib
import os
import shutil
import signal
import sys
import time
from pathlib import Path

from lsp_server.disk.sharing import remove, rename

_RENAME_EXCHANGE = 2  # RENAME_SWAP on macOS has the same value
_AT_FDCWD = -100
_WAITS_FOR_A_WRITER = (0.001, 0.004, 0.015, 0.05)


def exchange(ours: Path, target: Path) -> None:
    """Give each file the other's name. At every instant there is a whole file at `target`."""
    # Watchers hear of two renames. In this order `target` goes and comes, which they take for a change.
    # In the other it comes and goes, which VS Code takes for nothing, and it keeps showing the old text.
    if _exchange_at_once(os.fsencode(target), os.fsencode(ours)):
        return
    displaced = ours.with_suffix(".old" + ours.suffix)
    try:
        try:
            os.link(target, displaced)
        except OSError:  # a file system without hard links
            shutil.copy2(target, displaced)
        rename(ours, target)
        rename(displaced, ours)
    finally:
        remove(displaced)


def may_stay_open(path: Path) -> bool:
    """Whether another program may go on writing the file. One that is about to close it is waited for."""
    if sys.platform != "linux":
        return os.name != "nt"  # Windows does not replace an open file, and others do not tell
    import fcntl  # not on Windows

    with contextlib.suppress(OSError), path.open("rb") as stream:
        # Breaking a lease sends a signal, by default one that would end this process.
        fcntl.fcntl(stream, fcntl.F_SETSIG, signal.SIGURG)
        for seconds in _WAITS_FOR_A_WRITER:
            try:
                fcntl.fcntl(stream, fcntl.F_SETLEASE, fcntl.F_RDLCK)  # granted only if nobody can write
            except BlockingIOError:
                time.sleep(seconds)
            else:
                return False
    return True


def _exchange_at_once(one: bytes, other: bytes) -> bool:
    """False if the system or the file system cannot."""
    if os.name == "nt":
        return False
    import ctypes  # only commands that write pay for loading it

    library = ctypes.CDLL(None)
    if hasattr(library, "renameat2"):
        return bool(library.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _RENAME_EXCHANGE) == 0)
    return hasattr(library, "renamex_np") and library.renamex_np(one, other, _RENAME_EXCHANGE) == 0
