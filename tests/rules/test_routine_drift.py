import pytest

from tests.apc.samples import after_fix, project, routine, stored, titles
from tests.inline import findings_of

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
        project(routine()),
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
