"""`onehome init`."""

from pathlib import Path

import click

from lsp_server.cli.applying import apply_plan
from lsp_server.cli.claude_settings import hook_change
from lsp_server.cli.terminal import shown_path
from lsp_server.core.plan import Plan
from lsp_server.disk.loading import load_workspace
from lsp_server.handoff.homes.templates import missing_homes


@click.command("init")
@click.option("--language", type=click.Choice(["en", "ko"]), help="Default: that of the files already there.")
@click.option("--hook", is_flag=True, help="Also add `onehome hook` to .claude/settings.json.")
def command(language: str | None, hook: bool) -> None:
    """Create the missing homes. Nothing is overwritten."""
    here = Path.cwd()
    workspace = load_workspace(here)
    homes = missing_homes(workspace, here, language)
    settings = hook_change(workspace, here) if hook else None
    done = [f"Created {', '.join(shown_path(change.path) for change in homes)}"] if homes else []
    done += [f"Added the hook to {shown_path(settings.path)}"] if settings else []
    if done:
        apply_plan(Plan("init", ". ".join(done), (*homes, *filter(None, [settings]))), workspace)
    else:
        click.echo(f"Every home exists already{', and so does the hook' if hook else ''}.")
