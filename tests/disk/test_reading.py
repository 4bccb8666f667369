import os

import pytest

from lsp_server.core.plan import Refusal
from lsp_server.disk.encoding import encode
from lsp_server.disk.reading import MOST_BYTES, read_file

TEXT = "# 세션 상태\r\n\r\n- 다음 할 일: 배포\n"


def read(tmp_path, data):
    (tmp_path / "a.md").write_bytes(data)
    return read_file(tmp_path / "a.md")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp949"]
)
def test_an_encoding_is_read_and_written_back_exactly(tmp_path, encoding):
    file = read(tmp_path, TEXT.encode(encoding))
    assert file.text == TEXT
    assert encode(file.text, file) == TEXT.encode(encoding)


@pytest.mark.parametrize(
    "data",
    [
        "a\nCafé crème à côté".encode("cp1252"),
        "a\n次の作業はデプロイです".encode("shift_jis"),
        "a\n下一步是部署服务并检查日志文件".encode("gbk"),
        "a\nСледующий шаг".encode("cp1251"),
        "a\n다음 할 일".encode()[:-1],
    ],
)
def test_other_encodings_are_named_not_guessed(tmp_path, data):
    assert "Line 2 is not valid UTF-8" in read(tmp_path, data).problem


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
