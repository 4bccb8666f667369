import pytest

from lsp_server.handoff.model.item import id_defined_by
from lsp_server.language.ids import ids_in


@pytest.mark.parametrize(
    ("text", "defined"),
    [
        ("- [x] **B-12**: Tides", "B-12"),
        ("3. [AUTH-03] Tides", "AUTH-03"),
        ("| 1 | BL-2026-004 | Tides |", "BL-2026-004"),
        ("B-1. Tides", "B-1"),
        ("- Tides, after B-12", None),
        ("- B-12 is blocked", None),
        ("- B-12를 끝낸 뒤", None),
        ("- UTF-8 everywhere", None),
    ],
)
def test_the_id_that_an_entry_defines(text, defined):
    assert id_defined_by(text) == defined


def test_the_ids_that_a_text_names():
    assert ids_in("B-2를 (B-10), B-2, SHA-256, docs/B-3.md, feat_B-4") == ["B-2", "B-10"]
