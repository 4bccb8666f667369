"""Replace, copy and remove files so that a crash or another writer never leaves half of one."""

import contextlib
import hashlib
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from lsp_server.core.plan import Refusal
from lsp_server.disk.reading import read_head, real_path


def replace_file(path: Path, expected: bytes | None, data: bytes, new_mode: int = 0o666) -> None:
    """Write `data` if the file still holds `expected` (None: if it is absent), and read it back."""
    target = real_path(path)  # a link stays a link
    with _temporary(target, new_mode if expected is None else 0o600) as (temporary, stream):
        stream.write(data)
        _finish(stream)
        if expected is None:
            _publish(temporary, target)
        else:
            _copy_permissions(target, temporary)
            _swap(temporary, target, expected)
    if not holds(target, data):
        raise _changed(path)


def copy_file(source: Path, destination: Path, digest: str) -> None:
    """Copy to a path where there is nothing, and prove that the copy has that SHA-256."""
    with _temporary(destination, 0o600) as (temporary, stream), source.open("rb") as original:
        shutil.copyfileobj(original, stream)
        _finish(stream)
        shutil.copystat(source, temporary)
        if digest_of(temporary) != digest:
            raise _changed(source)
        _publish(temporary, destination)


def remove_file(path: Path, digest: str) -> None:
    if digest_of(path) != digest:
        raise _changed(path)
    path.unlink()
    sync_folder(path.parent)


def holds(path: Path, data: bytes | None) -> bool:
    try:
        return read_head(path, len(data or b"") + 1) == data
    except (FileNotFoundError, NotADirectoryError):
        return data is None


def digest_of(path: Path) -> str | None:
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
    temporary = target.with_name(f".onehome-{secrets.token_hex(6)}.tmp")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield temporary, stream
        sync_folder(target.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from error
    finally:
        temporary.unlink(missing_ok=True)


def _finish(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())
    stream.close()


def _publish(temporary: Path, target: Path) -> None:
    try:
        os.link(temporary, target)  # unlike a rename, this fails if someone else got there first
    except OSError:
        if os.path.lexists(target):
            raise _changed(target) from None
        temporary.replace(target)


def _swap(temporary: Path, target: Path, expected: bytes) -> None:
    if not holds(target, expected):
        raise _changed(target)
    if os.name == "nt":  # an open file cannot be replaced there
        temporary.replace(target)
        return
    with target.open("rb") as replaced:
        temporary.replace(target)
        theirs = replaced.read()
    if theirs != expected:
        # Another program wrote between the check and the rename. Its version wins.
        target.write_bytes(theirs)
        raise _changed(target)


def _copy_permissions(original: Path, copy: Path) -> None:
    status = original.stat()
    with contextlib.suppress(OSError, AttributeError):
        os.chown(copy, status.st_uid, status.st_gid)
    with contextlib.suppress(OSError):
        copy.chmod(stat.S_IMODE(status.st_mode))


def _changed(path: Path) -> Refusal:
    return Refusal(f"Another program has just changed {path.name}. Try again.")
