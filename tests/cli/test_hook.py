import json
import re

import pytest

from tests.inline import write_files

TIDY = "# State\n\n- Current mission: ship the parser\n- Next gate: review\n"
CLUTTERED = (
    f"{TIDY}\n## Completed\n\n- [x] Fixed the login redirect\n\n## Backlog\n\n- [ ] Someday, add a theme\n"
)


@pytest.fixture
def hook(onehome, tmp_path):
    def send(event, name=None):
        tool = {"tool_name": "Edit", "tool_input": {"file_path": str(tmp_path / name)}} if name else {}
        done = onehome(
            "hook",
            cwd=tmp_path.parent,
            input=json.dumps({"hook_event_name": event, "cwd": str(tmp_path)} | tool),
        )
        assert done.returncode == 0
        if done.stdout:
            answer = json.loads(done.stdout)["hookSpecificOutput"]
            assert answer["hookEventName"] == event
            return answer["additionalContext"]
        return None

    return send


def test_a_session_starts_with_the_brief(hook, onehome, tmp_path):
    assert hook("SessionStart") is None
    write_files(tmp_path, {"HANDOFF.md": TIDY})
    assert hook("SessionStart") + "\n" == onehome("brief").stdout


def test_an_edit_gets_facts_whose_commands_work_in_order(hook, onehome, tmp_path):
    write_files(tmp_path, {"HANDOFF.md": CLUTTERED, "onehome.toml": "budget.session.lines = 8"})
    context = hook("PostToolUse", "HANDOFF.md")
    assert not re.search("delet|remov|shorten|trim", context, re.IGNORECASE)
    for arguments in re.findall(r"`onehome (move HANDOFF[^`]*)`", context):
        assert onehome(*arguments.split()).returncode == 0
    assert (tmp_path / "HANDOFF.md").read_text() == TIDY
    assert hook("PostToolUse", "HANDOFF.md") is None


def test_anything_else_gets_silence(hook, tmp_path):
    write_files(tmp_path, {"HANDOFF.md": CLUTTERED, "README.md": CLUTTERED})
    assert [
        hook("Stop"),
        hook("PostToolUse"),
        hook("PostToolUse", "README.md"),
        hook("PostToolUse", "TODO.md"),
    ] == [None] * 4


@pytest.mark.parametrize(
    "given", ["", "{", "[]", "[" * 100_000, '{"hook_event_name": "SessionStart", "cwd": 5}'], ids=len
)
def test_it_never_fails(onehome, given):
    done = onehome("hook", "--unknown", input=given)
    assert (done.returncode, done.stdout) == (0, "")
