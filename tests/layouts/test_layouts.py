import pytest

from lsp_server.core.layout import layouts
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.homes.sets import destination_name
from lsp_server.handoff.homes.templates import missing_homes
from lsp_server.handoff.split.planner import plan_split
from lsp_server.handoff.split.proposal import KEEP, propose_split
from tests.inline import ROOT, findings_of, workspace_of
from tests.layouts.samples import active_context, gsd_state

STATE, CONTEXT = ".planning/STATE.md", "memory-bank/activeContext.md"
DONE_WORK = "## Completed Work"


def split(files, name, choices=None):
    """The texts that a split writes, by name."""
    workspace = workspace_of(files)
    proposal = propose_split(workspace, ROOT / name)
    plan = plan_split(workspace, ROOT / name, proposal.sha256, choices or proposal.choices)
    return {workspace.name_of(each.path): each.after for each in (*plan.destinations, *plan.sources)}


def line_of(text, start):
    return next(number for number, line in enumerate(text.splitlines(), 1) if line.startswith(start))


def homes(files):
    (found,) = workspace_of(files).sets
    return {role: destination_name(each, ROOT) for role, each in found.destinations.items()}


def test_only_what_gsd_does_not_own_is_flagged():
    text = gsd_state(8)
    findings = findings_of({STATE: text})
    assert len(text.splitlines()) > 60
    assert [(each.code, each.span.start.line + 1) for each in findings] == [
        ("misplaced-item", line_of(text, DONE_WORK))
    ]


def test_over_its_budget_old_entries_go_to_the_archive_and_the_frame_stays():
    before = gsd_state(20)
    assert "oversize-state" in [each.code for each in findings_of({STATE: before})]
    written = split({STATE: before}, STATE)
    state, archive = written.pop(STATE), written.pop(".planning/STATE-ARCHIVE.md")
    assert not written
    headings = [line for line in before.splitlines() if line.startswith(("#", "**", "| Plan"))]
    assert [line for line in headings if line not in state] == [DONE_WORK]
    assert (state.count("- [Phase"), state.count("| Phase")) == (5, 5)
    assert "t19refunds" in state and "whole cents" in state and "Spreadsheet" in state
    assert "t1orders" in archive and "sandbox key" in archive and "importer" in archive
    assert findings_of({STATE: state, ".planning/STATE-ARCHIVE.md": archive}) == []


def test_within_its_budget_decisions_stay():
    assert split({STATE: gsd_state(8)}, STATE)[STATE].count("- [Phase") == 14


def test_a_comment_keeps_an_old_entry():
    text = gsd_state(20).replace(
        "- [Phase 1]: Store orders", "<!-- onehome: ignore -->\n- [Phase 1]: Store orders"
    )
    assert "t1orders" in split({STATE: text}, STATE)[STATE]


@pytest.mark.parametrize(("start", "length"), [("### Pending Todos", 2), ("Last session", 2)])
def test_an_edited_plan_cannot_take_a_heading_or_field(start, length):
    line = line_of(gsd_state(8), start)
    with pytest.raises(Refusal, match="must stay: GSD looks for it"):
        split({STATE: gsd_state(8)}, STATE, {f"{line}-{line + length}": "runs"})


def test_a_table_that_is_emptied_by_choice_keeps_its_columns():
    line = line_of(gsd_state(8), "| export")
    written = split({STATE: gsd_state(8)}, STATE, {str(line): "backlog"})
    assert "## Deferred Items\n\n| Category | Item" in written[STATE]
    assert "Spreadsheet" in written[".planning/BACKLOG.md"]


def test_gsd_gets_no_file_that_its_health_check_objects_to():
    assert homes({STATE: gsd_state(3)}) == {
        "session": STATE,
        "backlog": ".planning/BACKLOG.md",
        "status": STATE,
        "runs": ".planning/STATE-ARCHIVE.md",
        "inbox": ".planning/LEARNINGS.md",
        "rules": "AGENTS.md",
    }


def test_a_memory_bank_within_its_budget_stays_as_it_is():
    progress = "# Progress\n## What's Left to Build\n- [ ] Refunds\n## Known Issues\n- Slow start\n"
    files = {CONTEXT: active_context(9), "memory-bank/progress.md": progress}
    assert [each for each in findings_of(files) if each.severity != "hint"] == []
    assert set(propose_split(workspace_of(files), ROOT / CONTEXT).choices.values()) == {KEEP}


