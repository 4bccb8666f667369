import unicodedata
from datetime import date

import pytest

from lsp_server.language.dates import date_in, dates_in, day_of_year_in, month_in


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
    assert [text[start:end] for _, start, end in dates_in(text)] == ["2026-08-01", "Aug 13, 2026"]


def test_a_date_without_a_year():
    assert {day_of_year_in(text) for text in ("Aug 13", "8월 13일 작업", "08-13 notes")} == {(8, 13)}
    assert day_of_year_in("Tests: 3/12") is None


def test_a_date_without_a_day():
    assert {month_in(text) for text in ("August 2026", "2026년 8월", "Log 2026-08")} == {(2026, 8)}
    assert month_in("Season 2025-26") is None
