import pytest

from lsp_server.core.text import apply_edits
from tests.inline import findings_of, places

SESSION, BACKLOG, LOG = "SESSION_STATE.md", "BACKLOG.md", "runs/2026-08-13.md"


def reused(backlog, **others):
    return findings_of({SESSION: "", BACKLOG: backlog} | others, "duplicate-id")


@pytest.mark.parametrize(
    "backlog",
    [
        "- [ ] B-3 Retry failed uploads\n- [ ] B-3 Translate the price list",
        "- [x] B-3 Retry failed uploads\n- [ ] B-03 Translate the price list",
        "## Now\n- B-3 Retry failed uploads\n## Later\n- B-3 Translate the price list",
        "- [ ] B-3 Add an export button\n- [ ] B-3 Add an import button",
        "- [ ] B-3 업로드 재시도\n- [ ] B-3 가격표 번역",
        "| ID | Task |\n|-|-|\n| B-3 | Retry failed uploads |\n| B-3 | Translate the price list |",
        "## B-3 Retry failed uploads\nSoon.\n## B-3 Translate the price list",
    ],
)
def test_the_later_task_is_reported(backlog):
    assert places(reused(backlog)) == [f"BACKLOG.md:{len(backlog.splitlines())}"]


@pytest.mark.parametrize(
    "backlog",
    [
        "- [ ] B-3 Retry failed uploads\n- [ ] B-3 Retry failed uploads three times",
        "- [ ] B-3 Retry failed uploads\n- [ ] B-3a Translate the price list",
        "- [ ] B-3 Retry failed uploads\n  - [ ] B-3 ask the vendor",
        "- [ ] B-3 phase 1: count failures\n- [ ] B-3 phase 2: retry uploads",
        "- B-3 Retry failed uploads\n## Notes\n- B-3 needs a legal opinion",
        "- [ ] B-3 Retry failed uploads\n## Order\n1. B-3 once legal agrees",
        "| ID | Why |\n|-|-|\n| B-3 | Customers complain |\n\n## B-3 Retry failed uploads",
    ],
)
def test_one_task_named_twice_is_silent(backlog):
    assert reused(backlog) == []


def test_finishing_one_does_not_finish_the_other():
    backlog = "- [x] B-3 Retry failed uploads\n- [ ] B-3 Translate the price list\n"
    assert findings_of({SESSION: "", BACKLOG: backlog, LOG: "- Finished B-3"}, "stale-fact") == []


def test_the_fix_takes_a_number_that_no_file_has_used():
    backlog = "- [ ] B-03 Retry failed uploads\r\n- [ ] **B-03** Translate the price list\r\n"
    ((title, edits),) = reused(backlog, **{LOG: "- Finished B-7"})[0].fixes()
    assert title == "Renumber to B-08"
    assert apply_edits(backlog, edits) == backlog.replace("**B-03", "**B-08")
