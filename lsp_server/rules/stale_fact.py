"""Two statements of one fact that disagree.

Default: warning.

An agent that reads the outdated one redoes finished work, or acts on an old value. onehome finds:

- a task that is open here and done there. The one is a task by its own shape: an open box or status, the
  mission, a backlog's ID, or an order in a to-do list. The other is done by its own mark or words, or
  stands directly under "Done", and speaks of nothing that remains. They have one ID (`B-12`, `22-01`),
  spelt alike and with no other title, or the same words;
- two current values for something that a project has one of, such as `Branch:`, `Schema version:` or the
  number of tests. These are also found between two rules files of one folder;
- a version or a number of tests that is lower than a release or a finished phase reports.

A dated entry is never outdated, since it tells of its own day. But a dated "done" contradicts an open task.
Templates, examples and success criteria state nothing, and front matter is compared only with its own file.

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
from lsp_server.core.text import Edit, Position, Span
from lsp_server.core.vocabulary import Code, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.facts.grouping import (
    LineRange,
    grouped_cases,
    line_pairs,
    line_ranges,
    quotation,
    related_places,
    where,
)
from lsp_server.handoff.facts.indexed import Case, Link
from lsp_server.handoff.model.state import checkbox_in

_Pairs = Sequence[tuple[LineRange, LineRange]]


def find(workspace: Workspace) -> Iterator[Finding]:
    for file, cases in grouped_cases(workspace, Code.STALE_FACT):
        yield _finding(workspace, file, cases)


def _finding(workspace: Workspace, file: File, cases: Sequence[Case]) -> Finding:
    here, *more = line_ranges(case.here for case in cases)
    tasks = [case for case in cases if case.link is Link.DONE_ELSEWHERE]
    values = [case for case in cases if case.link is Link.OTHER_VALUE]
    rivals = line_ranges(other for case in cases for other in case.others)
    related = [
        *related_places(workspace, rivals, "Says otherwise" if values else "Done here"),
        *related_places(workspace, more, "Also contradicted"),
    ]
    return Finding(
        Code.STALE_FACT,
        Severity.WARNING,
        _message(workspace, cases),
        file.path,
        file.span(here.first, here.last),
        related=tuple(related),
        grouped=tuple(case.here.first for case in cases),
        fixes=partial(_fixes, workspace, file, line_pairs(tasks), line_pairs(values)),
    )


def _message(workspace: Workspace, cases: Sequence[Case]) -> str:
    here, link, (rival, *_) = cases[0]
    evidence = f"{where(workspace, rival, here.path)}: {quotation(rival)}"
    if len(cases) > 1:
        are_tasks = all(case.link is Link.DONE_ELSEWHERE for case in cases)
        what = (
            "tasks from here on are open, but done"
            if are_tasks
            else "statements from here on are contradicted"
        )
        return f"{len(cases):,} {what} elsewhere, the first {evidence}."
    if link is Link.OTHER_VALUE:
        return f"Another value stands {evidence}. Keep the one that is true."
    advice = "Mark it done or remove it" if here.statement.content.reading.checkbox else "Remove it"
    return f"Open here, but done {evidence}. {advice}."


def _fixes(workspace: Workspace, file: File, tasks: _Pairs, values: _Pairs) -> Iterator[Fix]:
    # The machinery of moves is loaded only when someone asks for a fix.
    from lsp_server.handoff.move.planners.copy_removal import outdated_fix

    ticks = tuple(edit for task, _ in tasks if (edit := _tick(file, task.first)))
    if ticks:
        yield Fix("Mark as done" if len(ticks) == 1 else f"Mark {len(ticks)} tasks as done", ticks)
    choices = {
        "Remove this task" if len(tasks) == 1 else f"Remove these {len(tasks)} tasks": tasks,
        "Keep the other value, remove this": values,
        "Keep this value, remove the other": [(other, this) for this, other in values],
    }
    yield from filter(None, (outdated_fix(workspace, title, pairs) for title, pairs in choices.items()))


def _tick(file: File, line: int) -> Edit | None:
    box = checkbox_in(file.lines[line])
    return Edit(Span(Position(line, box.start), Position(line, box.end)), "x") if box else None
