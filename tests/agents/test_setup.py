"""`onehome init --agent`."""

import json
import tomllib

import pytest

from lsp_server.core.agent_tools import agent_tools
from lsp_server.core.plan import Refusal
from lsp_server.disk.loading import load_workspace
from lsp_server.operations.change import Frontend
from lsp_server.operations.check import check_paths
from lsp_server.operations.init import init
from tests.inline import texts_in, write_files

HANDLER = {"type": "command", "command": "onehome hook"}
SERVER = {"command": "onehome", "args": ["mcp"]}
HEADING = "## Hand-off files (onehome)"


def grouped(edit_event, matcher):
    return {"SessionStart": [{"hooks": [HANDLER]}], edit_event: [{"matcher": matcher, "hooks": [HANDLER]}]}


SETTINGS = {
    "claude": {
        ".claude/settings.json": {"hooks": grouped("PostToolUse", "Edit|MultiEdit|Write")},
        ".mcp.json": {"mcpServers": {"onehome": SERVER}},
    },
    "codex": {
        ".codex/hooks.json": {"hooks": grouped("PostToolUse", "apply_patch")},
        ".codex/config.toml": {"mcp_servers": {"onehome": SERVER}},
    },
    "cursor": {
        ".cursor/hooks.json": {
            "version": 1,
            "hooks": {
                "sessionStart": [{"command": "onehome hook"}],
                "postToolUse": [{"matcher": "Write", "command": "onehome hook"}],
            },
        },
        ".cursor/mcp.json": {"mcpServers": {"onehome": SERVER}},
    },
    "gemini": {
        ".gemini/settings.json": {
            "hooks": grouped("AfterTool", "write_file|replace"),
            "mcpServers": {"onehome": SERVER},
        }
    },
    "copilot": {
        ".github/hooks/onehome.json": {
            "version": 1,
            "hooks": {"SessionStart": [HANDLER], "PostToolUse": [HANDLER]},
        },
        ".vscode/mcp.json": {"servers": {"onehome": {"type": "stdio", **SERVER}}},
    },
}


@pytest.fixture
def set_up(tmp_path):
    """Set the tools up, see that a second run changes nothing, and return every file's text."""

    def run(*agents, files=None):
        write_files(tmp_path, files or {})
        init(tmp_path, None, Frontend(), agents=agents)
        texts = texts_in(tmp_path)
        assert init(tmp_path, None, Frontend(), agents=agents).change_id is None
        return texts

    return run


@pytest.mark.parametrize("agent", agent_tools())
def test_a_new_project_gets_the_hooks_and_the_server(set_up, tmp_path, agent):
    texts = set_up(agent)
    assert {
        name: (tomllib if name.endswith(".toml") else json).loads(text)
        for name, text in texts.items()
        if not name.endswith(".md")
    } == SETTINGS[agent]
    assert check_paths([tmp_path]).findings == {}


def test_the_command_says_what_it_did_and_is_undone_whole(onehome, tmp_path):
    files = {"HANDOFF.md": "- Current mission: x\n", "CLAUDE.md": "Be brief.", ".mcp.json": "{ }"}
    write_files(tmp_path, files)
    assert onehome("init", "--agent", "claude").stdout.endswith(
        "Added the hook to .claude/settings.json. Added the MCP server to .mcp.json. "
        "Added a section on the homes to CLAUDE.md.\n"
    )
    assert onehome("undo").returncode == 0
    assert texts_in(tmp_path) == files


