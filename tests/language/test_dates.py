import unicodedata
from datetime import date

import pytest

from lsp_server.language.dates import Precision, any_date_in, date_in, dates_in


@pytest.mark.parametrize(
    "text",
    [
        "2026-08-13",
        "2026.8.13",
        "2026. 8. 13.",
        "2026/08/13",
        "2026-08-13T09:30:00Z",
        "notes_20260813.md",
        "2026년 8월 13일에",
        unicodedata.normalize("NFD", "2026년 8월 13일"),
        "26년 8월 13일",
        "Aug 13, 2026",
        "August 13th 2026",
        "13 August 2026",
        "8/13/2026",
        "13/8/2026",
        "13.8.2026",
        "2026-13-45, or rather 2026-08-13",
    ],
)
def test_spellings_of_one_date(text):
    assert date_in(text) == date(2026, 8, 13)


@pytest.mark.parametrize("text", ["v1.2.2026", "10.2026.8.13", "2026-02-30", "port 120260813", "2026", ""])
def test_what_only_looks_like_a_date(text):
    assert date_in(text) is None


def test_each_date_has_its_place():
    text = "from 2026-08-01 to Aug 13, 2026."
    assert [text[start:end] for _, start, end, _ in dates_in(text)] == ["2026-08-01", "Aug 13, 2026"]


@pytest.mark.parametrize(
    "text", ["Aug 3", "August 3rd", "8월 3일 작업", "08-03 notes", "8/03 notes", "8/3", "8/3: notes"]
)
def test_a_date_without_a_year_is_the_last_such_day(text):
    assert any_date_in(text).up_to(date(2026, 8, 20)) == date(2026, 8, 3)
    assert any_date_in(text).up_to(date(2026, 8, 1)) == date(2025, 8, 3)


@pytest.mark.parametrize("text", ["August 2026", "2026년 8월", "Log 2026-08"])
def test_a_date_without_a_day(text):
    written = any_date_in(text)
    assert (written.day, written.precision) == (date(2026, 8, 1), Precision.NO_DAY)


@pytest.mark.parametrize("text", ["Tests: 3/12", "3/12 tests pass", "Season 2025-26", "Feb 30"])
def test_figures_that_are_no_day(text):
    assert any_date_in(text) is None
