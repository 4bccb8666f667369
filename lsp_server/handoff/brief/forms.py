"""A brief as text and as JSON."""

from pathlib import Path
from typing import Any

from lsp_server.core.text import counted, escape_controls, quoted, shortened
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.brief.open_work import OpenWork
from lsp_server.handoff.brief.summary import Brief, Git

LONGEST_LINE = 200

_HOLDS = {
    Role.SESSION: "Session state",
    Role.BACKLOG: "Backlog",
    Role.STATUS: "Long-term status",
    Role.RUNS: "History",
    Role.INBOX: "Lessons",
    Role.RULES: "Rules",
}
_ROOM_FOR_IDS = 140
_MOST_LINES = 15
_ROOM_FOR_WORDS = 42
_MOST_IN_WORDS = 20


def as_text(brief: Brief) -> str:
    """The brief in at most 15 lines of at most 200 characters, safe to print."""
    lines = [
        f"Location: {brief.location}",
        f"Git: {_git_state(brief.git) if brief.git else brief.git_failure or 'no repository'}",
        *([f"State: {brief.age}"] if brief.age else []),
        f"Status: {brief.status or 'not stated'}",
        f"Current mission: {brief.mission or f'not stated. {brief.missing}'}",
        f"Next gate: {brief.gate or 'not stated'}",
        f"Can start now: {_ready(brief)}",
    ]
    shown = brief.warnings[: _MOST_LINES - len(lines) - 1 - len(brief.details)]
    count = f" (of {len(brief.warnings)})" if len(shown) < len(brief.warnings) else ""
    lines += [*(f"Warning{count}: {warning}" for warning in shown), "Details:"]
    details = (
        f"  {_bounded(f'{_HOLDS[role]}: {name}', LONGEST_LINE - 2)}" for role, name in brief.details.items()
    )
    return "\n".join([*(_bounded(line, LONGEST_LINE) for line in lines), *details])


def as_json(brief: Brief) -> dict[str, Any]:
    return {
        "location": brief.location.as_posix(),
        "git": brief.git._asdict() if brief.git else None,
        "status": brief.status,
        "mission": brief.mission,
        "gate": brief.gate,
        "age": str(brief.age) if brief.age else None,
        "commits_since": len(brief.age.commits) if brief.age and brief.age.commits is not None else None,
        **ready_as_json(brief.work, brief.location),
        "warnings": [*brief.warnings, *filter(None, [brief.git_failure, brief.missing])],
        "details": {role.value: name for role, name in brief.details.items()},
    }


def _bounded(line: str, width: int) -> str:
    return shortened(escape_controls(line), width)


def _git_state(git: Git) -> str:
    parts = [
        f"branch {shortened(git.branch, 100)}" if git.branch else "no branch (detached HEAD)",
        f"{counted(git.changed, 'uncommitted change')}" if git.changed else "clean",
        f"{git.ahead:,} ahead" if git.ahead else "",
        f"{git.behind:,} behind" if git.behind else "",
    ]
    return ", ".join(filter(None, parts))


def _ready(brief: Brief) -> str:
    if Role.BACKLOG not in brief.details:
        return "there is no backlog"
    return ready_in_words(brief.work)


def ready_in_words(work: OpenWork) -> str:
    """The IDs, and then the first words of the entries that have none."""
    if not work.ready:
        return f"nothing ({counted(work.open_entries, 'open item')})"
    unnumbered = (quoted(each.name, _ROOM_FOR_WORDS) for each in work.ready if not each.entry.id)
    names = [*work.ready_ids, *unnumbered]
    shown: list[str] = []
    for name in names:
        if len(", ".join([*shown, name])) > _ROOM_FOR_IDS:
            return f"{', '.join(shown)} and {len(names) - len(shown):,} more"
        shown.append(name)
    return ", ".join(shown)


def ready_as_json(work: OpenWork, root: Path) -> dict[str, Any]:
    """Every ID, and the first entries with their words, whether they have an ID or not."""
    return {
        "ready": list(work.ready_ids),
        "ready_entries": [each.as_json(root) for each in work.ready[:_MOST_IN_WORDS]],
    }
