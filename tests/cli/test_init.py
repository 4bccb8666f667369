import json

import pytest

from tests.inline import write_files

HOOK = {"hooks": [{"type": "command", "command": "onehome hook"}]}


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_templates_pass_and_give_a_brief(onehome, tmp_path, language):
    assert onehome("init", "--language", language).returncode == 0
    names = ["AGENTS.md", "BACKLOG.md", "SESSION_STATE.md", "STATUS.md", "inbox", "runs"]
    assert sorted(path.name for path in tmp_path.iterdir()) == names
    assert onehome("check").stdout == "No findings.\n"
    assert onehome("brief").returncode == 0
    assert onehome("init").stdout == "Every home exists already.\n"


def test_existing_homes_get_no_rival_and_lend_their_language(onehome, tmp_path):
    write_files(tmp_path, {"docs/TODO.md": "- 가져오기 도구 다시 쓰기\n", "CLAUDE.md": ""})
    assert onehome("init").stdout == "Created SESSION_STATE.md, STATUS.md, runs/README.md, inbox/README.md.\n"
    assert "현재 임무" in (tmp_path / "SESSION_STATE.md").read_text(encoding="utf-8")


def test_the_configured_session_file_is_the_one_created(onehome, tmp_path):
    write_files(tmp_path, {"onehome.toml": 'files.session = ["notes/NOW.md"]'})
    assert onehome("init").stdout.startswith("Created notes/NOW.md, notes/BACKLOG.md")


def test_the_hook_is_added_once_and_disturbs_nothing(onehome, tmp_path):
    start = '{\r\n\t"model":   "x",\r\n\t"hooks": {\r\n\t\t"SessionStart": [{"hooks": []}'
    write_files(tmp_path, {".claude/settings.json": start + "]\r\n\t}\r\n}"})
    for _ in range(2):
        assert onehome("init", "--hook").returncode == 0
    text = (tmp_path / ".claude/settings.json").read_bytes().decode()
    assert text.startswith(start)
    assert json.loads(text)["hooks"] == {
        "SessionStart": [{"hooks": []}, HOOK],
        "PostToolUse": [{"matcher": "Edit|MultiEdit|Write", **HOOK}],
    }


@pytest.mark.parametrize("text", ['{"hooks": ', '{"hooks": []}', "[]"])
def test_settings_that_cannot_be_understood_are_left_alone(onehome, tmp_path, text):
    write_files(tmp_path, {".claude/settings.json": text})
    done = onehome("init", "--hook")
    assert (done.returncode, (tmp_path / ".claude/settings.json").read_text()) == (2, text)
    assert "left alone" in done.stderr