@pytest.mark.parametrize(
    ("agents", "files", "expected"),
    [
        ("claude", {}, ["CLAUDE.md"]),
        ("claude", {"AGENTS.md": "Be brief.\n"}, ["CLAUDE.md"]),
        ("claude", {".claude/CLAUDE.md": "Be brief.\n"}, [".claude/CLAUDE.md"]),
        ("claude codex cursor copilot", {}, ["AGENTS.md"]),
        ("claude codex", {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": ""}, ["AGENTS.md"]),
        ("codex", {"CLAUDE.md": "Be brief.\n"}, ["AGENTS.md"]),
        ("codex", {"AGENTS.md": "", "AGENTS.override.md": "Be brief.\n"}, ["AGENTS.override.md"]),
        ("cursor", {}, ["AGENTS.md"]),
        ("gemini", {"AGENTS.md": "Be brief.\n"}, ["GEMINI.md"]),
        ("gemini", {".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}'}, ["AGENTS.md"]),
        (
            "gemini",
            {".gemini/settings.json": '{"context": {"fileName": ["A.md", "B.md"]}}', "B.md": ""},
            ["B.md"],
        ),
        ("copilot", {".github/copilot-instructions.md": "Be brief.\n"}, [".github/copilot-instructions.md"]),
        ("codex", {"AGENTS.md": "## Notes\n\nFinish with `onehome done`.\n"}, []),
    ],
)
def test_the_section_goes_where_the_tool_reads_it(set_up, agents, files, expected):
    texts = set_up(*agents.split(), files=files)
    assert [name for name, text in texts.items() if HEADING in text] == expected


def test_a_new_rules_file_does_not_hide_the_one_that_was_loaded(set_up):
    texts = set_up("claude", files={"AGENTS.md": "Be brief.\n"})
    assert (texts["AGENTS.md"], texts["CLAUDE.md"].partition(HEADING)[0]) == ("Be brief.\n", "@AGENTS.md\n\n")


def test_a_linked_rules_file_stays_a_link_and_gets_one_section(set_up, tmp_path):
    write_files(tmp_path, {"AGENTS.md": "Be brief.\n"})
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    (tmp_path / "GEMINI.md").symlink_to("AGENTS.md")
    assert set_up("gemini", "claude", "codex")["AGENTS.md"].count(HEADING) == 1
    assert (tmp_path / "GEMINI.md").is_symlink()


@pytest.mark.parametrize(
    "mission", ["- Current mission: ship the parser\n", "- 현재 임무: 파서를 배포하고 검토한다\n"]
)
def test_the_section_names_the_projects_homes_and_changes_no_role(set_up, tmp_path, mission):
    files = {"docs/HANDOFF.md": mission, "docs/TODO.md": "", "docs/JOURNAL.md": "", "docs/LESSONS.md": ""}
    write_files(tmp_path, files | {"AGENTS.md": "", "docs/STATUS.md": ""})
    (before,) = load_workspace(tmp_path).sets
    rules = set_up("codex")["AGENTS.md"]
    (after,) = load_workspace(tmp_path).sets
    assert [name for name in files if f"`{name}`" not in rules] == []
    assert rules.isascii() == mission.isascii()
    assert (after.members, after.destinations) == (before.members, before.destinations)


@pytest.mark.parametrize("name", ["AGENTS.md", ".codex/config.toml"])
@pytest.mark.parametrize("start", ["\ufeff# a\r\n#  b", "\ufeff# a\r\n#  b\r\n", "\ufeff# a\r\n#  b\r\n\r\n"])
def test_appended_text_follows_the_files_line_ends(set_up, name, start):
    text = set_up("codex", files={name: start})[name]
    assert text.startswith(("\ufeff# a\r\n#  b\r\n\r\n##", "\ufeff# a\r\n#  b\r\n\r\n[mcp"))
    assert text.count("\n") == text.count("\r\n")


OURS = '"onehome": {"type": "stdio", "command": "onehome", "args": ["mcp"]}'
OURS_IN_LINES = (
    '\t\t"onehome": {\n\t\t\t"type": "stdio",\n\t\t\t"command": "onehome",\n'
    '\t\t\t"args": [\n\t\t\t\t"mcp"\n\t\t\t]\n\t\t}'
)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"a": {}}', f'{{"a": {{}}, {OURS}}}'),
        ('{"a": {} /* a, b */ }', f'{{"a": {{}}, /* a, b */ {OURS} }}'),
        ('{\n\t\t"a": {} // a, b\n\t}', f'{{\n\t\t"a": {{}}, // a, b\n{OURS_IN_LINES}\n\t}}'),
        ('{\n\t\t"a": {}, // a\n\t}', f'{{\n\t\t"a": {{}}, // a\n{OURS_IN_LINES},\n\t}}'),
        ('{\n\t\t// "a": {},\n\t}', f'{{\n\t\t// "a": {{}},\n{OURS_IN_LINES}\n\t}}'),
    ],
)
def test_comments_and_commas_stay_where_they_were(set_up, before, after):
    whole = '/*\n * Servers\n */\n{{\n\t"servers": {}\n}}'.format
    assert set_up("copilot", files={".vscode/mcp.json": whole(before)})[".vscode/mcp.json"] == whole(after)


@pytest.mark.parametrize(
    "handler",
    [
        {"command": "onehome", "args": ["hook"]},
        {"args": ["onehome@latest", "hook"], "command": "uvx"},
        {"command": '"C:\\Program Files\\onehome.exe"  hook'},
        {"command": "python -m lsp_server hook || true"},
    ],
)
def test_a_hook_that_is_there_in_any_spelling_gets_no_second(set_up, tmp_path, handler):
    text = json.dumps({"hooks": {event: [{"hooks": [handler]}] for event in ("SessionStart", "PostToolUse")}})
    assert set_up("claude", files={".claude/settings.json": text})[".claude/settings.json"] == text
    assert init(tmp_path, None, Frontend(), hook=True).change_id is None


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [
        ("claude", ".mcp.json", '{"mcpServers": {"state": {"command": "uvx", "args": ["onehome", "mcp"]}}}'),
        ("claude", ".mcp.json", '{"mcpServers": {"onehome": {"command": "./serve"}}}'),
        ("codex", ".codex/config.toml", 'mcp_servers.onehome = { command = "/opt/serve" }'),
    ],
)
def test_a_server_that_is_there_is_left_as_it_is(set_up, agent, name, text):
    assert set_up(agent, files={name: text})[name] == text


@pytest.mark.parametrize(
    ("agent", "name", "text", "cause"),
    [
        ("claude", ".mcp.json", "{\n// none\n}", "Line 2 is not JSON. JSON has no comments."),
        ("claude", ".mcp.json", '{"mcpServers": []}', "`mcpServers` should be an object."),
        ("cursor", ".cursor/hooks.json", "[]", "The whole should be an object."),
        (
            "gemini",
            ".gemini/settings.json",
            '{"hooks": {"AfterTool": {}}}',
            "`hooks.AfterTool` should be a list.",
        ),
        ("copilot", ".vscode/mcp.json", '{\n"servers": {', "Line 2 is not JSON."),
        ("codex", ".codex/config.toml", "a = 1\nmodel = \n", "It is not TOML: Invalid value (at line 2"),
        ("codex", ".codex/config.toml", "mcp_servers = 3", "`mcp_servers` should be a table."),
        ("codex", ".codex/config.toml", "mcp_servers = { a = {} }", "`mcp_servers` is an inline table"),
        ("codex", "AGENTS.md/inner", "", "It is a folder"),
    ],
)
def test_a_file_that_is_not_understood_stops_everything(tmp_path, agent, name, text, cause):
    write_files(tmp_path, {name: text})
    with pytest.raises(Refusal) as refusal:
        init(tmp_path, None, Frontend(), agents=[agent])
    assert f"{name.removesuffix('/inner')} was left alone, and nothing was changed. {cause}" in str(
        refusal.value
    )
    assert texts_in(tmp_path) == {name: text}
