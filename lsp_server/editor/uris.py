"""File URIs to paths and back. Replies keep the client's spelling of a drive, a share or an escape."""

import os
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path, PurePath
from typing import TypeVar
from urllib.parse import quote, unquote, urlsplit

AnyPath = TypeVar("AnyPath", bound=PurePath)

_DRIVE = re.compile(r"/[a-zA-Z]:")


@lru_cache(maxsize=64)  # the same object each time, so that looking it up compares nothing
def path_of(uri: str) -> Path | None:
    """The path of a file URI. None for any other URI."""
    spelt = spelt_path(uri, windows=os.name == "nt")
    return None if spelt is None else Path(os.path.normpath(spelt))


def spelt_path(uri: str, *, windows: bool) -> str | None:
    parts = urlsplit(uri)
    path = unquote(parts.path, errors="surrogateescape")
    if parts.scheme.lower() != "file" or not path or "\0" in path:
        return None
    if parts.netloc not in ("", "localhost"):
        return f"//{unquote(parts.netloc)}{path}"
    return path[1:] if windows and _DRIVE.match(path) else path


def uri_of(path: AnyPath, known: Mapping[AnyPath, str]) -> str:
    """Built on the URI that the client gave for the file, or for the nearest folder above it."""
    if uri := known.get(path):
        return uri
    for folder in path.parents:
        if base := known.get(folder):
            return f"{base.removesuffix('/')}/{quote(os.fsencode(path.relative_to(folder).as_posix()))}"
    return path.as_uri()
