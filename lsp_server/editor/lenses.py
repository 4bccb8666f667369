"""Lenses: a session file's age above its title, and `38 lines of history · Move to runs/` above a section."""

from collections.abc import Iterator, Sequence
from itertools import islice

from lsprotocol import types

from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Request
from lsp_server.core.text import counted
from lsp_server.core.vocabulary import CONTENTS, Code, Role
from lsp_server.core.workspace import Workspace
from lsp_server.editor.code_actions import command_for
from lsp_server.editor.diagnostics import MOST_SHOWN
from lsp_server.editor.session import Session
from lsp_server.editor.uris import path_of
from lsp_server.handoff.outdated.age import age_of
from lsp_server.markdown.document import document_of
from lsp_server.rules.outdated_state import commits_request, title_span

# A squiggle marks only a block's first line, so a run this long gets a lens though it has no heading.
_LONG_RUN = 8


def register(server: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        path = path_of(params.text_document.uri)
        workspace = path and server.projects.workspace_for(path)
        if not path or not workspace:
            return []
        # From the findings, so that what is suppressed or turned off has no lens either.
        file, findings = workspace.file(path), server.findings_in(path)
        return [*_age_lens(workspace, file), *islice(_lenses(workspace, file, findings), MOST_SHOWN)]


def _age_lens(workspace: Workspace, file: File) -> Iterator[types.CodeLens]:
    homes = workspace.set_of(file.path)
    age = age_of(workspace, file) if homes and homes.members[file.path] is Role.SESSION else None
    if age and age.commits is not None:
        start = types.Position(title_span(file).start.line, 0)
        yield types.CodeLens(
            types.Range(start, start), command_for(str(age).capitalize(), commits_request(file))
        )


def _lenses(workspace: Workspace, file: File, findings: Sequence[Finding]) -> Iterator[types.CodeLens]:
    homes = workspace.set_of(file.path)
    for finding in findings:
        if finding.code is not Code.MISPLACED_ITEM or not finding.home or not homes:
            continue
        first, length = finding.span.start.line, finding.span.end.line - finding.span.start.line + 1
        section = document_of(file).section_at(first)
        if length < _LONG_RUN and not (section and section.first == first and section.body.heading_lines):
            continue
        fix = next(iter(finding.fixes()), None)
        if fix and isinstance(fix.action, Request):
            move = homes.destinations[finding.home].title
            title = f"{counted(length, 'line')} of {CONTENTS[finding.home]} · {move}"
            start = types.Position(first, 0)
            yield types.CodeLens(types.Range(start, start), command_for(title, fix.action))
