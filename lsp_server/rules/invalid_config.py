"""A configuration file, or one key of it, that could not be used.

Default: error; warning for a path that looks misspelt.

The key at fault is left out and the rest of the file still counts. A file that is not TOML counts for
nothing, so the defaults apply. While the fault leaves it unclear which files are the homes, no text is moved.

A path under `[files]` need not exist yet. It is reported only if a file with nearly that path does.

```toml
[rules]
misplaced-items = "off"   # unknown: did you mean `misplaced-item`?
```
"""

from collections.abc import Iterator
from pathlib import Path

from lsp_server.core.config import span_of_pattern
from lsp_server.core.finding import Finding, Fix
from lsp_server.core.spelling import closest
from lsp_server.core.text import Edit, Position, Span
from lsp_server.core.vocabulary import Code, Role, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.homes.paths import fixed_part, relative_to, steps

# `SESION` and `SESSION` are this alike, but `TODO` and `TOOL` are not.
_LEAST_LIKENESS = 0.8


def find(workspace: Workspace) -> Iterator[Finding]:
    for folder, settings in workspace.configurations.items():
        assert settings.path
        for problem in settings.problems:
            yield Finding(Code.INVALID_CONFIG, Severity.ERROR, problem.message, settings.path, problem.span)
        for role, patterns in settings.files.items():
            for pattern in patterns:
                if meant := _near_miss(workspace, folder, pattern):
                    yield _misspelt(workspace, settings.path, role, pattern, meant)


def _near_miss(workspace: Workspace, folder: Path, pattern: str) -> str | None:
    """For a pattern whose path is not there, the same pattern with an unused path that is."""
    fixed, glob = fixed_part(pattern)
    path = folder / fixed
    if workspace.disk.exists(path):
        return None
    namesakes = (
        each
        for each in workspace.candidates
        if each.name == path.name and sum(steps(path.parent, each.parent)) == 1
    )
    meant = _respelt(workspace, path) or min(namesakes, default=None)
    if meant is None or workspace.set_of(meant):
        return None
    return relative_to(meant, folder) + (f"/{glob}" if glob or fixed.endswith("/") else "")


def _respelt(workspace: Workspace, path: Path) -> Path | None:
    """The path with each part that is not there replaced by a name like it."""
    if workspace.disk.exists(path) or path == path.parent:
        return path
    parent = _respelt(workspace, path.parent)
    if parent is None:
        return None
    names = (Path(name) for name in sorted(workspace.disk.names_in(parent)))
    by_stem = {
        name.stem.lower(): name for name in names if name.suffix.lower() in (path.suffix.lower(), ".md")
    }
    stem = closest(path.stem, by_stem, _LEAST_LIKENESS)
    return parent / by_stem[stem] if stem else None


def _misspelt(workspace: Workspace, path: Path, role: Role, pattern: str, meant: str) -> Finding:
    file = workspace.file(path)
    span = span_of_pattern(file, role, pattern)
    line = span.start.line
    column = file.lines[line].rfind(pattern)
    edit = Edit(Span(Position(line, column), Position(line, column + len(pattern))), meant)
    fixes = (
        [Fix(f"Use {meant}", (edit,))]
        if column >= 0 and meant.isprintable() and not {'"', "'"} & set(meant)
        else []
    )
    message = (
        f"`files.{role}` names `{pattern}`, which is not there, so nothing is checked for it. "
        f"Did you mean `{meant}`?"
    )
    return Finding(Code.INVALID_CONFIG, Severity.WARNING, message, path, span, fixes=lambda: fixes)
