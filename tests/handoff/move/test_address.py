"""A printed command moves its own block: in any order, later, or twice."""

import re
import unicodedata
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.move.address import digest_of, lines_named
from lsp_server.handoff.move.requests import move_request
from lsp_server.operations.advice import fix_of
from lsp_server.rules.planners import plan_request
from tests.handoff.move.scene import SESSION, after
from tests.inline import findings_of, path_of, workspace_of

MARK = re.compile(r"w\d+x")
# Each `@` becomes a word that stands nowhere else.
BLOCKS = [
    "- [x] Fixed the redirect of @",
    "- [x] Fixed the login of @\n  - see [the list](#later) for @",
    "- Lesson: always pass dtype to @, because nulls become floats.",
    "- Current mission: Ship the export of @",
    "- Next gate: review of @",
    "- [ ] Someday, rewrite @ with [this][r]",
    "\n## Later\n\n- [ ] Add a theme to @\n\n[r]: docs/a.md\n\n- [ ] Translate @",
    "\n## Done\n\n1. Shipped @\n2. Merged @",
    "\n## Lessons\n\n| Trap | Cure |\n|---|---|\n| @ hangs | retry |\n",
    "\n## Now\n\nWorking on @.\n",
    "\n---\n",
]


def file_of(text):
    return File(path_of(SESSION), text)


def run(files, arguments):
    _, place, _, role = arguments
    line, digest = re.fullmatch(r".*:(\d+)@(\w+)", place).groups()
    workspace = workspace_of(files)
    file = workspace.file(path_of(SESSION))
    request = move_request(file, *lines_named(file, int(line) - 1, digest), Role(role))
    return after(files, plan_request(workspace, request))


@given(st.lists(st.sampled_from(BLOCKS), max_size=12), st.sampled_from(["\n", "\r\n"]), st.data())
def test_every_printed_fix_moves_its_own_block_once(blocks, newline, data):
    numbers = count()
    text = re.sub("@", lambda _: f"w{next(numbers)}x", "\n".join(["# State\n", *blocks, ""]))
    files = {SESSION: text.replace("\n", newline)}
    fixes = {
        tuple(fix_of(finding, workspace_of(files))): set(
            MARK.findall(" ".join(text.split("\n")[finding.span.start.line : finding.span.end.line + 1]))
        )
        for finding in findings_of(files, "misplaced-item")
    }
    done = set()
    for arguments in data.draw(st.permutations([*fixes, *fixes])):
        if arguments in done:
            with pytest.raises(Refusal, match="already left"):
                run(files, arguments)
            continue
        before, files = files[SESSION], run(files, arguments)
        assert set(MARK.findall(before)) - set(MARK.findall(files[SESSION])) == fixes[arguments]
        done.add(arguments)
    assert set(MARK.findall(" ".join(files.values()))) == set(MARK.findall(text))


@pytest.mark.parametrize(
    ("now", "lines"),
    [
        ("# New\n\nText\n\n## Other\n- 하나\n- two\n", (5, 6)),
        ("- 하나  \r\n\r\n- two\r\n- three\r\n", (0, 2)),
        (unicodedata.normalize("NFD", "- 하나\n- two\n"), (0, 1)),
    ],
)
def test_a_block_is_found_where_it_now_stands(now, lines):
    assert lines_named(file_of(now), 1, digest_of(file_of("- zero\n- 하나\n- two\n"), 1, 2)) == lines


@pytest.mark.parametrize(
    "now", ["", "- one\n", "- one\n- too\n", "- one\n- new\n- two\n", "- one\n- two\n  - child\n"]
)
def test_a_changed_block_is_refused(now):
    with pytest.raises(Refusal, match="has changed"):
        lines_named(file_of(now), 0, digest_of(file_of("- one\n- two\n"), 0, 1))


@pytest.mark.parametrize(
    "text",
    ["## A\n- same\n## B\n- same\n", "- a\n- same\n- b\n- same\n- c\n", "- same\n" * 2, "- same\n" * 6],
)
def test_a_repeat_does_not_take_a_twin(text):
    file = file_of(text)
    for line in (number for number, each in enumerate(file.lines) if each == "- same"):
        digest = digest_of(file, line, line)
        assert lines_named(file, 99, digest) == (line, line)
        with pytest.raises(Refusal):
            lines_named(file_of("\n".join(file.lines[:line] + file.lines[line + 1 :])), line, digest)


def test_a_twin_is_found_after_the_other_has_left():
    digest = digest_of(file_of("## A\n- same\n## B\n- same\n"), 3, 3)
    assert lines_named(file_of("## B\n- same\n"), 3, digest) == (1, 1)


def test_a_later_twin_is_told_by_its_line_or_refused():
    digest, doubled = digest_of(file_of("- one\n"), 0, 0), file_of("- one\n- two\n- one\n")
    assert lines_named(doubled, 0, digest) == (0, 0)
    with pytest.raises(Refusal, match="more than once"):
        lines_named(doubled, 1, digest)
