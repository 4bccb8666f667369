"""What is kept from one version of a `routines.json` to the next must never change a finding."""

from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from lsp_server.apc.json import tree
from lsp_server.rules.check import check
from tests.apc.samples import project, routine, routines_json, stored
from tests.inline import workspace_of

ROUTINES = [
    routine(),
    routine(id="r_aaaaaa", name="renamed"),
    routine(name="b", schedule="every:5min", last_status="ok"),
    routine(name="c", spec={"prompt": "Go. Last run (2026-07-01): ok"}),
    routine(name="d", kind="exec_agent", spec={"prompt": "Go.", "agent": "baker"}),
    routine(name="e", kind="shell", spec={"command": "login --password hunter2hunter2"}),
]
TYPED = st.sampled_from(["", "x", '"', ",", "{", "}", "]", "\n", "NaN", "//", "\\"])
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), TYPED), max_size=3)
STORES = st.sampled_from([[], [stored()], [stored(schedule="@daily")]])
AGENTS = st.sampled_from([{}, {".apc/agents/baker.md": ""}])


@given(
    st.lists(st.tuples(st.lists(st.sampled_from(ROUTINES), max_size=5), EDITS, STORES, AGENTS), max_size=4)
)
def test_findings_equal_those_of_a_parse_that_shares_nothing(versions):
    earlier = []
    for routines, edits, store, agents in versions:
        text = routines_json(*routines)
        for share, length, typed in edits:
            at = int(share * len(text))
            text = text[:at] + typed + text[at + length :]
        earlier.append(workspace_of(project(text, store, agents)))
        report = check(earlier[-1])
        with patch.object(tree, "_object_at", return_value=None):
            assert check(workspace_of(project(text, store, agents))) == report
        assert not report.failures


def test_an_edit_leaves_the_other_routines_parsed():
    text = routines_json(*ROUTINES)
    before, after = (tree.parse(each).root.member("routines") for each in (text, text.replace('"b"', '"bb"')))
    shared = [one.parsed is other.parsed for one, other in zip(before.children, after.children, strict=True)]
    assert shared == [True, True, False, True, True, True]
