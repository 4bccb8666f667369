import unicodedata

import pytest

from lsp_server.core.width import display_width, padded, truncated


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_composed_and_decomposed_text_are_equally_wide(form):
    text = unicodedata.normalize(form, "한글 café")
    assert display_width(text) == 9
    assert padded(text, 12) == text + "   "
    assert truncated(text, 9) == text
    assert unicodedata.normalize("NFC", truncated(text, 4)) == "한…"
