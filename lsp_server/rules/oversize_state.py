"""A file over its budget, marked where the budget ends.

Default: warning; error when the file is really cut; info when that is only likely.

A session file is read at every start, so it may have 60 lines and 9,000 characters. The message says what
would free the most. Take the quick fix or run `onehome split FILE` to give each block its own home.
Where a split would move nothing, the message names the largest sections instead, and one that could go next.

Any role can have a budget, in lines, characters or bytes. With `loaded-by`, which names how the file
reaches the agent, the finding becomes an error once that tool cuts the file: it names the headings that are
lost, and the editor dims their text.

```toml
[budget.session]
lines = 80
loaded-by = "claude-code-hook"
```

The other values are `claude-code-memory`, `claude-code-import`, `codex`, `openclaw` and `apx-routine-memory`.
Files that a tool loads together are summed. With nothing configured, AGENTS.md is measured against Codex's
limit, CLAUDE.md with its `@imports` against the size at which Claude Code warns, and MEMORY.md against the
limit of its layout. A finding that rests on such a guess is `info`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix, Request
from lsp_server.core.text import counted, shortened
from lsp_server.core.vocabulary import CONTENTS, Code, Command, Role, Severity
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.homes.budgets import budget_for
from lsp_server.handoff.homes.owned import owned_in
from lsp_server.handoff.homes.sets import destination_name
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.placement.blocks import line_counts, proposed_blocks
from lsp_server.handoff.placement.budget import Use, budget_use, first_line_over
from lsp_server.handoff.placement.overload import overload_of
from lsp_server.handoff.placement.owned_blocks import within_layout
from lsp_server.handoff.split.overflow import section_uses
from lsp_server.markdown.document import document_of

# A split is tried out only if so few lines would leave, of a file so short that a keystroke can afford it.
_FEW_LINES = 12
_SHORT_FILE = 400


def find(workspace: Workspace) -> Iterator[Finding]:
    for file, role, homes in workspace.members():
        budget = budget_for(homes, file.path)
        overload = overload_of(workspace, homes, file.path)
        if not (budget or overload) or document_of(file).problem:
            continue
        uses = budget_use(file, budget) if budget else ()
        over = [(first_line_over(file, use), use) for use in uses if use.share > 1]
        lost = overload.lost if overload else None
        if overload and (lost or not over):
            line, problem = overload.line, overload.problem
        elif over:
            line, use = min(over)
            problem = f"The budget of {counted(use.limit, use.unit)} ends here; the file has {use.used:,}."
        else:
            continue
        leaving = [] if workspace.is_terse else _leaving(workspace, homes, file, role)
        if leaving:
            problem += f" {_what_a_split_moves(file, leaving)}"
        elif not workspace.is_terse:
            fullest = min(over)[1] if over else Use("line", len(file.lines), max(line, 1))
            problem += f" {_what_could_go(workspace, homes, file, fullest)}"
        line = _text_near(file, line)
        yield Finding(
            Code.OVERSIZE_STATE,
            Severity.ERROR if lost else Severity.WARNING if over else Severity.INFO,
            problem,
            file.path,
            file.span(line, line),
            dimmed=lost,
            fixes=partial(_fixes, file.path) if leaving else tuple,
        )


def _leaving(workspace: Workspace, homes: HomeSet, file: File, role: Role) -> list[tuple[int, Role]]:
    """How many lines a split would send to each home, most first."""
    leaving = [
        (lines, home)
        for home, lines in _lines_by_home(workspace, homes, file, role).items()
        if home and home is not role and homes.destinations[home].path != file.path
    ]
    # These counts know nothing of what else a split keeps, such as the mission and most rules.
    is_little = sum(lines for lines, home in leaving if home is not Role.RULES) <= _FEW_LINES
    if leaving and is_little and len(file.lines) <= _SHORT_FILE:
        return _leaving_by_proposal(workspace, homes, file)
    return sorted(leaving, reverse=True)


def _lines_by_home(workspace: Workspace, homes: HomeSet, file: File, role: Role) -> Mapping[Role | None, int]:
    document, options, ownership = document_of(file), options_of(workspace, homes), owned_in(file, homes)
    if not (ownership.lines or ownership.named or any(each.body.directives for each in document.sections)):
        return line_counts(document, role, options)  # cheaper, as it makes no blocks
    counts: Counter[Role | None] = Counter()
    for block in within_layout(proposed_blocks(document, role, options), file, homes):
        counts[block.home] += block.last - block.first + 1
    return counts


def _leaving_by_proposal(workspace: Workspace, homes: HomeSet, file: File) -> list[tuple[int, Role]]:
    # Most checks never get here, and need not load the machinery of moves.
    from lsp_server.handoff.split.proposal import KEEP, propose_split
    from lsp_server.handoff.split.review import with_what_must_stay

    counts: Counter[Role] = Counter()
    for block in with_what_must_stay(workspace, homes, propose_split(workspace, file.path)).blocks:
        if block.choice != KEEP:
            counts[Role(block.choice)] += block.last - block.first + 1
    return [(lines, home) for home, lines in counts.most_common()]


def _what_a_split_moves(file: File, leaving: Sequence[tuple[int, Role]]) -> str:
    (most, home), *others = leaving
    also = "".join(f", {lines:,} {CONTENTS[other]}" for lines, other in others[:2])
    verb = "is" if most == 1 else "are"
    return (
        f"{most:,} of {counted(len(file.lines), 'line')} {verb} {CONTENTS[home]}{also}: a split moves them."
    )


def _what_could_go(workspace: Workspace, homes: HomeSet, file: File, use: Use) -> str:
    sections = section_uses(file, homes, use, options_of(workspace, homes))
    sizes = [f'"{shortened(each.title, 40)}" has {counted(each.size, use.unit)}' for each in sections[:3]]
    largest = f"{', '.join(sizes)}. " if sizes else ""
    for title, first, _, _, home in sections:
        if home:
            place = destination_name(homes.destinations[home], workspace.root)
            return f'{largest}"{shortened(title, 40)}" (line {first + 1}) could go next, to {place}.'
    return f"{largest}Move what can wait to another file, or raise the budget."


def _text_near(file: File, line: int) -> int:
    """The next line that is not blank, or else the last. A squiggle on a blank one is hard to see."""
    near = chain(range(line, len(file.lines)), reversed(range(line)))
    return next((each for each in near if file.lines[each].strip()), line)


def _fixes(path: Path) -> list[Fix]:
    return [Fix(f"Split {path.name} into its homes…", Request(Command.SPLIT, {"path": str(path)}))]
