import pytest

from tests.apc.samples import STORE, after_fix, project, routine, stored
from tests.inline import findings_of

PAST = "once:2026-08-01T09:00:00Z"


def severities(texts, **options):
    return [finding.severity for finding in findings_of(texts, "invalid-schedule", **options)]


@pytest.mark.parametrize(
    "schedule", ["", None, 5, "daily", "0 24 * * *", "0 0 30 2 *", "once:tomorrow", "0 9"]
)
def test_what_never_fires_is_one_error(schedule):
    [finding] = findings_of(project(routine(schedule=schedule), has_apx=False))
    assert (finding.code, finding.severity) == ("invalid-schedule", "error")


@pytest.mark.parametrize(
    "schedule",
    [
        *(
            "0 9 * *",
            "*",
            "5",
            "*/5",
            "* *",
            "1 *",
            " ",
            "0 0 30 2 1",
            "*/90 * * * *",
            "every:0m",
            "once:5",
            PAST,
        ),
        *("0,0 * * * *", "/5 * * * *", "0 1-2-3 * * *", "0 0 5L * *", "0 9 * MON *", "0 0 31 2,4 *"),
        *("0 9 * * 0,7", "0 9 * * JAN", "0 9 * * MON/FRI", "0 9 * * SUN6", "0 0 * * L", "once:2027-02-30"),
    ],
)
def test_what_is_doubtful_or_depends_on_the_version_is_a_warning(schedule):
    assert severities(project(routine(schedule=schedule))) == ["warning"]


@pytest.mark.parametrize(
    "schedule", ["0 9 * * 1-5", "0 0 9 * * *", "*/60 * * * *", "H * * * *", "once:2027-01-01"]
)
def test_valid_schedules_are_silent(schedule):
    assert severities(project(routine(schedule=schedule))) == []


def test_a_single_run_in_the_past_is_fine_once_it_is_off_or_has_run():
    assert severities(project(routine(schedule=PAST, enabled=False))) == []
    assert severities(project(routine(schedule=PAST), stored(schedule=PAST, last_run_at=PAST[5:]))) == []


def test_the_fix_for_a_slip():
    texts = project(routine(schedule="every:5min"))
    assert after_fix(texts, findings_of(texts, "invalid-schedule")[0]) == project(
        routine(schedule="every:5m")
    )


def test_the_stored_file_is_checked_while_it_is_open():
    assert severities(project(None, stored(schedule="soon")), opened=[STORE]) == ["error"]
