"""A configuration file, or one key of it, that could not be used.

Default: error.

The key at fault is left out and the rest of the file still counts. A file that is not TOML counts for
nothing, so the defaults apply.

```toml
[rules]
misplaced-items = "off"   # unknown: did you mean `misplaced-item`?
```
"""

from collections.abc import Iterator

from lsp_server.core.finding import Finding
from lsp_server.core.vocabulary import Code, Severity
from lsp_server.core.workspace import Workspace


def find(workspace: Workspace) -> Iterator[Finding]:
    for settings in workspace.configurations.values():
        for span, message in settings.problems:
            assert settings.path
            yield Finding(Code.INVALID_CONFIG, Severity.ERROR, message, settings.path, span)
