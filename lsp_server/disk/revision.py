"""The workspace and its sets as they were at a git revision."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.history import History
from lsp_server.core.plan import Refusal
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.disk import git
from lsp_server.disk.tree import Tree, tree_at
from lsp_server.handoff.homes.names import may_be_home
from lsp_server.handoff.homes.sets import form_sets

_DIGITS = 12


class Past(NamedTuple):
    sets: tuple[HomeSet, ...]
    files: Mapping[Path, File]


class MergedBranch(NamedTuple):
    tip: str
    fork: str | None
    """None if the histories are unrelated."""
    merge: str | None
    """None while it is not committed."""


def sets_at(workspace: Workspace, revision: str) -> Past:
    """Today's configuration says which of its files were homes."""
    then = _in_tree(
        workspace, tree_at(workspace.root, commit_named(workspace.root, revision), workspace.disk)
    )
    files = {path: file for homes in then.sets for path in homes.members if (file := then.disk.read(path))}
    return Past(then.sets, files)


def workspace_at(workspace: Workspace, commit: str) -> Workspace:
    """Return the workspace with the commit's files, under today's configuration and clock."""
    tree = tree_at(workspace.root, commit, workspace.disk)
    tree.read_ahead(workspace.candidates)
    return _in_tree(workspace, tree)


def submodule_commit(root: Path, commit: str, submodule: Path) -> str | None:
    """Return the commit at which `commit` had the submodule. None if it had none, or the clone lacks it."""
    pinned = _names(
        root, "rev-parse", "--verify", "--quiet", f"{commit}:./{submodule.relative_to(root).as_posix()}"
    )
    found = pinned and _names(submodule, "rev-parse", "--verify", "--quiet", f"{pinned[0]}^{{commit}}")
    return found[0] if found else None


def merges_since(workspace: Workspace, revision: str, paths: Collection[Path]) -> Iterator[MergedBranch]:
    """Each side of each merge since the revision, or still under way, that may have touched these files."""
    root = workspace.root
    commits = f"{commit_named(root, revision)}..HEAD"
    names = sorted(
        {f":(literal){name}" for name in (workspace.name_of(path).split("/")[0] for path in paths)}
    )
    merges: list[tuple[str | None, list[str]]] = [
        (merge, _names(root, "rev-parse", f"{merge}^@"))
        for merge in _names(root, "rev-list", "--merges", "--full-history", commits, "--", *names)
    ]
    if under_way := _names(root, "rev-parse", "--verify", "--quiet", "MERGE_HEAD"):
        merges.append((None, [commit_named(root, "HEAD"), *under_way]))
    for merge, parents in merges:
        fork = next(iter(_names(root, "merge-base", "--octopus", *parents)), None)
        yield from (MergedBranch(parent[:_DIGITS], fork, merge) for parent in parents)


def _names(root: Path, *arguments: str) -> list[str]:
    """The commits that git prints."""
    return (git.run(root, *arguments) or b"").decode().split()


def commit_named(root: Path, revision: str) -> str:
    """Return the commit's full ID, or refuse with the cause."""
    if git.ask(root, "rev-parse", "--git-dir") is None:
        raise Refusal(f"--since needs git and a repository, and {root} is not in one.")
    is_usable = revision and not revision.startswith("-")
    found = git.run(root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}") if is_usable else None
    if not found or not found.strip().isalnum():
        is_shallow = _names(root, "rev-parse", "--is-shallow-repository") == ["true"]
        advice = (
            "This clone is shallow, so fetch it first."
            if is_shallow
            else "Name one such as HEAD, HEAD~3 or main."
        )
        raise Refusal(f"git knows no commit `{revision}`. {advice}")
    return found.decode().strip()


def _in_tree(workspace: Workspace, tree: Tree) -> Workspace:
    root = workspace.root
    is_configured = any(settings.files for settings in workspace.configurations.values())
    today = {workspace.name_of(path) for path in workspace.candidates}
    names = (name for name in tree.entries if name in today or name.lower().endswith(".md"))
    # A file must not be its own duplicate, so of a link and its target the one that counts today is taken.
    candidates = {
        root / name
        for name in names
        if name in today or ((is_configured or may_be_home(name)) and not tree.is_link(name))
    }
    candidates -= {target for path in candidates if (target := tree.resolve(path)) != path}
    opened = workspace.opened & candidates
    return replace(
        workspace,
        sets=form_sets(root, candidates, opened, workspace.configurations, tree),
        candidates=frozenset(candidates),
        apc_folders=tuple(filter(tree.exists, workspace.apc_folders)),
        disk=tree,
        opened=opened,
        history=History(),
    )
