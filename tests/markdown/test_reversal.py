from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_server.core.diff import edits_between
from lsp_server.core.file import File
from lsp_server.core.plan import Change
from lsp_server.core.text import apply_edits, split_lines, with_lf
from lsp_server.markdown import reversal

texts = st.lists(st.sampled_from(["a", "b", "한", "\n", "\n", "\r\n", "\u2028"])).map("".join)


def reverse(before, after, current, name="NOTES.md"):
    return reversal.reverse(Change(Path(name), File(Path(name), before), after), current)


@given(texts, texts)
def test_edits_lead_from_one_text_to_the_other(text, wanted):
    assert with_lf(apply_edits(text, edits_between(text, wanted))) == with_lf(wanted)


def test_later_edits_elsewhere_are_kept():
    assert reverse("a\nb\nc\nd\n", "a\nc\nd\n", "top\na\nc\nD\n") == "top\na\nb\nc\nD\n"
    assert reverse("a\nc\n", "a\nb\nc\n", "a\nb\nc\nnew\n") == "a\nc\nnew\n"


def test_an_edit_of_the_moved_text_is_not_overwritten():
    assert reverse("a\nc\n", "a\nb\nc\n", "a\nb, reworded\nc\n") is None


def test_a_child_added_to_the_moved_item_is_not_orphaned():
    assert reverse("- a\n", "- a\n- b\n", "- a\n- b\n  - child\n") is None


def test_text_that_was_put_back_by_hand_is_not_doubled():
    assert reverse("a\nb\nc\n", "a\nc\n", "a\nb\nc\nnew\n") == "a\nb\nc\nnew\n"


def test_newer_items_keep_the_headings_above_them():
    after = "# Backlog\n\n## Later\n\n- moved\n"
    assert reverse("", after, after + "- newer\n") == "# Backlog\n\n## Later\n\n- newer\n"


NOW = "# State\n\n## Now\n\n- ship\n"
LATER = "\n## Later\n\n- first\n"
DONE = "\n## Done\n\n- x\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("after", "current", "result"),
    [
        # Another heading has been appended.
        (NOW + LATER, NOW + LATER + DONE, NOW + LATER + "- task\n" + DONE),
        (NOW + LATER, NOW + LATER + "## Done\n- x\n", NOW + LATER + "- task\n## Done\n- x\n"),
        (NOW + LATER, NOW + LATER + "- new\n" + DONE, NOW + LATER + "- new\n- task\n" + DONE),
        # Its neighbour has gone to another heading, or its own has a new name or place.
        (NOW + LATER, f"{NOW}\n## Later\n{DONE}- first\n", f"{NOW}\n## Later\n\n- task\n{DONE}- first\n"),
        (NOW + LATER, f"{NOW}\n## Done\n\n- first\n", f"{NOW}\n## Done\n\n- first\n\n## Later\n\n- task\n"),
        (NOW + LATER, "## Later\n- a\n\n## Now\n- ship\n", "## Later\n- a\n- task\n\n## Now\n- ship\n"),
        (NOW + LATER, "# Tuesday\n\nAll new.\n", "# Tuesday\n\nAll new.\n\n## Later\n\n- task\n"),
        # The heading left with it.
        (NOW, NOW + "- new\n" + DONE, NOW + "- new\n" + LATER + "- task\n" + DONE),
        (NOW, f"{NOW}\n## Later\n\n- new\n", f"{NOW}\n## Later\n\n- new\n- first\n- task\n"),
    ],
)
def test_text_returns_under_the_heading_that_it_left(after, current, result, newline):
    texts = (NOW + LATER + "- task\n", after, current)
    assert reverse(*(text.replace("\n", newline) for text in texts)) == result.replace("\n", newline)


def test_a_section_stays_apart_from_its_new_neighbours():
    gate = "Ship it.\n\n## Gate\n\nApproval.\n"
    assert reverse(f"{gate}\n## Later\n\n- a\n", "Ship it.\n\n## Later\n\n- a\n", "Ship it.\n") == gate


def test_a_new_title_is_no_new_heading():
    assert reverse("# Mon\n- a\n- b\n", "# Mon\n- a\n", "# Tue\n- a\n") == "# Tue\n- a\n- b\n"


def test_added_lines_that_are_gone_or_elsewhere_do_not_stop_it():
    before, after = "- old\n", "- old\n- rotate keys\n- publish docs\n"
    assert reverse(before, after, "- old\n- something else\n") == "- old\n- something else\n"
    assert reverse(before, after, "- old\n- publish docs\n") == before
    assert reverse(before, after, "- publish docs\n- old\n- rotate keys\n") == before


def test_a_similar_task_is_not_taken_for_an_edit():
    newer = "- [ ] Add a search page\n"
    assert reverse("", "- [ ] Add a dark theme\n", newer) == newer
    assert reverse("", "- [ ] Add a dark theme\n", "- [x] Add a dark theme\n") is None


def test_a_value_that_was_replaced_twice_is_not_doubled():
    assert reverse("- Mission: a\n", "- Mission: b\n", "- Now we do something else\n") is None


def test_json_is_reversed_in_whole_pieces_or_not_at_all():
    before, after = '[\n"a"\n]\n', '[\n{\n"b": 1\n},\n"a"\n]\n'
    assert reverse(before, after, after.replace('"a"', '"c"'), "r.json") == '[\n"c"\n]\n'
    assert reverse(before, after, after.replace("{\n", '{\n"z": 2,\n'), "r.json") is None


@given(st.data())
def test_no_later_line_is_ever_lost(data):
    marks = st.sampled_from(["- ", "- ", "## "])

    def edited(lines, tag):
        lines = list(lines)
        for number in range(data.draw(st.integers(1, 3))):
            at = data.draw(st.integers(0, len(lines)))
            new = [f"{data.draw(marks)}{tag}{number}"] * data.draw(st.integers(0, 1))
            lines[at : at + data.draw(st.integers(0, 2))] = new
        return lines

    before = [f"{data.draw(marks)}line{number}" for number in range(8)]
    after = edited(before, "moved")
    current = edited(after, "later")
    result = reverse(*("".join(f"{line}\n" for line in lines) for lines in (before, after, current)))
    if result is not None:
        kept = set(split_lines(result))
        assert {line for line in current if "moved" not in line} <= kept
        assert {line for line in set(before) - set(after) if line[0] == "-"} <= kept
