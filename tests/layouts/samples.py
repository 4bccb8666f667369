"""Files as their tools leave them after some use."""


def gsd_state(phases):
    """A STATE.md in its last phase, with two decisions and a metric for each phase before."""
    past = range(1, phases)
    decisions = "".join(
        f"- [Phase {phase}]: Store {kind} of step {phase} in table t{phase}{kind}\n"
        for phase in past
        for kind in ("orders", "refunds")
    )
    metrics = "".join(
        f"| Phase {phase} P01 | {phase + 4} min | 3 tasks | {phase} files |\n" for phase in past
    )
    return f"""\
---
gsd_state_version: '1.0'
status: executing
---

# Project State

## Project Reference

See: .planning/PROJECT.md (updated 2026-08-01)

**Core value:** Invoices that add up
**Current focus:** Phase {phases}, the export

## Current Position

Phase: {phases} of 40 (Export)
Plan: 1 of 3 in current phase
Status: In progress
Last activity: 2026-08-19 — Completed the CSV writer

Progress: [██████░░░░] 60%

## Performance Metrics

**Velocity:**
- Total plans completed: {phases - 1}
- Average duration: 9 min

**Per-Plan Metrics:**

| Plan | Duration | Tasks | Files |
|------|----------|-------|-------|
{metrics}
*Updated after each plan completion*

## Accumulated Context

### Decisions

Decisions are logged in PROJECT.md Key Decisions table.
Recent decisions affecting current work:

- Amounts are always whole cents
{decisions}
### Pending Todos

- [ ] Translate the invoice footer

### Blockers/Concerns

- ~~[Phase 1] The sandbox key had expired~~

## Completed Work

- [x] Set up the repository and its checks
- [x] Wrote the importer for last year's ledgers

## Deferred Items

| Category | Item | Status | Deferred At | Milestone |
|----------|------|--------|-------------|-----------|
| export | Spreadsheet output | later | 2026-08-02 | v1.0 |

## Session Continuity

Last session: 2026-08-19 17:05
Stopped at: Completed the CSV writer
Resume file: None
"""


def active_context(changes):
    entries = "".join(f"- 2026-07-{day:02}: Added parser number {day}\n" for day in range(changes, 0, -1))
    return f"""\
# Active Context

## Current Work Focus
The CSV export.

## Recent Changes
{entries}
## Next Steps
- [x] Write the header row
- [ ] Quote the cells

## Active Decisions and Considerations
- We chose streaming, because ledgers do not fit in memory.

## Learnings and Project Insights
- Lesson: always pass dtype, because nulls become floats.
"""
