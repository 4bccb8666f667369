"""Skimming plain items and rows gives what the parser would."""

from hypothesis import given
from hypothesis import strategies as st

from lsp_server.markdown.parser import parse_chunk
from lsp_server.markdown.skimming import stretches_in, without_prose

PLAIN = ["- a", "- [ ] b | c", "* **d**", "1. e", "20. f", "| g | h |", "- i\n  j", "- k\n"]
ODD = [
    *("", " ", "text", "Lead:", "**Bold**", "## Title", "---", "===", "- - -", "- --", "* * *", "-", "- "),
    *("| a | b |\n| - | - |", "| - | - |", "  - | -", "```", "- ```", "  ```", "<div>", "- <pre>", "</pre>"),
    *("<!--", "-->", "<!-- onehome: ignore -->", "- x <!-- onehome: ignore -->", "> q", "- > q", "  > q"),
    *("  - n", "- - n", "  1. n", "  -", "    code", "\tx", "-\tx", "-   x", " - x", "  x", "1) x", "1. ```"),
    *("[a]: b", "- [a]: b", '  "title', "[^1]: n", "- # h", "  ---", "- \u00a0", "  \u3000", "- x\x0c"),
    *("some text", "a | b", "a -> b", "text -->", "**a** b", "`a` b", "`|a", "``a", "2026-01-02 a", "1 a"),
    *("> - long", "1. 한글 글", "(a) b", '"a" b', "-|-", "<!-- a", "  more text", "<?", "a ?> b", "~~~"),
    *("[a] b", "> ---"),
]
RUNS = st.builds(lambda line, times: [line] * times, st.sampled_from(PLAIN), st.integers(1, 5))


def described(chunk):
    return [vars(body) for body in chunk.bodies], chunk.open_ended, chunk.too_deep


@given(st.lists(RUNS | st.lists(st.sampled_from(ODD), max_size=2), max_size=10))
def test_skimming_changes_nothing(groups):
    text = "".join(f"{line}\n" for lines in groups for line in lines)
    assert described(parse_chunk(text)) == described(parse_chunk(text, skim=False))


def test_the_middle_of_a_list_and_the_rest_of_a_table_are_hidden():
    text = "- a\n- b\n  c\n- d\n- e\n\n| f |\n| - |\n| g |\n| h |\n| i |\n"
    assert [each.hidden for each in stretches_in(text)] == [range(1, 4), range(9, 11)]


def test_the_prose_of_a_line_is_hidden():
    text = "## Next\n- [ ] Ship it\n  1. **Then** rest\n\n> Quoted\na | b\n#"
    assert without_prose(text) == "## Next\n- [\n  1. **T\n\n> Q\na | b\n#"
