"""One fact stated in two places.

Default: warning; info when reworded.

Two copies drift apart: an agent updates one, and the next agent reads the other. Keep the copy that the
message calls canonical, and remove this one or replace it by a pointer. The fixes drop nothing that only
this copy says; where it says more, merge the two by hand.

Facts are compared across the files of a set and between the sections of one file. Pointers, placeholders,
rows that differ in a name or number, and lines that recur in the entries of a log are not duplicates.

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
from lsp_server.core.vocabulary import LINTED_ROLES, Code, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.facts.fact_index import fact_indexes
from lsp_server.handoff.facts.grouping import (
    MOST_RANGES,
    LineRange,
    grouped,
    line_ranges,
    related_places,
    where,
)
from lsp_server.handoff.facts.indexed import Case, Link
from lsp_server.markdown.document import document_of


def find(workspace: Workspace) -> Iterator[Finding]:
    for homes, index in fact_indexes(workspace):
        for file in (workspace.file(path) for path, role in homes.members.items() if role in LINTED_ROLES):
            for cases in grouped(document_of(file), index.duplicates_in(file.path), Code.DUPLICATE_FACT):
                yield _finding(workspace, file, cases)


def _finding(workspace: Workspace, file: File, cases: Sequence[Case]) -> Finding:
    here, *more = line_ranges(case.entry for case in cases)
    related = [
        *related_places(workspace, line_ranges(case.others[0] for case in cases), "The canonical copy"),
        *related_places(workspace, more, "Also stated elsewhere"),
        *related_places(workspace, line_ranges(e for case in cases for e in case.others[1:]), "Another copy"),
    ]
    # Line numbers are taken now: the index's entries move on with the next keystroke.
    copies = [(case.entry.first, LineRange.of(case.others[0])) for case in cases[:MOST_RANGES]]
    is_verbatim = any(case.link is Link.VERBATIM for case in cases)
    return Finding(
        Code.DUPLICATE_FACT,
        Severity.WARNING if is_verbatim else Severity.INFO,
        _message(workspace, cases),
        file.path,
        file.span(here.first, here.last),
        related=tuple(related),
        grouped=tuple(case.entry.first for case in cases),
        fixes=partial(_fixes, workspace, file, copies),
    )


def _message(workspace: Workspace, cases: Sequence[Case]) -> str:
    entry, link, (original, *others) = cases[0]
    place = where(workspace, original, entry.path)
    if len(cases) > 1:
        return (
            f"{len(cases):,} facts from here on are also stated elsewhere, the first {place}. "
            "Keep the canonical copies and remove these."
        )
    also = f" and in {counted(len(others), 'other place')}" if others else ""
    mine, theirs = (len(each.statement.content.wording.terms) for each in (entry, original))
    if link is not Link.VERBATIM and mine > 1.5 * theirs:
        return f"Part of this is also stated {place} (the canonical copy){also}. Keep only what is new here."
    if link is not Link.VERBATIM:  # no fix can tell which words matter
        return f"Also stated, in other words, {place} (the canonical copy){also}. Merge this into that one."
    return f"Also stated {place} (the canonical copy){also}. Remove this copy, or point to that one."


def _fixes(workspace: Workspace, file: File, copies: Sequence[tuple[int, LineRange]]) -> Iterator[Fix]:
    # The machinery of moves is loaded only when someone asks for a fix.
    from lsp_server.handoff.move.planners.copy_removal import Copy, removal_fixes

    found = [Copy(line, workspace.file(original.path), original.first) for line, original in copies]
    return removal_fixes(workspace, file, found)
