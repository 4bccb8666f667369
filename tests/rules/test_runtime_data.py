import json
import unicodedata

import pytest

from lsp_server.core.plan import Refusal
from lsp_server.core.text import LineIndex
from lsp_server.rules.actions import actions_at
from lsp_server.rules.planners import plan_request
from tests.apc.samples import (
    DEFINITIONS,
    MEMORY,
    STORAGE,
    STORE,
    after_fix,
    after_plan,
    after_request,
    project,
    routine,
    stored,
    titles,
    underlined,
)
from tests.inline import findings_of, path_of, places, workspace_of

AGENT = ".apc/agents/baker.md"
TITLE = "# Routine memory — standup\n"


def found(texts, **options):
    return findings_of(texts, "runtime-data", **options)


def test_run_state_is_stripped_one_or_all_and_the_rest_stays_as_typed():
    texts = project(
        '{"routines":[ {"last_status":"ok",  "id":"r_1", "name" : "가",\n\t"origin":null,"updated_at":1} ]}'
    )
    findings = found(texts)
    assert [underlined(texts, each) for each in findings] == [
        '"last_status":"ok"',
        '"origin":null',
        '"updated_at":1',
    ]
    one = after_fix(texts, findings[1], "Remove `origin`")
    assert one[DEFINITIONS] == texts[DEFINITIONS].replace('"origin":null,', "")
    assert (
        after_fix(texts, findings[1], "Remove all")[DEFINITIONS]
        == '{"routines":[ {"id":"r_1", "name" : "가"} ]}'
    )


def test_the_stored_file_is_where_run_state_belongs():
    assert found(project(None, stored(last_status="ok")), opened=[STORE]) == []


@pytest.mark.parametrize(
    ("field", "notes"),
    [
        ({"memory": "Van is away."}, "## 2026-08-20\n- Van is away.\n"),
        ({"memory": "## 2026-07-01\n- One.\n- Two."}, "## 2026-07-01\n- One.\n- Two.\n"),
        ({"notes": ["2026-07-01: One."]}, "## 2026-07-01\n- One.\n"),
        (
            {"history": [{"at": "2026-07-01", "ok": True}]},
            '## 2026-07-01\n- {"at": "2026-07-01", "ok": true}\n',
        ),
    ],
)
def test_an_inline_memory_moves_to_the_routines_memory(field, notes):
    texts = project(routine(**field), stored())
    [finding] = findings_of(texts)
    assert after_fix(texts, finding) == project(routine(), stored(), {MEMORY: f"{TITLE}\n{notes}"})


@pytest.mark.parametrize(
    ("prompt", "left", "notes"),
    [
        ("Go 😀.\n\n## 2026-07-01\n- One.\n\nBe brief.", "Go 😀.\n\nBe brief.", "## 2026-07-01\n- One.\n"),
        ("Go.\n\nPrevious runs:\n- 2026-07-01: One.", "Go.", "## 2026-07-01\n- One.\n"),
        ("Go. Last run (2026-07-01): ok", "Go.", "## 2026-07-01\n- Last run (2026-07-01): ok\n"),
        ("정리.\r\n지난 실행:\r\n2026년 7월 1일: 완료\r\n끝.", "정리.\r\n끝.", "## 2026-07-01\n- 완료\n"),
    ],
)
def test_notes_move_out_of_a_prompt(prompt, left, notes):
    texts = project(json.dumps({"routines": [routine(spec={"prompt": prompt})]}), stored())
    [finding] = found(texts)
    after = after_fix(texts, finding, "Move to the routine's memory")
    assert after[DEFINITIONS] == json.dumps({"routines": [routine(spec={"prompt": left})]})
    assert after[MEMORY] == f"{TITLE}\n{notes}"


