"""Find the paths under a folder that could matter, without reading them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from lsp_server.core.config import settings_in
from lsp_server.core.patterns import matcher
from lsp_server.core.settings import CONFIG_NAMES, Settings
from lsp_server.core.vocabulary import Role
from lsp_server.disk import git
from lsp_server.disk.bounds import is_out_of_bounds
from lsp_server.disk.reading import read_file
from lsp_server.handoff.homes.names import NAMES, configured_role, may_be_home
from lsp_server.handoff.homes.paths import fixed_part, project_of

# Other people's files, whether or not anything says to ignore them.
_FOREIGN = frozenset({".git", ".hg", ".svn", "node_modules", "site-packages", ".venv", "__pycache__"})
_LAST_LETTERS = (".md", ".MD", ".Md", ".toml", "/")
_SUBMODULE_PATH = re.compile(r'^\s*path\s*=\s*"?([^"\r\n]+?)"?\s*$', re.MULTILINE)
_WORKTREE = re.compile(r"^gitdir:.*[/\\]worktrees[/\\][^/\\]+$")

_Ignores = tuple[tuple[str, Callable[[str], bool | None]], ...]


def discover(root: Path) -> set[Path]:
    """Possible homes, configuration files, `.apc` folders and the `.git` of each repository within."""
    return discover_nearby(root) | set(_relevant(root, [*_list(root), *_submodules(root)]))


def discover_nearby(root: Path) -> set[Path]:
    """Find the paths directly in the root, `docs/` or a dot folder, where people keep what git ignores."""
    names = names_in(root)
    folders = [name for name in names if holds_notes(name) and name not in _FOREIGN]
    inner = [f"{folder}/{name}" for folder in folders for name in names_in(root / folder)]
    return set(_relevant(root, names + inner)) | ({root / ".apc"} if ".apc" in names else set())


def discover_around(folder: Path) -> set[Path]:
    """Find the paths near a lone file, whose folder may be a home folder and too large to search in depth."""
    names = [f"{home}/{name}" for home in ("runs", "inbox") for name in names_in(folder / home)]
    return discover_nearby(folder) | set(_relevant(folder, names))


def could_be_ours(path: Path) -> bool:
    """A quick test, so that a stray file does not set off a search of the repository that it lies in."""
    if may_be_home("/".join(path.parts[-4:])) or ".apc" in path.parts or path.name in CONFIG_NAMES[:2]:
        return True
    settings = next(filter(None, (settings_in(folder, read_file) for folder in path.parents)), None)
    if settings and configured_role(path, settings):
        return True
    places = (folder / inner for folder in path.parents for inner in (".", ".claude"))
    rules = (read_file(place / name) for place in places for name in NAMES[Role.RULES])
    return path.suffix.lower() == ".md" and any(file and path.name in file.text for file in rules)


def configured_files(settings: Settings) -> Iterator[Path]:
    """What `[files]` names, ignored or not."""
    for pattern in (pattern for patterns in settings.files.values() for pattern in patterns):
        assert settings.path
        fixed, glob = fixed_part(pattern)
        start = Path(os.path.normpath(settings.path.parent / fixed))
        if os.path.lexists(literal := start / glob) and not os.path.isdir(literal):  # noqa: PTH112
            yield literal
        else:
            depth = glob.count("/") if glob and "**" not in glob else None
            yield from (path for path in files_under(start, depth) if path.suffix.lower() == ".md")


def files_under(folder: Path, depth: int | None = None) -> Iterator[Path]:
    for inner, folders, names in () if is_out_of_bounds(folder) else os.walk(folder):
        deep_enough = depth is not None and len(Path(inner).parts) - len(folder.parts) >= depth
        folders[:] = [] if deep_enough else sorted(name for name in folders if name not in _FOREIGN)
        yield from (Path(inner, name) for name in sorted(names))


def is_notes_repository(root: Path, folder: Path) -> bool:
    """Notes that are kept in a repository of their own are still those of the project around them."""
    return folder.parent == root and project_of(root, folder) == root


def holds_notes(folder_name: str) -> bool:
    return folder_name.startswith(".") or folder_name.lower() == "docs"


def names_in(folder: Path) -> list[str]:
    try:
        return [] if is_out_of_bounds(folder) else os.listdir(folder)  # noqa: PTH208
    except OSError:
        return []


def _relevant(root: Path, names: Iterable[str]) -> Iterator[Path]:
    for name in (name for name in names if name.endswith(_LAST_LETTERS) or ".apc/" in name):
        parts = name.split("/")
        if not _FOREIGN.isdisjoint(parts):
            continue
        if ".apc" in parts[:-1]:
            yield root.joinpath(*parts[: parts.index(".apc") + 1])
        elif name.endswith("/"):
            yield from _inner_repository(root, root / name)
        elif may_be_home(name) or parts[-1] in CONFIG_NAMES:
            yield root / name


def _inner_repository(root: Path, folder: Path) -> Iterable[Path]:
    if is_notes_repository(root, folder):
        return discover(folder)
    link = read_file(folder / ".git")
    # A worktree of this repository holds the same files once more.
    is_worktree = link is not None and _WORKTREE.search(link.text) and os.path.lexists(root / ".git")
    return [] if link is None or is_worktree else [folder / ".git"]


def _submodules(root: Path) -> list[str]:
    """Git lists a submodule like a file, so that it would take a look at every name to find them."""
    file = read_file(root / ".gitmodules")
    paths = _SUBMODULE_PATH.findall(file.text) if file else []
    return [f"{path}/" for path in paths if {"", ".", ".."}.isdisjoint(path.split("/"))]


def _list(root: Path) -> Iterable[str]:
    # git lists nothing in a folder that it ignores, yet the user has asked for this one.
    return git.unignored_files(root) or _walk(root)


def _walk(root: Path) -> Iterator[str]:
    """What git would list, for a folder that has no git."""
    pending: list[tuple[str, _Ignores]] = [("", ())]
    while pending:
        prefix, ignores = pending.pop()
        try:
            entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in os.scandir(root / prefix)}
        except OSError:
            continue
        if prefix and ".git" in entries:
            yield prefix
            continue
        if ".gitignore" in entries:
            file = read_file(root / prefix / ".gitignore")
            ignores = ((prefix, matcher(tuple(file.lines if file else ()))), *ignores)
        for name, is_folder in entries.items():
            relative = prefix + name + ("/" if is_folder else "")
            if is_folder and name not in _FOREIGN and not _is_ignored(relative, ignores):
                pending.append((relative, ignores))
            elif not is_folder and (name.endswith(_LAST_LETTERS) or ".apc/" in prefix):
                yield from () if _is_ignored(relative, ignores) else (relative,)


def _is_ignored(relative: str, ignores: _Ignores) -> bool:
    verdicts = (judge(relative[len(prefix) :]) for prefix, judge in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)
