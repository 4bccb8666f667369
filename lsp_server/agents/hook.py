"""Answer an agent tool's hook.

It runs after every edit of any file, so each branch imports only what it needs.
"""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from lsp_server.agents.hook_events import HookEvent, answer_to, read_event


def answer(payload: Mapping[str, Any]) -> dict[str, Any] | None:
    """Return the JSON to print for the hook's input, or None to stay silent."""
    event = read_event(payload)
    if event is None:
        return None
    os.chdir(event.folders[0])  # paths and commands are for the agent's working directory
    context = "\n\n".join(filter(None, _after_edits(event) if event.edited else _at_start(event)))
    return answer_to(event, context) if context else None


def _at_start(event: HookEvent) -> Iterator[str | None]:
    from lsp_server.operations.at_start import brief_at_start

    return map(brief_at_start, event.folders)


def _after_edits(event: HookEvent) -> Iterator[str | None]:
    from lsp_server.disk.discovery import could_be_ours

    for path in filter(could_be_ours, event.edited):
        from lsp_server.agents.edit_context import after_edit

        yield after_edit(path)
