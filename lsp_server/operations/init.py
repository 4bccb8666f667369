"""Create the homes that a project lacks."""

from pathlib import Path

from lsp_server.core.plan import Plan
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.homes.templates import missing_homes
from lsp_server.operations.change import Frontend, Outcome, apply_change
from lsp_server.operations.claude_settings import hook_change
from lsp_server.operations.paths import shown_path


def init(folder: Path, language: str | None, frontend: Frontend, *, hook: bool = False) -> Outcome:
    """Create the missing homes in an absolute folder. With `hook`, add our hook to .claude/."""

    def plan(workspace: Workspace) -> Plan:
        homes = missing_homes(workspace, folder, language)
        settings = hook_change(workspace, folder) if hook else None
        done = [f"Created {', '.join(shown_path(each.path, folder) for each in homes)}"] if homes else []
        done += [f"Added the hook to {shown_path(settings.path, folder)}"] if settings else []
        nothing = f"Every home exists already{', and so does the hook' if hook else ''}"
        return Plan("init", ". ".join(done) or nothing, (*homes, *filter(None, [settings])))

    return apply_change(folder, plan, frontend)
