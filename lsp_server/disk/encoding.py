"""Bytes to text and back, such that an untouched text gives the same bytes."""

import codecs
import re
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-8": codecs.BOM_UTF8,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_HANGUL = re.compile(r"[가-힣]")


def decode(path: Path, data: bytes) -> File:
    marked = next((name for name, mark in _MARKS.items() if data.startswith(mark)), None)
    encoding = marked or _unmarked_encoding(data)
    body = data[len(_MARKS[marked]) :] if marked else data
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        if not marked and (korean := _as_cp949(data)):
            return File(path, korean, "cp949")
        line = body.count(b"\n", 0, error.start) + 1
        problem = (
            f"Line {line} is not valid {encoding.upper()} (byte 0x{body[error.start]:02X}): "
            "the file is damaged or in a legacy encoding. Save it as UTF-8."
        )
        return File(path, problem=problem)
    if "\0" in text:
        return File(path, problem="It holds NUL bytes: it is binary, or mixes encodings. Save it as UTF-8.")
    return File(path, text, encoding, bom=marked is not None)


def encode(text: str, like: File | None) -> bytes:
    """The text in the encoding of the file that it replaces."""
    encoding = like.encoding if like else "utf-8"
    try:
        return (_MARKS[encoding] if like and like.bom else b"") + text.encode(encoding)
    except UnicodeEncodeError as error:
        name = like.path.name if like else "The new file"
        character = f"U+{ord(text[error.start]):04X}"
        raise Refusal(
            f"{name} is in {encoding.upper()}, which cannot hold {character}. Save it as UTF-8."
        ) from None


def _unmarked_encoding(data: bytes) -> str:
    """UTF-16 gives itself away by the NUL half of every space, digit and line break."""
    even, odd = data[0:4096:2].count(0), data[1:4096:2].count(0)
    if max(even, odd) * 8 > min(len(data), 4096) // 2 and min(even, odd) * 4 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _as_cp949(data: bytes) -> str | None:
    """Other legacy encodings often decode as CP949 too, but not to the common syllables of EUC-KR."""
    try:
        text = data.decode("cp949")
    except UnicodeDecodeError:
        return None
    common = sum(len(syllable.encode("euc-kr")) == 2 for syllable in _HANGUL.findall(text))
    is_korean = common >= 2 and common >= 0.7 * len(_NOT_ASCII.findall(text))
    return text if is_korean and text.encode("cp949") == data else None
