"""Replace, copy and remove files so that a crash or another writer never leaves half of one."""

import contextlib
import hashlib
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from lsp_server.core.plan import ChangedMeanwhile
from lsp_server.disk.exchange import exchange, may_stay_open
from lsp_server.disk.reading import read_head, real_path
from lsp_server.disk.sharing import remove, rename


def replace_file(path: Path, expected: bytes | None, data: bytes, new_mode: int = 0o666) -> None:
    """Write `data` if the file still holds `expected` (None: if it is absent).

    What another program has appended to `expected` is kept, after `data`.
    """
    target = real_path(path)  # a link stays a link
    with _temporary(target, new_mode if expected is None else 0o600) as (temporary, stream):
        stream.write(data)
        _finish(stream)
        if expected is None:
            _publish(temporary, target)
        elif begins_with(target, expected):
            _copy_permissions(target, temporary)
            _swap(temporary, target, expected, data)
        else:
            raise ChangedMeanwhile(target)


def copy_file(source: Path, destination: Path, digest: str) -> None:
    """Copy to a path where there is nothing, and prove that the copy has that SHA-256."""
    with _temporary(destination, 0o600) as (temporary, stream), source.open("rb") as original:
        shutil.copyfileobj(original, stream)
        _finish(stream)
        shutil.copystat(source, temporary)
        if digest_at(temporary) != digest:
            raise ChangedMeanwhile(source)
        _publish(temporary, destination)


def remove_file(path: Path, digest: str) -> None:
    """Remove the file if it still has that SHA-256."""
    if digest_at(path) != digest:
        raise ChangedMeanwhile(path)
    aside = rename(path, _temporary_name(path))
    may_stay_open(aside)  # lets a write that has begun arrive
    if digest_at(aside) != digest:
        _publish(aside, path)
        remove(aside)
        raise ChangedMeanwhile(path)
    remove(aside)
    sync_folder(path.parent)


def remove_temporaries(folder: Path) -> None:
    """Remove what a killed process left. The caller holds the lock, so none is in use."""
    with contextlib.suppress(OSError):
        for path in folder.glob(".onehome-*.tmp"):
            path.unlink()


def begins_with(path: Path, data: bytes) -> bool:
    try:
        return read_head(path, len(data)) == data
    except (FileNotFoundError, NotADirectoryError):
        return False


def holds(path: Path, data: bytes | None) -> bool:
    try:
        return read_head(path, len(data or b"") + 1) == data
    except (FileNotFoundError, NotADirectoryError):
        return data is None


def digest_at(path: Path) -> str | None:
    """The SHA-256 of the file at the path. None if there is no file."""
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and some file systems cannot sync one.
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextlib.contextmanager
def _temporary(target: Path, mode: int) -> Iterator[tuple[Path, BinaryIO]]:
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = _temporary_name(target)
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield temporary, stream
        sync_folder(target.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from error
    finally:
        remove(temporary)


def _temporary_name(target: Path) -> Path:
    return target.with_name(f".onehome-{secrets.token_hex(6)}.tmp")


def _finish(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())
    if sys.platform == "darwin":  # where `fsync` leaves the data in the drive's cache
        import fcntl  # not on Windows

        with contextlib.suppress(OSError):  # a network drive cannot
            fcntl.fcntl(stream, fcntl.F_FULLFSYNC)
    stream.close()


def _publish(temporary: Path, target: Path) -> None:
    try:
        os.link(temporary, target)  # unlike a rename, this fails if someone else got there first
    except OSError:
        if os.path.lexists(target):
            raise ChangedMeanwhile(target) from None
        rename(temporary, target)


def _swap(temporary: Path, target: Path, expected: bytes, data: bytes) -> None:
    """Put the new file in place, then see what the old one had become by that instant."""
    exchange(temporary, target)
    old = temporary
    # Writing to a file with a second name would also change it there.
    keep_inode = may_stay_open(old) and old.stat().st_nlink == 1
    with old.open("r+b" if keep_inode else "rb") as stream:
        theirs = stream.read()
        if keep_inode and theirs.startswith(expected):
            # `>> FILE` writes to the file that it opened, so that one gets the new text and its name back.
            stream.seek(0)
            stream.write(data + theirs[len(expected) :])
            stream.truncate()
            _finish(stream)
    if not theirs.startswith(expected):  # rewritten since the check, and that version wins
        _swap_back(old, target, data)
        raise ChangedMeanwhile(target)
    if keep_inode:
        _swap_back(old, target, data)
    else:
        _append(target, theirs[len(expected) :])


def _swap_back(old: Path, target: Path, data: bytes) -> None:
    """Return the old file to its place, with what others have written to the new one meanwhile."""
    exchange(old, target)
    new = old
    may_stay_open(new)  # lets a write that has begun arrive
    theirs = new.read_bytes()
    if theirs.startswith(data):
        _append(target, theirs[len(data) :])
    else:
        exchange(new, target)


def _append(target: Path, data: bytes) -> None:
    if data:
        with target.open("ab") as stream:
            stream.write(data)
            _finish(stream)


def _copy_permissions(original: Path, copy: Path) -> None:
    status = original.stat()
    with contextlib.suppress(OSError, AttributeError):
        os.chown(copy, status.st_uid, status.st_gid)
    with contextlib.suppress(OSError):
        copy.chmod(stat.S_IMODE(status.st_mode))
