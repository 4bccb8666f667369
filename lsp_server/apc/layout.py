"""Which paths under `.apc/` are runtime state. What is not known to be is left alone."""

import fnmatch
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from lsp_server.apc.project import ApcProject
from lsp_server.core.data import bundled
from lsp_server.core.workspace import Workspace

_SLUG = re.compile(r"[a-z][a-z0-9_-]*")


@dataclass(frozen=True, eq=False)
class RuntimeCategory:
    """One `[[layout.runtime]]` of `data/apx.toml`, which explains the fields."""

    holds: str
    paths: Sequence[str] = ()
    names: Sequence[str] = ()
    storage: str | None = None
    only: str = "*"
    merge: str | None = None
    dispute: str | None = None
    never_tracked: bool = False


@dataclass(frozen=True, eq=False)
class RuntimePath:
    """A folder of runtime state, or a single file of it."""

    path: Path
    name: str
    """From `.apc/`. A folder's ends in `/`."""
    category: RuntimeCategory
    files: tuple[Path, ...]

    @property
    def is_folder(self) -> bool:
        return self.name.endswith("/")

    @cached_property
    def readable(self) -> Path:
        """The file that stands for the rest: one that APX could read, if any is."""
        return min(self.files, key=lambda path: not fnmatch.fnmatch(path.name, self.category.only))


@dataclass(frozen=True, eq=False)
class ApcLayout:
    """The files of an `.apc/` folder, sorted into runtime state and what people wrote."""

    folder: Path
    imported_agents: tuple[str, ...]
    files: tuple[Path, ...]
    runtime_paths: Sequence[RuntimePath]
    authored: Sequence[Path]
    """The files that are not runtime state."""

    @cached_property
    def agents(self) -> tuple[str, ...]:
        """The slugs that `spec.agent` may name. An imported one may be a template within APX itself."""
        folder = self.folder / "agents"
        own = [path.stem for path in self.authored if path.suffix == ".md" and path.parent == folder]
        return tuple(sorted({*filter(_SLUG.fullmatch, own), *self.imported_agents}))

    @cached_property
    def instructions(self) -> Sequence[Path]:
        """Agent definitions, rules, and prompts kept under `routines/`."""

        def is_instruction(path: Path) -> bool:
            top, *rest = path.parts[len(self.folder.parts) :]
            is_place = top in ("rules", "routines") or (top == "agents" and len(rest) == 1)
            return is_place and path.suffix.lower() in (".md", ".mdc", ".txt")

        return list(filter(is_instruction, self.authored))


_latest: WeakKeyDictionary[ApcProject, ApcLayout] = WeakKeyDictionary()


def layout_of(workspace: Workspace, project: ApcProject) -> ApcLayout:
    """Classify the project's files. The result is the same object until the folder is listed again."""
    files = workspace.disk.files_under(project.folder)
    # By identity: hashing thousands of paths would cost every keystroke more than all the rules do.
    layout = _latest.get(project)
    if layout is None or layout.files is not files:
        layout = _latest[project] = _classify(project, files)
    return layout


def agents_of(workspace: Workspace, project: ApcProject | None) -> tuple[str, ...] | None:
    """Return the slugs that `spec.agent` may name, or None if they cannot be known."""
    return layout_of(workspace, project).agents if project and project.imported_agents is not None else None


def _classify(project: ApcProject, files: tuple[Path, ...]) -> ApcLayout:
    grouped: dict[tuple[str, RuntimeCategory], list[Path]] = {}
    others = []
    for path in files:
        if found := _category_of(path.parts[len(project.folder.parts) :]):
            grouped.setdefault(found, []).append(path)
        else:
            others.append(path)
    runtime_paths = [
        RuntimePath(project.folder / name, name, kind, tuple(paths))
        for (name, kind), paths in grouped.items()
    ]
    return ApcLayout(project.folder, project.imported_agents or (), files, runtime_paths, others)


def _category_of(parts: Sequence[str]) -> tuple[str, RuntimeCategory] | None:
    """Return the runtime folder or file that a path belongs to, and its category."""
    layout, relative = bundled("apx")["layout"], "/".join(parts)
    if parts[0] in layout["assets"] or _any_of(tuple(layout["harmless"])).match(parts[-1]):
        return None
    for category, paths in _categories():
        if found := paths.match(relative):
            return found.group(), category
    named = (each for each, _ in _categories() if each.names and _any_of(tuple(each.names)).match(parts[-1]))
    # `agents/prod.env.md` is a definition all the same.
    return None if relative.lower().endswith(".md") else next(((relative, each) for each in named), None)


@cache
def _categories() -> list[tuple[RuntimeCategory, re.Pattern[str]]]:
    def pattern(path: str) -> str:
        # A name that starts with a dot, such as `agents/.archived/`, is nobody's slug or id.
        return re.escape(path).replace(r"\*", "[^/.][^/]*") + ("" if path.endswith("/") else r"\Z")

    categories = (RuntimeCategory(**entry) for entry in bundled("apx")["layout"]["runtime"])
    return [(each, re.compile("|".join(map(pattern, each.paths)), re.IGNORECASE)) for each in categories]


@cache
def _any_of(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, names)), re.IGNORECASE)
