"""What git has told of a repository, as plain values. Paths in commits are relative to the workspace."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

MOST_COMMITS = 1000
"""No more are read, so that a long history costs what a short one does."""
MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "Makefile", "makefile", "GNUmakefile")
TRUNKS = frozenset({"main", "master", "trunk", "develop"})


class Patch(NamedTuple):
    removed: Sequence[str]
    added: Sequence[str]


class Diff(NamedTuple):
    """What a commit did to the files. A merge does nothing of its own."""

    changed: frozenset[str] = frozenset()
    """Every path but the new name of a file that was only renamed."""
    added: frozenset[str] = frozenset()
    removed: Mapping[str, str | None] = {}
    """Each with its new name, if it was renamed. A file that git now ignores is left out."""
    manifests: Mapping[str, Patch] = {}


@dataclass(frozen=True, eq=False)
class Commit:
    id: str
    parents: tuple[str, ...]
    date: datetime
    """The author's, which a rebase leaves alone."""
    subject: str
    body: str = ""
    diff: Diff = field(default_factory=Diff)


class FileHistory(NamedTuple):
    committed: Sequence[str]
    """Its lines at HEAD. There are none if git does not track it."""
    origins: Sequence[str]
    """For each of those, the commit that wrote it."""
    saved: Sequence[str]
    """Its lines on disk."""
    saved_at: datetime


@dataclass(frozen=True, eq=False)
class History:
    commits: Sequence[Commit] = ()
    """HEAD and its latest ancestors, newest first. There are none without git."""
    incoming: Sequence[Commit] = ()
    """Those of a trunk that HEAD does not have, without their diffs."""
    branch: str | None = None
    branches: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """The last commit of each, here and on the remotes."""
    tags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By commit."""
    is_shallow: bool = False
    uncommitted: frozenset[str] | None = None
    """The paths that differ from HEAD. None if git was not asked."""
    files: Mapping[Path, FileHistory] = field(default_factory=dict)
