import os
import string
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lsp_server.core.plan import Refusal
from lsp_server.disk.encoding import decode, encode
from lsp_server.disk.reading import MOST_BYTES, read_file

TEXT = "# 세션 상태\r\n\r\n- 다음 할 일: 배포\n"


def read(tmp_path, data):
    (tmp_path / "a.md").write_bytes(data)
    return read_file(tmp_path / "a.md")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("text", [TEXT, "# Session\n\n- Deploy\n"])
def test_unicode_is_read_and_written_back_exactly(tmp_path, text, mark, encoding):
    data = (mark + text).encode(encoding)
    file = read(tmp_path, data)
    assert (file.text, file.encoding, file.bom, file.is_guess) == (text, encoding, bool(mark), False)
    assert encode(file.text, file) == data


@pytest.mark.parametrize(
    ("text", "encoding", "is_guess"),
    [
        (TEXT, "cp949", False),
        ("# 状態\n- 次の作業はデプロイです。テストはすべて通っています。\n", "cp932", False),
        ("# Session\n\n## Later\n\n- 把价格表翻译成法语\n", "gb18030", True),
        ("- Ship the export once the tests pass.\n" * 50 + "- 배포\n", "cp949", True),
    ],
)
def test_a_legacy_encoding_is_read_and_written_back_exactly(tmp_path, text, encoding, is_guess):
    file = read(tmp_path, text.encode(encoding))
    assert (file.text, file.encoding, file.is_guess) == (text, encoding, is_guess)
    assert encode(file.text, file) == text.encode(encoding)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("a\nCafé crème à côté\n".encode("cp1252"), "Line 2 is not valid UTF-8 (byte 0xE9)"),
        ("a\nDon’t deploy\n".encode("cp1252"), "Line 2 is not valid UTF-8 (byte 0x92)"),
        ("a\nСледующий шаг\n".encode("cp1251"), "Line 2 is not valid UTF-8"),
        ("다음 할 일\n".encode() + "Café — x\n".encode("cp1252"), "Line 2 is not valid UTF-8"),
        ("a\n다음 할 일".encode()[:-1], "ends in half a character"),
        ("a\nShip it →".encode()[:-1], "ends in half a character"),
        (b"# Session\n" * 20 + "- x\n".encode("utf-16-le"), "NUL bytes"),
    ],
)
def test_what_cannot_be_read_names_the_cause(tmp_path, data, cause):
    assert cause in read(tmp_path, data).problem


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")) | st.text(string.printable + "\x1b"))
@example("BMAD workflow\n")
@example('- Remove `<meta charset="gb18030">`\n')
@example("# coding: cp949\n")
@example("Tests: \x1b[32mpassed\x1b[0m\n")
def test_valid_utf8_is_never_taken_for_anything_else(text):
    file = decode(Path("a.md"), text.encode())
    assert (file.problem, file.encoding, file.is_guess) == (None, "utf-8", False)
    assert encode(file.text, file) == text.encode()


def test_a_character_that_the_encoding_lacks_is_refused(tmp_path):
    with pytest.raises(Refusal, match="CP949"):
        encode("✅", read(tmp_path, TEXT.encode("cp949")))


def test_a_runaway_file_is_not_read(tmp_path):
    with (tmp_path / "a.md").open("wb") as stream:
        stream.truncate(100 * MOST_BYTES)
    assert "500.0 MiB" in read_file(tmp_path / "a.md").problem


@pytest.mark.skipif(os.name == "nt", reason="needs pipes and links")
def test_what_is_not_a_file_says_so(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "dangling").symlink_to("nothing")
    assert "pipe" in read_file(tmp_path / "pipe").problem
    assert "symbolic links" in read_file(tmp_path / "loop").problem
    assert "link to nothing" in read_file(tmp_path / "dangling").problem
    assert "folder" in read_file(tmp_path).problem
    assert read_file(tmp_path / "absent") is None