def test_old_changes_leave_the_bank_since_all_of_it_is_read():
    written = split({CONTEXT: active_context(28) + "\nFiller.\n" * 12}, CONTEXT)
    assert [day for day in range(1, 29) if f"number {day}\n" in written[CONTEXT]] == [24, 25, 26, 27, 28]
    assert all(name.startswith("runs/") for name in written if "parser" in written[name] and name != CONTEXT)


def test_two_roles_can_share_a_file_of_the_bank():
    text = active_context(2) + "\n## Other\n- Refunds, some day\n- The project is paused\n"
    line = line_of(text, "- Refunds")
    written = split({CONTEXT: text}, CONTEXT, {str(line): "backlog", str(line + 1): "status"})
    assert "Refunds" in written["memory-bank/progress.md"] and "paused" in written["memory-bank/progress.md"]


def test_init_leaves_the_files_of_a_tool_to_that_tool():
    workspace = workspace_of({CONTEXT: active_context(2)})
    assert list(missing_homes(workspace, workspace.sets[0], dict.fromkeys(Role, ""))) == ["runs", "rules"]


def test_openclaws_history_goes_to_its_daily_notes():
    files = dict.fromkeys(["AGENTS.md", "SOUL.md", "MEMORY.md", "memory/2026-08-01.md"], "")
    assert (homes(files)["runs"], homes(files)["inbox"]) == ("memory/", "MEMORY.md")


def test_the_configuration_turns_a_layout_off_or_on():
    assert homes({STATE: gsd_state(3), "onehome.toml": 'layout = "none"'})["runs"] == ".planning/runs/"
    config = 'layout = "gsd"\nfiles.session = "plan/NOW.md"'
    files = {"plan/NOW.md": gsd_state(8), "onehome.toml": config}
    assert homes(files)["runs"] == "plan/STATE-ARCHIVE.md"
    assert len(findings_of(files)) == 1


def test_an_unknown_layout_is_reported():
    (finding,) = findings_of({"onehome.toml": 'layout = "gds"'})
    assert "`layout` must be one of" in finding.message


def test_a_configured_budget_outranks_the_layouts():
    files = {STATE: gsd_state(8), "onehome.toml": "budget.session.lines = 60"}
    assert len(findings_of(files, "oversize-state")) == 1


@pytest.mark.parametrize("key", layouts())
def test_each_layout_owns_and_budgets_only_files_that_it_has(key):
    layout = layouts()[key]
    assert {*layout.budgets, *(each.role for each in layout.owned)} <= set(layout.files)
    assert next(iter(layout.files)) in (Role.SESSION, Role.RULES)


def test_a_section_that_the_rules_name_stays_and_loses_only_history():
    text = (
        "# Now\n- Current mission: Ship the export\n\n"
        "## Backlog\n- [x] Fixed the login redirect\n- [ ] Translate the footer, some day\n\n"
        "## Completed work\n- [x] Wrote the importer\n"
    )
    assert "footer" not in split({"HANDOFF.md": text}, "HANDOFF.md")["HANDOFF.md"]
    files = {"HANDOFF.md": text, "CLAUDE.md": "Keep the backlog and the completed work in `HANDOFF.md`.\n"}
    left = split(files, "HANDOFF.md")["HANDOFF.md"]
    assert left.endswith("## Backlog\n- [ ] Translate the footer, some day\n\n## Completed work\n")
    assert {each.home for each in findings_of(files, "misplaced-item")} == {Role.RUNS}


def test_the_line_of_a_rules_file_that_names_a_home_stays_when_its_diary_leaves():
    pointer = "## Session log\nThe full history is in `PAST_LOG.md`.\n"
    diary = "\n" + "".join(f"- [x] Fixed export number {number}\n" for number in range(30))
    written = split({"CLAUDE.md": f"# Rules\n{pointer}{diary}", "PAST_LOG.md": "# Log\n"}, "CLAUDE.md")
    assert written["CLAUDE.md"].endswith(pointer)
    assert "number 29" in written["PAST_LOG.md"]
