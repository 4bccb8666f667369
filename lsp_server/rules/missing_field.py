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
"현재 임무", "시작 조건"). A backlog with hardly any start conditions gets one hint, not one for each item.
"""

from collections.abc import Iterator, Sequence

from lsp_server.core.finding import Finding
from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Code, Role, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.brief.backlog import entries_by_section
from lsp_server.handoff.brief.fields import GATE_NAMES, MISSION_NAMES, fields_of
from lsp_server.handoff.brief.status import status_of
from lsp_server.handoff.homes.owned import owned_in
from lsp_server.handoff.model.item import is_placeholder
from lsp_server.handoff.model.options import Options, options_of
from lsp_server.markdown.document import Document, document_of

Gap = tuple[int, int, str]
"""The first and last line, and the message."""

_NO_MISSION = "No current mission is stated. Add a line such as `- Current mission: …`."
_NO_GATE = "No next gate is stated. Add `- Next gate: …`, with the approval or check that comes next."
_NO_STATE = "Is the workspace active, paused or done? Add a line such as `Status: active`."
_MOST_FOR_EACH_STATED = 3


def find(workspace: Workspace) -> Iterator[Finding]:
    for file, role, homes in workspace.linted():
        # Of several session or status files, one answers for the set.
        # Which fields a tool's own file has is for that tool to say.
        answers = role is Role.BACKLOG or file.path == homes.destinations[role].path
        if answers and not owned_in(file, homes).lines:
            for first, last, message in _gaps(document_of(file), role, options_of(workspace, homes)):
                yield Finding(Code.MISSING_FIELD, Severity.HINT, message, file.path, file.span(first, last))


@cached_on
def _gaps(document: Document, role: Role, options: Options) -> Sequence[Gap]:
    if document.problem:
        return []
    if role is Role.BACKLOG:
        return _without_condition(document, options)
    top = document.top
    if role is Role.SESSION:
        # "None" is a gate, but no mission.
        missions = fields_of(document, options, MISSION_NAMES)
        stated = {
            _NO_MISSION: any(not is_placeholder(field.value) for field in missions),
            _NO_GATE: any(fields_of(document, options, GATE_NAMES)),
        }
        return [(top, top, ask) for ask, is_stated in stated.items() if not is_stated]
    status = status_of(document)
    return [] if status and status.state else [(top, top, _NO_STATE)]


def _without_condition(document: Document, options: Options) -> list[Gap]:
    by_section = entries_by_section(document, options)
    stated = sum(found.stated for found in by_section)
    runs = [
        (section.first + first, section.first + last, size)
        for section, found in zip(document.sections, by_section, strict=True)
        for first, last, size in found.lacking
    ]
    lacking = sum(size for _, _, size in runs)
    if lacking > _MOST_FOR_EACH_STATED * stated:
        # This backlog does not keep the habit, so say it once.
        runs = [(runs[0][0], runs[0][0], lacking)]
    return [(first, last, _ask_for_condition(size)) for first, last, size in runs]


def _ask_for_condition(count: int) -> str:
    subject = "This item has" if count == 1 else f"{count:,} items from here on have"
    return f"{subject} no start condition. Add `Start condition: …`, with `now` or what must be true first."
