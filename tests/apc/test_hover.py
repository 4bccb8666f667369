import unicodedata

import pytest
from markdown_it import MarkdownIt

from lsp_server.apc.routines.mentions import mention_at
from lsp_server.apc.routines.rendering import as_markdown
from lsp_server.core.text import Position
from tests.apc.samples import DEFINITIONS, MEMORY, STORAGE, STORE, long_memory, project, routine, stored
from tests.inline import path_of, workspace_of

NOTES = {MEMORY: "# Routine memory — standup\n\n## 2026-08-19\n- The van is back.\n"}


def hover(texts, word="standup", name=DEFINITIONS):
    before = texts[name][: texts[name].index(word) + 1].split("\n")
    mention = mention_at(workspace_of(texts), path_of(name), Position(len(before) - 1, len(before[-1])))
    return mention and as_markdown(mention.report)


def test_a_stored_routine():
    state = {"last_run_at": "2026-08-20T09:00:00Z", "last_status": "error", "last_error": "no network"}
    assert hover(project(routine(), stored(**state), NOTES)) == (
        "**Routine** `standup` · `r_aaaaaa` · `super_agent` · At 09:00 every day  \n"
        f"**What the next run receives:** [memory.md]({path_of(MEMORY).as_uri()}) · "
        "▰▱▱▱▱▱▱▱▱▱ 60 of 1,500 units (4%)\n\n"
        "```text\n# Routine memory — standup\n\n## 2026-08-19\n- The van is back.\n```\n\n"
        "**Schedule:** At 09:00 every day · `0 9 * * *`  \n"
        "**Next run:** Fri 2026-08-21 09:00 UTC (in 21 hours)  \n"
        "**Last run:** Thu 2026-08-20 09:00 UTC (3 hours ago) · `error: no network`"
    )


def test_the_stored_record_wins_over_the_definition():
    other = {f"{STORAGE}/routines/r_bbbbbb/memory.md": "- Not this."}
    text = hover(project(routine(id="r_bbbbbb", schedule="@hourly"), stored(), NOTES | other), "r_bbbbbb")
    assert "The van is back." in text
    assert "Not this." not in text
    assert "differs from .apc/routines.json in `schedule`" in text


def test_a_name_that_apx_lacks_falls_back_to_its_own_id():
    text = hover(project(routine(id="r_aaaaaa"), [], NOTES))
    assert "The van is back." in text
    assert "not installed" in text


def test_the_dropped_notes_are_shown():
    text = hover(project(routine(), stored(), {MEMORY: long_memory()}))
    received, dropped = text.split("What it does not receive")
    assert "… (truncated)" in received
    assert "Note 5.5" in dropped
    assert "Note 5.5" not in received


@pytest.mark.parametrize(
    ("kind", "words"), [("exec_agent", "only the file's path"), ("shell", "none of its memory")]
)
def test_a_kind_that_is_given_no_memory(kind, words):
    text = hover(project(routine(kind=kind), stored(kind=kind), NOTES))
    assert words in text
    assert "next run receives" not in text


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (project(routine(), stored()), f"has not written any yet.  \n**Looked in:** `{path_of(MEMORY)}`"),
        (project(routine(), []), "APX has no routine of this name"),
        (project(routine(), has_apx=False), "APX is not on this machine"),
        (project(routine(), apx_id=None), "has no `apx_id`"),
        (project(routine(), apx="declined"), "declined"),
        (project(routine(), "[]"), "is a bare array"),
        (project(routine(), files={".apc/project.json": "{"}), "cannot be read"),
    ],
)
def test_without_memory_it_says_why(texts, words):
    assert words in hover(texts)


@pytest.mark.parametrize("escape", ["..", "../../x", "/etc", "a\\b", "C:x", "a\0b"])
def test_an_id_cannot_lead_outside_the_storage(escape):
    assert "leads outside" in hover(project(routine(), stored(id=escape)))
    assert "not a plain folder name" in hover(project(routine(), apx_id=escape))


def test_what_others_wrote_stays_text():
    hostile = "` ``\n```\n![x](https://a.example/i.png) [y](command:z) <img src=x>\r~~~\n`````\n\x1b[2J"
    record = stored(last_status=hostile, last_error=hostile, kind="super_agent", schedule=hostile)
    text = hover(project(routine(), record, {MEMORY: hostile + "a" * 1500 + hostile}))
    parser = MarkdownIt("commonmark")
    parser.validateLink = lambda _: True
    tokens = parser.parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    assert [token.attrs["href"] for token in inline if token.type == "link_open"] == [
        path_of(MEMORY).as_uri()
    ]
    assert not {"image", "html_inline", "html_block"} & {token.type for token in (*tokens, *inline)}
    assert [token.type for token in tokens].count("fence") == 2
    assert "\x1b" not in text


def test_in_the_stored_file_and_in_a_half_typed_one():
    assert "The van is back." in hover(project(None, stored(), NOTES), "r_aaaaaa", STORE)
    assert "The van is back." in hover(project('{"routines": [{"name": "standup", "ki', stored(), NOTES))


@pytest.mark.parametrize(
    ("name", "line", "word", "is_shown"),
    [
        ("SESSION_STATE.md", "- r_aaaaaa를 확인", "r_aaaaaa", True),
        ("SESSION_STATE.md", "- Check `standup`.", "standup", True),
        (".apc/agents/baker.md", "See ``standup``.", "standup", True),
        ("SESSION_STATE.md", "- After the standup.", "standup", False),
        ("SESSION_STATE.md", "- r_aaaaaab", "r_aaaaaa", False),
        ("README.md", "`standup`", "standup", False),
    ],
)
def test_in_markdown(name, line, word, is_shown):
    assert bool(hover(project(None, stored(), NOTES | {name: line}), word, name)) == is_shown


def test_a_decomposed_name_is_the_same_name():
    typed = unicodedata.normalize("NFD", "회고")
    assert "The van is back." in hover(project(routine(name=typed), stored(name="회고"), NOTES), typed)


def test_a_memory_that_no_routine_owns():
    texts = project(None, [], NOTES | {"SESSION_STATE.md": "r_aaaaaa"})
    assert "No routine owns" in hover(texts, "r_aaaaaa", "SESSION_STATE.md")


def test_other_values_have_no_hover():
    assert hover(project(routine(), stored()), "super_agent") is None


def test_a_copy_does_not_show_the_memory_of_the_routine_whose_id_it_has():
    texts = project([routine(name="copy", id="r_aaaaaa"), routine(id="r_aaaaaa")], stored(), NOTES)
    assert "The van is back." not in hover(texts, "copy")
    assert "The van is back." in hover(texts, "standup")


def test_a_renamed_definition_shows_its_memory():
    assert "The van is back." in hover(
        project(routine(name="huddle", id="r_aaaaaa"), stored(), NOTES), "huddle"
    )
