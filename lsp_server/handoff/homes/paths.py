"""How paths relate: to each other, to their project, and to the patterns of the configuration."""

import posixpath
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from lsp_server.core.data import bundled
from lsp_server.core.patterns import matcher
from lsp_server.core.settings import Settings

_NOTE_FOLDERS = frozenset(bundled("names")["notes"]["folders"])
_WILDCARD = re.compile(r"[*?\[]")


def relative_to(path: Path, folder: Path) -> str:
    up, down = steps(folder, path)
    return unicodedata.normalize("NFC", "/".join([".."] * up + list(path.parts[len(path.parts) - down :])))


def steps(start: Path, end: Path) -> tuple[int, int]:
    """How many folders up, and then down, lead from `start` to `end`."""
    pairs = zip(start.parts, end.parts, strict=False)
    shared = next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(start.parts), len(end.parts)))
    return len(start.parts) - shared, len(end.parts) - shared


@lru_cache(maxsize=1024)
def project_of(root: Path, folder: Path) -> Path:
    """`docs/` and dot folders hold the notes of the folder above them."""
    if not folder.is_relative_to(root):
        return folder
    parts = folder.parts[len(root.parts) :]
    for index, part in enumerate(parts):
        if part.startswith(".") or part.casefold() in _NOTE_FOLDERS:
            return root.joinpath(*parts[:index])
    return folder


def is_near_top(root: Path, path: Path) -> bool:
    """Whether the file lies directly in its project's folder, or directly in one of its note folders."""
    return project_of(root, path.parent) in (path.parent, path.parent.parent)


def is_excluded(path: Path, root: Path, settings: Settings) -> bool:
    if "archive" in str(path).casefold() and "archive" in relative_to(path.parent, root).casefold().split(
        "/"
    ):
        return True
    if not settings.path or not settings.exclude:
        return False
    return bool(matcher(settings.exclude)(relative_to(path, settings.path.parent)))


def fixed_part(pattern: str) -> tuple[str, str]:
    """A pattern as the path before its first wildcard, and the glob that follows it."""
    parts = pattern.replace("\\", "/").split("/")
    fixed = next((index for index, part in enumerate(parts) if _WILDCARD.search(part)), len(parts))
    return "/".join(parts[:fixed]), "/".join(parts[fixed:])


def names_outright(pattern: str, relative: str) -> bool:
    """Whether a configured pattern is this very path, rather than a folder or glob that holds it."""
    return _tidy(pattern) == relative


def matches(pattern: str, relative: str) -> bool:
    """Whether a configured path, folder or glob takes in the file. The last two take only Markdown."""
    pattern = _tidy(pattern)
    if pattern == relative:
        return True
    if not relative.lower().endswith(".md"):
        return False
    if _WILDCARD.search(pattern):
        return bool(matcher(("/" + pattern,))(relative))
    return pattern == "." or relative.startswith(pattern + "/")


def joined(folder: Path, relative: str) -> Path:
    """Join the paths and resolve each `..`, without asking the disk."""
    return Path(posixpath.normpath((folder / relative).as_posix()))


def _tidy(pattern: str) -> str:
    return unicodedata.normalize("NFC", posixpath.normpath(pattern.replace("\\", "/")))
