"""What the project's `.gitignore` files leave out, and the line that would leave out more."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from lsp_server.apc.layout import RuntimePath
from lsp_server.apc.project import ApcProject
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.patterns import matcher
from lsp_server.core.plan import Change, Plan, Refusal
from lsp_server.core.text import newline_of
from lsp_server.core.workspace import Workspace


def is_ignored(workspace: Workspace, project: ApcProject, name: str) -> bool:
    """Whether git ignores `name`, a path from `.apc/`. The nearest `.gitignore` that matches decides."""
    for path, prefix in _ignore_files(project, workspace.root):
        file = workspace.disk.read(path)
        if file and (verdict := _matcher(file)(prefix + name)) is not None:
            return verdict
    return False


def ignore_line(runtime_path: RuntimePath) -> str:
    """Return the pattern for a path. It is anchored, or `cache/` would also hide a skill's folder."""
    escaped = re.sub(r"[*?\[\\]| $", r"\\\g<0>", runtime_path.name)
    return escaped if "/" in escaped[:-1] and escaped[0] not in "#!" else f"/{escaped}"


def plan_ignore(workspace: Workspace, project: ApcProject, runtime_path: RuntimePath) -> Plan:
    """Plan to add the path to `.apc/.gitignore`."""
    path, line = project.folder / ".gitignore", ignore_line(runtime_path)
    file = workspace.disk.read(path)
    text = file.text if file else ""
    if file and line in file.lines:
        raise Refusal(f".apc/.gitignore already has the line {line}.")
    if "\n" in line or "\r" in line:
        raise Refusal("A .gitignore cannot spell a name that holds a line break. Rename the file.")
    newline = newline_of(text)
    after = text + (newline if text and not text.endswith(("\n", "\r")) else "") + line + newline
    summary = f"Added {line} to .apc/.gitignore"
    if not workspace.disk.tracked_under(project.folder).isdisjoint(runtime_path.files):
        summary += "; git tracks it until you run `git rm -r --cached` on it"
    return Plan("ignore", summary, destinations=(Change(path, file, after),))


@cached_on
def _ignore_files(project: ApcProject, root: Path) -> list[tuple[Path, str]]:
    """List the `.gitignore` files that apply, nearest first, each with the way from it to `.apc/`."""
    above = (folder for folder in project.folder.parents if folder.is_relative_to(root))
    prefixed = [
        (folder / ".gitignore", project.folder.relative_to(folder).as_posix() + "/") for folder in above
    ]
    return [(project.folder / ".gitignore", ""), *prefixed]


@cached_on
def _matcher(file: File) -> Callable[[str], bool | None]:
    # Each keystroke asks about the same few names again.
    return cache(matcher(tuple(file.lines)))
