from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from lsp_server.core.text import line_starts
from lsp_server.editor.buffers import Buffer
from lsp_server.editor.uris import spelt_path, uri_of

texts = st.text("a한😀\u2028\x0c\r\n", max_size=12)
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@given(texts, st.sampled_from(list(UNITS)), st.data())
def test_incremental_edits_give_the_editors_text(text, encoding, data):
    def position(offset):
        starts = [start for start in line_starts(text) if start <= offset]
        codec, width = UNITS[encoding]
        return types.Position(len(starts) - 1, len(text[starts[-1] : offset].encode(codec)) // width)

    buffer = Buffer(Path("a.md"), 1, text)
    for _ in range(4):
        offsets = st.sampled_from(
            [at for at in range(len(text) + 1) if not (at and text[at - 1 : at + 1] == "\r\n")]
        )
        start, end = sorted([data.draw(offsets), data.draw(offsets)])
        typed = data.draw(texts)
        buffer.change(
            types.TextDocumentContentChangePartial(types.Range(position(start), position(end)), typed),
            encoding,
        )
        text = text[:start] + typed + text[end:]
        assert buffer.text == text


@pytest.mark.parametrize(
    ("folder", "path"),
    [
        ("file:///c%3A/My%20Work", "C:/my work"),
        ("file:///C:/My%20Work/", "c:/My Work"),
        ("file://nas/share/%ED%95%9C", "//nas/share/한"),
    ],
)
def test_windows_uris_come_back_as_the_client_spelt_them(folder, path):
    root = PureWindowsPath(spelt_path(folder, windows=True))
    assert root == PureWindowsPath(path)
    assert (
        uri_of(PureWindowsPath(path, "a b", "#.md"), {root: folder}) == f"{folder.rstrip('/')}/a%20b/%23.md"
    )


def test_only_files_have_paths():
    assert spelt_path("untitled:Untitled-1", windows=False) is None
    assert spelt_path("git:/repo/HANDOFF.md?ref", windows=False) is None
