"""When a line was written, and which commits came after that."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from lsp_server.core.history import Commit, History
from lsp_server.core.memo import cached_on
from lsp_server.core.text import shortened

Origin = str | datetime
"""The commit that wrote a line, or else the time at which the line was last saved."""

_RELEASE_TAG = re.compile(r"(?:^|[/@_-])v?\d+\.\d+|^v\d+$")
_HASH_LENGTH = 7
_LONGEST_SUBJECT = 60


class Timeline:
    """Questions about the order of commits, each answered once."""

    def __init__(self, history: History) -> None:
        self._commits, self._is_shallow = history.commits, history.is_shallow
        self.by_id = {commit.id: commit for commit in (*history.incoming, *history.commits)}
        self._parents = {each: commit.parents for each, commit in self.by_id.items()}
        self._children: dict[str, list[str]] = {}
        for each, parents in self._parents.items():
            for parent in parents:
                self._children.setdefault(parent, []).append(each)
        self._ancestors: dict[str, frozenset[str]] = {}
        self._descendants: dict[str, frozenset[str]] = {}

    def is_after(self, commit: Commit, origin: Origin) -> bool:
        """Tell whether the writer cannot have seen the commit."""
        if isinstance(origin, datetime):
            return commit.date > origin
        if self._is_shallow:  # a commit that seems unrelated may be an ancestor, by way of missing ones
            return commit.id != origin and commit.id in self.descendants(origin)
        return commit.id not in self.ancestors(origin)

    def is_with_or_after(self, commit: Commit, origin: Origin) -> bool:
        return commit.id == origin or self.is_after(commit, origin)

    def after(self, origins: Sequence[Origin]) -> list[Commit]:
        """Return the commits of HEAD that came after all these, newest first."""
        commits = list(self._commits)
        for origin in origins:
            if isinstance(origin, datetime) or any(commit.id == origin for commit in commits):
                commits = [commit for commit in commits if self.is_after(commit, origin)]
        return commits

    def ancestors(self, commit_id: str) -> frozenset[str]:
        """Return the commit and those of its ancestors that were read."""
        if commit_id not in self._ancestors:
            self._ancestors[commit_id] = _reachable(commit_id, self._parents)
        return self._ancestors[commit_id]

    def descendants(self, commit_id: str) -> frozenset[str]:
        """Return the commit and those that have it as an ancestor."""
        if commit_id not in self._descendants:
            self._descendants[commit_id] = _reachable(commit_id, self._children)
        return self._descendants[commit_id]


@cached_on
def timeline_of(history: History) -> Timeline:
    return Timeline(history)


def origin_of(history: History, path: Path, line: str) -> Origin | None:
    """When a line was written. None for one that has just been typed."""
    return _origins(history).get(path, {}).get(line.strip())


def releases_in(commits: Iterable[Commit], history: History) -> Iterator[tuple[Commit, str]]:
    """Yield each commit that is tagged with a version, and one such tag."""
    for commit in commits:
        if tag := next(filter(_RELEASE_TAG.search, history.tags.get(commit.id, ())), None):
            yield commit, tag


def cited(commit: Commit) -> str:
    """`1a2b3c4 (2026-08-13, "Rename the exporter")`."""
    return f'{short_id(commit)} ({commit.date.date()}, "{shortened(commit.subject, _LONGEST_SUBJECT)}")'


def short_id(commit: Commit) -> str:
    return commit.id[:_HASH_LENGTH]


@cached_on
def _origins(history: History) -> dict[Path, dict[str, Origin]]:
    """Lines are known by their text, so that they keep their origin while others are typed above them."""
    rank = {commit.id: index for index, commit in enumerate(reversed(history.commits))}
    origins: dict[Path, dict[str, Origin]] = {}
    for path, past in history.files.items():
        origins[path] = dict.fromkeys(map(str.strip, past.saved), past.saved_at)
        # Of equal lines the newest counts, so that no more is claimed than is sure.
        lines = zip(map(str.strip, past.committed), past.origins, strict=True)
        origins[path].update(sorted(lines, key=lambda pair: rank.get(pair[1], -1)))
    return origins


def _reachable(start: str, edges: Mapping[str, Sequence[str]]) -> frozenset[str]:
    found, waiting = {start}, [start]
    while waiting:
        new = set(edges.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return frozenset(found)
