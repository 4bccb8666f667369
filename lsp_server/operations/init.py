"""Create the homes that a project lacks, and set up its agent tools."""

from collections.abc import Iterator, Sequence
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
    also = ", and so does the hook" if hook else ""
    also = ", and so do the hook, the MCP server and the rules" if agents else also

    def plan(workspace: Workspace) -> Plan:
        homes = set_to_complete(workspace, folder)
        templates = templates_for(workspace, homes, language)
        missing = missing_homes(workspace, homes, templates)
        if agents:  # the rules file that the tool loads is the home, and needs no rival
            missing.pop(Role.RULES, None)
        drafts = Drafts(workspace, folder)
        created = ", ".join(shown_path(each.path, folder) for each in missing.values())
        done = [
            created and f"Created {created}",
            add_hooks(drafts, agent_tools()["claude"]) if hook else None,
            *_set_up(drafts, agents, rules_section(templates, homes, folder)),
        ]
        summary = ". ".join(filter(None, done)) or f"Every home exists already{also}"
        return Plan("init", summary, (*missing.values(), *drafts.changes()))

    return apply_change(folder, plan, frontend)


def _set_up(drafts: Drafts, agents: Sequence[str], section: str) -> Iterator[str | None]:
    """Add to the drafts what each tool lacks. Yield a sentence for each step that did something."""
    tools = [agent_tools()[name] for name in agents]
    # A tool that can import another's rules file goes last, so that the section is written once.
    for tool in sorted(tools, key=lambda tool: tool.rules_fallback is not None):
        yield (hooks := add_hooks(drafts, tool))
        yield add_mcp_server(drafts, tool)
        yield add_rules(drafts, tool, section)
        yield tool.note if hooks else None
