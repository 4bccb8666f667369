"""Run state or pasted memory inside a file that does belong in `.apc/`.

Default: warning.

A definition says what should run; what happened belongs to the machine that ran it. This rule finds:

- run-state fields in `.apc/routines.json`, such as `last_run_at`. An `id` is tolerated;
- a `memory` or `history` field there, which APX never reads;
- dated run notes or a transcript pasted into a prompt, an agent definition or a rule. Examples, changelogs
  and dates in the future are left alone.

```json
{"name": "standup", "spec": {"prompt": "List blockers.\\n\\n## 2026-07-24\\n- The van is in the garage."}}
```

The quick fixes remove run state, leaving the rest as it was typed, and move notes to the routine's memory
(from an agent definition, to the agent's). So does `onehome move FILE:LINE --to apx`.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from lsp_server.apc.json.edits import removals
from lsp_server.apc.json.tree import Node
from lsp_server.apc.layout import layout_of
from lsp_server.apc.project import ApcProject, projects_of
from lsp_server.apc.routines.records import Record, records_of
from lsp_server.apc.routines.run_state import run_state_in, run_state_removals
from lsp_server.apc.runtime.move import NotInstalled, memory_for
from lsp_server.apc.runtime.pasted import (
    PastedNotes,
    latest_day,
    pasted_in,
)
from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix, Request
from lsp_server.core.memo import cached_on
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Code, Command, Severity
from lsp_server.core.workspace import Workspace


def find(workspace: Workspace) -> Iterator[Finding]:
    latest = latest_day(workspace)
    for project in projects_of(workspace):
        if definitions := workspace.disk.read(project.definitions_path):
            yield from _run_state(definitions)
        for file in filter(
            None, (definitions, *map(workspace.disk.read, layout_of(workspace, project).instructions))
        ):
            for pasted in pasted_in(file, latest):
                yield _notes(workspace, project, file.path, pasted)


@cached_on
def _run_state(file: File) -> list[Finding]:
    records = records_of(file)
    fields = [(record, member) for record in records.all for member in run_state_in(record)]
    all_at_once = [Fix("Remove all run-state fields", run_state_removals(file))] if len(fields) > 1 else []

    def fixes(record: Record, member: Node) -> list[Fix]:
        edits = tuple(removals(records.tree, record.node, {member}))
        return [] if record.node.broken else [Fix(f"Remove `{member.name}`", edits), *all_at_once]

    return [
        Finding(
            Code.RUNTIME_DATA,
            Severity.WARNING,
            f"`{member.name}` is run state, which APX keeps in its own storage. Remove it.",
            file.path,
            records.tree.span(member.outer_start, member.end),
            fixes=partial(fixes, record, member),
        )
        for record, member in fields
    ]


def _notes(workspace: Workspace, project: ApcProject, path: Path, pasted: PastedNotes) -> Finding:
    fixes = []
    try:
        if pasted.notes:
            owner = memory_for(workspace, project, path, pasted).owner
            arguments = {"path": str(path), "line": pasted.span.start.line, "digest": pasted.digest}
            advice, fixes = (
                f"Move it to {owner}.",
                [Fix(f"Move to {owner}", Request(Command.MOVE_NOTES, arguments))],
            )
        else:
            advice, fixes = "Remove it.", [Fix("Remove the empty field", pasted.removal)]
    except NotInstalled as refusal:
        advice, fixes = str(refusal), [refusal.fix(path)]
    except Refusal as refusal:
        advice = f"{refusal} Keep it outside the repository."
    message = f"{pasted.what} is what happened on one machine, not part of a definition. {advice}"
    return Finding(Code.RUNTIME_DATA, Severity.WARNING, message, path, pasted.span, fixes=lambda: fixes)
