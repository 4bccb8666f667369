"""What a hook tells an agent.

Each line is a fact with the command that would move the text. An agent that is told to shorten a file
deletes what it should have moved, so no line says that, and none quotes the file.
"""

from collections.abc import Iterator
from pathlib import Path

from lsp_server.cli.terminal import escape_controls, shown_path
from lsp_server.core.finding import Finding
from lsp_server.core.text import counted
from lsp_server.core.vocabulary import CONTENTS, Code
from lsp_server.core.workspace import Workspace
from lsp_server.operations.advice import command_line, fix_of
from lsp_server.operations.after_edit import certain_findings

MOST_FACTS = 3


def after_edit(path: Path) -> str | None:
    findings, workspace = certain_findings(path)
    findings.sort(key=lambda each: (each.code is Code.OVERSIZE_STATE, -each.span.start.line))
    facts = [escape_controls(fact) for finding in findings[:MOST_FACTS] for fact in _fact(finding, workspace)]
    heading = (
        f"onehome checked {escape_controls(shown_path(path))}. Its moves keep all text and can be undone."
    )
    return "\n".join([heading, *facts]) if facts else None


def _fact(finding: Finding, workspace: Workspace) -> Iterator[str]:
    arguments = fix_of(finding, workspace)
    if arguments is None:
        return
    command = command_line(arguments)
    first, last = finding.span.start.line + 1, finding.span.end.line + 1
    if finding.code is Code.OVERSIZE_STATE:
        size = counted(len(workspace.file(finding.path).lines), "line")
        yield (
            f"- The file has {size}, and its budget ends at line {first}. `{command}` lists a home for each "
            "block with its FILE:LINE@DIGEST, and `onehome move FILE:LINE@DIGEST --to ROLE` moves one."
        )
    elif finding.home:
        lines = f"Line {first} holds" if first == last else f"Lines {first}-{last} hold"
        yield f"- {lines} {CONTENTS[finding.home]}, for the `{finding.home}` home. `{command}` moves it."
    else:
        yield f"- Line {first} holds runtime state, whose home is APX's storage. `{command}` moves it there."
