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
(from an agent definition, to the agent's). So does `onehome move FILE:LINE --to apx`. An instruction that
follows the notes stays. Where one may stand among them, nothing is moved until you select the notes in an
editor. Without APX, the fix discards the notes (`--to discard`), and the journal keeps them.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path

from lsp_server.apc.json.edits import removals
from lsp_server.apc.json.tree import Node
from lsp_server.apc.layout import layout_of
from lsp_server.apc.project import ApcProject, project_holding, projects_of
from lsp_server.apc.routines.records import Record, check_each, records_of
from lsp_server.apc.routines.run_state import run_state_in, run_state_removals
from lsp_server.apc.runtime.move import NotInstalled, memory_for
from lsp_server.apc.runtime.pasted import WHOLE_PROMPT, PastedNotes, latest_day, pasted_in, selected_in
from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix, Request
from lsp_server.core.memo import cached_on
from lsp_server.core.plan import Refusal
from lsp_server.core.text import Span, counted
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


def selection_fixes(
    workspace: Workspace, file: File, selection: Span, findings: Sequence[Finding]
) -> list[Fix]:
    """Offer to take out just the selected notes. `findings` are this rule's in the file."""
    project, selected = project_holding(workspace, file.path), selected_in(file, selection)
    if not project or not selected or not pasted_in(file, latest_day(workspace)):
        return []
    spans = [finding.span for finding in findings]
    # Editors also ask about the range of a squiggle, which is nobody's choice.
    squiggles = [*spans, *(Span(start, file.span(start.line, start.line).end) for start, _ in spans)]
    is_notes = any(note.day for note in selected.notes) or any(
        selection.start <= start < selection.end and len(selected.notes) > 1 for start, _ in spans
    )
    if selection in squiggles or not is_notes:
        return []
    arguments = {"path": str(file.path), "span": list(map(list, selection)), "digest": selected.digest}
    _, fixes = _remedy(workspace, project, selected, Request(Command.MOVE_SELECTED_NOTES, arguments))
    return [
        Fix(f"Selection: {title}", action)
        for title, action in fixes
        if isinstance(action, Request) and action.name is Command.MOVE_SELECTED_NOTES
    ]


@cached_on
def _run_state(file: File) -> list[Finding]:
    records = records_of(file)
    fields = list(check_each(records.all, "run state", lambda each: product([each], run_state_in(each))))

    def fixes(record: Record, member: Node) -> Iterator[Fix]:
        yield Fix(f"Remove `{member.name}`", tuple(removals(records.tree, record.node, {member})))
        if len(fields) > 1:
            yield Fix(f"Remove all {len(fields):,} run-state fields", run_state_removals(records))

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
    arguments = {"path": str(path), "line": pasted.span.start.line, "digest": pasted.digest}
    advice, fixes = _remedy(workspace, project, pasted, Request(Command.MOVE_NOTES, arguments))
    message = f"{pasted.what} is what happened on one machine, not part of a definition. {advice}"
    return Finding(Code.RUNTIME_DATA, Severity.WARNING, message, path, pasted.span, fixes=lambda: fixes)


def _remedy(
    workspace: Workspace, project: ApcProject, pasted: PastedNotes, move: Request
) -> tuple[str, list[Fix]]:
    """Return the advice for some notes, and the fixes that follow it."""
    if pasted.why_it_stays == WHOLE_PROMPT:
        return WHOLE_PROMPT, []
    if not pasted.notes:
        return "Remove it.", [Fix("Remove the empty field", pasted.removal)]
    path, notes = Path(move.arguments["path"]), counted(len(pasted.notes), "note")
    try:
        owner = memory_for(workspace, project, path, pasted).owner
        advice, fixes = f"Move it to {owner}.", [Fix(f"Move to {owner} ({notes})", move)]
    except NotInstalled as refusal:
        return str(refusal), [refusal.fix(path)]
    except Refusal as refusal:
        if project.has_apx and not project.has_declined:
            return str(refusal), []
        advice = f"{refusal} Discard it, or keep it outside the repository."
        discard = Request(move.name, {**move.arguments, "discard": True})
        fixes = [Fix(f"Discard {notes} (the journal keeps the text)", discard)]
    return (pasted.why_it_stays, []) if pasted.why_it_stays else (advice, fixes)
