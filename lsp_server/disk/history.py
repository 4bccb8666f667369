"""Ask git for a repository's recent history, in a few calls that take no text from any file."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.history import MANIFESTS, MOST_COMMITS, TRUNKS, Commit, Diff, FileHistory, History, Patch
from lsp_server.disk import git
from lsp_server.disk.encoding import decode
from lsp_server.disk.reading import Stamp, read_file, real_path, stamp_of
from lsp_server.handoff.outdated.checkable import speaks_of_uncommitted_work

_LOG = ("log", "-z", "--encoding=UTF-8", "--format=%H%n%P%n%aI%n%s%n%b")
_DIFF_TREE = ("diff-tree", "--stdin", "-r", "--relative", "--no-ext-diff", "--no-textconv")
_HASH = re.compile(r"[0-9a-f]{4,64}")
_BLAMED_LINE = re.compile(rb"(?m)^([0-9a-f]{40,64}) \d+ \d+")
_LONGEST_BODY = 2000
_CALLS_AT_ONCE = 4


class _Blame(NamedTuple):
    lines: Sequence[str] = ()
    origins: Sequence[str] = ()


class HistoryReader:
    """Keeps git's answers until a commit, checkout, fetch or tag changes the references."""

    def __init__(self, root: Path, *, age_only: bool = False, head: str = "HEAD") -> None:
        """With `age_only` it reads just enough to count the commits since each file's last change."""
        self._root, self._age_only, self._head = root, age_only, head
        self._git_folders: list[Path] = []
        self._stamps: list[Stamp] | None = None
        self._file_stamps: dict[Path, Stamp] = {}
        self._history = History()
        self._blames: dict[Path, _Blame] = {}
        self._diffs: dict[str, Diff] = {}

    def is_outdated(self, paths: Collection[Path]) -> bool:
        """Tell whether `read` could give another answer, without running git."""
        file_stamps = {path: stamp_of(path) for path in paths}
        return file_stamps != self._file_stamps or self._reference_stamps() != self._stamps

    def read(self, paths: Collection[Path], read: Callable[[Path], File | None] = read_file) -> History:
        """Return the history, with that of these files. What git cannot answer is left out."""
        self._file_stamps = {path: stamp_of(path) for path in paths}
        if self._reference_stamps() != self._stamps:
            self._git_folders = _git_folders(self._root)
            self._stamps, self._blames = self._reference_stamps(), {}
            self._history = _read_graph(self._root, self._head) if self._git_folders else History()
        saved = [file for path in paths if (file := read(path)) and not self._is_foreign(path)]
        new = [file for file in saved if file.path not in self._blames]
        with ThreadPoolExecutor(_CALLS_AT_ONCE) as pool:
            blames = pool.map(partial(_blame, self._root, self._history.commits), new)
            self._blames.update(zip((file.path for file in new), blames, strict=True))
        files = {
            file.path: FileHistory(*self._blames[file.path], file.lines, _saved_at(file)) for file in saved
        }
        if not files or (not any(each.origins for each in files.values()) and _is_ignored(self._root)):
            return History(files=files)  # the repository around an ignored folder says nothing of it
        is_unasked = self._history.uncommitted is None and not self._age_only
        if is_unasked and any(speaks_of_uncommitted_work(file.text) for file in saved):
            self._history = replace(self._history, uncommitted=_uncommitted(self._root))
        return replace(self._history, commits=self._with_diffs(files.values()), files=files)

    def _with_diffs(self, files: Iterable[FileHistory]) -> list[Commit]:
        commits = self._history.commits
        ids = [commit.id for commit in commits]
        if self._age_only:
            ids = ids[: max(_count_newer(commits, file) for file in files)]
        # A commit never changes, so only the new ones cost anything.
        new = [each for each in ids if each not in self._diffs]
        diffs = self._diffs | _read_diffs(self._root, new, names_only=self._age_only)
        self._diffs = {each: diffs[each] for each in ids if each in diffs}
        if len(self._diffs) < len(ids):
            return []  # in a clone without old trees, git cannot say what a commit changed
        return [replace(commit, diff=self._diffs.get(commit.id, commit.diff)) for commit in commits]

    def _reference_stamps(self) -> list[Stamp]:
        """git renames a lock file over a reference, which changes the stamp of the folder."""
        if not self._git_folders:
            return [stamp_of(folder / ".git") for folder in (self._root, *self._root.parents)]
        own, common = self._git_folders
        folders = [Path(folder) for folder, _, _ in os.walk(common / "refs")]
        named = (
            own / "HEAD",
            own / "reftable",
            common / "reftable",
            common / "packed-refs",
            common / "shallow",
        )
        return [stamp_of(path) for path in (*named, *folders)]

    def _is_foreign(self, path: Path) -> bool:
        """Tell whether the file lies outside the root, or in a repository of its own below it."""
        if not path.is_relative_to(self._root):
            return True
        return any(
            (self._root / folder / ".git").exists() for folder in path.relative_to(self._root).parents[:-1]
        )


