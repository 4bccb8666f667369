import pytest

from tests.inline import ROOT, findings_of, workspace_of

TEXT = "- Current mission: Map the gauges\n- See [the list](BACKLOG.md)\n"


def homes(names, extra=None, **options):
    workspace = workspace_of(dict.fromkeys(names, TEXT) | (extra or {}), **options)
    return {path.relative_to(ROOT).as_posix() for each in workspace.sets for path in each.members}


@pytest.mark.parametrize(
    ("closed", "live"),
    [
        ("sessions/012/HANDOFF.md", "sessions/070/HANDOFF.md"),
        ("sessions/9-maps/HANDOFF.md", "sessions/10-tides/HANDOFF.md"),
        ("work/TASK-9/TODO.md", "work/TASK-10/HANDOFF.md"),
        ("notes/2026-08-01-maps/HANDOFF.md", "notes/2026-08-13-tides/HANDOFF.md"),
        ("sprint-3/HANDOFF.md", "sprint-4/HANDOFF.md"),
        ("releases/v0.9.2/HANDOFF.md", "releases/v0.10.0/HANDOFF.md"),
        ("runs/trial3/output/docs/HANDOFF.md", "HANDOFF.md"),
        ("runs/trial3/TODO.md", "HANDOFF.md"),
        ("tests/fixtures/shop/HANDOFF.md", "HANDOFF.md"),
        ("_snapshots/HANDOFF.md", "HANDOFF.md"),
    ],
)
def test_a_closed_record_is_no_home_unless_it_is_asked_for(closed, live):
    assert homes([closed, live]) == {live}
    assert closed in homes([closed, live], opened=[closed])
    assert closed in homes([closed, live], {"onehome.toml": f'[files]\nsession = "{closed}"\n'})


@pytest.mark.parametrize(
    "names",
    [
        ["01-server/HANDOFF.md", "02-client/HANDOFF.md"],
        ["app1/HANDOFF.md", "app2/HANDOFF.md"],
        ["module-1/HANDOFF.md", "module-2/HANDOFF.md"],
        ["packages/001/HANDOFF.md", "packages/002/HANDOFF.md"],
        ["api/v1/HANDOFF.md", "api/v2/HANDOFF.md"],
        ["sessions/012/HANDOFF.md"],
        ["HANDOFF.md", "runs/2026-08-01.md", "runs/2026/08/13.md", "runs/2026-08-13/notes.md"],
    ],
)
def test_parts_the_last_of_a_series_and_a_log_are_homes(names):
    assert homes(names) == set(names)


def test_only_the_latest_hand_off_has_findings():
    found = findings_of({f"sessions/{n}/HANDOFF.md": TEXT for n in (1, 2, 3)}, "dead-pointer")
    assert [each.path.parent.name for each in found] == ["3"]
