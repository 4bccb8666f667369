import json

import pytest

from lsp_server.core.plan import Refusal
from lsp_server.rules.planners import plan_request
from tests.apc.samples import (
    DEFINITIONS,
    STORE,
    after_fix,
    after_request,
    project,
    routine,
    routines_json,
    stored,
    titles,
)
from tests.inline import findings_of, workspace_of

SHELL = {"kind": "shell", "spec": {"command": "ls"}}


def found(texts):
    return findings_of(texts, "routine-drift")


@pytest.mark.parametrize(
    ("in_apx", "words"),
    [
        ([], "APX does not have `standup`"),
        (stored(name="Standup"), "APX does not have `standup`"),
        (stored(schedule="@daily", spec={"prompt": "Stop."}), "differs in `schedule`, `spec.prompt`"),
        (stored(deliver_to=[]), "differs in `deliver_to`"),
    ],
)
def test_drift_is_named_and_the_fix_ends_it(in_apx, words):
    texts = project(routine(), in_apx)
    [finding] = found(texts)
    assert (finding.severity, words in finding.message) == ("info", True)
    assert found(after_fix(texts, finding, "Install")) == []


@pytest.mark.parametrize(
    "texts",
    [
        project(
            routine(enabled=True),
            stored(enabled=False, allowed_tools=[], skip_prompt_on="signal", origin="x"),
        ),
        project(routine(deliver_to="Web,log"), stored(deliver_to=["log", "web"])),
        project(routine(**SHELL), stored(kind="shell", spec={"timeout_ms": 30000, "command": "ls"})),
        project([], stored()),
        project(routine(), has_apx=False),
        project(routine(), [], apx="declined"),
        project(routine(), [], apx_id=None),
    ],
)
def test_silent(texts):
    assert found(texts) == []


def test_an_unparsable_store_is_one_finding_without_a_fix():
    [finding] = found(project([routine(), routine(name="b")], "{"))
    assert ("not valid JSON" in finding.message, titles(finding)) == (True, [])


def test_a_definition_with_an_error_is_not_offered_for_installing():
    assert titles(found(project(routine(kind="cron"), []))[0]) == []


@pytest.mark.parametrize(
    "broken", [{"kind": "exec_agent", "spec": {"prompt": "Go.", "agent": "nobody"}}, {"schedule": "soon"}]
)
def test_what_would_never_run_is_neither_advised_nor_installed(broken):
    texts = project(routine(**broken), [])
    [finding] = found(texts)
    assert (titles(finding), "Install it" in finding.message) == ([], False)
    with pytest.raises(Refusal, match="was not installed"):
        after_request(texts, "installRoutine", DEFINITIONS, name="standup")


def test_apxs_version_of_one_routine_can_be_taken():
    texts = project(
        [routine(), routine(name="b")],
        [stored(schedule="@daily"), stored(name="b", id="r_b", schedule="@weekly")],
    )
    after = after_fix(texts, found(texts)[0], "Replace this with APX's version")
    assert after[DEFINITIONS] == routines_json(routine(schedule="@daily"), routine(name="b"))


def test_a_definition_with_a_stored_id_and_a_new_name_renames_the_record():
    texts = project(routine(name="huddle", id="r_aaaaaa"), stored(last_status="ok"))
    [finding] = found(texts)
    after = after_fix(texts, finding, "Install this version in APX (disabled), renaming `standup`")
    [record] = json.loads(after[STORE])["routines"]
    assert [record[key] for key in ("name", "id", "last_status", "enabled")] == [
        "huddle",
        "r_aaaaaa",
        "ok",
        False,
    ]
    assert after_fix(texts, finding, "Replace")[DEFINITIONS] == routines_json(routine(id="r_aaaaaa"))


@pytest.mark.parametrize("own_id", ["r_theirs", ...])
def test_a_rename_that_no_id_shows_is_warned_of(own_id):
    texts = project(routine(name="huddle", id=own_id), stored())
    [finding] = found(texts)
    plan = plan_request(workspace_of(texts), next(iter(finding.fixes())).action)
    warning = (
        "`standup` has the same `spec`; if this is a rename, that one keeps its memory and stays enabled."
    )
    assert warning in finding.message
    assert warning in plan.summary


def test_a_copy_with_the_same_id_is_flagged_and_installed_under_another():
    texts = project([routine(id="r_aaaaaa"), routine(name="copy", id="r_aaaaaa")], stored())
    [repeated] = findings_of(texts, "invalid-routine")
    assert after_fix(texts, repeated)[DEFINITIONS] == routines_json(
        routine(id="r_aaaaaa"), routine(name="copy")
    )
    original, copy = json.loads(after_fix(texts, found(texts)[0])[STORE])["routines"]
    assert original == stored()
    assert (copy["name"], copy["id"] == "r_aaaaaa") == ("copy", False)
