"""Add a few lines on the homes and the commands to the rules file that an agent tool loads."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from lsp_server.core.agent_tools import AgentTool
from lsp_server.core.text import escape_controls, with_paragraph
from lsp_server.core.workspace import HomeSet
from lsp_server.handoff.homes.mentions import with_imports
from lsp_server.handoff.homes.sets import destination_name
from lsp_server.operations.agent_setup.drafts import Drafts
from lsp_server.operations.agent_setup.settings import settings_tree

# Either is enough, so that the user may reword the section or rename it.
_OUR_SECTION = re.compile(r"(?:^|\r)#.*\(onehome\)|onehome done\b", re.MULTILINE)


def add_rules(drafts: Drafts, tool: AgentTool, section: str) -> str | None:
    """Append the section unless the tool loads it already. Return a sentence if a file has changed."""
    names = _rules_names(drafts, tool)
    present = {name: file for name in names if (file := drafts.read(name))}
    if any(map(_OUR_SECTION.search, _loaded_texts(drafts, list(present)))):
        return None
    name = next(iter(present), names[0])
    text = present[name].text if present else ""
    if not present and tool.rules_fallback and (fallback := drafts.read(tool.rules_fallback)):
        has_section = _OUR_SECTION.search(fallback.text)
        text = f"@{tool.rules_fallback}\n"
        drafts.write(name, text if has_section else with_paragraph(text, section))
        also = "" if has_section else " and has a section on the homes"
        return f"Created {name}, which imports {tool.rules_fallback}{also}"
    drafts.write(name, with_paragraph(text, section))
    return f"Added a section on the homes to {name}"


def rules_section(templates: Mapping[str, str], homes: HomeSet, folder: Path) -> str:
    """Return the section, with the project's own name for each home."""
    names = {
        role.value: escape_controls(destination_name(destination, folder))
        for role, destination in homes.destinations.items()
    }
    return templates["agent-rules"].format_map(names)


def _rules_names(drafts: Drafts, tool: AgentTool) -> Sequence[str]:
    if tool.rules_override and (override := drafts.read(tool.rules_override)) and override.text.strip():
        return [tool.rules_override]
    setting = settings_tree(drafts, tool, tool.hooks_file).root.value if tool.rules_setting else None
    for key in tool.rules_setting:
        setting = setting.get(key) if isinstance(setting, dict) else None
    named = setting if isinstance(setting, list) else [setting]
    return [each for each in named if each and isinstance(each, str)] or tool.rules_files


def _loaded_texts(drafts: Drafts, names: Sequence[str]) -> Iterator[str]:
    workspace = drafts.workspace
    for name in names:
        imported = with_imports(drafts.folder / name, workspace.root, workspace.disk)[1:]
        for each in (name, *(str(file.path) for file in imported if not file.problem)):
            yield file.text if (file := drafts.read(each)) else ""
