"""Scripts that a manifest has lost, and versions that it has left behind."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from lsp_server.core.file import File
from lsp_server.core.history import MANIFESTS, Commit, Patch
from lsp_server.core.memo import cached_on
from lsp_server.core.text import with_lf
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.outdated.checkable import Subject
from lsp_server.handoff.outdated.evidence import CommitEvidence, DatedClaim
from lsp_server.handoff.outdated.timeline import cited, timeline_of

_MAKEFILES = tuple(name for name in MANIFESTS if name.lower().endswith("makefile"))
_VERSION_KEYS: dict[str, list[tuple[str, ...]]] = {
    "package.json": [("version",)],
    "pyproject.toml": [("project", "version"), ("tool", "poetry", "version")],
    "Cargo.toml": [("package", "version"), ("workspace", "package", "version")],
}
_FINAL_VERSION = re.compile(r"\d{1,4}\.\d{1,4}\.\d{1,6}")
# With one of these, a Makefile can make a target that it does not name.
_OPEN_ENDED = re.compile(r"(?m)^(?:[-s]?include\s|\.DEFAULT\s*:|[\w-]*%[\w-]*\s*:|\$[({][^=\n]*:(?!=))")


def package_folder(workspace: Workspace, path: Path) -> Path:
    """Return the nearest folder above the file that has a package's manifest, or else the root."""
    folders = (folder for folder in path.parents if workspace.root in folder.parents)
    return next(
        (folder for folder in folders if any(workspace.disk.exists(folder / name) for name in _VERSION_KEYS)),
        workspace.root,
    )


def removed_script(dated: DatedClaim) -> CommitEvidence | None:
    name, is_target = dated.claim.written, dated.claim.subject is Subject.TARGET
    manifests = list(_manifests(dated, _MAKEFILES if is_target else ("package.json",)))
    if is_target:
        definition = re.compile(rf"(?m)^(?![.#\t])(?:[^:=\n]* )?{re.escape(name)}(?: [^:=\n]*)?:(?!:?=)")
        may_remain = (definition.search(each.text) or _OPEN_ENDED.search(each.text) for each in manifests)
        if any(may_remain) or any(each.problem for each in manifests):
            return None
    else:
        definition = re.compile(rf'"{re.escape(name)}"\s*:\s*"(?![\^~]?\d+\.)')
        if any(not _table(each) or _value(each, ("scripts", name)) is not None for each in manifests):
            return None
    timeline = timeline_of(dated.workspace.history)
    for manifest in manifests:
        for commit, patch in _patches(dated.workspace, manifest):
            is_removal = any(map(definition.search, patch.removed)) and not any(
                map(definition.search, patch.added)
            )
            if is_removal and timeline.is_after(commit, dated.origin):
                what, where = "target" if is_target else "script", dated.workspace.name_of(manifest.path)
                return CommitEvidence(
                    commit, f"The {what} `{name}` was removed from {where} in {cited(commit)}."
                )
    return None


def later_version(dated: DatedClaim) -> CommitEvidence | None:
    workspace, stated = dated.workspace, dated.claim.written
    versions = {
        file: version for file in _manifests(dated, tuple(_VERSION_KEYS)) if (version := _version(file))
    }
    if stated in versions.values():
        return None
    for manifest, version in versions.items():
        patches = list(_patches(workspace, manifest))
        commit = next((commit for commit, patch in patches if _sets(patch.added, version)), None)
        if commit is None or _number(version) <= _number(stated):
            continue
        # Otherwise the number may be that of another thing.
        was_ours = any(_sets(patch.removed, stated) for _, patch in patches)
        is_later = timeline_of(workspace.history).is_after(commit, dated.origin)
        if was_ours + is_later + (dated.claim.subject is Subject.CURRENT_VERSION) >= 2:
            where = workspace.name_of(manifest.path)
            return CommitEvidence(
                commit, f"{where} has had version {version} since {cited(commit)}.", version
            )
    return None


def _manifests(dated: DatedClaim, names: tuple[str, ...]) -> Iterator[File]:
    """Yield those in the file's folder and above, nearest first."""
    workspace = dated.workspace
    for folder in (folder for folder in dated.path.parents if folder.is_relative_to(workspace.root)):
        yield from filter(None, (workspace.disk.read(folder / name) for name in names))


def _patches(workspace: Workspace, manifest: File) -> Iterator[tuple[Commit, Patch]]:
    name = workspace.name_of(manifest.path)
    return (
        (each, each.diff.manifests[name]) for each in workspace.history.commits if name in each.diff.manifests
    )


def _version(manifest: File) -> str | None:
    """None for a pre-release too, beside which the last release is still rightly called current."""
    values = (_value(manifest, key) for key in _VERSION_KEYS[manifest.path.name])
    return next((each for each in values if isinstance(each, str) and _FINAL_VERSION.fullmatch(each)), None)


def _sets(lines: Sequence[str], version: str) -> bool:
    assignment = re.compile(rf"""(?:^\s*|")version"?\s*[:=]\s*["']{re.escape(version)}["']""")
    return any(map(assignment.search, lines))


def _number(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def _value(manifest: File, key: tuple[str, ...]) -> object:
    value = _table(manifest)
    for part in key:
        value = value.get(part) if isinstance(value, dict) else None
    return value


@cached_on
def _table(manifest: File) -> Any:
    try:
        return (json.loads if manifest.path.suffix == ".json" else tomllib.loads)(with_lf(manifest.text))
    except (ValueError, RecursionError):
        return None
