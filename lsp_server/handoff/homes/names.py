"""The role that a file has by its name, or by the configuration."""

import posixpath
import re
import unicodedata
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.patterns import matcher
from lsp_server.core.settings import Settings
from lsp_server.core.vocabulary import Role

# Best first. The first of each is the default; a name that ends in `/` is a folder.
NAMES = {
    Role.SESSION: (
        "SESSION_STATE.md",
        "HANDOFF.md",
        "CURRENT_STATE.md",
        "NEXT_SESSION.md",
        "인수인계.md",
        "activeContext.md",
        "STATE.md",
    ),
    Role.BACKLOG: ("BACKLOG.md", "TODO.md", "NEXT_STEPS.md", "TASK_QUEUE.md"),
    Role.STATUS: ("STATUS.md", "PROJECT_STATUS.md", "progress.md"),
    Role.RUNS: ("runs/", "JOURNAL.md", "SESSION_LOG.md"),
    Role.INBOX: ("inbox/", "LESSONS.md", "LESSONS_LEARNED.md"),
    Role.RULES: ("AGENTS.md", "CLAUDE.md"),
}
_WILDCARD = re.compile(r"[*?\[]")


class Claim(NamedTuple):
    """Why a file has its role."""

    role: Role
    rank: int
    """The place of its name, or its pattern, in the role's list."""
    configured: bool = False
    home_folder: Path | None = None
    """The `runs/` or `inbox/` folder that it lies in."""


def plain_name(name: str) -> str:
    """The name without what people spell differently: case, separators, Unicode composition."""
    return unicodedata.normalize("NFC", name).casefold().replace("-", "").replace("_", "").replace(" ", "")


_BY_NAME = {
    plain_name(name): Claim(role, rank) for role, names in NAMES.items() for rank, name in enumerate(names)
}


def may_be_home(relative: str) -> bool:
    """A quick first sieve over a repository's paths, given with `/`."""
    if relative[-3:].lower() != ".md":
        return False
    folder, _, name = relative.lower().rpartition("/")
    return plain_name(name) in _BY_NAME or "runs" in folder or "inbox" in folder


def claim_of(path: Path, root: Path, settings: Settings, candidates: Collection[Path]) -> Claim | None:
    if settings.path:
        relative = relative_to(path, settings.path.parent)
        matches = [
            Claim(role, rank, configured=True)
            for role, patterns in settings.files.items()
            for rank, pattern in enumerate(patterns)
            if _matches(pattern, relative)
        ]
        if matches:
            # A file that is named outright beats a folder or glob that happens to hold it.
            return max(matches, key=lambda claim: _tidy(settings.files[claim.role][claim.rank]) == relative)
    claim = _claim_by_name(path, root, candidates)
    return claim if claim and claim.role not in settings.files else None


def is_excluded(path: Path, root: Path, settings: Settings) -> bool:
    folders = relative_to(path.parent, root).casefold().split("/")
    if "archive" in folders:
        return True
    if not settings.path or not settings.exclude:
        return False
    return bool(matcher(settings.exclude)(relative_to(path, settings.path.parent)))


def fixed_part(pattern: str) -> tuple[str, str]:
    """A pattern as the path before its first wildcard, and the glob that follows it."""
    parts = pattern.replace("\\", "/").split("/")
    fixed = next((index for index, part in enumerate(parts) if _WILDCARD.search(part)), len(parts))
    return "/".join(parts[:fixed]), "/".join(parts[fixed:])


def relative_to(path: Path, folder: Path) -> str:
    up, down = steps(folder, path)
    return unicodedata.normalize("NFC", "/".join([".."] * up + list(path.parts[len(path.parts) - down :])))


def steps(start: Path, end: Path) -> tuple[int, int]:
    """How many folders up, and then down, lead from `start` to `end`."""
    pairs = zip(start.parts, end.parts, strict=False)
    shared = next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(start.parts), len(end.parts)))
    return len(start.parts) - shared, len(end.parts) - shared


def _claim_by_name(path: Path, root: Path, candidates: Collection[Path]) -> Claim | None:
    name = plain_name(path.name)
    if not name.endswith(".md"):
        return None
    for folder in path.parents[: steps(root, path)[1] - 1]:
        if claim := _BY_NAME.get(plain_name(folder.name) + "/"):
            # A snapshot of the session file kept under `runs/` is history too.
            return None if name == "readme.md" else claim._replace(home_folder=folder)
    if name == "state.md" and path.parent.name.casefold() != ".planning":
        return None
    if name == "progress.md":
        beside = (plain_name(other.name) for other in candidates if other.parent == path.parent)
        return _BY_NAME[name] if "activecontext.md" in beside else None
    return _BY_NAME.get(name)


def _tidy(pattern: str) -> str:
    return unicodedata.normalize("NFC", posixpath.normpath(pattern.replace("\\", "/")))


def _matches(pattern: str, relative: str) -> bool:
    pattern = _tidy(pattern)
    if pattern == relative:
        return True
    if not relative.lower().endswith(".md"):
        return False
    if _WILDCARD.search(pattern):
        return bool(matcher(("/" + pattern,))(relative))
    return pattern == "." or relative.startswith(pattern + "/")
