"""A routine that APX would fail on, or silently never run.

Default: error; warning when doubtful.

APX saves a routine without checking it, so a mistake shows only at run time, or never. This rule checks
`.apc/routines.json`, and APX's stored `routines.json` while it is open:

- invalid JSON, a byte order mark or a bare array, from which APX reads no routine at all;
- two routines with one name or one `id`, an unknown kind, a missing `spec` field, an agent that does not
  exist;
- misspelt keys, modes and channels. A misspelt `permission_mode` blocks no tool;
- values of the wrong type.

```json
{"name": "backup", "kind": "shell", "schedule": "@daily", "spec": {"command": "make backup"},
 "enabled": "false"}
```

APX runs this routine, since any string but the empty one counts as true. Write `false` without quotes.
"""

from collections.abc import Iterator

from lsp_server.apc.layout import agents_of
from lsp_server.apc.routines.records import routines_files
from lsp_server.core.finding import Finding
from lsp_server.core.workspace import Workspace


def find(workspace: Workspace) -> Iterator[Finding]:
    for file, project, _, is_stored in routines_files(workspace):
        from lsp_server.apc.routines.validation import problems_in  # pydantic is slow to load

        yield from problems_in(file, agents_of(workspace, project), is_stored)
