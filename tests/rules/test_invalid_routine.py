import pytest

from tests.apc.samples import (
    DEFINITIONS,
    STORE,
    after_fix,
    project,
    routine,
    routines_json,
    stored,
    underlined,
)
from tests.inline import findings_of, places

AGENTS = {".apc/agents/stock-keeper.md": "---\nname: Stock Keeper\n---\n"}


def found(texts, **options):
    return findings_of(texts, "invalid-routine", **options)


def agent(slug):
    return {"kind": "exec_agent", "spec": {"agent": slug, "prompt": "Go."}}


@pytest.mark.parametrize(
    ("fields", "severity", "marked", "mended"),
    [
        ({"kind": "super-agent"}, "error", '"super-agent"', {}),
        ({"permission_mode": "auto"}, "error", '"auto"', {"permission_mode": "automatico"}),
        ({"skip_prompt_on": "pre_fail"}, "warning", '"pre_fail"', {"skip_prompt_on": "pre_failure"}),
        ({"enabled": "false"}, "error", '"false"', {"enabled": False}),
        ({"enable": False}, "warning", '"enable"', {"enabled": False}),
        ({"spec": {"promt": "Go."}}, "error", '"promt"', {}),
        ({"spec": ..., "specs": {"prompt": "Go."}}, "warning", '"specs"', {}),
        ({"pre_commands": "ls"}, "error", '"ls"', {"pre_commands": ["ls"]}),
        ({"deliver_to": ["Web", "telegarm"]}, "error", '"telegarm"', {"deliver_to": ["Web", "telegram"]}),
        ({"deliver_to": "web, log"}, "warning", '"web, log"', {"deliver_to": ["web", "log"]}),
        (agent("Stock Keeper"), "error", '"Stock Keeper"', agent("stock-keeper")),
    ],
)
def test_a_slip_is_one_finding_whose_fix_mends_it(fields, severity, marked, mended):
    texts = project(routine(**fields), files=AGENTS)
    [finding] = found(texts)
    assert (finding.severity, underlined(texts, finding)) == (severity, marked)
    assert after_fix(texts, finding)[DEFINITIONS] == routines_json(routine(**mended))


@pytest.mark.parametrize(
    ("defined", "words"),
    [
        (routine(name=...), "needs `name`"),
        (routine(schedule=...), "needs `schedule`"),
        (routine(schedule=..., shedule="manual"), "Did you mean `schedule`?"),
        (routine(kind="cron"), "Use one of super_agent"),
        (routine(spec=...), "needs `spec.prompt`"),
        (routine(spec={"prompt": ""}), "which is empty"),
        (routine(spec="Go."), "must be an object"),
        (routine(kind="shell", spec={}), "needs `command`"),
        (routine(kind="telegram", spec={}), "needs `text`"),
        (routine(kind="watch", spec={"prompt": "Go.", "types": ["overdue"]}), "unknown in `types`"),
        (routine(allowed_tools=["a", 1]), "Each entry of `allowed_tools`"),
        (routine(timezone="Asia/Seoul"), "has no effect"),
        (routine(prompt="Go."), "Move it into `spec`"),
        ([routine(), routine()], "already taken"),
        ([None], "stops APX's scheduler"),
        ("", "empty"),
        ('{"routine": []}', "Did you mean `routines`?"),
        ('{"routines": {}}', "no `routines` list"),
        ('{"routines": [], "routines": []}', "given again"),
    ],
)
def test_what_is_wrong_is_named(defined, words):
    [finding] = found(project(defined))
    assert words in finding.message


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "heartbeat", "spec": ...},
        {"kind": "shell", "spec": {"cmd": "ls", "timeout_ms": 1000}},
        {"id": "r_1", "description": "Why.", "$comment": "x", "permission_mode": None, "deliver_to": []},
        {"spec": {"prompt": "Go.", "something_of_a_profile": 1}},
        agent("stock-keeper"),
        agent("critic"),
    ],
)
def test_valid_definitions_are_silent(fields):
    assert found(project(routine(**fields), files=AGENTS, agents={"imported": ["critic"]})) == []


@pytest.mark.parametrize(
    ("text", "mended"), [("[]", '{"routines": []}'), ('{"routines": [],}', '{"routines": []}')]
)
def test_the_form_of_the_file(text, mended):
    texts = project(text)
    [finding] = found(texts)
    assert after_fix(texts, finding)[DEFINITIONS] == mended


def test_a_half_typed_routine_is_one_finding_and_the_others_are_still_checked():
    text = routines_json(routine(), routine(name="b", kind="wach")).replace(
        '"schedule": "0 9 * * *",', '"sched', 1
    )
    assert places(findings_of(project(text, has_apx=False))) == [
        ".apc/routines.json:6",
        ".apc/routines.json:13",
    ]


def test_the_stored_file_is_checked_while_it_is_open():
    texts = project(None, stored(enabled=...))
    assert found(texts) == []
    [finding] = found(texts, opened=[STORE])
    assert "never runs a stored routine" in finding.message


def test_agents_are_not_judged_without_their_project():
    assert found({STORE: routines_json(stored(**agent("anyone")))}, opened=[STORE]) == []


def test_an_unparsable_project_file_is_one_located_finding():
    texts = project(routine(**agent("critic")), files={".apc/project.json": '{\n"name": "a"\n"apx_id": "b"}'})
    assert [(each.code, *places([each])) for each in findings_of(texts)] == [
        ("unreadable-file", ".apc/project.json:2")
    ]
