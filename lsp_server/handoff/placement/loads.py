"""What an agent's tool loads together with a file, and where it cuts. The limits are in `data/hosts.toml`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.data import bundled
from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.text import Position, Span, counted, split_keeping_ends, with_lf
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.homes.budgets import budget_for, configured_budget
from lsp_server.handoff.homes.mentions import with_imports
from lsp_server.handoff.homes.paths import project_of
from lsp_server.handoff.placement.budget import Use, fitting, utf8_size
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import Kind
from lsp_server.markdown.ranges import lines_of

Host = Mapping[str, Any]
"""A table of `data/hosts.toml`."""


class Load(NamedTuple):
    """One file, as one tool loads it."""

    host_key: str
    file: File
    before: Sequence[File]
    after: Sequence[File]
    """With `before`, the files that are loaded together with it, in their order."""
    is_certain: bool
    """The configuration or the layout leaves no doubt that this tool loads it, under this limit."""

    @property
    def host(self) -> Host:
        return _host(self.host_key, self.file.path.name)


class Cut(NamedTuple):
    lost: Span
    rule: str
    """The host's limit, as a sentence without its full stop."""


def _utf16_size(text: str) -> int:
    return len(text.encode("utf-16-le", errors="replace")) // 2


# A host measures the text as it is saved.
_UNITS: Mapping[str, tuple[str, Callable[[str], int]]] = {
    "lines": ("line", lambda text: len(split_keeping_ends(text))),
    "characters": ("character", len),
    "bytes": ("byte", utf8_size),
    "utf16": ("UTF-16 unit", _utf16_size),
}
_MOST_NAMED = 3


def load_of(workspace: Workspace, homes: HomeSet, path: Path) -> Load | None:
    """How an agent's tool loads the file. None for a file that no tool is known to load."""
    key = _host_key(homes, path)
    if key is None:
        return None
    host, found = _host(key, path.name), homes.layouts.get(path)
    is_certain = configured_budget(homes, path).loaded_by is not None or bool(
        found and (found.is_configured or (found.is_certain and not host.get("adjustable")))
    )
    files = _loaded_together(workspace, homes, path, key)
    index = [file.path for file in files].index(path)
    return Load(key, files[index], files[:index], files[index + 1 :], is_certain)


def cut_of(load: Load, name_of: Callable[[Path], str]) -> Cut | None:
    """The text of the file that never reaches the agent, if any."""
    host = load.host
    cuts = [
        Cut(lost, _rule(host, unit, limit))
        for unit, limit in host.get("limits", {}).items()
        if (lost := _lost(load.file, load.host_key, unit, limit))
    ]
    for unit, total in host.get("total", {}).items():
        before, own, after = (
            _size_loaded(load, files, unit) for files in (load.before, [load.file], load.after)
        )
        if "preview" in host:
            room = host["preview"] - before if before + own + after > total else None
        else:
            room = total - before if before + own > total else None
        # Where a guess has already cut an earlier file, one note says it all.
        if (
            room is not None
            and (room > 0 or load.is_certain)
            and (lost := _lost(load.file, load.host_key, unit, room))
        ):
            others = [*load.before, *(load.after if "preview" in host else ())]
            shared = f", counted together with {_listed(others, name_of)}" if others else ""
            cuts.append(Cut(lost, _rule(host, unit, total) + shared))
    return min(cuts, default=None)


def fullest_use(load: Load) -> Use:
    """How near the load is to the first limit at which the tool cuts it."""
    everything = [*load.before, load.file, *load.after]
    uses = [
        Use(_UNITS[unit][0], _size(load.file, load.host_key, unit), limit)
        for unit, limit in load.host.get("limits", {}).items()
    ]
    uses += [
        Use(_UNITS[unit][0], _size_loaded(load, everything, unit), total)
        for unit, total in load.host.get("total", {}).items()
    ]
    return max(uses, key=lambda use: use.share)


def advised_use(load: Load) -> Use | None:
    """How near all of the load is to the size at which the tool warns, if it does."""
    everything = [*load.before, load.file, *load.after]
    advice = load.host.get("advice", {}).items()
    return next(
        (Use(_UNITS[unit][0], _size_loaded(load, everything, unit), most) for unit, most in advice), None
    )


@cache
def _host(key: str, file_name: str) -> Host:
    host = bundled("hosts")["hosts"][key]
    return {**host, **host.get("files", {}).get(file_name, {})}