def find_commit(root: Path, prefix: str) -> tuple[Commit, bool] | None:
    """Return the commit with that hash, however old, and whether HEAD has it."""
    found = _log(root, 1, f"{prefix}^{{commit}}") if _HASH.fullmatch(prefix) else []
    if not found or not found[0].id.startswith(prefix):
        return None
    try:
        return found[0], git.ask(root, "merge-base", "--is-ancestor", found[0].id, "HEAD") is not None
    except git.GitFailure:
        return None


def _git_folders(root: Path) -> list[Path]:
    """Return the worktree's own folder and the one that all worktrees share, or nothing."""
    names = os.fsdecode(git.run(root, "rev-parse", "--git-dir", "--git-common-dir") or b"").splitlines()
    return [root / name for name in names] if len(names) == 2 else []


def _read_graph(root: Path, tip: str) -> History:
    commits = _log(root, MOST_COMMITS, tip)
    if not commits:
        return History()
    shallow, head = [
        *_lines(root, "rev-parse", "--is-shallow-repository", "--symbolic-full-name", "HEAD"),
        "",
        "",
    ][:2]
    targets = {
        name.removesuffix("^{}"): target for target, name in map(_halves, _lines(root, "show-ref", "-d"))
    }
    branches, tags = defaultdict[str, set[str]](set), defaultdict[str, list[str]](list)
    for name, target in targets.items():
        kind, _, short = name.removeprefix("refs/").partition("/")
        if kind == "tags":
            tags[target].append(short)
        elif kind in ("heads", "remotes") and not short.endswith("/HEAD"):
            branches[short if kind == "heads" else short.partition("/")[2]].add(target)
    return History(
        commits=commits,
        incoming=_incoming(root, commits, {tip for name in TRUNKS for tip in branches.get(name, ())}),
        branch=head.removeprefix("refs/heads/") if head.startswith("refs/heads/") else None,
        branches={name: frozenset(tips) for name, tips in branches.items()},
        tags=dict(tags),
        is_shallow=shallow != "false",
    )


def _incoming(root: Path, commits: Sequence[Commit], trunks: set[str]) -> list[Commit]:
    """Not by `trunk ^HEAD`, for which git would walk all the way down to a trunk that was left long ago."""
    known, limit = {commit.id for commit in commits}, []
    if trunks <= known:
        return []
    if len(commits) == MOST_COMMITS:  # an older commit may be one of HEAD's that was not read
        oldest = _lines(root, "log", "--max-count=1", "--format=%ct", commits[-1].id, "--")
        if not oldest or not oldest[0].isdigit():
            return []
        limit = [f"--max-age={int(oldest[0]) + 1}"]
    return [commit for commit in _log(root, MOST_COMMITS, *limit, *trunks - known) if commit.id not in known]


def _log(root: Path, most: int, *revisions: str) -> list[Commit]:
    output = git.run(root, *_LOG, f"--max-count={most}", *revisions, "--") or b""
    commits = []
    for record in output.decode(errors="replace").split("\0")[:-1]:
        commit_id, parents, written, subject, body = record.split("\n", 4)
        try:
            date = datetime.fromisoformat(written)
        except ValueError:  # git keeps whatever date an old tool wrote
            date = datetime.fromtimestamp(0, UTC)
        commits.append(Commit(commit_id, tuple(parents.split()), date, subject, body[:_LONGEST_BODY]))
    return commits


def _blame(root: Path, commits: Sequence[Commit], file: File) -> _Blame:
    path = f"./{Path(os.path.relpath(real_path(file.path), real_path(root))).as_posix()}"
    data = git.run(root, "cat-file", "blob", f"{commits[0].id}:{path}") if commits else None
    if not data:
        return _Blame()
    # A line from before the commits that were read is blamed on the oldest of them.
    revisions = [commits[0].id, *([f"^{commits[-1].id}"] if len(commits) == MOST_COMMITS else [])]
    output = git.run(
        root, "blame", "--porcelain", "--no-textconv", "--ignore-revs-file=", *revisions, "--", path
    )
    lines, origins = (
        decode(file.path, data).lines,
        [each.decode() for each in _BLAMED_LINE.findall(output or b"")],
    )
    if len(origins) != len(lines):  # git miscounts the lines of UTF-16, and cannot blame in a partial clone
        last = _lines(root, "--literal-pathspecs", "rev-list", "--max-count=1", *revisions, "--", path)
        origins = (last or [commits[-1].id]) * len(lines)
    return _Blame(lines, origins)


