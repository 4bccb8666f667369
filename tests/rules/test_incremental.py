"""Whatever was typed before, the findings are those of a fresh look at the text."""

import gc
from dataclasses import replace
from weakref import WeakValueDictionary

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_server.core.file import File
from lsp_server.handoff.facts import fact_index
from lsp_server.markdown import document, items
from lsp_server.rules.check import check
from tests.inline import ROOT, MemoryDisk, workspace_of

NAMES = ["SESSION_STATE.md", "BACKLOG.md", "STATUS.md", "runs/2026-08-01.md"]
LINES = [
    *("# State", "## Done", "## Next steps", "## Backlog", "### Lessons learned", "**Later**", "## 완료"),
    *("## 2026-08-01", "## 2026-08-19", "## Session 4", "", "", "```", "---", "<!-- onehome: ignore -->"),
    *("- [ ] B-1 Cache the yearly tide tables on disk", "- [x] B-1 Cache the yearly tide tables on disk"),
    *("- The yearly tide tables are now cached on disk", "- Fixed the login redirect loop in `auth.py`"),
    *("- Fixed the redirect loop at login in `auth.py`", "  - Never deploy on a Friday", "- See B-2"),
    *("**Version:** 1.2.0", "**Version:** 1.3.0", "Status: active", "Current mission: ship the parser"),
    *("- 결제 모듈의 환불 오류를 수정했다", "- [ ] 결제 모듈의 환불 오류 수정", "[tasks](BACKLOG.md#done)"),
    *("| Task | State |\n|---|---|", "| Rotate the signing keys | done |"),
]
edits = st.tuples(
    st.sampled_from(NAMES),
    st.integers(0, 30),
    st.integers(0, 2),
    st.lists(st.sampled_from(LINES), max_size=8),
)


def findings(workspace):
    report = check(workspace)
    assert report.failures == {}
    return report.findings


def edited(workspace, name, text):
    return replace(workspace, disk=MemoryDisk(workspace.disk.files | {ROOT / name: File(ROOT / name, text)}))


@given(st.lists(edits, min_size=4, max_size=12))
def test_cached_results_equal_fresh_ones(history):
    lines = {name: [] for name in NAMES}
    config = {"onehome.toml": "budget.session.lines = 12"}
    versions = [workspace_of(dict.fromkeys(NAMES, "") | config)]
    for name, at, removed, added in history:
        lines[name][at : at + removed] = added
        texts = {name: "\n".join(lines[name]) for name in NAMES}
        versions.append(edited(versions[-1], name, texts[name]))
        cached = findings(versions[-1])
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(document, "_chunks", WeakValueDictionary())
            patch.setattr(fact_index, "_indexes", WeakValueDictionary())
            patch.setattr(items, "_interned", WeakValueDictionary())
            assert cached == findings(workspace_of(texts | config))


def test_old_versions_are_not_kept():
    def objects_after(versions):
        for version in versions:
            text = "\n".join(LINES).replace("```", f"- Version {version} of the importer")
            latest[:] = [latest[-1], edited(latest[-1], NAMES[0], text)]
            findings(latest[-1])
        gc.collect()
        return len(gc.get_objects())

    latest = [workspace_of(dict.fromkeys(NAMES, "\n".join(LINES)))]
    warmed_up = objects_after(range(50))
    assert objects_after(range(50, 350)) - warmed_up < 300
