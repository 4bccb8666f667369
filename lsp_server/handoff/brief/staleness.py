"""What the repository says of a brief: its age, and what it disproves of the mission and the gate."""

import re
from collections.abc import Collection

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Code, Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.brief.summary import Brief
from lsp_server.handoff.model.options import options_of
from lsp_server.handoff.outdated.age import age_of
from lsp_server.handoff.outdated.checkable import claims_in
from lsp_server.handoff.outdated.disproofs import disproofs_in
from lsp_server.markdown.document import document_of
from lsp_server.markdown.inline import plain

_OPENING = 40


def lines_behind(brief: Brief, session: File) -> set[int]:
    """Return the lines that say something checkable and that the mission or the gate quotes or repeats."""
    quoted = [text for text in (brief.mission, brief.gate) if text]
    lines = set()
    for section in document_of(session).sections:
        for _, written, offset in claims_in(section.body):
            line = section.first + offset
            words = rf"(?a)(?<![\w/]){re.escape(written)}(?![\w/])"
            shown = plain(session.lines[line])
            if any(
                (written in text and re.search(words, text)) or text[:_OPENING] in shown for text in quoted
            ):
                lines.add(line)
    return lines


def with_staleness(brief: Brief, workspace: Workspace, homes: HomeSet, lines: Collection[int]) -> Brief:
    """Add the session file's age, and a warning for each of these lines that is disproved."""
    assert homes.session
    file, warnings = workspace.file(homes.session), list(brief.warnings)
    if lines and homes.settings.is_on(Code.OUTDATED_STATE):
        disproofs = disproofs_in(workspace, file, Role.SESSION, options_of(workspace, homes))
        warnings += (each.evidence.message for each in disproofs if each.line in lines)
    return brief._replace(age=age_of(workspace, file), warnings=tuple(dict.fromkeys(warnings)))