def _count_newer(commits: Sequence[Commit], file: FileHistory) -> int:
    """Count the commits down to the oldest that may have come after the file's last change."""
    origins, seen, count = set(file.origins), set[str](), 0
    for index, commit in enumerate(commits, 1):
        if commit.id in origins or commit.id in seen:
            seen.update(commit.parents)
        elif origins or commit.date > file.saved_at:
            count = index
    return count


def _read_diffs(root: Path, ids: Sequence[str], *, names_only: bool) -> dict[str, Diff]:
    diffs = dict(_changes(root, ids, "-M100%"))
    # Finding a rename with edits reads the files themselves, so it is kept to the commits that can hold one.
    unsure = [each for each, diff in diffs.items() if diff.added and None in diff.removed.values()]
    diffs.update(_changes(root, unsure, "-M"))
    if names_only:
        return diffs
    ignored = _ignored(root, {path for diff in diffs.values() for path in diff.removed})
    # The first commit lists no change, yet it may have set the version.
    ids = [each for each, diff in diffs.items() if not diff.changed or any(map(_is_manifest, diff.changed))]
    patches = _manifest_patches(root, ids)
    for each in {*diffs, *patches}:
        diff = diffs.get(each, Diff())
        removed = {old: new for old, new in diff.removed.items() if old not in ignored}
        diffs[each] = diff._replace(removed=removed, manifests=patches.get(each, {}))
    return diffs


def _changes(root: Path, ids: Sequence[str], renames: str) -> Iterator[tuple[str, Diff]]:
    fields = _diff_tree(root, ids, "--always", "-z", "--name-status", renames).split("\0")[:-1]
    at = 0
    while at < len(fields):
        commit_id, changed, added, removed = fields[at], set(), set(), dict[str, str | None]()
        at += 1
        while at < len(fields) and fields[at][0].isupper():
            status, path = fields[at : at + 2]
            new = fields[at + 2] if status[0] == "R" else None
            at += 3 if new else 2
            changed |= {path, new} if new and status != "R100" else {path}
            if new or status == "A":
                added.add(new or path)
            if new or status == "D":
                removed[path] = new
        yield commit_id, Diff(frozenset(changed), frozenset(added), removed)


def _is_manifest(path: str) -> bool:
    return path.rpartition("/")[2] in MANIFESTS


def _manifest_patches(root: Path, ids: Sequence[str]) -> dict[str, dict[str, Patch]]:
    globs = (f":(glob)**/{name}" for name in MANIFESTS)
    patches = defaultdict[str, dict[str, Patch]](dict)
    commit_id, removed, added, in_hunk = "", list[str](), list[str](), False
    for line in _diff_tree(root, ids, "--root", "--no-renames", "-p", "-U0", "--", *globs).split("\n"):
        if _HASH.fullmatch(line):
            commit_id = line
        elif line.startswith("diff --git "):
            removed, added, in_hunk = [], [], False
            patches[commit_id][line.rpartition(" b/")[2]] = Patch(removed, added)
        elif line.startswith("@@"):
            in_hunk = True
        elif in_hunk and line.startswith(("-", "+")):
            (removed if line[0] == "-" else added).append(line[1:])
    return patches


def _diff_tree(root: Path, ids: Sequence[str], *options: str) -> str:
    stdin = "".join(f"{each}\n" for each in ids).encode()
    return (git.run(root, *_DIFF_TREE, *options, stdin=stdin) or b"").decode(errors="replace") if ids else ""


def _ignored(root: Path, paths: Collection[str]) -> set[str]:
    """A file that was untracked and then ignored may well live on, outside this clone."""
    stdin = "".join(f"./{path}\0" for path in paths).encode()
    output = git.run(root, "check-ignore", "--no-index", "-z", "--stdin", stdin=stdin) if paths else None
    return {name.removeprefix("./") for name in (output or b"").decode(errors="replace").split("\0")}


def _is_ignored(root: Path) -> bool:
    return not (root / ".git").exists() and git.run(root, "check-ignore", "--quiet", ".") is not None


def _uncommitted(root: Path) -> frozenset[str] | None:
    try:
        lines = git.status_lines(root)
    except git.GitFailure:
        return None
    fields_before_path = {"1": 8, "2": 9, "u": 10, "?": 1}
    changes = (line.split(" ", fields_before_path[line[0]])[-1] for line in lines or () if line[0] != "#")
    return frozenset(path for change in changes for path in change.split("\t"))


def _saved_at(file: File) -> datetime:
    stamp = stamp_of(file.path)
    return datetime.fromtimestamp(stamp[0] / 1e9, UTC) if stamp else datetime.now(UTC)


def _lines(root: Path, *arguments: str) -> list[str]:
    return (git.run(root, *arguments) or b"").decode(errors="replace").split("\n")[:-1]


def _halves(line: str) -> tuple[str, str]:
    return line.partition(" ")[::2]
