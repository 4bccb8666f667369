"""Conflict markers that a merge, rebase or stash has left in a file.

Default: error.

Until they are resolved the file holds two versions at once. So it gets no other finding, nothing is moved
from it or into it, and the brief reads only the first side and says so. A marker that a half-done resolution
left behind counts too. Markers inside a code block are taken for an example.

The rule reads hand-off files, the configuration, and `project.json` and `routines.json` in `.apc/`.
"""

from collections.abc import Iterator

from lsp_server.core.finding import Finding
from lsp_server.core.vocabulary import Code, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.markdown.document import conflicts_in


def find(workspace: Workspace) -> Iterator[Finding]:
    paths = [
        *(settings.path for settings in workspace.configurations.values() if settings.path),
        *(folder / name for folder in workspace.apc_folders for name in ("project.json", "routines.json")),
    ]
    for file in (*(file for file, _, _ in workspace.members()), *map(workspace.file, paths)):
        for first, last, _ in conflicts_in(file):
            what = (
                "This merge conflict is not resolved. Keep what is true of both sides and delete the markers."
                if first < last
                else "This marker is left over from a merge conflict. Check the lines near it and delete it."
            )
            message = f"{what} Until then {file.path.name} is not checked, and no text moves from or to it."
            yield Finding(Code.MERGE_CONFLICT, Severity.ERROR, message, file.path, file.span(first, last))
