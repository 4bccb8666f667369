from hypothesis import given
from hypothesis import strategies as st

from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.handoff.placement.blocks import line_counts, misplaced_blocks, proposed_blocks
from lsp_server.markdown.document import parse
from tests.inline import OPTIONS

LINES = [
    *("# State", "## Done", "## Next steps", "### Lessons", "### Widgets", "## 2026-08-01", "## 2026-08-13"),
    *("**Later:**", "Finished work:", "- [x] One", "- [ ] Two", "  - Child", "- Fixed the cache", "- None"),
    *("Current mission: ship", "- Start condition: B-1", "## B-1 Gadgets", "| a | done |", "|-|-|", "```"),
    *("<!-- onehome: ignore -->", "---", "", ""),
]


def proposal(text):
    return [block[:3] for block in proposed_blocks(parse(text), Role.SESSION, OPTIONS)]


@given(st.lists(st.sampled_from(LINES), max_size=30), st.sampled_from(sorted(LINTED_ROLES)))
def test_blocks_are_whole_items_and_a_proposal_has_each_once(lines, role):
    document = parse("\n".join(lines))
    for blocks, least in ((proposed_blocks, 1), (misplaced_blocks, 0)):
        found = blocks(document, role, OPTIONS)
        for item in document.items:
            touching = [block for block in found if block.first <= item.last and item.first <= block.last]
            assert least <= len(touching) <= 1
            assert all(block.first <= item.first and item.last <= block.last for block in touching)
        for block in found:
            for section in document.sections:
                if section.body.heading_lines and block.first <= section.first <= block.last:
                    assert document.last_line(section) <= block.last


def test_a_proposal_is_bolder_than_the_findings():
    text = (
        "## Now\n- Widgets\n## Key files\n- `a.py`: the parser\n- `b.py`: the lexer\n- `c.py`: its tables\n"
    )
    assert proposal(text) == [(0, 1, Role.SESSION), (2, 5, Role.INBOX)]
    assert misplaced_blocks(parse(text), Role.SESSION, OPTIONS) == []


def test_a_proposal_keeps_unlike_sections_apart():
    assert proposal("## Gotchas\n- One\n## Decisions\n- Two\n") == [(0, 1, Role.INBOX), (2, 3, Role.INBOX)]


def test_a_proposal_leaves_what_a_comment_keeps():
    assert proposal("<!-- onehome: ignore -->\n## Done\n- One\n- Two\n") == [(1, 3, None)]


def test_every_line_is_counted_for_one_home():
    text = "# State\n\n## Current mission\n- Widgets\n- [x] Gadgets\n\n## Done\n- Gizmos\n"
    assert line_counts(parse(text), Role.SESSION, OPTIONS) == {None: 3, Role.SESSION: 1, Role.RUNS: 4}


def test_a_proposal_keeps_the_parts_of_a_section_together():
    parts = "### Widgets\n- Rewrote the lexer\n### Gadgets\n| a | b |\n|-|-|\n| `x.py` | y |\n"
    assert len({home for _, _, home in proposal(f"## Recent accomplishments\n{parts}")}) == 1


def test_phases_in_one_state_go_together_and_unfinished_ones_are_no_history():
    phase = "## Phase {}: Widgets ⏸️\n{}\n".format
    text = phase(1, "Rewrote the lexer\n\nFixed it") + phase(2, "`a.py`") + phase(3, "Estimate: 2 days")
    (home,) = {home or Role.SESSION for _, _, home in proposal(f"# State\n{text}")}
    assert home is not Role.RUNS
