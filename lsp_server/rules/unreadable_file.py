"""A file that onehome should read but could not, and why.

Default: error.

The file is left alone and the others are still checked. Causes:

- an encoding other than UTF-8, UTF-16, UTF-32, CP949, GB18030 or CP932, or damaged bytes;
- a size over 5 MiB, or lists and quotes nested more than 40 deep;
- no permission, a broken link, or a pipe or folder in the file's place;
- an `.apc/project.json` that is not a JSON object, so that APX's storage cannot be found.
"""

from collections.abc import Iterator

from lsp_server.apc.json.tree import tree_of
from lsp_server.core.finding import Finding
from lsp_server.core.text import TOP
from lsp_server.core.vocabulary import Code, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.markdown.document import document_of


def find(workspace: Workspace) -> Iterator[Finding]:
    problems = {file.path: document_of(file).problem for file, _, _ in workspace.members()}
    for path in (
        folder / name for folder in workspace.apc_folders for name in ("project.json", "routines.json")
    ):
        problems[path] = workspace.file(path).problem
    for path, problem in problems.items():
        if problem:
            yield Finding(
                Code.UNREADABLE_FILE, Severity.ERROR, f"{path.name} was not checked. {problem}", path, TOP
            )
    for folder in workspace.apc_folders:
        file = workspace.disk.read(folder / "project.json")
        if file and not file.problem and (error := tree_of(file).object_error):
            message = f"project.json cannot be read, so APX's storage cannot be found. {error.message}"
            span = tree_of(file).span(error.start, error.end)
            yield Finding(Code.UNREADABLE_FILE, Severity.ERROR, message, file.path, span)
