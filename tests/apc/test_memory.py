import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_server.apc.memory.day_blocks import MemoryNote, merged, notes_in, without_oldest
from lsp_server.apc.memory.prompt_slice import memory_of, read_memory
from lsp_server.disk.loading import load_workspace
from tests.apc.samples import DATA, long_memory

CASES = json.loads((DATA / "prompt-slices.json").read_text(encoding="utf-8"))
LINES = ["## 2026-07-01", "## 2026-07-02", "## Other", "- one", "- two 😀", "  more", "prose", "", " "]
MEMORIES = st.tuples(st.lists(st.sampled_from(LINES), max_size=14), st.sampled_from(["\n", "\r\n"])).map(
    lambda drawn: drawn[1].join(drawn[0])
)


def read(folder, data):
    (folder / "memory.md").write_bytes(data)
    return read_memory(load_workspace(folder), folder / "memory.md")


def notes(text):
    return Counter(line for line in text.splitlines() if line.strip() and not line.startswith("## 2"))


@pytest.mark.parametrize("case", CASES, ids=map(str, range(len(CASES))))
def test_the_slice_of_a_file_is_what_apx_cuts(case, tmp_path):
    assert read(tmp_path, case["memory"].encode()).slice == case["slice"]


@pytest.mark.parametrize("data", [b"caf\xe9", "한글 메모".encode("cp949"), "note".encode("utf-16")])
def test_any_bytes_are_read_as_utf8(data, tmp_path):
    assert read(tmp_path, data).slice == data.decode(errors="replace")


def test_a_huge_file_is_read_at_its_ends(tmp_path):
    memory = read(tmp_path, b"- oldest\n" + b"- filler\n" * 700_000 + b"- newest\n")
    assert memory.is_estimate
    assert memory.slice.startswith("- oldest")
    assert memory.dropped.endswith("- newest")
    assert len(memory.dropped) < 4000


def test_the_line_that_is_cut_short_counts_as_dropped():
    memory = memory_of("\n" + "a" * 1490 + "\n- cut in the middle\n\n## 2026-07-02\n- gone\n")
    assert memory.dropped == "- cut in the middle\n\n## 2026-07-02\n- gone"
    assert (memory.cut_line, memory.dropped_lines) == (2, 2)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# T\n", "# T\n\n## 2026-07-01\n- new\n"),
        ("## 2026-07-01\n- a\n\n\n## 2026-07-02\n- b", "## 2026-07-01\n- a\n- new\n\n\n## 2026-07-02\n- b\n"),
        ("## 2026-07-01\n- a\n## 2026-07-01\n- b\n", "## 2026-07-01\n- a\n## 2026-07-01\n- b\n- new\n"),
        ("## 2026-07-01\r\n- a\r\n", "## 2026-07-01\r\n- a\r\n\n## 2026-07-01\n- new\n"),
        ("## 2026-07-01\n- new\n", "## 2026-07-01\n- new\n"),
    ],
)
def test_a_note_is_added_by_the_rule_of_apx(before, after):
    assert merged(before, [MemoryNote("## 2026-07-01", "- new")]) == after


@given(MEMORIES, MEMORIES)
def test_a_merge_loses_no_line_and_a_second_adds_none(memory, incoming):
    entries = list(notes_in(incoming, "2026-08-20"))
    once = merged(memory, entries)
    assert notes(memory) <= notes(once)
    assert set(notes(incoming)) <= set(notes(once))
    assert merged(once, entries) == once


@given(MEMORIES, st.integers(0, 60))
def test_archiving_loses_no_line(memory, limit):
    kept, entries = without_oldest(memory, limit, limit)
    assert notes(kept) + notes(merged("", entries)) == notes(memory)


def test_archiving_goes_by_date_and_not_by_place():
    kept, entries = without_oldest("## 2026-07-02\n- newer\n\n## 2026-07-01\n- older\n", 30, 30)
    assert (kept.strip(), entries) == ("## 2026-07-02\n- newer", [MemoryNote("## 2026-07-01", "- older")])


def test_a_single_day_that_is_too_long_loses_its_first_notes():
    kept, entries = without_oldest(long_memory(days=1, notes=40), 1500, 1100)
    assert "Note 1.39" in kept
    assert not memory_of(kept).is_truncated
    assert entries[0].text.startswith("- Note 1.0 ")
