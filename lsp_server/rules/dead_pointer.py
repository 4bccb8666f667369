"""A pointer to a home, heading or backlog ID that does not exist.

Default: warning; info in an index.

A pointer stands in for a fact, so a dead one is a fact that the next agent cannot find. Correct it, or
restore what it pointed to. onehome checks:

- links to hand-off files, and sentences that send the reader to one ("see BACKLOG.md");
- anchors into the files of the set;
- IDs of a series that the backlog uses, where a task asks for one or waits for it. One that a log mentions
  has been finished, and one that the mission describes has been started;
- an index such as Claude Code's MEMORY.md, for links to topic files that are gone, and for topic files that
  it does not list.

Other links are left to a Markdown linter. In the entries of a log only real links are checked.

```markdown
- Next: B-31 (the backlog ends at B-13)
- See [the plan](BACKLOG.md#someday), under a heading that is now "Later"
```
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix, Related
from lsp_server.core.text import Edit, counted
from lsp_server.core.vocabulary import LINTED_ROLES, Code, Role, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.pointers.dead import DeadEnd, dead_ends, span_of
from lsp_server.handoff.pointers.memory_index import dead_links, entries_for, is_index, unlisted_topics

_MOST_FINDINGS = 8
_MOST_RELATED = 30


def find(workspace: Workspace) -> Iterator[Finding]:
    for file, role, _ in workspace.members():
        path = file.path
        if role not in LINTED_ROLES:
            yield from _of_index(workspace, path) if role is Role.RULES else ()
            continue
        most = None if workspace.is_itemised else _MOST_FINDINGS + _MOST_RELATED
        ends = list(islice(dead_ends(workspace, file), most))
        alone = ends if workspace.is_itemised or len(ends) <= _MOST_FINDINGS else ends[: _MOST_FINDINGS - 1]
        for end in alone:
            yield Finding(
                Code.DEAD_POINTER, Severity.WARNING, end.message, path, end.span, fixes=partial(_mend, end)
            )
        if rest := ends[len(alone) :]:
            yield _for_the_rest(file, rest)


def _of_index(workspace: Workspace, path: Path) -> Iterator[Finding]:
    file, homes = workspace.file(path), workspace.set_of(path)
    if not homes or not is_index(homes, path) or file.problem:
        return
    for link in islice(dead_links(workspace, file), None if workspace.is_itemised else _MOST_FINDINGS):
        message = f"{link.path} does not exist. Correct the link, or restore the file."
        yield Finding(Code.DEAD_POINTER, Severity.INFO, message, path, span_of(file, link.line, link.written))
    if names := unlisted_topics(workspace, homes, file):
        shown = ", ".join(names[:_MOST_FINDINGS]) + (", …" if len(names) > _MOST_FINDINGS else "")
        message = (
            f"The index does not list {shown}, so the agent is not led there. Add a line for each topic file."
        )
        fix = Fix(f"List {counted(len(names), 'topic file')}", (entries_for(file, names),))
        yield Finding(Code.DEAD_POINTER, Severity.INFO, message, path, file.span(0, 0), fixes=lambda: [fix])


def _for_the_rest(file: File, ends: Sequence[DeadEnd]) -> Finding:
    first, *others = ends
    count = f"{'At least ' if len(others) == _MOST_RELATED else ''}{len(others)}"
    message = f"{first.message} {count} more pointers below lead nowhere too."
    related = tuple(Related(file.path, end.span, end.message) for end in others)
    return Finding(
        Code.DEAD_POINTER,
        Severity.WARNING,
        message,
        file.path,
        first.span,
        related=related,
        fixes=partial(_mend, first),
    )


def _mend(end: DeadEnd) -> Iterator[Fix]:
    if target := end.meant():
        yield Fix(f"Point to {target}", (Edit(end.span, target),))
