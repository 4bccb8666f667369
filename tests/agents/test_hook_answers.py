"""What the hook says, and what comes of doing it."""

import re
from datetime import date, timedelta

import pytest

from lsp_server.agents.hook import answer
from lsp_server.operations.change import Frontend
from lsp_server.operations.move import move
from tests.inline import write_files
from tests.repositories import Repository, needs_git

TIDY = "# State\n\n- Current mission: ship the parser\n- Next gate: review\n"
ENTRIES = {
    "state and next": "\n## State ({day})\n\nIt reads v{n}.\n\n## Next ({day})\n\n- Teach it format {n}b\n",
    "session": "\n## Session {n}\n\n### State\n- It reads format {n}.\n\n### Next\n- Teach it format {n}b\n",
    "log line": "- {day}: taught the importer format {n}\n",
    "korean": "\n## 상태 ({day})\n\n{n}번 형식을 읽는다.\n\n## 다음 할 일 ({day})\n\n- {n}번 형식 검증하기\n",
}
DAMAGED = b"\xff\xfeh\x00i"


@pytest.fixture(autouse=True)
def inside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def said(event, **fields):
    output = answer({"hook_event_name": event, **fields})
    return output["hookSpecificOutput"]["additionalContext"] if output else ""


def after_edit():
    return said("PostToolUse", tool_name="Edit", tool_input={"file_path": "HANDOFF.md"})


def moves_in(context):
    return re.findall(r"`onehome move (HANDOFF\S+) --to (\w+)`", context)


@pytest.mark.parametrize(
    ("form", "at_top", "rounds"),
    [("state and next", False, 30), ("session", True, 4), ("log line", False, 4), ("korean", True, 4)],
)
def test_an_agent_that_obeys_ends_as_short_as_it_began(tmp_path, form, at_top, rounds):
    first, *entries = (
        ENTRIES[form].format(n=n + 1, day=date(2020, 8, 1) + timedelta(n)) for n in range(rounds + 1)
    )
    path = tmp_path / "HANDOFF.md"
    write_files(tmp_path, {path.name: TIDY + first})
    for entry in entries:
        text = path.read_text(encoding="utf-8")
        write_files(tmp_path, {path.name: text.replace(TIDY, TIDY + entry) if at_top else text + entry})
        for place, home in moves_in(after_edit()):
            move(place, home, Frontend())
        assert path.read_text(encoding="utf-8") == TIDY + entry
    everywhere = "".join(each.read_text(encoding="utf-8") for each in tmp_path.rglob("*.md"))
    written = (line.lstrip("# ") for entry in (first, *entries) for line in entry.splitlines())
    assert [line for line in written if line not in everywhere] == []
    assert after_edit() == ""


def test_what_strays_in_the_newest_entry_does_not_crowd_out_the_older(tmp_path):
    kept = ENTRIES["session"]
    strays = "\n### Done\n- [x] Fixed bug {n}\n\n### Lessons\n- Never trust v{n}\n\n### Later\n- Port v{n}\n"
    write_files(tmp_path, {"HANDOFF.md": TIDY + kept.format(n=1) + (kept + strays).format(n=2)})
    for place, home in moves_in(after_edit()):
        move(place, home, Frontend())
    assert (tmp_path / "HANDOFF.md").read_text(encoding="utf-8") == TIDY + kept.format(n=2)


def test_the_largest_blocks_come_first_and_the_rest_are_counted(tmp_path):
    tasks = "".join(f"- [x] Fixed bug {n}\n- [ ] Fix bug 1{n}\n" for n in range(7))
    done = "\n## Done\n\n- [x] Added a logo\n- [x] Added a theme\n"
    write_files(tmp_path, {"HANDOFF.md": f"{TIDY}\n## In progress\n\n{tasks}{done}"})
    context = after_edit()
    assert [place.split("@")[0][11:] for place, _ in moves_in(context)] == ["23", "8", "10", "12", "14", "16"]
    assert context.endswith("- `onehome check HANDOFF.md` gives the commands for 2 more blocks.")


def test_a_file_over_its_budget_is_told_so_however_many_moves_there_are(tmp_path):
    tasks = "".join(f"- [x] Fixed bug {n}\n- [ ] Fix bug 1{n}\n" for n in range(40))
    write_files(tmp_path, {"HANDOFF.md": f"{TIDY}\n## In progress\n\n{tasks}"})
    assert "its budget ends at line 61. `onehome split HANDOFF.md`" in after_edit()


def test_without_a_mission_the_start_gives_what_is_known_and_what_is_missing(tmp_path):
    files = {"HANDOFF.md": "# Notes\n\nThe cat is grey.\n", "BACKLOG.md": "- [ ] B-1 Add a theme\n"}
    write_files(tmp_path, files | {"STATUS.md": "Status: paused\n"})
    context = said("SessionStart")
    assert "Status: paused\n" in context
    assert "Can start now: B-1" in context
    assert "HANDOFF.md states no current mission. Add a line such as `- Current mission: …`" in context


@pytest.mark.parametrize("names", ["HANDOFF.md", "BACKLOG.md STATUS.md", "AGENTS.md runs/2020-08-01.md"])
def test_the_start_names_each_file_that_it_could_not_read(tmp_path, names):
    write_files(tmp_path, {"HANDOFF.md": TIDY} | dict.fromkeys(names.split(), DAMAGED))
    context = said("SessionStart")
    assert {context.count(f"{name} cannot be read.") for name in names.split()} == {1}


@pytest.mark.parametrize("files", [{}, {"HANDOFF.md": TIDY}])
def test_the_start_names_a_configuration_that_it_could_not_use(tmp_path, files):
    write_files(tmp_path, files | {"onehome.toml": '[files]\nsession = ["NOTES.md"\n'})
    assert "Warning: onehome.toml:" in said("SessionStart")


def test_the_start_does_not_hide_a_fault_of_ours(tmp_path, monkeypatch):
    write_files(tmp_path, {"HANDOFF.md": TIDY})
    monkeypatch.setattr("lsp_server.operations.at_start.brief", lambda *_: 1 / 0)
    assert "no brief for this session: a fault in onehome (ZeroDivisionError" in said("SessionStart")


@needs_git
def test_the_start_gives_the_age_and_more_warnings_than_the_brief_has_room_for(tmp_path):
    conflict = "<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> other\n"
    repository = Repository(tmp_path)
    conflicted = ["SESSION_STATE.md", "BACKLOG.md", "TODO.md", "STATUS.md"]
    others = dict.fromkeys(["AGENTS.md", "runs/README.md", "inbox/README.md"], "")
    repository.commit(dict.fromkeys(conflicted, TIDY + conflict) | others)
    repository.work(2)
    context = said("SessionStart")
    assert re.search(r"^State: .*2 commits", context, re.MULTILINE)
    assert [context.count(f"{name} has an unresolved merge conflict") for name in conflicted] == [1] * 4
