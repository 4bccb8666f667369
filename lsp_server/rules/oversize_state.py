"""A file over its budget, marked where the budget ends.

Default: warning; error when the file is really cut.

A session file is read at every start, so it may have 60 lines and 9,000 characters. The message says what
would free the most. Take the quick fix or run `onehome split FILE` to give each block its own home.

Any role can have a budget, in lines, characters or bytes. With `loaded-by`, which names how the file
reaches the agent, the finding becomes an error once that tool cuts the file: it names the headings that are
lost, and the editor dims their text.

```toml
[budget.session]
lines = 80
loaded-by = "claude-code-hook"
```

The other values are `claude-code-memory`, `claude-code-import`, `codex`, `openclaw` and `apx-routine-memory`.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix, Request
from lsp_server.core.text import Span, counted, shortened
from lsp_server.core.vocabulary import CONTENTS, LINTED_ROLES, Code, Command, Role, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.homes.budgets import budget_for
from lsp_server.handoff.model.options import Options, options_of
from lsp_server.handoff.placement.blocks import line_counts
from lsp_server.handoff.placement.budget import budget_use, cut_by, first_line_over
from lsp_server.markdown.document import document_of

_MOST_HEADINGS = 6


def find(workspace: Workspace) -> Iterator[Finding]:
    for file, role, homes in workspace.members():
        budget = budget_for(homes, file.path)
        if not budget or document_of(file).problem:
            continue
        over = [(first_line_over(file, use), use) for use in budget_use(file, budget) if use.share > 1]
        cut = cut_by(file, budget.loaded_by) if budget.loaded_by else None
        if cut:
            line, problem = (
                cut.lost.start.line,
                f"{cut.rule}. The agent will never see {_lost(file, cut.lost)}.",
            )
        elif over:
            line, use = min(over)
            problem = f"The budget of {counted(use.limit, use.unit)} ends here; the file has {use.used:,}."
        else:
            continue
        yield Finding(
            Code.OVERSIZE_STATE,
            Severity.ERROR if cut else Severity.WARNING,
            f"{problem} {_advice(file, role, options_of(workspace, homes))}",
            file.path,
            file.span(line, line),
            dimmed=cut.lost if cut else None,
            fixes=partial(_fixes, file.path) if role in LINTED_ROLES else tuple,
        )


def _lost(file: File, lost: Span) -> str:
    headings = [
        section.body.title
        for section in document_of(file).sections
        if section.body.title and lost.start <= (section.first, 0) and section.first <= lost.end.line
    ]
    if not headings:
        first, last = lost.start.line + 1, lost.end.line + 1
        return f"the rest of line {first:,}" if first == last else f"the text of lines {first:,} to {last:,}"
    named = ", ".join(f'"{shortened(title, 40)}"' for title in headings[:_MOST_HEADINGS])
    more = len(headings) - _MOST_HEADINGS
    return named + (f" and {counted(more, 'more heading')}" if more > 0 else "")


def _advice(file: File, role: Role, options: Options) -> str:
    if role not in LINTED_ROLES:
        return "Move a part of it to another file."
    counts = line_counts(document_of(file), role, options)
    leaving = sorted(
        ((lines, home) for home, lines in counts.items() if home and home is not role), reverse=True
    )
    if not leaving:
        return "Move what is not needed now to its own home; `onehome split` lists the blocks."
    (most, home), *others = leaving
    also = "".join(f", {lines:,} {CONTENTS[other]}" for lines, other in others[:2])
    verb = "is" if most == 1 else "are"
    total = counted(len(file.lines), "line")
    return f"{most:,} of {total} {verb} {CONTENTS[home]}{also}: `onehome split` moves them."


def _fixes(path: Path) -> list[Fix]:
    return [Fix(f"Split {path.name} into its homes…", Request(Command.SPLIT, {"path": str(path)}))]
