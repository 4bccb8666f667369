"""Recognise the folders in which another tool keeps its files."""

from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from lsp_server.core.layout import FoundLayout, Layout, layouts
from lsp_server.core.settings import Settings, nearest_settings
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.homes.names import configured_role, is_about_handoffs, is_in_capitals, plain_name
from lsp_server.handoff.homes.paths import relative_to


def find_layouts(
    root: Path, paths: Collection[Path], configurations: Mapping[Path, Settings]
) -> dict[Path, FoundLayout]:
    """The layouts that the paths show, by their folders. A folder has at most one."""
    names = {plain_name(path.rpartition("/")[2]) for layout in layouts().values() for path in layout.paths}
    is_configured = any(settings.layout for settings in configurations.values())
    found = [
        each
        for path in sorted(path for path in paths if is_configured or plain_name(path.name) in names)
        for each in _layouts_at(root, path, paths, nearest_settings(configurations, path))
    ]
    # The layout with the most evidence wins: OpenClaw has a MEMORY.md too.
    found.sort(
        key=lambda each: (Role.SESSION in each.layout.files, each.is_certain, bool(each.layout.beside))
    )
    return {each.folder: each for each in found}


def files_of(found: FoundLayout, paths: Collection[Path]) -> Iterator[tuple[Role, int, Path]]:
    """Each file that the layout lists, with its role and its place in the list, spelt as among `paths`."""
    present = {plain_name(path.name): path for path in paths if path.parent == found.folder}
    for role, names in found.layout.files.items():
        for rank, name in enumerate(names):
            yield role, rank, present.get(plain_name(name), found.folder / name)


def _layouts_at(root: Path, path: Path, paths: Collection[Path], settings: Settings) -> Iterator[FoundLayout]:
    for key, layout in layouts().items():
        if settings.layout == key and _is_leading_file(layout, path, settings):
            yield FoundLayout(layout, path.parent, is_certain=True, is_configured=True)
        elif settings.layout is None and _is_recognised(layout, root, path, paths):
            is_certain = any(_ends_in(root, path, ending) for ending in layout.certain)
            yield FoundLayout(layout, path.parent, is_certain)


def _is_leading_file(layout: Layout, path: Path, settings: Settings) -> bool:
    """Under a configured layout, the files of its first role count wherever they lie."""
    role, names = next(iter(layout.files.items()))
    if role in settings.files:
        return (named := configured_role(path, settings)) is not None and named.role is role
    return any(_has_name(path, name) for name in names)


def _is_recognised(layout: Layout, root: Path, path: Path, paths: Collection[Path]) -> bool:
    if not any(_ends_in(root, path, ending) for ending in (*layout.paths, *layout.certain)):
        return False
    neighbours = (other for other in paths if other.parent == path.parent)
    has_company = not layout.beside or any(
        _has_name(other, name) for other in neighbours for name in layout.beside
    )
    return has_company and not is_about_handoffs(relative_to(path, root))


def _ends_in(root: Path, path: Path, ending: str) -> bool:
    *folders, name = ending.split("/")
    if folders == [""]:
        return path.parent == root and _has_name(path, name)
    pairs = zip(reversed(folders), reversed(path.parent.parts), strict=False)
    is_there = all(fnmatchcase(plain_name(folder), plain_name(pattern)) for pattern, folder in pairs)
    is_tools_own = bool(folders) and "*" not in folders[0] and folders[0].startswith(".")
    return is_there and (plain_name(path.name) == plain_name(name) if is_tools_own else _has_name(path, name))


def _has_name(path: Path, name: str) -> bool:
    """Where the tool writes a name in capitals, so must the file: `memory.md` is a page about memory."""
    return plain_name(path.name) == plain_name(name) and is_in_capitals(path.name) >= is_in_capitals(name)
