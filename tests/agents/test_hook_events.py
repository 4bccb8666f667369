"""Each tool's events, with the fields that its documentation shows."""

import json
import subprocess
import sys

import pytest

from tests.inline import write_files

TIDY = "# State\n\n- Current mission: ship the parser\n- Next gate: review\n"
CLUTTERED = f"{TIDY}\n## Completed\n\n- [x] Fixed the login redirect\n"
PATCH = "*** Begin Patch\n*** Update File: src/a.py\n@@\n+pass\n*** {}\n@@\n+- [x] Fixed\n*** End Patch\n"


def claude(event, **fields):
    return {"session_id": "s", "transcript_path": None, "cwd": "ROOT", "hook_event_name": event, **fields}


def copilot(event, **fields):
    return {"timestamp": "2026-02-09T10:30:00Z", "cwd": "ROOT", "hookEventName": event, **fields}


def cursor(event, **fields):
    return {"cursor_version": "3.0", "workspace_roots": ["ROOT"], "hook_event_name": event, **fields}


def edit(tool, event, name, **tool_input):
    return tool(event, tool_name=name, tool_input=tool_input)


FILE = "ROOT/HANDOFF.md"
STARTS = {
    "claude, codex and gemini": claude("SessionStart", source="startup"),
    "cursor": cursor("sessionStart", composer_mode="agent"),
    "copilot": copilot("SessionStart", source="new"),
}
EDITS = {
    "claude": edit(claude, "PostToolUse", "Write", file_path=FILE, content=""),
    "claude, a server's tool": edit(claude, "PostToolUse", "mcp__files__write", file_path=FILE),
    "codex": edit(claude, "PostToolUse", "apply_patch", command=PATCH.format("Update File: HANDOFF.md")),
    "codex, a new file": edit(
        claude, "PostToolUse", "apply_patch", command=PATCH.format(f"Add File: {FILE}")
    ),
    "codex, a rename in CRLF": edit(
        claude,
        "PostToolUse",
        "apply_patch",
        command=["apply_patch", PATCH.format("Move to: HANDOFF.md").replace("\n", "\r\n")],
    ),
    "cursor": edit(cursor, "postToolUse", "Write", file_path=FILE) | {"cwd": ""},
    "gemini": edit(claude, "AfterTool", "write_file", file_path=FILE),
    "gemini, a relative path": edit(claude, "AfterTool", "replace", file_path="HANDOFF.md"),
    "copilot": edit(copilot, "PostToolUse", "replace_string_in_file", filePath=FILE),
    "copilot, a new file": edit(claude, "PostToolUse", "create_file", filePath=FILE),
    "copilot, several edits": edit(
        copilot, "PostToolUse", "multi_replace_string_in_file", replacements=[{"filePath": FILE}] * 2
    ),
    "copilot, a patch": edit(
        copilot, "PostToolUse", "apply_patch", input=PATCH.format(f"Update File: {FILE}")
    ),
}
NOT_EDITS = {
    "claude": edit(claude, "PostToolUse", "Read", file_path=FILE),
    "claude, before": edit(claude, "PreToolUse", "Write", file_path=FILE),
    "codex": edit(claude, "PostToolUse", "apply_patch", command=PATCH.format("Delete File: HANDOFF.md")),
    "codex, a quoted patch": edit(claude, "PostToolUse", "apply_patch", command="+*** Add File: HANDOFF.md"),
    "cursor": edit(cursor, "postToolUse", "Read", file_path=FILE),
    "gemini": edit(claude, "AfterTool", "read_file", file_path=FILE),
    "copilot": edit(copilot, "PostToolUse", "read_file", filePath=FILE),
}


@pytest.fixture
def send(onehome, tmp_path):
    write_files(tmp_path, {"HANDOFF.md": CLUTTERED})

    def send(payload, opening=""):
        text = opening + json.dumps(payload).replace("ROOT", tmp_path.as_posix())
        done = onehome("hook", cwd=tmp_path.parent, input=text)
        assert (done.returncode, done.stderr) == (0, "")
        return context_in(json.loads(done.stdout), payload) if done.stdout else None

    return send


def context_in(answer, payload):
    """The text, having checked that the answer has this tool's form and nothing else."""
    (context,) = answer.values()
    if "cursor_version" in payload:
        return answer["additional_context"]
    event = payload.get("hook_event_name") or payload["hookEventName"]
    assert answer == {"hookSpecificOutput": {**context, "hookEventName": event}}
    return context["additionalContext"]


@pytest.mark.parametrize("name", STARTS)
def test_a_start_gets_the_brief(send, name):
    assert "Current mission: ship the parser\n" in send(STARTS[name])


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_gets_its_findings_once(send, name):
    assert send(EDITS[name]).count("`onehome move HANDOFF.md:") == 1


@pytest.mark.parametrize("name", NOT_EDITS)
def test_what_is_no_edit_gets_silence(send, name):
    assert send(NOT_EDITS[name]) is None


def test_a_byte_order_mark_is_no_obstacle(send):
    assert "ship the parser" in send(STARTS["cursor"], "\ufeff")


def test_each_folder_of_a_window_gets_its_brief(send, tmp_path):
    write_files(tmp_path, {"code/onehome.toml": "", "app/HANDOFF.md": TIDY, "app/onehome.toml": ""})
    context = send(STARTS["cursor"] | {"workspace_roots": ["ROOT/code", "ROOT/app"]})
    assert context.startswith(f"Location: {tmp_path / 'app'}\n")


def test_a_patch_of_two_homes_is_answered_for_both(send, tmp_path):
    write_files(tmp_path, {"BACKLOG.md": "# Backlog\n\n- [ ] Add a theme\n\n## Done\n\n- [x] Added a logo\n"})
    patch = PATCH.format("Update File: HANDOFF.md") + PATCH.format("Update File: BACKLOG.md")
    context = send(edit(claude, "PostToolUse", "apply_patch", command=patch))
    assert "move HANDOFF.md:" in context
    assert "move BACKLOG.md:" in context


@pytest.mark.parametrize("tool", ["read_file", "create_file"])
def test_another_file_loads_no_parser_and_no_rule(tmp_path, tool):
    payload = edit(copilot, "PostToolUse", tool, filePath="main.py") | {"cwd": str(tmp_path)}
    command = [sys.executable, "-X", "importtime", "-m", "lsp_server", "hook"]
    imported = subprocess.run(command, input=json.dumps(payload), capture_output=True, text=True).stderr
    assert "lsp_server.agents.hook" in imported
    assert [name for name in ("markdown_it", "lsp_server.rules", "pydantic") if name in imported] == []