def _host_key(homes: HomeSet, path: Path) -> str | None:
    budget = budget_for(homes, path)
    if budget and budget.loaded_by:
        return budget.loaded_by
    hosts = bundled("hosts")["hosts"].items() if homes.members[path] is Role.RULES else ()
    return next((key for key, host in hosts if host.get("loads") == path.name), None)


def _loaded_together(workspace: Workspace, homes: HomeSet, path: Path, key: str) -> list[File]:
    file = workspace.file(path)
    match _host(key, path.name).get("together"):
        case "imports":
            return with_imports(path, workspace.root, workspace.disk) or [file]
        case "path":
            folders = [
                folder for folder in reversed(path.parent.parents) if folder.is_relative_to(workspace.root)
            ]
            return [*filter(None, (workspace.disk.read(folder / path.name) for folder in folders)), file]
        case "project":
            paths = dict.fromkeys(_with_host(workspace, homes, key))
            return [workspace.file(each) for each in paths] if path in paths else [file]
    return [file]


def _with_host(workspace: Workspace, homes: HomeSet, key: str) -> Iterator[Path]:
    """The project's files that name this host, role by role, without any session file left behind."""

    def project(each: HomeSet) -> Path:
        return project_of(workspace.root, next(iter(each.members)).parent)

    sets = [each for each in workspace.sets if project(each) == project(homes)]
    for role in Role:
        for each in sets:
            paths = filter(None, [each.session]) if role is Role.SESSION else each.paths(role)
            yield from (path for path in paths if _host_key(each, path) == key)


def _size_loaded(load: Load, files: Iterable[File], unit: str) -> int:
    """What these files take of the total: no more of each than its own limit lets through."""
    sizes = ((_size(file, load.host_key, unit), _host(load.host_key, file.path.name)) for file in files)
    return sum(min(size, host.get("limits", {}).get(unit, size)) for size, host in sizes)


@cached_on
def _size(file: File, key: str, unit: str) -> int:
    text = _counted_text(file, key)[0]
    return _UNITS[unit][1](text.strip() if _host(key, file.path.name).get("trims") else text)


@cached_on
def _counted_text(file: File, key: str) -> tuple[str, Sequence[int]]:
    """The text that the host measures, and the line of the file on which each of its lines stands."""
    if not _host(key, file.path.name).get("skips"):
        return file.text, range(len(file.lines) + 1)
    document = document_of(file)
    comments = (part for section in document.sections for part in section.trivia if part.kind is Kind.COMMENT)
    skipped = {
        *range(document.top),
        *(line for part in comments for line in lines_of(part)),
    }
    lines = {
        number: line for number, line in enumerate(split_keeping_ends(file.text)) if number not in skipped
    }
    return "".join(lines.values()), [*lines, len(file.lines)]


@cached_on
def _lost(file: File, key: str, unit: str, room: int) -> Span | None:
    """What the host leaves out of a file for which it has this much room."""
    if _size(file, key, unit) <= room:
        return None
    host, size = _host(key, file.path.name), _UNITS[unit][1]
    whole, numbers = _counted_text(file, key)
    margin = len(whole) - len(whole.lstrip()) if host.get("trims") else 0
    text = whole.strip() if host.get("trims") else whole
    if unit == "lines":
        start, end = sum(map(len, split_keeping_ends(text)[:room])), len(text)
    else:
        start = fitting(map(size, text), int(room * host.get("head", 1)))
        end = len(text) - fitting(map(size, reversed(text)), int(room * host.get("tail", 0)))
    lost = text[start:end]
    if not lost.strip():
        return None
    offsets = (start + len(lost) - len(lost.lstrip()), start + len(lost.rstrip()))
    first, last = (_position(whole, margin + offset, numbers) for offset in offsets)
    return Span(first, last)


def _position(text: str, offset: int, numbers: Sequence[int]) -> Position:
    before = with_lf(text[:offset])
    return Position(numbers[before.count("\n")], len(before) - before.rfind("\n") - 1)


def _rule(host: Host, unit: str, limit: int) -> str:
    return f"{host['name']} is {host.get('fate', 'cut')} when it passes {counted(limit, _UNITS[unit][0])}"


def _listed(files: Sequence[File], name_of: Callable[[Path], str]) -> str:
    names = [name_of(file.path) for file in files[:_MOST_NAMED]]
    names += [counted(len(files) - _MOST_NAMED, "more file")] if len(files) > _MOST_NAMED else []
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
