"""Create the homes that a project lacks, and set up its agent tools."""

from collections.abc import Sequence
from pathlib import Path

from lsp_server.core.agent_tools import agent_tools
from lsp_server.core.plan import Plan
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.homes.templates import missing_homes, set_to_complete, templates_for
from lsp_server.operations.agent_setup.drafts import Drafts
from lsp_server.operations.agent_setup.rules import add_rules, rules_section
from lsp_server.operations.agent_setup.settings import add_hooks, add_mcp_server
from lsp_server.operations.change import Frontend, Outcome, apply_change
from lsp_server.operations.paths import shown_path


def init(
    folder: Path, language: str | None, frontend: Frontend, *, hook: bool = False, agents: Sequence[str] = ()
) -> Outcome:
    """Create the missing homes in an absolute folder.

    Each of `agents` also gets our hook, MCP server and rules. With `hook`, Claude Code gets the hook alone.
    """

    def plan(workspace: Workspace) -> Plan:
        homes = set_to_complete(workspace, folder)
        templates = templates_for(workspace, homes, language)
        missing = missing_homes(workspace, homes, templates)
        if agents:  # the rules file that the tool loads is the home, and needs no rival
            missing.pop(Role.RULES, None)
        created = ", ".join(shown_path(each.path, folder) for each in missing.values())
        done = [f"Created {created}"] if missing else []
        drafts = Drafts(workspace, folder)
        added = [add_hooks(drafts, agent_tools()["claude"])] if hook else []
        section = rules_section(templates, homes, folder)
        # A tool that can import another's rules file goes last, so that the section is written once.
        for tool in sorted(
            (agent_tools()[name] for name in agents), key=lambda tool: bool(tool.rules_fallback)
        ):
            hooks = add_hooks(drafts, tool)
            added += (
                hooks,
                add_mcp_server(drafts, tool),
                add_rules(drafts, tool, section),
                hooks and tool.note,
            )
        done += filter(None, added)
        also = ", and so do the hook, the MCP server and the rules" if agents else ""
        nothing = f"Every home exists already{also or (', and so does the hook' if hook else '')}"
        return Plan("init", ". ".join(done) or nothing, (*missing.values(), *drafts.changes()))

    return apply_change(folder, plan, frontend)
