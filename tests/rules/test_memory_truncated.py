import pytest

from tests.apc.samples import (
    MEMORY,
    STORE,
    after_fix,
    long_memory,
    project,
    routine,
    routines_json,
    stored,
    titles,
)
from tests.inline import findings_of, places

ARCHIVE = MEMORY.replace("memory.md", "memory.archive.md")


def found(texts, **options):
    return findings_of(texts, "memory-truncated", **options)


def test_it_stands_on_the_definition_or_else_where_the_memory_is_cut():
    files = {MEMORY: long_memory()}
    assert places(found(project(routine(), stored(), files))) == [".apc/routines.json:4"]
    assert places(found(project(None, stored(), files))) == ["memory.md:28"]


def test_an_open_memory_is_checked_without_its_project_and_the_lost_part_is_dimmed():
    [finding] = found({STORE: routines_json(stored()), MEMORY: long_memory()}, opened=[MEMORY])
    assert (finding.dimmed.start.line, finding.dimmed.end.line) == (27, 40)


@pytest.mark.parametrize(
    ("kind", "memory"), [("watch", "가" * 1500), ("exec_agent", long_memory())], ids=["fits", "path"]
)
def test_silent(kind, memory):
    assert found(project(None, stored(kind=kind), {MEMORY: memory})) == []


def test_the_fix_moves_the_oldest_days_and_adds_to_an_archive():
    texts = project(routine(), stored(), {MEMORY: long_memory(), ARCHIVE: "## 2026-06-01\n- Ancient.\n"})
    after = after_fix(texts, found(texts)[0])
    title, days = texts[MEMORY].split("\n\n", 1)
    assert found(after) == []
    assert after[MEMORY] == f"{title}\n\n" + days[days.index("## 2026-07-04") :]
    assert after[ARCHIVE] == f"{texts[ARCHIVE]}\n" + days[: days.index("\n## 2026-07-04")]


def test_no_fix_is_offered_where_it_would_not_help():
    assert titles(found(project(None, stored(), {MEMORY: "😀" * 751}))[0]) == []


def test_archiving_is_advised_only_where_it_is_offered():
    [finding] = found(project(None, stored(), {MEMORY: "- An undated note.\n" * 100}))
    assert (titles(finding), "Archive" in finding.message) == ([], False)


def test_notes_that_the_archive_has_word_for_word_are_still_added():
    note = f"- All was well {'and quiet ' * 5}.\n"
    texts = project(routine(), stored(), {MEMORY: "## 2026-07-01\n" + note * 32})
    once = after_fix(texts, found(texts)[0])
    once[MEMORY] += note * 12
    twice = after_fix(once, found(once)[0])
    assert (twice[MEMORY] + twice[ARCHIVE]).count(note) == 44
