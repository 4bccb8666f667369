"""What a set reports as done, for a reader that cannot wait for its whole index."""

from collections.abc import Iterator
from datetime import date

from lsp_server.core.file import File
from lsp_server.core.text import shortened
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.facts.compared_files import compared_files
from lsp_server.handoff.facts.context import Context
from lsp_server.handoff.facts.cutting import statements_in
from lsp_server.handoff.facts.finished_tasks import caveats_in, ids_reported_done, is_reported_done
from lsp_server.handoff.facts.similarity import telling_words
from lsp_server.handoff.facts.statement import Statement, statement_of
from lsp_server.handoff.facts.statement_text import Syntax
from lsp_server.handoff.facts.task_ids import IdKind
from lsp_server.handoff.model.state import State, is_reported
from lsp_server.language.ids import ids_in
from lsp_server.markdown.document import document_of

_QUOTE_WIDTH = 60


def finished_mission_warnings(workspace: Workspace, homes: HomeSet, mission: str) -> list[str]:
    """A sentence if the set reports the mission as done. `mission` is its text, without the label."""
    task = statement_of(
        mission, Syntax.PROSE, Context(Role.SESSION, state=State.OPEN, is_at_hand=True, label="mission")
    )
    for file, role in compared_files(workspace, homes):
        if not _may_speak_of(file, task):
            continue
        for _, _, (report, line, _) in statements_in(document_of(file), role, workspace.now.date()):
            if not report.context.is_supposed and is_reported_done(task, report, file.path == homes.session):
                said = shortened(report.content.reading.text, _QUOTE_WIDTH)
                return [
                    f'The mission is recorded as done in {workspace.name_of(file.path)}:{line + 1}: "{said}".'
                ]
    return []


def backlog_ids_finished_in(log: File, today: date) -> Iterator[str]:
    """The IDs that a log calls done outright, by a tick or a word such as "finished"."""
    for _, _, (report, _, _) in statements_in(document_of(log), Role.RUNS, today) if ids_in(log.text) else ():
        content = report.content
        is_said = (content.finished_ids or is_reported(content.reading.text)) and not caveats_in(content)
        is_outright = content.marked is State.DONE or is_said
        yield from (
            each.name for each in ids_reported_done(report) if is_outright and each.kind is IdKind.BACKLOG
        )


def _may_speak_of(file: File, task: Statement) -> bool:
    """A look at the raw text, which spares most files a parse. A stem may end otherwise than its word."""
    text = file.text.lower()
    if any(each.name.lower().replace("-", " ").split()[0] in text for each in task.content.task_ids):
        return True
    if any(each.kind is IdKind.TICKET for each in task.content.task_ids):
        return True
    return all(
        word[:-1] in text for word in telling_words(task.content.title.partition("(")[0]) if word.isascii()
    )
