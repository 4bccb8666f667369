"""No move loses or doubles a block, or changes how the rest renders. markdown-it is the judge."""

import re
from collections import Counter
from itertools import count

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from lsp_server.core.text import split_keeping_ends
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.move.requests import move_request
from lsp_server.handoff.split.audit import audit
from lsp_server.handoff.split.proposal import propose_split
from lsp_server.markdown.document import document_of
from lsp_server.markdown.ranges import block_at
from lsp_server.rules.planners import plan_request
from tests.handoff.move.scene import SESSION, after, half_way, split_request
from tests.inline import path_of, workspace_of

MARKDOWN = MarkdownIt("commonmark").enable("table").use(footnote_plugin)
MARK = re.compile(r"w\d+x")
NOTE = re.compile(r"<!-- (?:from|출처): [^\r\n]* -->")
# Each `@` becomes a word that stands nowhere else.
BLOCKS = [
    *("## Later", "## Done", "### Billing", "#### Deep", "## 2026-08-03", "### 2026-07-01 실험"),
    *("Search\n------", "# Second part", "**Notes:**", "**메모**"),
    *("- @", "- @\n- @", "* @\n* @\n\n* @", "+ @\nlazy @", "- [ ] @\n- [x] @", "-   @\n    more @"),
    *("1. @\n2. @", "\n9) @\n10) @\n    - @", "- @\n  - @\n    - @\n  - @", "- @\n\t- @\n\t\t- @"),
    *("- @\n  1. @\n  2. @", "- @\n\n  ```\n  # @\n  ```\n\n  @", "- 2026-08-0{day} @", "  - @"),
    *("@ 한글", "@\n@", "**A:** @\n**B:** @", "Steps @:", "@ [link](docs/a.md#b) [ref][r]", "   @"),
    *("| A | B |\n|---|---|\n| @ | 1 |\n| @ | 2 |", "C | D\n-|-\n@ | 3"),
    *("```\n## @\n\n- @\n```", "~~~~\n@\n```\n~~~~", "    @", "> @\n> - @", "<div>@</div>\n"),
    *("---", "***", "<!-- remark -->", "\n[r]: docs/{day}.md"),
]
ENDINGS = ["", "", "", "", "```\n@", "<pre>\n@"]
HOMES = {"backlog": "BACKLOG.md", "status": "STATUS.md", "runs": "JOURNAL.md", "rules": "AGENTS.md"}


@st.composite
def documents(draw, numbers):
    parts = draw(st.lists(st.tuples(st.sampled_from(BLOCKS), st.sampled_from([2, 2, 2, 1, 3])), max_size=9))
    text = draw(st.sampled_from(["# Notes\n\n", "# Notes\n", ""]))
    text += "".join(block.format(day=draw(st.integers(1, 3))) + "\n" * gap for block, gap in parts)
    text = re.sub("@", lambda _: f"about the w{next(numbers)}x", text + draw(st.sampled_from(ENDINGS)))
    text = text.rstrip("\n") + draw(st.sampled_from(["\n", "\n", ""]))
    return text.replace("\n", draw(st.sampled_from(["\n", "\n", "\r\n", "\r"])))


@st.composite
def workspaces(draw):
    numbers = count()
    others = draw(st.lists(st.sampled_from(list(HOMES.values())), unique=True))
    return {name: draw(documents(numbers)) for name in (SESSION, *others)}


def renderings(text):
    """For each marked word: the elements around it, and whether it opens the innermost."""
    found, around = {}, []
    for token in MARKDOWN.parse(text):
        if token.nesting:
            around = [*around, token.tag] if token.nesting > 0 else around[:-1]
        elif token.content:
            lists = ["list" if tag in ("ul", "ol") else tag for tag in around]
            found |= dict.fromkeys(MARK.findall(token.content), (*lists, token.type))
    return found


def outermost_dropped(rendering):
    while rendering[:4] == ("list", "li", "list", "li"):
        rendering = rendering[2:]
    return rendering


def assert_nothing_lost_or_changed(files, result):
    # A note repeats the words of a parent or a lead-in.
    result = {name: NOTE.sub("<!-- -->", text) for name, text in result.items()}
    marks = [Counter(MARK.findall(" ".join(each.values()))) for each in (files, result)]
    # A marked word in a heading or a table's head is context, which may be copied.
    context = {mark for text in files.values() for mark, how in renderings(text).items() if is_context(how)}
    assert marks[0].keys() == marks[1].keys()
    assert {mark for mark, times in marks[1].items() if times > 1} <= context
    everywhere = {mark: how for text in files.values() for mark, how in renderings(text).items()}
    for name, text in result.items():
        before = renderings(files.get(name, ""))
        for mark, how in renderings(text).items():
            if mark in before:
                assert how == before[mark]
            elif mark not in context:
                assert outermost_dropped(how) == outermost_dropped(everywhere[mark])


def is_context(rendering):
    return rendering[0] in ("h1", "h2") or "th" in rendering


def is_subsequence(lines, among):
    remaining = iter(among)
    return all(line in remaining for line in lines)


@given(workspaces(), st.data())
def test_a_move(files, data):
    workspace = workspace_of(files)
    file = workspace.file(path_of(SESSION))
    blocks = sorted({block_at(document_of(file), line) for line in range(len(file.lines))} - {None})
    blocks = [block for block in blocks if MARK.search(" ".join(file.lines[block[0] : block[1] + 1]))]
    if not blocks:
        return
    role = data.draw(st.sampled_from([*HOMES, "inbox"]))
    request = move_request(file, *data.draw(st.sampled_from(blocks)), Role(role))
    plan = plan_request(workspace, request)
    result = after(files, plan)
    assert_nothing_lost_or_changed(files, result)
    for name in files.keys() - {SESSION}:
        assert is_subsequence(split_keeping_ends(files[name])[:-1], split_keeping_ends(result[name]))
    assert not plan_request(workspace_of(half_way(files, plan)), request).destinations


@given(workspaces(), st.data())
def test_a_split(files, data):
    workspace = workspace_of(files)
    proposal = propose_split(workspace, path_of(SESSION))
    homes = st.sampled_from([*HOMES, "inbox", "keep"])
    choices = {block.id: data.draw(homes) for block in proposal.blocks}
    if set(choices.values()) <= {"keep"}:
        return
    plan = plan_request(workspace, split_request(proposal.file, choices))
    result = after(files, plan)
    assert_nothing_lost_or_changed(files, result)
    assert [block.result for block in audit(workspace_of(result), plan.receipt, ())] == ["ok"] * len(choices)
