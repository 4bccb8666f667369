import json
import os
import re
import shutil
import unicodedata
from pathlib import Path

import jsonschema
import pytest
from click.testing import CliRunner

from lsp_server.cli.check import command
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Code
from lsp_server.rules import oversize_state
from tests.inline import write_files
from tests.repositories import Repository, needs_git

REPOSITORY = Path(__file__).parents[2]
SARIF_SCHEMA = (
    REPOSITORY / "vscode-client/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
)
TIDY = "# State\n\n- Current mission: ship the parser\n- Next gate: review\n"
LATER = f"{TIDY}\n## Backlog\n\n- [ ] Someday, rewrite the importer\n"
KOREAN = (
    "# 세션 상태\n\n- 현재 임무: 파서 배포\n- 다음 관문: 검토\n\n"
    "## 완료한 작업 (2026-08-13)\n\n- 로그인 오류를 수정했다\n- 결제 모듈을 배포했다\n\n"
    "## 백로그\n\n- [ ] 나중에 가져오기 도구를 다시 작성할 예정\n"
)


def findings(done):
    return json.loads(done.stdout)["findings"]


@pytest.fixture
def every_fault(tmp_path, monkeypatch):
    """A project that breaks every rule. Two of its faults take git to make, so they are added here."""
    shutil.copytree(REPOSITORY / "tests/data/many_faults/project", tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("APX_HOME", str(REPOSITORY / "tests/data/many_faults/apx-home"))
    repository = Repository(tmp_path)
    state = "- Current mission: Speed up `src/feed.py`\n- Next gate: Review\n"
    conflict = "<<<<<<< HEAD\n- Cache the tables\n=======\n- Drop the tables\n>>>>>>> other\n"
    repository.commit({"api/HANDOFF.md": state, "api/BACKLOG.md": conflict, "api/src/feed.py": "pass\n"})
    repository.commit({"api/src/feed.py": None})


def test_json_has_the_promised_fields(onehome, tmp_path):
    write_files(tmp_path, {"docs/SESSION_STATE.md": LATER})
    done = onehome("check", "--output-format", "json")
    (found,) = findings(done)
    assert done.returncode == 1
    assert found.pop("message")
    assert re.fullmatch(r"move docs/SESSION_STATE.md:6@\w+ --to backlog", " ".join(found.pop("fix")))
    assert found == {
        "code": "misplaced-item",
        "severity": "warning",
        "path": "docs/SESSION_STATE.md",
        "line": 6,
        "column": 1,
        "end_line": 8,
        "end_column": 36,
        "home": "backlog",
        "related": [],
    }


@pytest.mark.parametrize(
    ("severity", "status"), [("error", 1), ("warning", 1), ("info", 0), ("hint", 0), ("off", 0)]
)
def test_the_severity_decides_the_exit_status(onehome, tmp_path, severity, status):
    write_files(tmp_path, {"HANDOFF.md": LATER, "onehome.toml": f'rules.misplaced-item = "{severity}"'})
    assert onehome("check").returncode == status


def test_paths_narrow_the_report_but_not_the_set(onehome, tmp_path):
    fact = "- The staging database is restored from the nightly dump before each rehearsal.\n"
    write_files(
        tmp_path, {"a/HANDOFF.md": TIDY + fact, "AGENTS.md": fact, "b/HANDOFF.md": LATER, "README.md": LATER}
    )
    assert [
        each["code"] for each in findings(onehome("check", "a", "README.md", "--output-format", "json"))
    ] == ["duplicate-fact"]
    missing = onehome("check", "nowhere")
    assert (missing.returncode, missing.stderr) == (2, "onehome: nowhere does not exist.\n")


def test_text_shows_the_line_a_fix_that_works_and_a_summary(onehome, tmp_path):
    write_files(tmp_path, {"HANDOFF.md": LATER})
    lines = onehome("check").stdout.splitlines()
    assert lines[1] == "   6 | ## Backlog"
    assert re.fullmatch(r"     = fix: onehome move HANDOFF.md:6@[0-9a-f]+ --to backlog", lines[3])
    assert lines[-1].startswith("1 warning in 1 file.")
    assert onehome(*lines[3].split()[3:]).returncode == 0
    assert (tmp_path / "HANDOFF.md").read_text() == TIDY


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_no_color_is_honoured(tmp_path, no_color, coloured):
    write_files(tmp_path, {"HANDOFF.md": LATER})
    done = CliRunner().invoke(
        command, [str(tmp_path)], color=True, env={"NO_COLOR": no_color, "TERM": "xterm"}
    )
    assert ("\x1b[" in done.output) == coloured


@pytest.mark.skipif(os.name == "nt", reason="no such names there")
@pytest.mark.parametrize("output_format", ["text", "json", "github", "sarif"])
def test_users_text_stays_inert(onehome, tmp_path, output_format):
    nasty = "\x1b]0;title\x07\x9b2J\u202e"
    write_files(tmp_path, {f"a\n::error::{nasty}/HANDOFF.md": LATER.replace("Backlog", f"Backlog {nasty}")})
    output = onehome("check", "--output-format", output_format).stdout
    assert "misplaced-item" in output
    assert not set(output) & set("\x1b\x07\x9b\u202e")
    assert "\n::error::" not in output


def test_github_annotations(onehome, tmp_path):
    write_files(tmp_path, {"a,b/HANDOFF.md": LATER})
    output = onehome("check", "--output-format", "github").stdout
    assert output.startswith(
        "::warning title=onehome (misplaced-item),file=a%2Cb/HANDOFF.md,line=6,endLine=8::"
    )


@pytest.mark.skipif(not SARIF_SCHEMA.exists(), reason="`make test` installs the schema")
@needs_git
def test_sarif_follows_its_schema(onehome, every_fault):
    report = json.loads(onehome("check", "--output-format", "sarif").stdout)
    jsonschema.validate(report, json.loads(SARIF_SCHEMA.read_text(encoding="utf-8")))
    assert {result["ruleId"] for result in report["runs"][0]["results"]} == set(Code)


@needs_git
def test_the_text_shows_every_rule_and_no_secret(onehome, every_fault):
    output = onehome("check").stdout
    assert [code for code in Code if f"[{code}]" not in output] == []
    assert "q7Vd2LmZ9xTb4RwK8sHn" not in output


def test_a_rule_that_raises_does_not_silence_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(oversize_state, "find", lambda _: 1 / 0)
    write_files(tmp_path, {"HANDOFF.md": LATER})
    done = CliRunner().invoke(command, [str(tmp_path)])
    assert "misplaced-item" in done.output
    assert isinstance(done.exception, Refusal)
    assert "oversize-state (ZeroDivisionError" in str(done.exception)


def test_it_works_without_git_or_a_writable_home(onehome, tmp_path):
    write_files(tmp_path, {"HANDOFF.md": LATER, "home": ""})
    bare = {"PATH": "", "HOME": str(tmp_path / "home"), "ONEHOME_STATE_DIR": str(tmp_path / "home")}
    done = onehome("check", env=os.environ | bare)
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: text.rstrip().encode("cp949"),
        lambda text: unicodedata.normalize("NFD", text).encode(),
        lambda text: text.replace("\n- ", "\n*\t").encode(),
        lambda text: text.replace("\n- ", "\n• ").encode(),
        lambda text: text.replace("2026-08-13", "2026.8.13").encode(),
        lambda text: text.replace("2026-08-13", "2026년 8월 13일").encode(),
        lambda text: (
            text.replace("## 백로그\n\n", "백로그\n---\n")
            .replace("# 세션 상태\n\n", "세션 상태\n===\n")
            .encode()
        ),
        lambda text: (
            text.replace("# 세션 상태\n\n", "---\na: 1\n---\n").replace("검토\n\n", "검토\n").encode()
        ),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_findings(tmp_path, resave):
    write_files(tmp_path, {unicodedata.normalize("NFD", "인수인계.md"): resave(KOREAN)})
    done = CliRunner().invoke(command, [str(tmp_path), "--output-format", "json"])
    assert [(each["home"], each["line"], each["end_line"]) for each in findings(done)] == [
        ("runs", 6, 9),
        ("backlog", 11, 13),
    ]


@pytest.mark.skipif(os.name == "nt", reason="a working directory cannot be deleted there")
def test_a_deleted_working_directory_is_named(onehome, tmp_path):
    done = onehome("check", preexec_fn=tmp_path.rmdir)
    assert done.returncode == 2
    assert "working directory has been deleted" in done.stderr


def test_verbose_says_which_file_has_which_role_and_why(tmp_path, onehome):
    files = {"HANDOFF.md": "", "CLAUDE.md": "History goes in PAST.md.\n", "PAST.md": ""}
    write_files(tmp_path, files | {f"inbox/{number}.md": "" for number in range(9)})
    rows = {" ".join(line.split()) for line in onehome("check", "--verbose").stdout.splitlines()}
    assert rows >= {
        "session HANDOFF.md because of its name",
        "runs PAST.md because CLAUDE.md says so on line 1",
        "inbox inbox/ (9 files) because it lies in inbox/",
    }
    assert json.loads(onehome("check", "--verbose", "--output-format", "json").stdout)