@pytest.mark.parametrize(
    "pasted",
    [
        "## 2026-07-01\n- Flour is low.\n\n## 2026-07-02\n- Ordered more.",
        "## Session 2026.7.1\nWe talked about flour.",
        "## Run log\n\n- 2026-07-01: flour is low",
        "- 2026-07-01: sent the report\n- [2026-07-02 09:00] failed, no network",
        "User: Any flour?\nAssistant: Two bags.\n\nUser: Order more.\nAssistant: Done.",
        "Transcript:\n```\nUser: Any flour?\nAssistant: Two bags.\n```",
        '{"ts":"2026-07-01T09:00:00Z","body":"ok"}',
        unicodedata.normalize("NFD", "## 실행 기록\n- 2026년 7월 1일: 밀가루 부족"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_notes_move_out_of_an_agent_definition(pasted, newline):
    texts = project(files={AGENT: f"# Baker\n\nBake.\n\n{pasted}\n\n## Limits\n".replace("\n", newline)})
    [finding] = found(texts)
    assert finding.span.start.line == 4
    assert finding.span.end.line == 4 + pasted.count("\n")
    after = after_fix(texts, finding, "Move to the agent's memory")
    assert after[AGENT] == "# Baker\n\nBake.\n\n## Limits\n".replace("\n", newline)
    last_word = unicodedata.normalize("NFC", pasted.rstrip("`\n").split()[-1])
    assert last_word in after[f"{STORAGE}/agents/baker/memory.md"]


@pytest.mark.parametrize(
    "text",
    [
        "Since 2026-07-01 we bake at five.",
        "- 2026-07-01: the new oven arrives",
        "- 2026-01-01: New Year\n- 2026-03-01: Independence Day",
        "## Changelog\n\n### 2026-07-01\n- Checked the tone.\n\n### 2026-06-01\n- First draft was added.",
        "## 2026-12-01\n- Start the winter menu.",
        "## Examples\n\nUser: Hi\nAssistant: Hello\nUser: Bye\nAssistant: Bye",
        "Write your notes like this:\n\n## 2026-07-01\n- A note.",
        "```\n## 2026-07-01\n- A note.\n```",
        "User: the bakery's owner\nAgent: you",
        "---\nmodel: inherit\nagent: baker\ncreated: 2026-07-01\n---",
        "## Memory\n\nRead your memory before you start.",
        "## Prices (as of 2026-07-01)\n- Rye: 4",
    ],
)
def test_instructions_are_left_alone(text):
    assert found(project(files={AGENT: text})) == []


def test_rules_are_searched_and_curated_notes_are_not():
    names = ["rules/a.md", "memory.md", "notes/2026-07-01.md", "plans/a.md", "skills/a.md"]
    texts = project(files={f".apc/{name}": "## 2026-07-01\n- A note.\n" for name in names})
    assert places(found(texts)) == [".apc/rules/a.md:1-2"]


def test_a_pasted_memory_goes_to_the_routine_that_its_title_names():
    texts = project(None, stored(), {AGENT: f"Bake.\n\n{TITLE}\n## 2026-07-01\n- One.\n"})
    after = after_request(texts, "moveNotes", AGENT, line=5)
    assert (after[AGENT], after[MEMORY]) == ("Bake.\n", f"{TITLE}\n## 2026-07-01\n- One.\n")


def test_notes_are_found_again_after_an_edit_or_refused():
    texts = project(files={AGENT: "## 2026-07-01\n- One.\n"})
    [finding] = found(texts)
    assert after_fix(texts | {AGENT: "A.\nB.\n\n" + texts[AGENT]}, finding)[AGENT] == "A.\nB.\n"
    with pytest.raises(Refusal, match="changed or are gone"):
        after_fix(texts | {AGENT: "## 2026-07-01\n- Other.\n"}, finding)


def test_without_a_place_for_the_notes_it_explains():
    [finding] = found(project(routine(memory="x"), []))
    assert titles(finding) == ["Install the routine in APX (disabled)"]
    [finding] = found(project(routine(memory="x"), apx_id=None))
    assert (titles(finding), "no `apx_id`" in finding.message) == ([], True)


def with_prompt(prompt, **options):
    return project(routine(spec={"prompt": prompt}), options.pop("in_apx", stored()), **options)


def prompt_in(texts):
    return json.loads(texts[DEFINITIONS])["routines"][0]["spec"]["prompt"]


@pytest.mark.parametrize(
    ("before", "notes", "after"),
    [
        ("List blockers. ", "Last run (2026-07-24): van was late. ", "Never message customers directly."),
        ("", "Last run (2026-07-24): van was late. ", "List blockers."),
        ("Go. ", "Last run (2026-07-24): van was late. We told Sam. ", "Keep it short."),
        ("Go.\n\n", "Previous runs:\n- 2026-07-23: ok\n- 2026-07-24: van was late\n", "Never pay twice."),
        ("Go.\n\n", "## 2026-07-24\n- The van was late.\n", "- Never pay twice.\n- Always sign off."),
        ("Go.\n\n", "## 2026-07-24\n- The van was late.\n", "1. Read the sheet.\n2. Add up column B."),
        ("", "## 2026-07-24\nThe van was late.\n", "List the blockers."),
        ("정리하세요. ", "지난 실행 (2026-07-24): 배송이 늦었다. ", "고객에게 직접 연락하지 마세요."),
    ],
)
def test_an_instruction_after_the_notes_stays(before, notes, after):
    texts = with_prompt(before + notes + after)
    [finding] = found(texts)
    moved = after_fix(texts, finding, "Move")
    assert prompt_in(moved) == before + after
    assert after.split()[-1] not in moved[MEMORY]


@pytest.mark.parametrize(
    "prompt",
    [
        "Go. Last run (2026-07-24): van was late, so never promise a time.",
        "Go. Last run (2026-07-24): van was late. Customers prefer mornings.",
        "Go. Last run (2026-07-24): van was late; check the van first.",
        "Go.\n\n## 2026-07-23\n- Always sign off.\n\n## 2026-07-24\n- The van was late.",
        "Go.\n\n## 2026-07-24\n- The van was late.\n- Call the garage.",
        "Go.\n\n## 2026-07-24\n- The van was late.\n- No emojis in the report.",
        "Go.\n\n## 2026-07-24\n- The van was late.\n- Translate into French.",
        "Go.\nRun history:\n- 2026-07-23: sent it\n  Keep replies short.\n- 2026-07-24: ok",
        "Go. Last run (2026-07-24): van was late, and keep it brief.",
        "정리해.\n\n## 2026-07-24\n- 배송 지연\n- 존댓말 사용",
        "Last run (2026-07-24): van was late.",
    ],
)
def test_where_an_instruction_could_go_with_them_nothing_is_moved(prompt):
    texts = with_prompt(prompt)
    [finding] = found(texts)
    assert titles(finding) == []
    with pytest.raises(Refusal, match="was not moved"):
        after_request(texts, "moveNotes", DEFINITIONS, line=finding.span.start.line)


def fixes_for(texts, chosen, name=DEFINITIONS):
    workspace, start = workspace_of(texts), texts[name].index(chosen)
    selection = LineIndex(texts[name]).span(start, start + len(chosen))
    return [
        action.fix for action in actions_at(workspace, workspace.file(path_of(name)), selection, found(texts))
    ]


def test_unclear_notes_move_once_they_are_selected():
    texts = with_prompt("Go.\nLast run (2026-07-24): van was late. Customers prefer mornings.")
    [fix] = fixes_for(texts, "Last run (2026-07-24): van was late.")
    after = after_plan(texts, plan_request(workspace_of(texts), fix.action))
    assert prompt_in(after) == "Go.\nCustomers prefer mornings."
    assert after[MEMORY] == f"{TITLE}\n## 2026-07-24\n- Last run (2026-07-24): van was late.\n"
    with pytest.raises(Refusal, match="has changed"):
        plan_request(workspace_of(after), fix.action)


@pytest.mark.parametrize(
    "chosen",
    ["Last run (2026-07-24", "L", 'mornings."', "Last run (2026-07-24): ok. Customers prefer mornings."],
)
def test_a_squiggle_a_cursor_or_the_whole_prompt_is_no_selection(chosen):
    assert fixes_for(with_prompt("Last run (2026-07-24): ok. Customers prefer mornings."), chosen) == []


def test_without_apx_the_notes_can_only_be_discarded():
    texts = with_prompt("Go. Last run (2026-07-24): van was late.", in_apx=None, has_apx=False)
    [finding] = findings_of(texts)
    assert "APX is not on this machine" in finding.message
    assert titles(finding) == ["Discard 1 note (the journal keeps the text)"]
    assert after_fix(texts, finding) == with_prompt("Go.", in_apx=None, has_apx=False)
    with pytest.raises(Refusal, match="not on this machine"):
        after_request(texts, "moveNotes", DEFINITIONS, line=finding.span.start.line)


@pytest.mark.parametrize(
    "setting",
    [
        {"log": "logs/backup.log"},
        {"log": "backup-2026-07-24.log"},
        {"log": "verbose"},
        {"logs": ["/var/log/a", "C:\\logs\\b"]},
        {"history": {"keep": 5}},
        {"memory": "512m"},
        {"runs": "3"},
    ],
)
def test_a_setting_is_not_a_history(setting):
    assert (
        findings_of(project(routine(kind="shell", spec={"command": "backup"} | setting), has_apx=False)) == []
    )
