"""A file or folder under `.apc/` that is runtime state.

Default: warning; error when git tracks it; info where the APC spec and APX disagree; hint once git ignores
something that APX has no place for, or on a machine without APX.

`.apc/` holds what a clone should carry. Sessions, messages, memory, caches and keys are what happened on one
machine: committed, they make noisy diffs and conflicts, and hand private text to everyone who clones.

A folder gets one finding, which names it and stands on a file inside. Paths that onehome does not know, and
everything under `skills/`, are left alone. The quick fix moves the files to where APX reads them, or else
adds a line to `.apc/.gitignore`.

```sh
onehome move .apc/routines/r_oejwlf/memory.md --to apx
```
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from lsp_server.apc.layout import RuntimePath, layout_of
from lsp_server.apc.project import ApcProject, projects_of
from lsp_server.apc.runtime.ignore import ignore_line, is_ignored
from lsp_server.apc.runtime.move import NotInstalled, target_of
from lsp_server.core.finding import Finding, Fix, Request
from lsp_server.core.memo import cached_on
from lsp_server.core.plan import Refusal
from lsp_server.core.text import TOP, counted
from lsp_server.core.vocabulary import Code, Command, Severity
from lsp_server.core.workspace import Workspace


def find(workspace: Workspace) -> Iterator[Finding]:
    for project in projects_of(workspace):
        for runtime_path in layout_of(workspace, project).runtime_paths:
            yield _finding(workspace, project, runtime_path)


def _finding(workspace: Workspace, project: ApcProject, runtime_path: RuntimePath) -> Finding:
    category = runtime_path.category
    anchor, is_tracked = _anchor(runtime_path, workspace.opened, workspace.disk.tracked_under(project.folder))
    ignored = not is_tracked and is_ignored(workspace, project, runtime_path.name)
    refusal = _why_it_stays(workspace, project, runtime_path)
    severity = (
        Severity.ERROR
        if is_tracked
        else Severity.HINT
        if ignored and not (category.storage and project.has_apx)
        else Severity.WARNING
    )
    count = f" ({counted(len(runtime_path.files), 'file')})" if runtime_path.is_folder else ""
    sentences = [f".apc/{runtime_path.name} holds {category.holds}{count}, which a clone should not carry."]
    if category.dispute and not (is_tracked and category.never_tracked):
        severity = Severity.INFO
        sentences = [f".apc/{runtime_path.name} holds {category.holds}.", category.dispute]
    elif is_tracked:
        sentences.append("git tracks it.")
    if not refusal:
        sentences.append("Move it to APX storage.")
    elif isinstance(refusal, NotInstalled):
        sentences.append(str(refusal))
    else:
        sentences += [str(refusal)] if category.storage else []
        advice = "Untrack it, and have git ignore it." if is_tracked else "Have git ignore it."
        sentences.append("git ignores it, so it may stay." if ignored else advice)
    span = workspace.file(anchor).span(0, 0) if anchor in workspace.opened else TOP
    fixes = partial(_fixes, runtime_path, refusal, ignored)
    return Finding(Code.RUNTIME_FILE, severity, " ".join(sentences), anchor, span, fixes=fixes)


@cached_on
def _anchor(
    runtime_path: RuntimePath, opened: frozenset[Path], tracked: frozenset[Path]
) -> tuple[Path, bool]:
    """Editors cannot mark a folder, so: the file that the user is looking at, or else one that git tracks."""
    anchor = min(runtime_path.files, key=lambda path: (path not in opened, path not in tracked))
    return anchor, not tracked.isdisjoint(runtime_path.files)


def _why_it_stays(workspace: Workspace, project: ApcProject, runtime_path: RuntimePath) -> Refusal | None:
    try:
        target_of(workspace, project, runtime_path, runtime_path.readable)
    except Refusal as refusal:
        return refusal.with_traceback(None)
    return None


def _fixes(runtime_path: RuntimePath, refusal: Refusal | None, ignored: bool) -> Iterator[Fix]:
    start = {"path": str(runtime_path.path)}
    if not refusal:
        yield Fix("Move to APX storage", Request(Command.MOVE_TO_STORAGE, start))
    elif isinstance(refusal, NotInstalled):
        yield refusal.fix(runtime_path.path)
    if refusal and not ignored:
        yield Fix(f"Add {ignore_line(runtime_path)} to .apc/.gitignore", Request(Command.IGNORE_PATH, start))
