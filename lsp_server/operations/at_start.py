"""What an agent is told at the start of a session."""

from collections.abc import Iterator
from pathlib import Path

from lsp_server.core.plan import Refusal
from lsp_server.core.text import counted, escape_controls, shortened
from lsp_server.core.vocabulary import Code, Role
from lsp_server.core.workspace import Workspace
from lsp_server.disk.loading import load_workspace
from lsp_server.handoff.brief.forms import as_text
from lsp_server.handoff.brief.sources import set_meant
from lsp_server.markdown.document import document_of
from lsp_server.operations.brief import brief
from lsp_server.rules.check import check

# A tool replaces a long answer by a preview, so there is a limit even to warnings.
_MOST_WARNINGS = 8
_LONGEST_WARNING = 400
_TELLING_OPENING = 120
_NO_BRIEF = "onehome has no brief for this session: "


def brief_at_start(folder: Path) -> str | None:
    """Return the brief as text, or why there is none, and a warning for each file that could not be used.

    None if the project has no session file and nothing is wrong.
    """
    workspace = load_workspace(folder)
    text, warnings = "", list(_configuration_faults(workspace))
    if any(homes.session for homes in workspace.sets):
        try:
            warnings += _unreadable_members(workspace, folder)
            summary = brief(folder, workspace)
            text = as_text(summary)
            warnings += summary.warnings
        except Refusal as refusal:
            text = _NO_BRIEF + escape_controls(refusal.with_commands)
        except Exception as error:  # silence would pass for "there is no state to know"
            text = _NO_BRIEF + escape_controls(f"a fault in onehome ({type(error).__name__}: {error}).")
    # The brief has room for only some of its own warnings, and shortens those.
    warnings = [escape_controls(shortened(each, _LONGEST_WARNING)) for each in warnings]
    untold = [each for each in warnings if each[:_TELLING_OPENING] not in text]
    if rest := untold[_MOST_WARNINGS:]:
        untold[_MOST_WARNINGS:] = [f"`onehome check` lists {counted(len(rest), 'more problem')}."]
    return "\n".join(filter(None, [text, *(f"Warning: {each}" for each in untold)])) or None


def _configuration_faults(workspace: Workspace) -> Iterator[str]:
    for finding in check(workspace, [Code.INVALID_CONFIG]).findings:
        yield f"{workspace.name_of(finding.path)}:{finding.span.start.line + 1}: {finding.message}"


def _unreadable_members(workspace: Workspace, folder: Path) -> Iterator[str]:
    """The brief names at most one of them. Lessons are no part of it, and a log is not worth parsing here."""
    for path, role in set_meant(workspace, folder).members.items():
        if role is not Role.INBOX:
            file = workspace.file(path)
            if problem := file.problem or (role is not Role.RUNS and document_of(file).problem):
                yield f"{workspace.name_of(path)} cannot be read. {problem}"
