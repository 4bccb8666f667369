import json
import re

import pytest

from lsp_server.apc.project import project_at
from lsp_server.apc.routines.install import plan_export
from lsp_server.core.plan import Refusal
from tests.apc.samples import (
    DEFINITIONS,
    STORE,
    after_plan,
    after_request,
    project,
    routine,
    routines_json,
    stored,
)
from tests.inline import findings_of, path_of, workspace_of


def install(texts):
    return after_request(texts, "installRoutine", DEFINITIONS, name="standup")


def export(texts):
    workspace = workspace_of(texts)
    return after_plan(texts, plan_export(workspace, project_at(workspace, path_of(".apc"))))[DEFINITIONS]


def test_a_new_routine_is_stored_disabled_in_the_form_of_apx():
    after = install(project(routine(enabled=True, last_status="ok", deliver_to="Web, log")))
    [record] = json.loads(after[STORE])["routines"]
    assert after[STORE] == routines_json(record)
    assert re.fullmatch("r_[0-9a-z]{6}", record.pop("id"))
    assert record == routine(
        **dict.fromkeys(
            ["permission_mode", "origin", "origin_hash", "last_run_at", "last_status", "last_error"]
        ),
        **{key: [] for key in ("allowed_tools", "pre_commands", "post_commands")},
        **dict.fromkeys(["created_at", "updated_at"], "2026-08-20T12:00:00Z"),
        skip_prompt_on="signal",
        deliver_to=["web", "log"],
        enabled=False,
        next_run_at="2026-08-21T09:00:00Z",
    )
    assert findings_of(after, "routine-drift") == []


def test_a_changed_definition_keeps_its_id_and_run_state_and_the_others_stay():
    old, other = (
        stored(last_status="ok", created_at="2026-01-01T00:00:00Z"),
        stored(name="other", id="r_bbbbbb"),
    )
    record, kept = json.loads(install(project(routine(schedule="@daily"), [old, other]))[STORE])["routines"]
    assert kept == other
    assert record.items() >= (old | {"schedule": "@daily", "enabled": False}).items()


def test_an_equal_definition_is_not_turned_off():
    texts = project(routine(), stored())
    assert install(texts) == texts


@pytest.mark.parametrize(("own", "is_kept"), [("r_cccccc", True), ("r_aaaaaa", False), ("../x", False)])
def test_an_id_of_its_own_is_kept_only_if_it_is_free_and_well_formed(own, is_kept):
    after = install(project([routine(id=own), routine(name="other")], stored(name="other")))
    assert (json.loads(after[STORE])["routines"][1]["id"] == own) == is_kept


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (project(routine(), '{"routines": ['), "left alone"),
        (project(routine(), "[]"), "bare array"),
        (project(routine(), apx_id=None), "no `apx_id`"),
        (project(routine(), apx="declined"), "declined"),
        (project(routine(name="stand-up")), "Did you mean `stand-up`"),
        (project(routine(permission_mode="permission")), "blocks no tool"),
        (project(routine(schedule="soon")), "schedule is invalid"),
    ],
)
def test_install_refuses(texts, words):
    with pytest.raises(Refusal, match=words):
        install(texts)


def test_export_writes_no_run_state():
    [record] = json.loads(export(project(None, stored(last_status="ok", origin="profile:x"))))["routines"]
    assert record.keys().isdisjoint({"id", "last_status", "origin"})
    assert record.items() >= routine().items()


def test_export_changes_only_what_differs():
    typed = (
        '{"$schema": "x", "routines": [\n'
        '  {"name": "standup", "kind": "super_agent",  "schedule": "%s",'
        ' "enabled": false,%s "spec": {"prompt": "Go."}},\n'
        '  {"name": "only-here"}\n]}'
    )
    assert export(project(typed % ("@daily", ' "last_status": "ok",'), stored())) == typed % ("0 9 * * *", "")


@pytest.mark.parametrize("texts", [project(routine(), "{"), project("{", stored())])
def test_export_leaves_an_unparsable_file_alone(texts):
    with pytest.raises(Refusal, match="left alone"):
        export(texts)
