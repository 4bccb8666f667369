"""A file that does not answer its own question.

Default: hint.

A session file should state the current mission and the next gate, a backlog item the condition on which it
starts, and a status file whether the workspace is active, paused or done. `onehome brief` is made of these.

```markdown
- Current mission: Verify the converted documents     <- SESSION_STATE.md
- Next gate: The owner's approval

- B-2 Publish the final documents                     <- BACKLOG.md
  - Start condition: B-1 is done

Status: active                                        <- STATUS.md
```

Headings, table columns and the usual other words count too ("Current focus", "Next steps", "Blocked by",
"현재 임무", "시작 조건"). A backlog that has no start condition at all gets one hint, not one for each item.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from lsp_server.core.finding import Finding
from lsp_server.core.memo import kept_with_owner
from lsp_server.core.settings import Settings
from lsp_server.core.text import counted
from lsp_server.core.vocabulary import Code, Role, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.brief.backlog import Entry, entries_by_section
from lsp_server.handoff.brief.fields import GATE_NAMES, MISSION_NAMES, fields_of, status_of
from lsp_server.handoff.document import Document, document_of

Gap = tuple[int, int, str]
"""The first and last line, and the message."""

_SESSION_FIELDS = (
    (MISSION_NAMES, "No current mission is stated. Add a line such as `- Current mission: …`."),
    (GATE_NAMES, "No next gate is stated. Add `- Next gate: …`, with the approval or check that comes next."),
)
_ADD_CONDITION = "Add `Start condition: …`, with `now` or what must be true first."


def find(workspace: Workspace) -> Iterator[Finding]:
    for file, role, homes in workspace.linted():
        # Of several session or status files, one answers for the set.
        if role is Role.BACKLOG or file.path == homes.destinations[role].path:
            for first, last, message in _gaps(document_of(file), role, homes.settings):
                yield Finding(Code.MISSING_FIELD, Severity.HINT, message, file.path, file.span(first, last))


@kept_with_owner
def _gaps(document: Document, role: Role, settings: Settings) -> Sequence[Gap]:
    if document.problem:
        return []
    if role is Role.BACKLOG:
        return _without_condition(document, settings)
    top = document.front_matter.count("\n")
    if role is Role.SESSION:
        return [
            (top, top, ask) for names, ask in _SESSION_FIELDS if not any(fields_of(document, settings, names))
        ]
    status = status_of(document)
    ask = "This does not say whether the workspace is active, paused or done. Add a line such as `Status: active`."
    return [] if status and status.state else [(top, top, ask)]


def _without_condition(document: Document, settings: Settings) -> list[Gap]:
    by_section = entries_by_section(document, settings)
    lacking = [
        (section.first, list(run))
        for section, entries in zip(document.sections, by_section, strict=True)
        for lacks, run in groupby(entries, key=_lacks_condition)
        if lacks
    ]
    if lacking and not any(entry.condition is not None for entries in by_section for entry in entries):
        (top, (entry, *_)), count = lacking[0], sum(len(run) for _, run in lacking)
        return [(top + entry.first, top + entry.last, _ask(count, "open item"))]
    return [(top + run[0].first, top + run[-1].last, _ask(len(run), "item")) for top, run in lacking]


def _lacks_condition(entry: Entry) -> bool:
    return entry.condition is None and entry.progress not in ("done", "active")


def _ask(count: int, noun: str) -> str:
    subject = "This item has" if count == 1 else f"{counted(count, noun)} from here on have"
    return f"{subject} no start condition. {_ADD_CONDITION}"
