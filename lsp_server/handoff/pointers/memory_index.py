"""Where an index, such as Claude Code's MEMORY.md, and the topic files beside it disagree."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.text import Edit, Position, Span
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.homes.names import is_in_capitals, plain_name
from lsp_server.handoff.homes.paths import joined
from lsp_server.handoff.pointers.targets import Pointer, pointers_in
from lsp_server.markdown.document import document_of
from lsp_server.markdown.links import link_to


def is_index(homes: HomeSet, path: Path) -> bool:
    found = homes.layouts.get(path)
    return found is not None and plain_name(found.layout.index or "") == plain_name(path.name)


def dead_links(workspace: Workspace, index: File) -> Iterator[Pointer]:
    """The index's links to topic files that are not there, each with its line in the file."""
    present = set(map(plain_name, workspace.disk.names_in(index.path.parent)))
    return (link for link in _topic_links(index) if link.name not in present)


def unlisted_topics(workspace: Workspace, homes: HomeSet, index: File) -> list[str]:
    """The names of the topic files that the index does not mention."""
    folder, text = index.path.parent, plain_name(index.text)
    listed = {link.name for link in _topic_links(index)}
    unlisted = [
        name
        for name in sorted(workspace.disk.names_in(folder))
        if name.lower().endswith(".md") and name != index.path.name
        if plain_name(name) not in listed and plain_name(name) not in text
    ]
    found = homes.layouts[index.path]
    if found.is_certain and not found.is_configured:
        return unlisted
    # The folder may hold a project's other documents too, and a file with hardly a link is no index.
    topics = [name for name in unlisted if not is_in_capitals(name) and not workspace.set_of(folder / name)]
    return topics if len(topics) <= len(listed) else []


def entries_for(index: File, names: Sequence[str]) -> Edit:
    """The edit that lists these files, after the last entry or else at the end."""
    lines = [link.line for link in _topic_links(index)]
    holding = document_of(index).items_at(lines[-1]) if lines else []
    line = holding[0].last if holding else max(len(index.lines) - 1, 0)
    end = Position(line, len(index.lines[line]) if index.lines else 0)
    entries = (f"\n- [{name[:-3]}]({link_to(index.path.parent / name, index.path)})" for name in names)
    return Edit(Span(end, end), "".join(entries))


def _topic_links(index: File) -> Iterator[Pointer]:
    folder = index.path.parent
    for section in document_of(index).sections:
        for pointer in pointers_in(section.body):
            if pointer.is_link and pointer.path and joined(folder, pointer.path).parent == folder:
                yield pointer._replace(line=section.first + pointer.line)
