"""One backlog ID on two different tasks.

Default: warning.

An ID is how a mission, a start condition and a log name a task. When two tasks share one, finishing either
seems to finish both. It happens when two branches each take the next free number. The fix gives the later
task a new number; whatever mentions the ID is then taken to mean the first.

A task that is listed once and described again, as in a table and under a heading, is one task.

```markdown
- [ ] B-3 Retry failed uploads
- [ ] B-3 Translate the price list
```
"""

from collections.abc import Iterator, Sequence
from functools import partial

from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix
from lsp_server.core.text import Edit
from lsp_server.core.vocabulary import Code, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.facts.grouping import grouped_cases, line_ranges, quotation, related_places, where
from lsp_server.handoff.facts.indexed import Case
from lsp_server.handoff.pointers.backlog_ids import places_on
from lsp_server.language.ids import plain_id, stem_and_number, unused_ids


def find(workspace: Workspace) -> Iterator[Finding]:
    for file, cases in grouped_cases(workspace, Code.DUPLICATE_ID):
        here, *more = line_ranges(case.here for case in cases)
        others = line_ranges(other for case in cases for other in case.others)
        entries = [(case.here.first, case.here.statement.content.reading.id or "") for case in cases]
        yield Finding(
            Code.DUPLICATE_ID,
            Severity.WARNING,
            _message(workspace, cases),
            file.path,
            file.span(here.first, here.last),
            related=(
                *related_places(workspace, others, "The other task"),
                *related_places(workspace, more, "This ID is taken too"),
            ),
            grouped=tuple(line for line, _ in entries),
            fixes=partial(_renumber, workspace, file, entries),
        )


def _message(workspace: Workspace, cases: Sequence[Case]) -> str:
    here, _, (other, *_) = cases[0]
    written, place = here.statement.content.reading.id, where(workspace, other, here.path)
    taken = f"{written} is also the ID of another task, {place}: {quotation(other)}."
    if len(cases) == 1:
        return f"{taken} Give this one a new ID."
    return f"{taken} {len(cases):,} tasks from here on need a new ID."


def _renumber(workspace: Workspace, file: File, entries: Sequence[tuple[int, str]]) -> Iterator[Fix]:
    homes = workspace.set_of(file.path)
    assert homes, "only the files of a set are compared"
    free: dict[str, Iterator[str]] = {}
    edits = []
    for line, written in entries:
        stem, number = stem_and_number(written)
        if stem not in free:
            free[stem] = unused_ids(stem, len(number), (workspace.file(path).text for path in homes.members))
        edits += [
            Edit(span, next(free[stem])) for _, span in list(places_on(file, line, plain_id(written)))[:1]
        ]
    if edits:
        yield Fix(f"Renumber to {edits[0].text}" + " and up" * (len(edits) > 1), tuple(edits))
