from hypothesis import given
from hypothesis import strategies as st

from lsp_server.core.diff import edits_between
from lsp_server.core.reversal import reverse
from lsp_server.core.text import apply_edits, split_lines, with_lf

texts = st.lists(st.sampled_from(["a", "b", "한", "\n", "\n", "\r\n", "\u2028"])).map("".join)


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


@given(st.data())
def test_no_later_line_is_ever_lost(data):
    def edited(lines, tag):
        lines = list(lines)
        for number in range(data.draw(st.integers(1, 3))):
            at = data.draw(st.integers(0, len(lines)))
            lines[at : at + data.draw(st.integers(0, 2))] = [f"{tag}{number}"] * data.draw(st.integers(0, 1))
        return lines

    before = [f"line{number}" for number in range(8)]
    after = edited(before, "moved")
    current = edited(after, "later")
    result = reverse(*("".join(f"{line}\n" for line in lines) for lines in (before, after, current)))
    if result is not None:
        kept = set(split_lines(result))
        assert {line for line in current if not line.startswith("moved")} <= kept
        assert set(before) - set(after) <= kept
