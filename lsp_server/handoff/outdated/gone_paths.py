"""Paths that were there when they were written down, and have been renamed or deleted since."""

import posixpath
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from lsp_server.core.history import Commit, History
from lsp_server.core.memo import cached_on
from lsp_server.handoff.outdated.checkable import Subject
from lsp_server.handoff.outdated.evidence import CommitEvidence, DatedClaim
from lsp_server.handoff.outdated.timeline import cited, timeline_of
from lsp_server.markdown.links import link_to

_MOST_RENAMES = 10


class _Removal(NamedTuple):
    commit: Commit
    old: str
    new: str | None


def may_be_removed(history: History, written: str) -> bool:
    """A quick test, for the typing path."""
    return unquote(written).rstrip("/").rpartition("/")[2] in _removed_names(history)


def removed_path(dated: DatedClaim) -> CommitEvidence | None:
    """A path that is merely absent is no evidence: it may be planned, generated or another project's."""
    workspace, written = dated.workspace, dated.claim.written
    meanings = list(_paths_meant(dated))
    if any(workspace.disk.exists(workspace.root / path) for _, path in meanings):
        return None
    for folder, path in meanings:
        removals = _removals_after(dated, path)
        if not removals or _has_namesake(dated):
            continue
        commit, new = _where_it_went(dated, path, removals)
        if new is None:
            return CommitEvidence(commit, f"`{written}` was removed in {cited(commit)}.")
        spelt = _spelt(dated, folder, new) + "/" * written.endswith("/")
        return CommitEvidence(commit, f"`{written}` became `{spelt}` in {cited(commit)}.", spelt)
    return None


def _spelt(dated: DatedClaim, folder: str, path: str) -> str:
    """Write a path from the root as the claim would. A link must work from the file's own folder."""
    root = dated.workspace.root
    if dated.claim.written.startswith("/"):
        return f"/{link_to(root / path, root / dated.path.name)}"
    if dated.claim.subject is Subject.LINK:
        return link_to(root / path, dated.path)
    return path.removeprefix(f"{folder}/")


def _paths_meant(dated: DatedClaim) -> Iterator[tuple[str, str]]:
    """Yield each folder that the path may start from, with the path from the root. Agents use any of them."""
    written = dated.claim.written
    folders = dated.path.relative_to(dated.workspace.root).parents
    for folder in (each.as_posix() for each in (folders[-1:] if written.startswith("/") else folders)):
        path = posixpath.normpath(f"{folder}/{unicodedata.normalize('NFC', unquote(written))}")
        if not path.startswith(".."):
            yield folder, path


def _removals_after(dated: DatedClaim, path: str) -> list[_Removal]:
    """Return those of the file, or of the files in the folder, if it was there when the line was written."""
    history = dated.workspace.history
    timeline, additions = timeline_of(history), _additions(history)
    removals = [
        each for each in _removals(history).get(path, ()) if timeline.is_after(each.commit, dated.origin)
    ]
    was_there = any(
        old not in additions or not timeline.is_after(additions[old], dated.origin) for _, old, _ in removals
    )
    return removals if was_there else []


def _has_namesake(dated: DatedClaim) -> bool:
    """A bare `config.py` still names the file in whatever folder it now lies."""
    workspace, written = dated.workspace, dated.claim.written.rstrip("/")
    if "/" in written or dated.claim.subject is Subject.LINK:
        return False
    return any(
        workspace.disk.exists(workspace.root / path) for path in _by_name(workspace.history).get(written, ())
    )


def _where_it_went(dated: DatedClaim, path: str, removals: Sequence[_Removal]) -> tuple[Commit, str | None]:
    """Follow renames to a path that exists, or else to none. The commit is the one that ended `path`."""
    workspace, commit = dated.workspace, removals[0].commit
    for _ in range(_MOST_RENAMES):
        last = [each for each in removals if each.commit is removals[0].commit]
        # A folder was renamed if most of its files kept their places in one other folder.
        targets = Counter(
            new.removesuffix(old[len(path) :])
            for _, old, new in last
            if new and new.endswith(old[len(path) :])
        )
        path, count = targets.most_common(1)[0] if targets else ("", 0)
        if count * 2 <= len(last):
            break
        if workspace.disk.exists(workspace.root / path):
            return commit, path
        if not (removals := _removals(workspace.history).get(path, ())):
            break
    return commit, None


@cached_on
def _removals(history: History) -> Mapping[str, Sequence[_Removal]]:
    """By each removed file and each folder above it, newest first."""
    removals = defaultdict(list)
    for commit in history.commits:
        for old, new in commit.diff.removed.items():
            removal, path = _Removal(commit, old, new), old
            while path:
                removals[path].append(removal)
                path = path.rpartition("/")[0]
    return dict(removals)


@cached_on
def _removed_names(history: History) -> frozenset[str]:
    return frozenset(path.rpartition("/")[2] for path in _removals(history))


@cached_on
def _additions(history: History) -> Mapping[str, Commit]:
    """The commit that first added each file. One that was there before them all has none."""
    first: dict[str, Commit | None] = {}
    for commit in reversed(history.commits):
        for path in commit.diff.changed | commit.diff.added:
            first.setdefault(path, commit if path in commit.diff.added else None)
    return {path: commit for path, commit in first.items() if commit}


@cached_on
def _by_name(history: History) -> Mapping[str, set[str]]:
    """The files that any commit touched, and their folders, by their own names."""
    paths = defaultdict(set)
    for path in {path for commit in history.commits for path in commit.diff.changed | commit.diff.added}:
        rest = path
        while rest:
            paths[rest.rpartition("/")[2]].add(rest)
            rest = rest.rpartition("/")[0]
    return dict(paths)
