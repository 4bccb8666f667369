"""Put into words that a file is more, or nearly more, than an agent's tool will load."""

from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.text import Span, counted, shortened
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.placement.budget import first_line_over
from lsp_server.handoff.placement.loads import advised_use, cut_of, fullest_use, load_of
from lsp_server.markdown.document import document_of

_MOST_HEADINGS = 6
_NEARLY_FULL = 0.9


class Overload(NamedTuple):
    line: int
    problem: str
    lost: Span | None = None
    """The text that is cut for certain. Without it, the problem is only advice."""


def overload_of(workspace: Workspace, homes: HomeSet, path: Path) -> Overload | None:
    """None if the member is loaded whole and without a warning, as far as is known."""
    load = load_of(workspace, homes, path)
    if load is None:
        return None
    if cut := cut_of(load, workspace.name_of):
        agent = "The agent" if load.is_certain else "Under that limit, the agent"
        problem = f"{cut.rule}. {agent} will never see {_what_is_lost(load.file, cut.lost)}."
        return Overload(cut.lost.start.line, problem, cut.lost if load.is_certain else None)
    use = advised_use(load)
    if use is None or use.share <= 1:
        return None
    line = first_line_over(load.file, use) if len(load.file.text) > use.limit else 0
    subject = f"With the {counted(len(load.after), 'file')} that it imports, this" if load.after else "This"
    problem = (
        f"{subject} file has {counted(use.used, use.unit)}, which every run loads. "
        f"Its tool warns above {use.limit:,}."
    )
    return Overload(min(line, max(len(load.file.lines) - 1, 0)), problem)


def load_warning(workspace: Workspace, homes: HomeSet, path: Path) -> str | None:
    """Tell whoever has just written the file that it is cut, or soon will be, without quoting it."""
    load = load_of(workspace, homes, path)
    if load is None:
        return None
    if cut := cut_of(load, workspace.name_of):
        first, last = cut.lost.start.line + 1, cut.lost.end.line + 1
        lines = f"the end of line {first:,} is" if first == last else f"lines {first:,} to {last:,} are"
        return f"{cut.rule}. {'So' if load.is_certain else 'Under that limit,'} {lines} not loaded."
    for use, outcome in ((fullest_use(load), "cuts it"), (advised_use(load), "warns")):
        if use and use.share >= _NEARLY_FULL:
            size = counted(use.used, use.unit)
            return f"What every run loads here is at {size}. Above {use.limit:,}, its tool {outcome}."
    return None


def _what_is_lost(file: File, lost: Span) -> str:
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
