"""A statement of the present that the repository disproves.

Default: warning; info for age alone and in a rules file; hint for a task.

The next run believes a stale hand-off. Each finding cites the commit that came after the line was written.

| The file says | The repository shows | Fix |
| --- | --- | --- |
| Anything, in a session file | 10 commits, or a release, since the file last changed | Show those commits |
| "Uncommitted", "ready to commit", "미커밋" | That work was committed | |
| `Branch: B`; B or PR #41 awaits its merge | It was merged | Move to history |
| A path, in backticks or a link | It was there, and was renamed or deleted | Use the new path |
| `npm run X` or `make X` | That script or target was removed | |
| The current version is V | `package.json`, `pyproject.toml` or `Cargo.toml` has a later one | Use it |
| A task with an ID is open | A commit says that it finishes that ID | Mark as done |

History, examples and plans are not read, and in a rules file only paths and scripts are. A path that is
merely absent is no evidence. See [What git is asked](history.md) for how a line's age is told.

```markdown
- Branch: `feat/export` (merged last week)
- Start at `src/exporter.py` (now `src/export/csv.py`)
```
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix, Related, Request
from lsp_server.core.text import Edit, Position, Span, counted
from lsp_server.core.vocabulary import Code, Command, Role, Severity
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.model.state import checkbox_in
from lsp_server.handoff.move.requests import move_request, with_extent
from lsp_server.handoff.outdated.age import age_of
from lsp_server.handoff.outdated.checkable import Subject
from lsp_server.handoff.outdated.disproofs import Disproof, disproofs_in
from lsp_server.handoff.outdated.timeline import cited
from lsp_server.markdown.document import document_of
from lsp_server.markdown.ranges import block_at

_MANY_COMMITS = 10
_MOST_FINDINGS = 8
_MOST_PLACES = 40
_BECOME_HISTORY = frozenset({Subject.BRANCH, Subject.PULL_REQUEST, Subject.TASK})


def find(workspace: Workspace) -> Iterator[Finding]:
    for file, _, _ in workspace.members() if workspace.history.commits else ():
        path, homes = file.path, workspace.set_of(file.path)
        if homes is None or file.problem or path not in workspace.history.files:
            continue
        if homes.members[path] is Role.SESSION:
            yield from _for_age(workspace, file)
        yield from _for_statements(workspace, file, homes)


def title_span(file: File) -> Span:
    """Return the place that stands for the whole file: its title, or else its first line of text."""
    document = document_of(file)
    title = title_of(document)
    line = title.first if title else next((at for at, text in enumerate(file.lines) if text.strip()), 0)
    return file.span(line, line)


def commits_request(file: File) -> Request:
    return Request(Command.SHOW_COMMITS, {"path": str(file.path)})


def _for_age(workspace: Workspace, file: File) -> Iterator[Finding]:
    age = age_of(workspace, file)
    if age and age.commits and (age.releases or len(age.commits) >= _MANY_COMMITS):
        message = f"This state was {age}, so it may no longer hold. The latest is {cited(age.commits[0])}."
        fixes = [Fix("Show those commits", commits_request(file))]
        yield Finding(
            Code.OUTDATED_STATE, Severity.INFO, message, file.path, title_span(file), fixes=lambda: fixes
        )


def _for_statements(workspace: Workspace, file: File, homes: HomeSet) -> Iterator[Finding]:
    role, by_message = homes.members[file.path], dict[str, list[Disproof]]()
    for disproof in islice(disproofs_in(workspace, file, role, options_of(workspace, homes)), _MOST_PLACES):
        by_message.setdefault(disproof.evidence.message, []).append(disproof)
    # Hints last, so that they never crowd out a warning.
    groups = sorted(by_message.values(), key=lambda group: group[0].subject is Subject.TASK)
    most = len(groups) if workspace.is_itemised else _MOST_FINDINGS
    for number, group in enumerate(groups[:most], 1):
        first, *others = group
        message, rest = first.evidence.message, groups[number:] if number == most else []
        if rest:
            message += f" The repository disproves at least {counted(len(rest), 'more statement')} here."
            others += [each[0] for each in rest]
        severity = Severity.INFO if role is Role.RULES else Severity.WARNING
        yield Finding(
            Code.OUTDATED_STATE,
            Severity.HINT if first.subject is Subject.TASK else severity,
            message,
            file.path,
            _span(file, first),
            related=tuple(Related(file.path, _span(file, each), each.evidence.message) for each in others),
            fixes=partial(_fixes, file, homes, group),
        )


def _span(file: File, disproof: Disproof) -> Span:
    return disproof.spans[0] if disproof.spans else file.span(disproof.line, disproof.line)


def _fixes(file: File, homes: HomeSet, group: Sequence[Disproof]) -> Iterator[Fix]:
    subject, _, line, evidence = group[0]
    spans = sorted({span for disproof in group for span in disproof.spans})
    if evidence.replacement and spans:
        yield Fix(f"Use {evidence.replacement}", tuple(Edit(span, evidence.replacement) for span in spans))
    if subject is Subject.TASK and (box := checkbox_in(file.lines[line])):
        yield Fix("Mark as done", (Edit(Span(Position(line, box.start), Position(line, box.end)), "x"),))
    elif subject in _BECOME_HISTORY and (block := block_at(document_of(file), line)):
        title = with_extent(homes.destinations[Role.RUNS].title, *block)
        yield Fix(title, move_request(file, *block, Role.RUNS))
