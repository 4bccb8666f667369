"""What a hook tells an agent.

Each line is a fact with the command that would move the text. An agent that is told to shorten a file
deletes what it should have moved, so no line says that, and none quotes the file.
"""

from collections.abc import Iterator
from pathlib import Path

from lsp_server.cli.reports.advice import command_for
from lsp_server.cli.terminal import escape_controls, shown_path
from lsp_server.core.finding import Finding
from lsp_server.core.text import counted
from lsp_server.core.vocabulary import CONTENTS, Code, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.disk.brief import brief_for
from lsp_server.disk.loading import absolute, load_workspace
from lsp_server.handoff.brief.forms import as_text
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.placement.blocks import misplaced_blocks
from lsp_server.markdown.document import document_of
from lsp_server.rules.check import check

MOST_FACTS = 3
# An agent acts on what it is told, with nobody to review it, so it hears less than the editor shows.
_CERTAIN = 0.9
_CODES = (Code.MISPLACED_ITEM, Code.OVERSIZE_STATE, Code.RUNTIME_FILE, Code.RUNTIME_DATA)


def at_start(folder: Path) -> str:
    return as_text(brief_for(load_workspace(folder), folder))


def after_edit(path: Path) -> str | None:
    path = absolute(path)
    workspace = load_workspace(path)
    findings = [each for each in check(workspace, _CODES).findings if _is_certain(each, path, workspace)]
    # From the bottom up, so that one move leaves the line numbers of the next as they are.
    findings.sort(key=lambda each: (each.code is Code.OVERSIZE_STATE, -each.span.start.line))
    facts = [escape_controls(fact) for finding in findings[:MOST_FACTS] for fact in _fact(finding, workspace)]
    heading = (
        f"onehome checked {escape_controls(shown_path(path))}. Its moves keep all text and can be undone."
    )
    return "\n".join([heading, *facts]) if facts else None


def _is_certain(finding: Finding, path: Path, workspace: Workspace) -> bool:
    if finding.path != path or finding.severity not in (Severity.ERROR, Severity.WARNING):
        return False
    homes = workspace.set_of(path)
    if finding.code is not Code.MISPLACED_ITEM or homes is None:
        return True
    blocks = misplaced_blocks(
        document_of(workspace.file(path)), homes.members[path], options_of(workspace, homes)
    )
    return any(block.first == finding.span.start.line and block.confidence >= _CERTAIN for block in blocks)


def _fact(finding: Finding, workspace: Workspace) -> Iterator[str]:
    command = next(filter(None, (command_for(finding, fix, workspace) for fix in finding.fixes())), None)
    if command is None:
        return
    first, last = finding.span.start.line + 1, finding.span.end.line + 1
    if finding.code is Code.OVERSIZE_STATE:
        size = counted(len(workspace.file(finding.path).lines), "line")
        yield (
            f"- The file has {size}, and its budget ends at line {first}. `{command}` lists a home for each "
            "block, and `onehome move FILE:LINE --to ROLE` moves one."
        )
    elif finding.home:
        lines = f"Line {first} holds" if first == last else f"Lines {first}-{last} hold"
        yield f"- {lines} {CONTENTS[finding.home]}, for the `{finding.home}` home. `{command}` moves it."
    else:
        yield f"- Line {first} holds runtime state, whose home is APX's storage. `{command}` moves it there."
