import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_server.apc.json.edits import addition, removals, replacement
from lsp_server.apc.json.tree import parse
from lsp_server.core.text import apply_edits

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=4),
    max_leaves=10,
)
OBJECTS = st.dictionaries(st.text(max_size=3), VALUES, min_size=1, max_size=5)
LAYOUTS = st.fixed_dictionaries({"indent": st.sampled_from([None, 2, "\t"]), "ensure_ascii": st.booleans()})
SCRAPS = [
    '"',
    '"a"',
    "{",
    "}",
    "[",
    "]",
    ":",
    ",",
    "\\",
    "\n",
    " ",
    "1",
    "-",
    ".",
    "e",
    "null",
    "//",
    "/*",
    "'",
]


@given(VALUES, LAYOUTS)
def test_valid_json_gives_its_value_and_no_fault(value, layout):
    tree = parse(json.dumps(value, **layout))
    assert (tree.root.value, tree.errors) == (value, [])


@given(st.lists(st.sampled_from(SCRAPS), max_size=14).map("".join))
def test_a_fault_is_found_just_where_a_strict_parser_finds_one(text):
    try:
        json.loads(text)
        is_valid = True
    except ValueError:
        is_valid = False
    errors = parse(text).errors
    assert is_valid == (not errors)
    assert all(0 <= fault.start <= fault.end <= len(text) for fault in errors)


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ('{"a": 1 "b": 2}', "1", "comma is missing"),
        ('{"a": 1,}', ",", "no comma before"),
        ('{"a": }', ":", "value is missing"),
        ('{"a": "b\n}', '"b', "does not end"),
        ('{"a": "C:\\dir"}', '"C:\\dir"', "unknown escape"),
        ("{a: 1}", "a", "double quotes"),
        ('{"a": “b”}', "“b”", "straight double quotes"),
        ('{"a": True}', "True", "`true`"),
        ('{"a": NaN}', "NaN", "not a JSON value"),
        ("{} // why", "// why", "no comments"),
        ("[1]]", "]", "Nothing may follow"),
        ("[" * 100_000, "[", "nested more than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_located_and_named(text, marked, words):
    fault = parse(text).errors[0]
    assert text[fault.start : fault.end] == marked
    assert words in fault.message


@pytest.mark.parametrize("broken", ['{"name": "a", "ki', '{"name": "a", "kind": }', '{"name": "a",'])
def test_a_half_typed_object_leaves_the_next_whole(broken):
    first, second = parse(f'[{broken}\n{{"name": "b"}}]').root.children
    assert (first.value["name"], first.broken) == ("a", True)
    assert (second.value, second.broken) == ({"name": "b"}, False)


@given(st.text(), st.booleans())
def test_each_character_of_a_string_is_found_where_it_was_typed(value, ensure_ascii):
    tree = parse(json.dumps(value, ensure_ascii=ensure_ascii))
    offsets = tree.offsets_in(tree.root)
    assert [json.loads(f'"{tree.text[offsets[n] : offsets[n + 1]]}"') for n in range(len(value))] == list(
        value
    )


@given(OBJECTS, LAYOUTS, st.data())
def test_any_members_can_be_removed(value, layout, data):
    tree = parse(json.dumps(value, **layout))
    unwanted = data.draw(st.sets(st.sampled_from(sorted(value))))
    edits = removals(tree, tree.root, {tree.root.member(name) for name in unwanted})
    assert json.loads(apply_edits(tree.text, edits)) == {k: v for k, v in value.items() if k not in unwanted}


@given(st.lists(VALUES, max_size=3), VALUES)
def test_an_added_item_is_laid_out_as_apx_would(items, new):
    tree = parse(json.dumps({"routines": items}, indent=2, ensure_ascii=False))
    after = apply_edits(tree.text, [addition(tree, tree.root.member("routines"), [new])])
    assert after == json.dumps({"routines": [*items, new]}, indent=2, ensure_ascii=False)


def test_a_replacement_takes_the_indent_and_line_ending_of_its_file():
    tree = parse('{\r\n\t"a": 1\r\n}')
    edit = replacement(tree, tree.root.member("a"), [2])
    assert apply_edits(tree.text, [edit]) == '{\r\n\t"a": [\r\n\t\t2\r\n\t]\r\n}'
