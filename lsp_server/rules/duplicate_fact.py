"""One fact stated in two places.

Default: warning; info when reworded.

Two copies drift apart: an agent updates one, and the next agent reads the other. The fixes keep either copy
and remove the other, or replace this one by a pointer. A fix that would drop words says which, and the
journal keeps them.

Facts are compared across the files of a set, and word for word between the sections of one file. A copied
list is one finding. These are not duplicates: pointers, templates, commands, front matter, rows that differ
in a name or number, the same words under two tickets or parts of a plan, a decision and the record of
carrying it out, lines that recur in a log, what a status file or a backlog repeats of a log, and a file
that says near its top that a tool renders it.

```markdown
<!-- BACKLOG.md -->
- [ ] Rotate the staging database password
<!-- SESSION_STATE.md -->
- Rotate the staging database password
```
"""

from collections.abc import Iterator, Sequence
from functools import partial

from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix
from lsp_server.core.text import counted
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


def find(workspace: Workspace) -> Iterator[Finding]:
    for file, cases in grouped_cases(workspace, Code.DUPLICATE_FACT):
        yield _finding(workspace, file, cases)


def _finding(workspace: Workspace, file: File, cases: Sequence[Case]) -> Finding:
    here, *more = line_ranges(case.here for case in cases)
    further_copies = line_ranges(copy for case in cases for copy in case.others[1:])
    related = [
        *related_places(workspace, line_ranges(case.others[0] for case in cases), "The canonical copy"),
        *related_places(workspace, more, "Also stated elsewhere"),
        *related_places(workspace, further_copies, "Another copy"),
    ]
    is_verbatim = any(case.link is Link.VERBATIM for case in cases)
    return Finding(
        Code.DUPLICATE_FACT,
        Severity.WARNING if is_verbatim else Severity.INFO,
        _message(workspace, cases),
        file.path,
        file.span(here.first, here.last),
        related=tuple(related),
        grouped=tuple(case.here.first for case in cases),
        fixes=partial(_fixes, workspace, line_pairs(cases)),
    )


def _message(workspace: Workspace, cases: Sequence[Case]) -> str:
    here, link, (original, *others) = cases[0]
    place = where(workspace, original, here.path)
    if len(cases) > 1:
        facts = f"{len(cases):,} facts from here on"
        return f"{facts} are also stated elsewhere, the first {place}. Keep one copy of each."
    also = f", and in {counted(len(others), 'other place')}" if others else ""
    how, wording = ("", "") if link is Link.VERBATIM else (", in other words,", f": {quotation(original)}")
    return f"Also stated{how} {place} (the canonical copy){wording}{also}. Keep one copy."


def _fixes(workspace: Workspace, pairs: Sequence[tuple[LineRange, LineRange]]) -> Iterator[Fix]:
    # The machinery of moves is loaded only when someone asks for a fix.
    from lsp_server.handoff.move.planners.copy_removal import removal_fixes

    return removal_fixes(workspace, pairs)
