import pytest

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.handoff.move.extract.remainder import orphaned_lines, remove_lines
from lsp_server.markdown.ranges import items_within, lines_of
from tests.handoff.move.scene import SESSION, block_with, moved
from tests.inline import ROOT

CASES = {
    "children and wrapped lines": ("- a\n- X\nwrapped\n  - child\n- b\n", "- a\n- b\n"),
    "no renumbering": ("1. a\n2. X\n3. b\n", "1. a\n3. b\n"),
    "one blank line is left": ("a\n\nX\n\nb\n", "a\n\nb\n"),
    "none is left at the end": ("a\n\nX\n", "a\n"),
    "emptied headings": ("# T\n\n## A\n\n### B\n\n- X\n\n## C\n\n- c\n", "# T\n\n## C\n\n- c\n"),
    "the title stays": ("# T\n\n- X\n", "# T\n"),
    "a heading that was empty stays": ("# T\n\n## A\n\n## B\n\n- X\n", "# T\n\n## A\n"),
    "an emptied bold heading": ("a\n\n**Later:**\n- X\n", "a\n"),
    "an emptied table": ("a\n\n| H |\n|---|\n| X |\n\nb\n", "a\n\nb\n"),
    "a table with rows left": ("| H |\n|---|\n| X |\n| b |\n", "| H |\n|---|\n| b |\n"),
    "a doubled rule": ("a\n\n---\n\nX\n\n---\n\nb\n", "a\n\n---\n\nb\n"),
    "a rule at the end": ("a\n\n---\n\nX\n", "a\n"),
    "a rule above definitions": ("[a]\n\n---\n\nX\n\n[a]: b\n", "[a]\n\n[a]: b\n"),
    "a rule at the top": ("X\n\n---\n\nkey: value\n\n---\n\nb\n", "key: value\n\n---\n\nb\n"),
    "a rule far away": ("a\n\nX\n\nb\n\n---\n", "a\n\nb\n\n---\n"),
    "text would become a heading": ("a\n- X\n---\nb\n", "a\n\n---\nb\n"),
    "text would become a row": ("| H |\n|---|\n| a |\n```\nX\n```\nb\n", "| H |\n|---|\n| a |\n\nb\n"),
    "code would join a list": ("- a\n\nX\n\n    code\n", "- a\n\n<!-- -->\n\n    code\n"),
    "a list would count on": ("1. a\n\nX\n\n1. b\n", "1. a\n\n<!-- -->\n\n1. b\n"),
    "a list would become text": ("- a\n  1. X\n  2. b\n", "- a\n\n  2. b\n"),
    "its suppression": ("a\n\n<!-- onehome: ignore -->\n- X\n\nb\n", "a\n\nb\n"),
    "not the file's suppression": ("<!-- onehome: ignore-file -->\n- X\n", "<!-- onehome: ignore-file -->\n"),
    "mixed endings": ("---\r\nk: v\r\n---\n- a \r- X\n- b\r\n- c", "---\r\nk: v\r\n---\n- a \r- b\r\n- c"),
}


def without_block(file, first, last):
    gone = {line for _, item in items_within(file, first, last) for line in lines_of(item)}
    return remove_lines(file, gone | orphaned_lines(file, gone)).file.text


@pytest.mark.parametrize(("before", "expected"), CASES.values(), ids=CASES)
def test_taking_out_the_item_marked_x(before, expected):
    file = File(ROOT / "a.md", before)
    assert without_block(file, *block_with(file, "X")) == expected


def test_part_of_an_item_is_refused():
    with pytest.raises(Refusal, match="only a part of the item on lines 1-2"):
        without_block(File(ROOT / "a.md", "- a\n  - child\n"), 0, 0)


@pytest.mark.parametrize(
    ("below", "left"),
    [
        ("**Next:** b\n", "## A\n\n**Next:** b\n"),
        ("More of them.\n", "## A\n\n**Features:**\n\nMore of them.\n"),
    ],
)
def test_a_bold_lead_in_goes_with_its_list_unless_it_heads_more(below, left):
    assert moved({SESSION: f"## A\n\n**Features:**\n- X\n\n{below}"}, "X")[SESSION] == left


def test_a_stray_byte_order_mark_does_not_come_to_open_the_file():
    assert moved({SESSION: "- X\n\n\ufeff# Title\n"}, "X")[SESSION] == "\n\ufeff# Title\n"
