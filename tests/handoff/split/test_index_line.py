"""What a split leaves behind still leads to all that left."""

import pytest

from lsp_server.handoff.split.audit import audit
from lsp_server.handoff.split.proposal import propose_split
from lsp_server.rules.planners import plan_request
from tests.handoff.move.scene import SESSION, after, split_request
from tests.inline import findings_of, path_of, workspace_of

HEAD = "# State\n\n- Current mission: ship the parser\n- Next gate: review\n"


def split(files, name=SESSION, **homes):
    """Send the blocks that hold these words to their homes, and see that the audit passes."""
    workspace = workspace_of(files)
    proposal = propose_split(workspace, path_of(name))
    choices = {
        block.id: home for block in proposal.blocks for word, home in homes.items() if word in block.text
    }
    plan = plan_request(workspace, split_request(proposal.file, choices))
    result = after(files, plan)
    assert {block.result for block in audit(workspace_of(result), plan.receipt, plan.discarded)} == {"ok"}
    return result


def index(*targets):
    places = (target.partition(" ") for target in targets)
    links = " · ".join(f"[{path}]({path}){space}{headings}" for path, space, headings in places)
    return f"Kept elsewhere: {links} <!-- onehome: ignore -->\n"


def test_one_line_leads_to_each_file_and_no_rule_reports_it():
    text = f"{HEAD}\n## Design\n\n- alpha\n\n## Done\n\n- beta\n\n## Now\n\n- Reading the lexer\n"
    result = split({SESSION: text}, alpha="inbox", beta="runs")
    assert (
        result[SESSION]
        == f"{HEAD}\n{index('inbox/design.md', 'runs/ (Done)')}\n## Now\n\n- Reading the lexer\n"
    )
    assert findings_of(result) == []
    assert set(propose_split(workspace_of(result), path_of(SESSION)).choices.values()) == {"keep"}


def test_a_later_split_updates_it():
    first = split({SESSION: f"{HEAD}\n## Design\n\n- alpha\n- beta\n- gamma\n"}, alpha="inbox", beta="status")
    del first["STATUS.md"]
    assert (
        split(first, gamma="backlog")[SESSION] == f"{HEAD}\n{index('BACKLOG.md (Design)', 'inbox/design.md')}"
    )


def test_many_files_of_a_folder_make_one_link():
    sections = "".join(f"\n## Part {name}\n\n" + f"- alpha {name}\n" * 12 for name in "abcdefg")
    link = "inbox/ (Part a, Part b, Part c, Part d, Part e, …)"
    assert split({SESSION: HEAD + sections}, alpha="inbox")[SESSION] == f"{HEAD}\n{index(link)}"


def test_it_names_the_headings_that_left_as_plain_text_and_keeps_them_later():
    text = (
        f"{HEAD}\n## 2. The *[old](x.md)* <!-- a --> lexer (v1)\n\n- alpha\n\n## 3. Bugs / ideas\n\n- beta\n"
    )
    first = split({SESSION: text}, alpha="backlog")
    link = "BACKLOG.md (2. The old lexer, 3. Bugs / ideas)"
    assert split(first, beta="backlog")[SESSION] == f"{HEAD}\n{index(link)}"


def test_a_footer_does_not_hold_back_an_emptied_heading():
    left = split({SESSION: f"{HEAD}\n## Design\n\n- alpha\n\n---\n\n*Updated: 2026-05-01*\n"}, alpha="inbox")
    assert "## Design" not in left[SESSION]
    assert left[SESSION].endswith("\n*Updated: 2026-05-01*\n")


def test_a_line_that_the_user_has_added_to_is_left_alone():
    own = index("BACKLOG.md").replace(" <!--", " and the wiki <!--")
    assert own in split({SESSION: f"{HEAD}\n{own}\n- alpha\n"}, alpha="status")[SESSION]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("- alpha\n", "@"),
        ("---\na: 1\n---\n## A\n- alpha\n- b\n", "---\na: 1\n---\n\n@\n## A\n- b\n"),
        ("- alpha\n- b\n\n```\nopen\n", "- b\n\n@\n```\nopen\n"),
        ("# S\r\n- alpha\r\n- b", "# S\r\n- b\r\n\r\n@"),
    ],
)
def test_it_stands_apart_from_every_section(text, left):
    line = index("BACKLOG.md").replace("\n", "\r\n" if "\r" in text else "\n")
    assert split({SESSION: text}, alpha="backlog")[SESSION] == left.replace("@", line)


def test_a_lead_in_that_stays_is_noted_once_and_one_that_goes_is_not():
    text = "## Design\n\nThe parser covers:\n\n- alpha\n- keep\n- beta\n"
    workspace = workspace_of({SESSION: text})
    for choices, lead_in in [
        ({}, "<!-- from: The parser covers: -->"),
        ({"3": "inbox"}, "The parser covers:"),
    ]:
        request = split_request(workspace.file(path_of(SESSION)), choices | {"5": "inbox", "7": "inbox"})
        assert (
            plan_request(workspace, request).destinations[0].after
            == f"# Design\n\n{lead_in}\n\n- alpha\n- beta\n"
        )


def test_it_is_written_in_the_language_of_its_file():
    assert "다른 곳에 둔 내용: [" in split({SESSION: "- 나중에 할 일 alpha\n"}, alpha="backlog")[SESSION]


def test_a_discard_or_a_split_backlog_needs_none():
    assert split({SESSION: "- alpha\n- b\n"}, alpha="discard")[SESSION] == "- b\n"
    assert split({"BACKLOG.md": "- alpha\n- b\n"}, "BACKLOG.md", alpha="runs")["BACKLOG.md"] == "- b\n"
