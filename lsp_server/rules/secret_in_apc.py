"""A literal credential under `.apc/`.

Default: error.

Everyone who clones the repository gets `.apc/`, and APX does not screen it. This rule reads each file there
that git tracks or does not ignore. It knows common tokens by their form, and other credentials by the name
that they are given. Placeholders pass, and no message repeats the value.

```json
{"mcpServers": {"tracker": {"env": {"TRACKER_TOKEN": "${var.TRACKER_TOKEN}"}}}}
```

In `mcps.json`, APX fills in `${var.NAME}` from `vars.json` in its storage. A shell command can read an
environment variable. If the credential was ever pushed, revoke it too.
"""

from collections.abc import Iterator
from pathlib import Path

from lsp_server.apc.credentials import credentials_in
from lsp_server.apc.layout import ApcLayout, layout_of
from lsp_server.apc.project import ApcProject, projects_of
from lsp_server.apc.runtime.ignore import is_ignored
from lsp_server.core.data import bundled
from lsp_server.core.finding import Finding
from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Code, Severity
from lsp_server.core.workspace import Workspace


def find(workspace: Workspace) -> Iterator[Finding]:
    for project in projects_of(workspace):
        layout = layout_of(workspace, project)
        tracked = workspace.disk.tracked_under(project.folder) if layout.runtime_paths else frozenset()
        for file in filter(None, map(workspace.disk.read, _searched(layout, tracked))):
            credentials = credentials_in(file)
            if credentials and _is_shared(workspace, project, file.path):
                advice = _advice(project, file.path)
                for what, span in credentials:
                    message = f"This looks like {what}, which every clone would get. {advice}"
                    yield Finding(Code.SECRET_IN_APC, Severity.ERROR, message, file.path, span)


@cached_on
def _searched(layout: ApcLayout, tracked: frozenset[Path]) -> list[Path]:
    # A folder of logs can be huge, and `runtime-file` already says not to commit it.
    runtime_paths = (
        path for each in layout.runtime_paths for path in each.files if path in tracked or not each.is_folder
    )
    binary = bundled("apx")["credentials"]["binary_suffixes"]
    return [path for path in (*layout.authored, *runtime_paths) if path.suffix.lower() not in binary]


def _is_shared(workspace: Workspace, project: ApcProject, path: Path) -> bool:
    name = "/".join(path.parts[len(project.folder.parts) :])
    return path in workspace.disk.tracked_under(project.folder) or not is_ignored(workspace, project, name)


def _advice(project: ApcProject, path: Path) -> str:
    if not path.name.startswith("mcps."):
        return "Take it from the environment instead, and revoke it if it was pushed."
    if project.has_declined:
        return "Write `${env:NAME}` instead, and revoke it if it was pushed."
    return "Write `${var.NAME}`, keep the value in APX's vars.json, and revoke it if it was pushed."
