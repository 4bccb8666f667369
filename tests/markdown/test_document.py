import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_server.core.text import split_lines, with_lf
from lsp_server.markdown.document import parse
from lsp_server.markdown.items import interned_items
from lsp_server.markdown.parser import parse_chunk
from lsp_server.markdown.suppression import is_ignored

FRAGMENTS = [
    *(
        "# A",
        "## B",
        "#",
        "Setext\n===",
        "**Bold**",
        "**Bold:**",
        "**Label:** value",
        "Key: value",
        "text",
        "한글",
    ),
    *(
        "- item",
        "  - child",
        "\t* tab",
        "1. one",
        "- - twice",
        "• typed",
        "> quote",
        "> - quoted",
        "    code",
    ),
    *("```", "~~~", "  ```", "<!--", "-->", "<!-- onehome: ignore -->", "<div>", "<pre>", "</pre>", "---"),
    *(
        "| a | b |",
        "|---|---|",
        "[ref]: x",
        "[^n]: note",
        "[ref]:",
        "",
        "",
        "",
        " ",
        "\u2028",
        "\x0c",
        "\u3000",
    ),
]
markdown = st.lists(
    st.tuples(st.sampled_from(FRAGMENTS), st.sampled_from(["\n", "\n", "\n", "\r\n", " "]))
).map(lambda parts: "".join(map("".join, parts)))


def outline(text):
    return [
        (section.titles, [(item.kind.name, item.first, item.last) for item in section.items])
        for section in parse(text).sections
    ]


def test_items_take_their_children_and_wrapped_lines():
    text = "# T\n\n- one\n  wrapped\n  - child\n\n- two\n\npara\ngraph\n\n```\n# code\n```\n"
    assert outline(text) == [
        (("T",), [("LIST_ITEM", 2, 4), ("LIST_ITEM", 6, 6), ("PARAGRAPH", 8, 9), ("CODE", 11, 13)])
    ]
    assert [item.first for item in parse(text).items_at(4)] == [2, 4]


def test_a_bold_line_owns_what_follows_up_to_a_rule():
    assert outline("## T\n**Done:**\n- a\n\n---\n\nafter\n") == [
        (("T",), []),
        (("T", "Done"), [("LIST_ITEM", 2, 2)]),
        (("T",), [("PARAGRAPH", 6, 6)]),
    ]


@pytest.mark.parametrize(
    "text", ["**It is released.**\n\ntext\n", "**Status: green**\n\ntext\n", "**Alone**\n"]
)
def test_other_bold_lines_are_items(text):
    assert [titles for titles, _ in outline(text)] == [()]


def test_fields_and_rows_are_items_of_their_own():
    text = "**A:** one\nwrapped\n**B:** two\n\n| h |\n|---|\n| x |\n| y |\n"
    assert outline(text) == [((), [("PARAGRAPH", 0, 1), ("PARAGRAPH", 2, 2), ("ROW", 6, 6), ("ROW", 7, 7)])]


def test_front_matter_is_not_content_but_a_leading_rule_is():
    assert outline("---\n# comment\ntitle: x\n---\n# T\n- a\n") == [(("T",), [("LIST_ITEM", 5, 5)])]
    assert parse("---\n\n- a\n\n---\n").front_matter == ""


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("- ", "• "),
        lambda text: text.replace("- ", "*\t"),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
        lambda text: text.rstrip(),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(resave):
    text = "# 상태\n\n## 할 일\n- 하나\n- 둘\n"
    assert outline(resave(text)) == outline(text)


def test_deep_nesting_is_a_problem_rather_than_lost_text():
    def nested(depth):
        return "".join(f"{'  ' * level}- x\n" for level in range(depth))

    assert parse(nested(40)).problem is None
    assert "nested" in parse(nested(41)).problem
    assert "nested" in parse(">" * 5000 + " x").problem


@given(markdown)
def test_every_line_of_text_belongs_to_one_part(text):
    document, lines = parse(text), split_lines(text)
    covered = list(range(len(split_lines(document.front_matter))))
    for section in document.sections:
        covered += range(section.first, section.first + section.body.heading_lines)
        covered += [n for part in (*section.items, *section.trivia) for n in range(part.first, part.last + 1)]
    assert len(covered) == len(set(covered))
    assert (
        {number for number, line in enumerate(lines) if line.strip()}
        <= set(covered)
        <= set(range(len(lines)))
    )


@given(markdown)
def test_parsing_by_sections_equals_parsing_the_whole(text):
    def shape(bodies):
        return [(body.level, body.title, body.length, body.items, body.trivia) for body in bodies]

    document = parse(text)
    if rest := with_lf(text)[len(document.front_matter) :]:
        assert shape(section.body for section in document.sections) == shape(parse_chunk(rest).bodies)


def test_an_edit_keeps_the_bodies_of_other_sections():
    before, after = parse("# A\n- a\n# B\n- b\n"), parse("# A\n- a\n- new\n# B\n- b\n")
    assert after.sections[1].body is before.sections[1].body


@pytest.mark.parametrize(
    ("text", "ignored"),
    [
        ("<!-- onehome: ignore -->\n- a\n  more\n- b\n", [1, 2]),
        ("- a\n\n<!-- onehome: ignore[stale-fact, other] -->\n\n## H\n- b\n### Sub\n## Next\n", [4, 5, 6]),
        ("- a <!-- onehome: ignore -->\n- b\n", [0]),
        ("- a\n<!--onehome:ignore-file-->\n", [0, 1]),
        ("<!-- onehome: ignore[other] -->\n- a\n", []),
        ("```\n<!-- onehome: ignore-file -->\n```\n`<!-- onehome: ignore -->`\n", []),
    ],
)
def test_what_a_comment_silences(text, ignored):
    document = parse(text)
    assert [line for line in range(text.count("\n")) if is_ignored(document, line, "stale-fact")] == ignored


def test_a_long_section_keeps_its_other_items_through_an_edit():
    lines = [f"- Step {number}" for number in range(200)]
    old = interned_items(body := parse("\n".join(lines)).sections[0].body)
    lines[70:71] = ["- A new step", "  - with a detail"]
    new = interned_items(parse("\n".join(lines)).sections[0].body)
    assert [each.item.text for each in old] == [item.text for item in body.items]
    assert new[70].item.text == "- A new step\n  - with a detail"
    assert new[:70] + new[71:] == old[:70] + old[71:]
