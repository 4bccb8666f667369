"""Two statements of one fact that disagree.

Default: warning.

An agent that reads the outdated one redoes finished work, or acts on an old value. onehome finds:

- a task that is open here and done there, by its ID or its wording. Tick it or remove it;
- two current values for one label, such as `Branch:` or `Coverage:`. Keep the true one, in one place.

Two dated entries never conflict, since each tells of its own day. But a dated "done" contradicts an open
task.

```markdown
<!-- BACKLOG.md -->
- [ ] B-12 Retry failed uploads
<!-- runs/2026-08-13.md -->
- Finished B-12
```
"""

from collections.abc import Iterator, Sequence
from functools import partial

from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix
from lsp_server.core.text import Edit, Position, Span, shortened
from lsp_server.core.vocabulary import LINTED_ROLES, Code, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.facts.fact_index import fact_indexes
from lsp_server.handoff.facts.grouping import grouped, line_ranges, related_places, where
from lsp_server.handoff.facts.indexed import Case, Link
from lsp_server.handoff.model.state import checkbox_in
from lsp_server.markdown.document import document_of


def find(workspace: Workspace) -> Iterator[Finding]:
    for homes, index in fact_indexes(workspace):
        for file in (workspace.file(path) for path, role in homes.members.items() if role in LINTED_ROLES):
            for cases in grouped(document_of(file), index.conflicts_in(file.path), Code.STALE_FACT):
                yield _finding(workspace, file, cases)


def _finding(workspace: Workspace, file: File, cases: Sequence[Case]) -> Finding:
    here, *more = line_ranges(case.entry for case in cases)
    is_task = len(cases) == 1 and cases[0].link is Link.DONE_ELSEWHERE
    rivals = line_ranges(other for case in cases for other in case.others)
    related = [
        *related_places(workspace, rivals, "Done here" if is_task else "Says otherwise"),
        *related_places(workspace, more, "Also contradicted"),
    ]
    return Finding(
        Code.STALE_FACT,
        Severity.WARNING,
        _message(workspace, cases),
        file.path,
        file.span(here.first, here.last),
        related=tuple(related),
        grouped=tuple(case.entry.first for case in cases),
        fixes=partial(_tick, file, here.first) if is_task else tuple,
    )


def _message(workspace: Workspace, cases: Sequence[Case]) -> str:
    entry, link, (rival, *_) = cases[0]
    place = where(workspace, rival, entry.path)
    if len(cases) > 1:
        return (
            f"{len(cases):,} statements from here on are contradicted elsewhere, the first {place}. "
            "Update or remove those that are out of date."
        )
    said = shortened(rival.statement.content.text[:200].replace("**", ""), 60)
    if link is Link.DONE_ELSEWHERE:
        return f'Open here, but done {place}: "{said}". Mark it done or remove it, or correct that line.'
    return f'Another value stands {place}: "{said}". Keep the one that is true, in one place.'


def _tick(file: File, line: int) -> Iterator[Fix]:
    if box := checkbox_in(file.lines[line]):
        inside = Span(Position(line, box.start), Position(line, box.end))
        yield Fix("Mark as done", (Edit(inside, "x"),))
