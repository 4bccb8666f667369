import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_server.apc.schedule.dates import stamp
from lsp_server.apc.schedule.schedule import likely_meant, next_run, parse_schedule
from tests.apc.samples import DATA

NOW = datetime(2026, 7, 25, tzinfo=UTC)
CASES = json.loads((DATA / "schedules.json").read_text(encoding="utf-8"))
SCRAPS = [
    *"*?/-,#LH 0179:.+TZ",
    " * ",
    "mon",
    "FEB",
    "31",
    "every:",
    "once:",
    "2026-08-01",
    "cron ",
    "9" * 30,
]


def due(text, now=NOW, **options):
    time = next_run(parse_schedule(text, now.tzinfo), now, **options)
    return time and stamp(time)


@pytest.mark.parametrize("case", CASES, ids=lambda case: ascii(case["schedule"]))
def test_agrees_with_apx(case):
    assert parse_schedule(case["schedule"], UTC).kind == case["kind"]
    if "next" in case:  # an `H` is drawn at random
        assert due(case["schedule"]) == case["next"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("30 8 * * 1-5", "At 08:30 on Monday through Friday"),
        ("0 0 31 * *", "At 00:00 on the 31st day of every month"),
        ("cron @daily", "At 00:00 every day"),
        ("every:1h", "Every hour"),
        ("every:90m", "Every 90 minutes"),
        ("once:2026-08-01T09:00Z", "Once, on Sat 2026-08-01 09:00 UTC"),
    ],
)
def test_words(text, words):
    assert parse_schedule(text, UTC).words == words


def test_cron_and_a_time_without_offset_are_local_but_a_bare_date_is_not():
    now = NOW.astimezone(ZoneInfo("Asia/Seoul"))
    assert due("0 10 * * *", now) == "2026-07-25T01:00:00Z"
    assert due("once:2026-08-01T09:00", now) == "2026-08-01T00:00:00Z"
    assert due("once:2026-08-01", now) == "2026-08-01T00:00:00Z"
    assert due("once:2026. 8. 13. 9:30 PM", now) == "2026-08-13T12:30:00Z"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0 0 31,1-31 6 *", "2027-06-01T00:00:00Z"),
        ("0 0 * FEB 0", "2027-02-07T00:00:00Z"),
        ("0 9 * * 1#mon", None),
        ("once:2026-08-01:9:00 PM", "2026-08-01T21:00:00Z"),
    ],
)
def test_corners_agree_with_cron_parser_and_v8(text, expected):
    assert due(text) == expected


def test_the_next_run_has_the_offset_of_its_own_day():
    assert due("0 9 1 12 *", NOW.astimezone(ZoneInfo("Europe/Berlin"))) == "2026-12-01T08:00:00Z"


def test_an_interval_counts_from_the_last_run_but_is_never_in_the_past():
    assert due("every:6h", last_run=NOW - timedelta(hours=1)) == "2026-07-25T05:00:00Z"
    assert due("every:6h", last_run=NOW - timedelta(days=1)) == "2026-07-25T00:00:00Z"


def test_an_interval_beyond_the_calendar_has_no_next_run():
    assert due("every:999999999999d") is None


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        ("every:5min", "every:5m"),
        ("every 1w", "every:7d"),
        ("@midnight", "@daily"),
        ("09:30", "30 9 * * *"),
        ("매일 9시", "0 9 * * *"),
        ("0 9 * * 1–5", "0 9 * * 1-5"),
        ("2026-08-01T09:00Z", "once:2026-08-01T09:00Z"),
        ("every:500ms", None),
        ("@reboot", None),
    ],
)
def test_common_slips(slip, meant):
    assert likely_meant(slip) == meant


@given(st.lists(st.sampled_from(SCRAPS), max_size=12).map("".join) | st.text())
def test_any_text_is_judged_and_a_suggestion_is_valid(text):
    schedule = parse_schedule(text, UTC)
    time = next_run(schedule, NOW)
    assert schedule.problem or schedule.kind != "invalid"
    assert time is None or time >= NOW
    if meant := likely_meant(text):
        assert parse_schedule(meant, UTC).kind != "invalid"
