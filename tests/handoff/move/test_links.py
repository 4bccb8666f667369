import pytest

from tests.handoff.move.scene import SESSION, moved

RUN = "runs/2026-08-20.md"


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("[a](docs/a.md#b) ![i](./i.png 'title')", "[a](../docs/a.md#b) ![i](../i.png 'title')"),
        (
            "[a](<my notes/a.md>) [b](a_(1).md) [c](src/)",
            "[a](<../my notes/a.md>) [b](../a_(1).md) [c](../src/)",
        ),
        ("[![i](i.png)](runs/old.md)", "[![i](../i.png)](old.md)"),
        ('<img src="i.png"> [`a`](a.md)', '<img src="../i.png"> [`a`](../a.md)'),
        ("[up](#s)", "[up](../SESSION_STATE.md#s)"),
        ("[a](https://example.com/a) [b](/b.md) [c](mailto:x@example.com)", None),
        ("`[a](a.md)` \\[b\\](b.md)\n  ```\n  [c](c.md)\n  ```", None),
    ],
)
def test_links_are_rebased(before, expected):
    result = moved({SESSION: f"# S\n\n- X {before}\n"}, "X", "runs")
    assert result[RUN] == f"# 2026-08-20\n\n- X {expected or before}\n"


def test_a_definition_follows_and_stays_only_while_it_is_used():
    result = moved({SESSION: "- X [a] [b][]\n- [b]\n\n[a]: a.md\n[B]: b.md\n"}, "X", "runs")
    assert result[RUN].endswith("- X [a] [b][]\n\n[a]: ../a.md\n[B]: ../b.md\n")
    assert result[SESSION] == "- [b]\n\n[B]: b.md\n"


def test_labels_that_collide_are_renamed():
    files = {
        SESSION: "- X [doc] [t][doc] [same][^1]\n\n[doc]: ours.md\n[same]: s.md\n\n[^1]: Ours, [doc].\n",
        "BACKLOG.md": "- [doc] [same][^1]\n\n[doc]: theirs.md\n[same]: s.md\n\n[^1]: Theirs.\n",
    }
    assert moved(files, "X") == {
        SESSION: "",
        "BACKLOG.md": "- [doc] [same][^1]\n- X [doc][doc-2] [t][doc-2] [same][^2]\n\n"
        "[doc]: theirs.md\n[same]: s.md\n\n[^1]: Theirs.\n\n[doc-2]: ours.md\n\n[^2]: Ours, [doc][doc-2].\n",
    }


def test_a_definition_does_not_turn_the_destinations_words_into_a_link():
    result = moved({SESSION: "- X [wip]\n\n[wip]: w.md\n", "BACKLOG.md": "- [WIP] a\n"}, "X")
    assert result["BACKLOG.md"] == "- [WIP] a\n- X [wip][wip-2]\n\n[wip-2]: w.md\n"


def test_links_to_a_moved_heading_follow_it():
    files = {
        SESSION: "# S\n\n[a](#x-계획)\n\n## X 계획\n\n[self](#x-계획)\n",
        "docs/STATUS.md": "[b](../SESSION_STATE.md#x-%EA%B3%84%ED%9A%8D) [c](../SESSION_STATE.md#s)\r\n",
    }
    result = moved(files, "## X")
    assert result[SESSION] == "# S\n\n[a](BACKLOG.md#x-계획)\n"
    assert result["BACKLOG.md"].endswith("## X 계획\n\n[self](#x-계획)\n")
    assert result["docs/STATUS.md"] == "[b](../BACKLOG.md#x-계획) [c](../SESSION_STATE.md#s)\r\n"


def test_a_link_to_a_twin_heading_follows_its_new_number():
    result = moved({SESSION: "# S\n[a](#bugs-1)\n## X\n### Bugs\n- a\n## B\n### Bugs\n- b\n"}, "X")
    assert result[SESSION] == "# S\n[a](#bugs)\n## B\n### Bugs\n- b\n"
