"""A schedule that never fires, or surely not when it was meant to.

Default: error; warning when doubtful.

APX takes `manual`, `every:<number><s|m|h|d>`, `once:<time>` and cron. It saves anything else too, and then
never runs the routine and never says so. These are warnings:

- cron that some versions of APX's cron library take and others reject, such as the weekdays `0,7`;
- fewer than five cron fields: APX pads them on the left, so `0 9 * *` runs at midnight on the ninth;
- a step wider than its field, an interval of zero, or a `once:` date that does not exist or has passed.

```json
{"name": "stock-check", "schedule": "every:5min"}
```

The unit is one letter. The quick fix writes `every:5m`.
"""

from collections.abc import Iterator
from datetime import tzinfo

from lsp_server.apc.json.edits import replacement
from lsp_server.apc.json.tree import Node
from lsp_server.apc.routines.records import (
    ParsedRoutines,
    Record,
    check_each,
    records_of,
    routines_files,
    stored_records,
)
from lsp_server.apc.schedule.dates import zone_of
from lsp_server.apc.schedule.schedule import Schedule, likely_meant, parse_schedule
from lsp_server.core.file import File
from lsp_server.core.finding import Finding, Fix
from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Code, Severity
from lsp_server.core.workspace import Workspace


def find(workspace: Workspace) -> Iterator[Finding]:
    for file, _, storage, _ in routines_files(workspace):
        records = records_of(file)
        for record, node, schedule in _doubtful_schedules(file, zone_of(workspace.now)):
            if schedule.problem:
                yield _problem_finding(records, node, schedule)
                continue
            store = stored_records(workspace, storage)
            stored = store.by_name.get(record.name) if store and not store.unusable else None
            has_run = stored and stored.fields.get("last_run_at")
            if schedule.time and schedule.time <= workspace.now and not has_run:
                message = "This time has passed, so APX runs the routine as soon as it is on. Change it."
                yield _finding(records, node, Severity.WARNING, message)


@cached_on
def _doubtful_schedules(file: File, zone: tzinfo | None) -> list[tuple[Record, Node, Schedule]]:
    """List those with a problem, and the single runs, whose time passes while the file stays the same."""

    def doubtful(record: Record) -> Iterator[tuple[Record, Node, Schedule]]:
        if node := record.node.member("schedule"):
            schedule = parse_schedule(node.value, zone)
            if schedule.problem or (schedule.kind == "once" and record.fields.get("enabled", True)):
                yield record, node, schedule

    return list(check_each(records_of(file).all, "schedule", doubtful, zone))


def _problem_finding(records: ParsedRoutines, node: Node, schedule: Schedule) -> Finding:
    if schedule.kind != "invalid":
        words = schedule.words[0].lower() + schedule.words[1:]
        return _finding(records, node, Severity.WARNING, f"{schedule.problem}. This runs {words}.")
    if not schedule.is_certain:
        message = f"{schedule.problem} Only older versions of APX's cron library run this schedule."
        return _finding(records, node, Severity.WARNING, message)
    meant = likely_meant(node.value[:200]) if isinstance(node.value, str) else None
    advice = f"Did you mean `{meant}`?" if meant else schedule.problem
    return _finding(records, node, Severity.ERROR, f"APX never runs this schedule. {advice}", meant)


def _finding(
    records: ParsedRoutines, node: Node, severity: Severity, message: str, meant: str | None = None
) -> Finding:
    fixes = [Fix(f'Change to "{meant}"', (replacement(records.tree, node, meant),))] if meant else []
    span = records.tree.span_of(node)
    return Finding(Code.INVALID_SCHEDULE, severity, message, records.path, span, fixes=lambda: fixes)
