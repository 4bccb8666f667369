"""What must hold, and what the user must know, before a plan writes anything."""

import os
from collections.abc import Collection, Iterator
from itertools import product
from pathlib import Path

from lsp_server.core.config import ensure_usable
from lsp_server.core.file import File
from lsp_server.core.plan import Change, ChangedMeanwhile, Plan, Refusal, UnsavedEdits
from lsp_server.core.text import same_lines, shortened, split_lines
from lsp_server.core.workspace import Workspace
from lsp_server.disk import git
from lsp_server.disk.encoding import encode
from lsp_server.disk.reading import MOST_BYTES, read_file, real_path
from lsp_server.markdown.document import conflicts_in, document_of

_IS_WINDOWS = os.name == "nt"


def ensure_possible(plan: Plan, workspace: Workspace, in_editor: Collection[Path]) -> None:
    """Raise `Refusal` unless every write can be expected to succeed, and to stay within bounds."""
    changes = (*plan.destinations, *plan.sources)
    paths = [change.path for change in changes] + [path for transfer in plan.transfers for path in transfer]
    if len({real_path(path) for path in paths}) < len(paths):
        raise Refusal("The source and the destination are one file, by way of a link.")
    for path in paths:
        if plan.kind != "undo":
            ensure_usable(workspace.settings_for(path))
        _ensure_inside(path, workspace)
        _ensure_writable(path)
    for change in changes:
        _ensure_faithful(change, on_disk=change.path not in in_editor)
    for file in plan.relies_on:
        ensure_on_disk(file)
    for source, destination in plan.transfers:
        if source.is_symlink() or not source.is_file():
            raise Refusal(f"{workspace.name_of(source)} is not an ordinary file. Move it by hand.")
        if source in workspace.opened and workspace.file(source).unsaved:
            raise UnsavedEdits(source)
        if os.path.lexists(destination):
            raise Refusal(f"{workspace.name_of(destination)} exists already, and is never overwritten.")


def ensure_on_disk(file: File) -> None:
    if file.unsaved:
        raise UnsavedEdits(file.path)
    now = read_file(file.path)
    if now is None or now.problem:
        raise ChangedMeanwhile(file.path)
    # The writer keeps appended lines, so a program that appends all the time does not hold up every change.
    has_only_grown = file.text.endswith("\n") and now.text.startswith(file.text)
    if not (has_only_grown or same_lines(now.text, file.text)):
        raise ChangedMeanwhile(file.path)


def plan_warnings(plan: Plan, workspace: Workspace) -> list[str]:
    """What the user must agree to before the plan is carried out."""
    if plan.kind == "undo":
        return []
    try:
        about_git = _git_warnings(plan, workspace)
    except git.GitFailure as failure:
        about_git = [f"{failure} So the text might pass between tracked and ignored files unnoticed."]
    return [*_encoding_warnings(plan, workspace), *about_git]


def _encoding_warnings(plan: Plan, workspace: Workspace) -> Iterator[str]:
    """Where text would be converted to or from an encoding that is only a guess."""
    for source, destination in product(plan.sources, plan.destinations):
        files = (source.before or File(source.path), destination.before or File(destination.path))
        guessed = next((file for file in files if file.is_guess), None)
        if guessed is None or files[0].encoding == files[1].encoding:
            continue
        doubtful = {character for character in files[0].text if not character.isascii()}
        present = set(files[1].lines)
        added = (line for line in split_lines(destination.after or "") if line not in present)
        if sample := next((line for line in added if not doubtful.isdisjoint(line)), None):
            yield (
                f"{workspace.name_of(guessed.path)} is not UTF-8, "
                f"and {guessed.encoding.upper()} is only a guess. "
                f"If it is wrong, text such as `{shortened(sample, 40)}` would be garbled. "
                "Save the file as UTF-8 to be sure."
            )
            return


def _git_warnings(plan: Plan, workspace: Workspace) -> list[str]:
    """Where the text would cross the line between what is committed and what is private."""
    receiving = [change.path for change in plan.destinations] + [file.path for file in plan.relies_on]
    receiving = [
        path
        for path in receiving
        if path.is_relative_to(workspace.root) and not path.is_relative_to(workspace.apx_home)
    ]
    if not plan.sources or not receiving:
        return []
    source = plan.sources[0].path
    name = workspace.name_of(source)
    if git.is_tracked(real_path(source)):
        crossing = [path for path in receiving if git.is_ignored(real_path(path))]
        warning = "git tracks {source} but ignores {names}, so the text would leave the repository."
    elif git.is_ignored(real_path(source)):
        crossing = [
            change.path
            for change in plan.destinations
            if change.path in receiving and not git.is_ignored(real_path(change.path))
        ]
        warning = "git ignores {source} but not {names}, so private notes could be committed."
    else:
        return []
    names = ", ".join(map(workspace.name_of, crossing[:3])) + (" and others" if crossing[3:] else "")
    return [warning.format(source=name, names=names)] if crossing else []


def _ensure_inside(path: Path, workspace: Workspace) -> None:
    target = real_path(path)
    for allowed in (real_path(workspace.root), real_path(workspace.apx_home / "projects")):
        if target.is_relative_to(allowed):
            if ".git" in (part.lower() for part in target.relative_to(allowed).parts):
                raise Refusal(
                    f"{workspace.name_of(path)} lies in git's own folder, where onehome never writes."
                )
            return
    raise Refusal(
        f"{workspace.name_of(path)} leads outside the workspace ({target}), where onehome never writes."
    )


def _ensure_writable(path: Path) -> None:
    target = real_path(path)
    folder = next(parent for parent in target.parents if os.path.lexists(parent))
    if not folder.is_dir():
        raise Refusal(f"{path.name} cannot be created, because {folder.name} is not a folder.")
    # On Windows a folder's read-only attribute only marks it as customised, and forbids nothing.
    for each in (target,) if _IS_WINDOWS else (target, folder):
        # The mode counts for the superuser too: it says what the user wants.
        if each.exists() and not (os.access(each, os.W_OK) and each.stat().st_mode & 0o222):
            raise Refusal(f"{each.name}{'/' if each is folder else ''} is read-only. Make it writable first.")


def _ensure_faithful(change: Change, *, on_disk: bool) -> None:
    path, before = change.path, change.before
    now = read_file(path)
    for file in (before, now if on_disk else None):
        if file and (file.problem or conflicts_in(file)):
            raise Refusal(f"{path.name} cannot be changed safely. {document_of(file).problem}")
    if not on_disk:
        return
    if before:
        ensure_on_disk(before)
    elif now:
        raise ChangedMeanwhile(path)
    if change.after is not None and len(encode(change.after, before or change.form)) > MOST_BYTES:
        raise Refusal(f"{path.name} would grow past {MOST_BYTES // 1024**2} MiB. Archive part of it first.")
