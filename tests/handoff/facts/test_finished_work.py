import pytest

from lsp_server.handoff.brief.summary import summarise
from tests.inline import ROOT, workspace_of


def warnings(mission, log):
    files = {"SESSION_STATE.md": f"- Current mission: {mission}\n", "runs/2026-08-13.md": f"# Day\n{log}\n"}
    return summarise(workspace_of(files), ROOT, None).warnings


@pytest.mark.parametrize(
    ("mission", "log"),
    [
        ("B-1 Add a loader", "- [x] B-1 Add a loader"),
        ("B-1", "- Finished B-1"),
        ("Add retries to the photo uploader", "- Added retries to the photo uploader"),
        ("결제 모듈 환불 오류 수정", "- 결제 모듈의 환불 오류를 수정했다"),
    ],
)
def test_the_brief_warns_of_a_finished_mission(mission, log):
    (warning,) = warnings(mission, log)
    assert warning.startswith("The mission is recorded as done in runs/2026-08-13.md:2")


@pytest.mark.parametrize(
    ("mission", "log"),
    [
        ("B-1 Add a loader", "- Started B-1"),
        ("Review B-1", "- Finished B-1"),
        ("Document the photo uploader retries", "- Added the photo uploader retries"),
    ],
)
def test_related_work_leaves_the_mission_open(mission, log):
    assert warnings(mission, log) == ()
