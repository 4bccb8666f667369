"""What the hook tells an agent after an edit.

Each line is a fact with the command that would move the text. An agent that is told to shorten a file
deletes what it should have moved, so no line says that, and none quotes the file.
"""

from collections.abc import Iterator
from pathlib import Path

from lsp_server.core.finding import Finding
from lsp_server.core.text import counted, escape_controls
from lsp_server.core.vocabulary import CONTENTS, Code
from lsp_server.core.workspace import Workspace
from lsp_server.operations.advice import command_line, fix_of, path_argument
from lsp_server.operations.after_edit import certain_findings, load_warning_for
from lsp_server.operations.paths import shown_path

_MOST_MOVES = 6


def after_edit(path: Path) -> str | None:
    """Return what to tell an agent that has just edited the file, or None if there is nothing."""
    findings, workspace = certain_findings(path)
    oversize = [each for each in findings if each.code is Code.OVERSIZE_STATE]
    # The largest first: they free the most, and a new entry cannot crowd out the old ones.
    others = sorted(
        (each for each in findings if each.code is not Code.OVERSIZE_STATE),
        key=lambda each: each.span.start.line - each.span.end.line,
    )
    facts = [f"- {warning}"] if (warning := load_warning_for(path, workspace)) else []
    facts += (fact for finding in others[:_MOST_MOVES] for fact in _fact(finding, workspace))
    if rest := others[_MOST_MOVES:]:
        command = command_line(["check", path_argument(path)])
        facts.append(f"- `{command}` gives the commands for {counted(len(rest), 'more block')}.")
    facts += (fact for finding in oversize for fact in _fact(finding, workspace))
    heading = f"onehome checked {shown_path(path)}. Its moves keep all text and can be undone."
    return "\n".join(map(escape_controls, [heading, *facts])) if facts else None


def _fact(finding: Finding, workspace: Workspace) -> Iterator[str]:
    arguments = fix_of(finding, workspace)
    command = arguments and command_line(arguments)
    first, last = finding.span.start.line + 1, finding.span.end.line + 1
    if finding.code is Code.OVERSIZE_STATE:
        file = workspace.file(finding.path)
        command = command or command_line(["split", path_argument(file.path)])
        yield (
            f"- The file has {counted(len(file.lines), 'line')}, and its budget ends at line {first}. "
            f"`{command}` lists each block with its FILE:LINE@DIGEST, "
            "and `onehome move FILE:LINE@DIGEST --to ROLE` moves one."
        )
    elif not command:
        return
    elif finding.home:
        lines = f"Line {first} holds" if first == last else f"Lines {first}-{last} hold"
        yield f"- {lines} {CONTENTS[finding.home]}, for the `{finding.home}` home. `{command}` moves it."
    else:
        yield f"- Line {first} holds runtime state, whose home is APX's storage. `{command}` moves it there."
